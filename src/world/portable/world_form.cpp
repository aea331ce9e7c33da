// The portable form of the clock, of what is told about sleep, and of characters and vehicles.
#include "world/portable/form.hpp"
#include "world/portable/vehicle_fields.hpp"

namespace tumble::core::TUMBLE_DIM {

TUMBLE_CHOICES(SleepState::Asleep)
TUMBLE_FIELDS(FrameClock, time_scale, max_catch_up_steps, paused, owed)
TUMBLE_FIELDS(ColliderRef, index, generation)
TUMBLE_FIELDS(CharacterTouch, collider, point, normal, part)
TUMBLE_FIELDS_WITH_LIMITS(CharacterLimits, max_slope, slope_cosine, step_height, snap_distance, skin, mass,
                          max_push_force)
TUMBLE_FIELDS(CharacterRecord, body, own_limits, up, gravity_scale, rotation, wanted_velocity, air_velocity, shove,
              ground, ground_level, carried, load, ground_rise, dropping, at_wall, at_ceiling, crushed, first_hit,
              hit_count, identity)

namespace {

bool is_shown_body(const SpaceState& space, uint32_t body) {
  return is_used(space.bodies, body) && !space.bodies[body].hidden;
}

bool is_within(const SpaceState& space, const ColliderRef& collider) {
  return collider.index == none || collider.index < space.colliders.size();
}

/// Only the poses of the last step count.
void code_pose_history(Coder& coder, const SpaceState& space, PoseHistory& all) {
  auto [pose_history] = StateAccess::members<1>(all);
  for (uint32_t body = 0; body < space.bodies.size() && coder.ok(); ++body) {
    const uint64_t own_serial = space.bodies[body].identity.serial;
    if (own_serial == 0) continue;
    bool counts = body < pose_history.size() && pose_history[body].serial == own_serial &&
                  pose_history[body].step == space.step_count;
    coder(counts);
    if (!counts) continue;
    auto& [serial, step, from, to] =
        coder.reading() ? put(pose_history, body, {own_serial, space.step_count}) : pose_history.edit(body);
    coder(from, to);
  }
}

/// Those of bodies that have gone, and those that are zero, no longer do anything.
template <class Entry>
void code_held_forces(Coder& coder, const SpaceState& space, Table<Entry>& entries) {
  entries.erase_if([&](const Entry& entry) {
    return entry.serial == 0 || entry.serial != space.bodies[entry.body].identity.serial ||
           (entry.force == Vec{} && entry.torque == Angular{});
  });
  code_rows(coder, entries, [&](Entry& entry) {
    auto& [body, serial, force, torque] = entry;
    coder(body, force, torque);
    serial = read_serial;
    coder.require(is_shown_body(space, body), "a force lacks its body");
  });
}

void code_sleep_watch(Coder& coder, const SpaceState& space, SleepWatch& watch) {
  auto [asked, following, told, restless] = StateAccess::members<4>(watch);
  coder(asked, following, told, restless);
  bool sound = told.size() <= space.bodies.size();
  for (const uint32_t body : restless) sound &= body < told.size();
  coder.require(sound, "the states of sleep are wrong");
}

/// Codes a record that owns a run of the rows that were `given`, and then that run, which goes to the end of `rows`.
template <class Record, class Row>
std::span<const Row> code_with_run(Coder& coder, Record& record, uint32_t& first, const uint32_t& count,
                                   const Table<Row>& given, Table<Row>& rows) {
  const uint32_t given_first = std::exchange(first, 0);
  coder(record);
  first = uint32_t(rows.size());
  for (uint32_t i = 0; i < count && coder.ok(); ++i)
    coder(put(rows, first + i, coder.reading() ? Row{} : given[given_first + i]));
  return std::span(rows).subspan(first);
}

bool is_sound(const SpaceState& space, const CharacterRecord& character) {
  const CharacterLimits& limits = character.limits;
  return is_within(space, character.ground.collider) && is_in_range(character.ground.point) && is_unit(character.up) &&
         is_in_range(character.wanted_velocity) && is_in_range(character.air_velocity) &&
         is_in_range(character.shove) && is_in_range(character.carried) && is_in_range(character.gravity_scale) &&
         limits.slope_cosine > 0 && limits.slope_cosine <= 1 && limits.skin > 0 &&
         is_in_range(max(max(limits.step_height, limits.snap_distance), limits.skin)) &&
         min(min(limits.step_height, limits.snap_distance), min(limits.mass, limits.max_push_force)) >= 0;
}

void code_characters(Coder& coder, SpaceState& space, CharactersState& state) {
  static_assert(count_fields<CharactersState>() == 4, "a new field needs a place in the portable form");
  const Table<CharacterTouch> given = std::exchange(state.hits, {});
  state.of_body.clear();
  code_slots(coder, state.pool, state.records, space.names, [&](uint32_t index, CharacterRecord& record) {
    bool sound = true;
    for (const CharacterTouch& hit :
         code_with_run(coder, record, record.first_hit, record.hit_count, given, state.hits))
      sound &= is_within(space, hit.collider);
    sound = sound && is_shown_body(space, record.body) && is_sound(space, record) &&
            (record.body >= state.of_body.size() || state.of_body[record.body] == 0);
    if (coder.require(sound, "a character is wrong")) put(state.of_body, record.body, index + 1);
  });
}

bool is_sound(const VehicleRecord& vehicle) {
  const VehicleTraits& traits = vehicle.traits;
  const EngineTraits& engine = traits.engine;
  return (dim == 2 || is_unit(traits.up)) && is_unit(traits.forward) && is_unit(traits.left) &&
         vehicle.controls.gear >= -1 && vehicle.gear >= (engine.exists() ? -1 : 0) &&
         vehicle.gear <= int(engine.gears.count) &&
         (!engine.exists() || (engine.torque_curve.count > 0 && engine.idle_rpm < engine.max_rpm &&
                               is_in_range(engine.idle_rpm) && is_in_range(engine.max_rpm)));
}

void code_vehicles(Coder& coder, SpaceState& space, VehiclesState& state) {
  static_assert(count_fields<VehiclesState>() == 3, "a new field needs a place in the portable form");
  const auto given = std::exchange(state.wheels, {});
  Array<uint8_t> taken(space.bodies.size());
  code_slots(coder, state.pool, state.records, space.names, [&](uint32_t /*index*/, auto& record) {
    const auto wheels = code_with_run(coder, record, record.first_wheel, record.wheel_count, given, state.wheels);
    bool sound = !wheels.empty() && is_shown_body(space, record.body) && std::exchange(taken[record.body], 1) == 0 &&
                 is_sound(record);
    for (const auto& wheel : wheels) {
      const auto& traits = wheel.traits;
      sound &= is_within(space, wheel.ground) && (traits.partner == none || traits.partner < wheels.size()) &&
               is_in_range(traits.position) && traits.radius > 0 && traits.travel >= 0 &&
               is_in_range(max(traits.radius, traits.travel)) && traits.width > 0;
    }
    coder.require(sound, "a vehicle is wrong");
  });
}

}  // namespace

void code_world(Coder& coder, SimulatedSnapshot& data) {
  static_assert(count_fields<SimulatedSnapshot>() == 4, "a new field needs a place in the portable form");
  auto& [up, time_step, clock, pose_history, held_forces, sleep_watch, soft_bodies, equip] = data.world;
  coder(up, time_step, clock);
  coder.require(is_unit(up) && time_step >= 1e-7 && time_step <= 1e4 && clock.time_scale >= 0 &&
                    is_finite(clock.time_scale) && clock.max_catch_up_steps >= 1 && abs(clock.owed) <= 1,
                "the world's clock or its up is out of range");
  code_pose_history(coder, data.space, pose_history);
  auto [held, leftovers] = StateAccess::members<2>(held_forces);
  code_held_forces(coder, data.space, held);
  code_held_forces(coder, data.space, leftovers);
  code_sleep_watch(coder, data.space, sleep_watch);
  auto& [characters, vehicles] = data.controllers;
  code_characters(coder, data.space, characters);
  code_vehicles(coder, data.space, vehicles);
  for (uint32_t collider = 0; coder.reading() && coder.ok() && collider < data.space.colliders.size(); ++collider) {
    if (is_used(data.space.colliders, collider) && data.space.colliders[collider].soft)
      list_soft_body(coder, data, collider);
  }
}

}  // namespace tumble::core::TUMBLE_DIM
