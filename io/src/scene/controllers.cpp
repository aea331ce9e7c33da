// The sections `characters` and `vehicles`.
#include "scene/loader.hpp"

namespace tumble::io {
namespace {

/// The keys that describe the body to be made.
template <int D>
void read_character_body(Loader<D>& loader, Object& object, nd::CharacterOptions<D>& options) {
  options.name = '#' + std::to_string(loader.scene.bodies.size());
  object.read("name", options.name);
  if (const std::optional<Reader> shape = object.find("shape")) options.shape = read_shape(loader, *shape);
  object.read("local_shape_position", options.local_shape_position);
  object.read("position", options.position);
  if (const auto layers = object.find("category")) options.category = read_layers(loader, *layers);
  if (const auto layers = object.find("mask")) options.mask = read_layers(loader, *layers);
  object.read("group", options.group);
  object.read("user_data", options.user_data);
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
  object.read("rotation", options.rotation);
  object.read("up", options.up);
  object.read("max_slope", options.max_slope);
  object.read("step_height", options.step_height);
  object.read("snap_distance", options.snap_distance);
  object.read("skin", options.skin);
  object.read("gravity_scale", options.gravity_scale);
  object.read("mass", options.mass);
  read_limit(object, "max_push_force", options.max_push_force);
  object.read("wanted_velocity", options.wanted_velocity);
  object.read("air_velocity", options.air_velocity);
  object.finish();

  const nd::Character<D> character = loader.world.add_character(options);
  loader.check(object);
  if (options.body) return;
  loader.bodies.add(options.name, character.body().id(), value);
  loader.scene.bodies.push_back(character.body().id());
}

nd::WheelOptions<3> read_wheel(const Reader& value) {
  Object object(value);
  nd::WheelOptions<3> wheel;
  wheel.position = object.get<nd::Vec<3>>("position");
  object.read("radius", wheel.radius);
  object.read("travel", wheel.travel);
  object.read("hertz", wheel.hertz);
  object.read("damping_ratio", wheel.damping_ratio);
  object.read("friction", wheel.friction);
  object.read("steers", wheel.steers);
  object.read("driven", wheel.driven);
  object.read("handbrake", wheel.handbrake);
  object.finish();
  return wheel;
}

void load_vehicle(Loader<2>& /*loader*/, const Reader& value) {
  value.fail("vehicles are for 3D; a 2D car is made with wheel joints");
}

void load_vehicle(Loader<3>& loader, const Reader& value) {
  Object object(value);
  nd::VehicleOptions<3> options;
  object.read("name", options.name);
  options.chassis = loader.find_body(object.at("chassis"));
  for (const Reader wheel : object.items("wheels")) options.wheels.push_back(read_wheel(wheel));
  object.read("local_up", options.local_up);
  object.read("local_forward", options.local_forward);
  object.read("local_center_of_mass", options.local_center_of_mass);
  object.read("engine_torque", options.engine_torque);
  object.read("top_speed", options.top_speed);
  object.read("brake_torque", options.brake_torque);
  object.read("handbrake_torque", options.handbrake_torque);
  object.read("max_steering_angle", options.max_steering_angle);
  read_limit(object, "steering_speed", options.steering_speed);
  object.read("anti_roll", options.anti_roll);
  object.read("rolling_resistance", options.rolling_resistance);
  object.read("assists", options.assists);
  object.read("throttle", options.controls.throttle);
  object.read("steering", options.controls.steering);
  object.read("brake", options.controls.brake);
  object.read("handbrake", options.controls.handbrake);
  object.read("user_data", options.user_data);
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
