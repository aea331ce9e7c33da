// The calls on characters and vehicles.
#include "player/game.hpp"

namespace tumble::play::TUMBLE_PLAY {
namespace {

void tune_character(Values& in, CharacterOptions& options) {
  options.max_slope = in.number(0.25f, 1.5f);
  options.step_height = in.maybe(in.number(0, 0.5f));
  options.snap_distance = in.maybe(in.number(0, 0.5f));
  options.skin = in.maybe(in.number(0.0078125f, 0.0625f));
  options.mass = in.maybe(in.number(0.5f, 64));
  options.max_push_force = in.maybe(in.number(0, 64));
}

VehicleControls vehicle_controls(Values& in) {
  return {in.number(-1, 1),
          in.number(-1, 1),
          in.seldom(4, in.number(0, 1)),
          in.seldom(4, in.number(0, 1)),
          in.seldom(4, in.number(0, 1)),
          in.integer(-1, 2)};
}

EngineOptions engine_options(Values& in) {
  EngineOptions engine{.max_torque = in.maybe(in.number(0, 8)), .automatic = in.flag()};
  if (in.flag()) return engine;
  engine.idle_rpm = in.number(64, 1024);
  engine.max_rpm = in.number(2048, 8192);
  engine.torque_curve = {in.number(0, 1), in.number(0, 1)};
  engine.inertia = in.maybe(in.number(0.015625f, 1));
  engine.braking = in.number(0, 1);
  engine.clutch_torque = in.maybe(in.number(0, 8));
  engine.gears = {in.number(2, 4), in.number(1, 2)};
  engine.final_drive = in.maybe(in.number(1, 8));
  engine.shift_time = in.number(0, 0.25f);
  return engine;
}

VehicleOptions vehicle_options(Values& in, const Body& chassis) {
  VehicleOptions options{.name = in.name(), .chassis = chassis, .controls = vehicle_controls(in)};
  options.type = in.enumerator(VehicleType::Motorcycle);
  options.engine = in.maybe(engine_options(in), 2);
  if (in.flag()) return options;
  options.wheels.resize(size_t(in.below(6)));
  for (WheelOptions& wheel : options.wheels) {
    wheel = {in.vec(1),
             in.maybe(in.number(0.125f, 0.5f)),
             in.maybe(in.number(0.125f, 0.5f)),
             in.number(1, 4),
             in.number(0, 1),
             in.number(0, 2),
             in.flag(),
             in.flag(),
             in.flag(),
             in.maybe(in.number(0.0625f, 0.5f)),
             in.number(0.5f, 2),
             in.number(8, 32),
             in.maybe(in.number(8, 32)),
             in.number(0.5f, 1),
             in.number(0.125f, 1)};
  }
  if (dimensions == 3) options.local_up = in.maybe(in.vec(1), 8);
  options.local_forward = in.maybe(in.vec(1), 8);
  options.local_center_of_mass = in.maybe(in.vec(0.25f));
  options.engine_torque = in.maybe(in.number(0, 16));
  options.top_speed = in.maybe(in.number(1, 16));
  options.brake_torque = in.maybe(in.number(0, 16));
  options.handbrake_torque = in.maybe(in.number(0, 16));
  options.max_steering_angle = in.number(0, 1);
  options.steering_speed = in.number(0.5f, 4);
  options.anti_roll = in.number(0, 1);
  options.rolling_resistance = in.number(0, 0.125f);
  options.assists = in.flag();
  options.axle_bias = in.seldom(4, infinity, in.number(1, 4));
  options.center_bias = in.seldom(4, infinity, in.number(1, 4));
  options.turn_rate = in.number(0, 2);
  options.max_lean = in.number(0, 1);
  return options;
}

}  // namespace

void Game::add_character() {
  CharacterOptions options{.name = in.name(), .position = in.position(), .wanted_velocity = in.vec(4)};
  if (in.flag()) {
    options.shape = in.maybe(solid_shape(in), 2);
    options.local_shape_position = in.seldom(4, in.vec(0.5f));
    options.rotation = in.maybe(in.rotation());
    options.up = in.maybe(in.vec(1), 8);
    options.gravity_scale = in.number(0, 2);
    options.air_velocity = in.vec(2);
    options.category = in.category();
    options.mask = in.mask();
    if (in.one_in(4)) options.body = pick_body().value_or(Body());
    tune_character(in, options);
  }
  digest(world->add_character(options));
}

void Game::edit_characters() {
  const std::vector<Character> live = world->characters();
  if (live.size() < 3 && in.one_in(3)) return add_character();
  const std::optional<Character> character = pick(live, characters_);
  if (!character) return;
  const float amount = in.number(0, 4);
  switch (in.below(12)) {
    case 0: return character->remove();
    case 1: return character->set_position(in.position());
    case 2: return character->set_target_rotation(in.rotation());
    case 3: return digest(character->jump(amount, in.number(0, 1)));
    case 4: return in.flag() ? character->set_air_velocity(in.vec(4)) : character->apply_impulse(in.vec(2));
    case 5: return in.flag() ? character->drop_through() : digest(character->move(in.vec(2)));
    case 6: return digest(character->try_shape(solid_shape(in)));
    case 7: return character->set_up(in.flag() ? Vec{0, 1} : in.vec(1));
    case 8: return character->set_gravity_scale(in.seldom(4, 0.0f, amount));
    case 9: {
      CharacterOptions options = character->options();
      tune_character(in, options);
      return character->set_options(options);
    }
    default: return character->set_wanted_velocity(in.vec(4));
  }
}

void Game::add_vehicle() {
  if (const std::optional<Body> chassis = pick_body()) digest(world->add_vehicle(vehicle_options(in, *chassis)));
}

void Game::edit_vehicles() {
  const std::vector<Vehicle> live = world->vehicles();
  if (live.size() < 2 && in.flag()) return add_vehicle();
  const std::optional<Vehicle> vehicle = pick(live, vehicles_);
  if (!vehicle) return;
  attempt([&] {
    switch (in.below(6)) {
      case 0: return vehicle->remove();
      case 1: return vehicle->set_options(vehicle->options());
      case 2: return vehicle->set_options(vehicle_options(in, vehicle->chassis()));
      default: return vehicle->set_controls(vehicle_controls(in));
    }
  });
}

void Game::read_controllers() {
  if (const std::optional<Character> character = pick(world->characters(), characters_)) {
    digest(world->character_of(character->body()), character->position(), character->interpolated_pose(),
           character->velocity(), character->wanted_velocity(), character->air_velocity(), character->grounded(),
           character->at_wall(), character->at_ceiling(), character->crushed(), character->ground(),
           character->ground_velocity(), character->hits());
  }
  if (const std::optional<Vehicle> vehicle = pick(world->vehicles(), vehicles_)) {
    digest(world->vehicle(vehicle->id()), vehicle->controls().throttle, vehicle->speed(), vehicle->rpm(),
           vehicle->gear(), vehicle->wheel_count(), vehicle->wheel(in.integer(0, 3)));
  }
}

}  // namespace tumble::play::TUMBLE_PLAY
