// The sections `characters` and `vehicles`.
#include "scene/fields.hpp"

namespace tumble::io {
namespace {

/// The keys that describe the body to be made.
template <int D>
void read_character_body(Loader<D>& loader, Object& object, nd::CharacterOptions<D>& options) {
  options.name = '#' + std::to_string(loader.scene.bodies.size());
  if (const std::optional<Reader> shape = object.find("shape")) options.shape = read_shape(loader, *shape);
  read_fields(loader, object, fields::character_body_fields, options);
}

template <int D>
void load_character(Loader<D>& loader, const Reader& value) {
  Object object(value);
  nd::CharacterOptions<D> options;
  has_id(object);
  if (const std::optional<Reader> body = object.find("body"))
    options.body = loader.find_body(*body);
  else
    read_character_body(loader, object, options);
  read_fields(loader, object, fields::character_fields, options);
  object.finish();

  const nd::Character<D> character = loader.world.add_character(options);
  loader.check(object);
  if (options.body) return;
  loader.bodies.add(options.name, character.body().id(), value);
  loader.scene.bodies.push_back(character.body().id());
}

template <int D>
nd::WheelOptions<D> read_wheel(Loader<D>& loader, const Reader& value) {
  Object object(value);
  nd::WheelOptions<D> wheel;
  object.at("position");
  read_fields(loader, object, fields::wheel_fields, wheel);
  object.finish();
  return wheel;
}

template <int D>
void load_vehicle(Loader<D>& loader, const Reader& value) {
  Object object(value);
  nd::VehicleOptions<D> options;
  options.chassis = loader.find_body(object.at("chassis"));
  for (const Reader wheel : object.items("wheels")) options.wheels.push_back(read_wheel(loader, wheel));
  if (const std::optional<Reader> given = object.find("engine")) {
    Object engine(*given);
    read_fields(loader, engine, fields::engine_fields, options.engine.emplace());
    engine.finish();
  }
  read_fields(loader, object, fields::vehicle_fields, options);
  read_fields(loader, object, fields::controls_fields, options.controls);
  const bool saved = has_id(object);
  object.finish();

  if (saved)
    add_saved_vehicle(loader.world, options);
  else
    loader.world.add_vehicle(options);
  loader.check(object);
}

}  // namespace

template <int D>
void load_characters(Loader<D>& loader, const Reader& section) {
  for (const Reader character : section.items()) load_character(loader, character);
}

template <int D>
void load_vehicles(Loader<D>& loader, const Reader& section) {
  for (const Reader vehicle : section.items()) load_vehicle(loader, vehicle);
}

template void load_characters(Loader<2>&, const Reader&);
template void load_characters(Loader<3>&, const Reader&);
template void load_vehicles(Loader<2>&, const Reader&);
template void load_vehicles(Loader<3>&, const Reader&);

}  // namespace tumble::io
