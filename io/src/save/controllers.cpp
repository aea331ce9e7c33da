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
  put.given("rotation", options.rotation);
  put.given("up", options.up);
  put.always("max_slope", options.max_slope);
  put.given("step_height", options.step_height);
  put.given("snap_distance", options.snap_distance);
  put.given("skin", options.skin);
  put.unless("gravity_scale", options.gravity_scale, 1);
  put.given("mass", options.mass);
  put.given("max_push_force", options.max_push_force);
  put.unless("wanted_velocity", options.wanted_velocity);
  put.unless("air_velocity", options.air_velocity);
}

void save_wheel(const Members& put, const nd::WheelOptions<3>& wheel) {
  put.always("position", wheel.position);
  put.given("radius", wheel.radius);
  put.given("travel", wheel.travel);
  put.always("hertz", wheel.hertz);
  put.always("damping_ratio", wheel.damping_ratio);
  put.always("friction", wheel.friction);
  put.unless("steers", wheel.steers);
  put.unless("driven", wheel.driven, true);
  put.unless("handbrake", wheel.handbrake);
}

void save_vehicle(Saver<3>& saver, const nd::Vehicle<3>& vehicle) {
  const Members& put = saver.put;
  const nd::VehicleOptions<3> options = vehicle.options();
  put.always("id", vehicle.id());
  put.unless("name", options.name);
  saver.to.key("chassis");
  saver.refer_to(options.chassis);
  put.given("local_up", options.local_up);
  put.given("local_forward", options.local_forward);
  put.given("engine_torque", options.engine_torque);
  put.given("top_speed", options.top_speed);
  put.given("brake_torque", options.brake_torque);
  put.given("handbrake_torque", options.handbrake_torque);
  put.always("max_steering_angle", options.max_steering_angle);
  put.always("steering_speed", options.steering_speed);
  put.always("anti_roll", options.anti_roll);
  put.always("rolling_resistance", options.rolling_resistance);
  put.unless("assists", options.assists, true);
  put.unless("throttle", options.controls.throttle);
  put.unless("steering", options.controls.steering);
  put.unless("brake", options.controls.brake);
  put.unless("handbrake", options.controls.handbrake);
  put.unless("user_data", options.user_data);
  saver.list("wheels", options.wheels, [&](const nd::WheelOptions<3>& wheel) { save_wheel(put, wheel); });
}

}  // namespace

template <int D>
void save_controllers(Saver<D>& saver, const nd::World<D>& world) {
  saver.list("characters", world.characters(), [&](const auto& character) { save_character(saver, character); });
  if constexpr (D == 3) {
    saver.list("vehicles", world.vehicles(), [&](const auto& vehicle) { save_vehicle(saver, vehicle); });
  }
}

template void save_controllers(Saver<2>&, const nd::World<2>&);
template void save_controllers(Saver<3>&, const nd::World<3>&);

}  // namespace tumble::io
