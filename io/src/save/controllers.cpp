// Writes the sections `characters` and `vehicles`. Their bodies are among the `bodies`.
#include "save/saver.hpp"

namespace tumble::io {
namespace {

template <int D>
void save_character(Saver<D>& saver, const nd::Character<D>& character) {
  const Members& put = saver.put;
  const nd::CharacterOptions<D> options = character.options();
  put.always("id", character.id());
  saver.to.key("body");
  saver.refer_to(character.body());
  put.all_fields(fields::character_fields, options);
}

template <int D>
void save_vehicle(Saver<D>& saver, const nd::Vehicle<D>& vehicle) {
  const Members& put = saver.put;
  nd::VehicleOptions<D> options = vehicle.options();
  options.local_center_of_mass.reset();  // It is saved with the chassis.
  put.always("id", vehicle.id());
  saver.to.key("chassis");
  saver.refer_to(options.chassis);
  put.all_fields(fields::vehicle_fields, options);
  put.changed_fields(fields::controls_fields, options.controls);
  if (options.engine) {
    saver.to.key("engine").begin_object();
    put.all_fields(fields::engine_fields, *options.engine);
    saver.to.end_object();
  }
  saver.list("wheels", options.wheels,
             [&](const nd::WheelOptions<D>& wheel) { put.all_fields(fields::wheel_fields, wheel); });
}

}  // namespace

template <int D>
void save_controllers(Saver<D>& saver, const nd::World<D>& world) {
  saver.list("characters", world.characters(), [&](const auto& character) { save_character(saver, character); });
  saver.list("vehicles", world.vehicles(), [&](const auto& vehicle) { save_vehicle(saver, vehicle); });
}

template void save_controllers(Saver<2>&, const nd::World<2>&);
template void save_controllers(Saver<3>&, const nd::World<3>&);

}  // namespace tumble::io
