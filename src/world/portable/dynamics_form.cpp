// The portable form of the dynamics: bodies, their sleep and targets, contacts, and force generators.
#include "dynamics/solver/ladder.hpp"
#include "world/portable/form.hpp"

namespace tumble::core::TUMBLE_DIM {

#if TUMBLE_DIMENSIONS == 2
TUMBLE_FIELDS(SpinResponseOf<float>, root_inverse_inertia)
#else
TUMBLE_FIELDS(SpinResponseOf<float>, root_inverse_moments, axes, root_factor)
TUMBLE_FIELDS(Inertia, xx, yy, zz, xy, xz, yz)
#endif
TUMBLE_CHOICES(ForceType::Wind)
TUMBLE_FIELDS_WITH_LIMITS(DynamicsSettings, gravity, substeps, sleep, sleep_speed, sleep_time, bounce_threshold,
                          tolerance, budget)
TUMBLE_FIELDS(MassProperties, mass, local_center_of_mass, inertia)
TUMBLE_SETTINGS(BodySettings, detail::body_settings)
TUMBLE_FIELDS_WITH_LIMITS(BodyMass, in_force, mass_given, center_given, inertia_given, outdated, born)
TUMBLE_FIELDS_WITH_LIMITS(Response, inverse_mass, gravity_scale, force, torque, spin, linear_damping, angular_damping,
                          max_speed, max_extent, sleep_speed, sweep_distance, length_scale)
TUMBLE_FIELDS(BodyEffort, thickness, error, alarm, level, untried, wary, jammed, spare, direct, restless, linked)
TUMBLE_FIELDS(Targets::Target, body, pose, steps_left)
TUMBLE_CHOICES(ContactKind::Foreseen)
TUMBLE_FIELDS(ContactRecord, pair, next, part, kind)
TUMBLE_FIELDS(Contact::Point, anchor, offset)
TUMBLE_FIELDS(Contact, normal, plane, radius, friction, restitution, radial, rides, lead, points)
TUMBLE_FIELDS(ContactImpulses, normal, friction, torque, total_normal, total_friction)
TUMBLE_FIELDS(ContactExtras, surface_velocity, rolling_resistance, stiffness, damping, friction_drag, dominance, shear)
TUMBLE_FIELDS_WITH_LIMITS(nd::Bounds<dim>, low, high)
TUMBLE_FIELDS(ChosenBody, index, generation)
TUMBLE_FIELDS(Generator, type, enabled, local, wakes, has_bodies, has_region, has_point, first_chosen, chosen_count,
              mask, region, force, torque, local_point, linear, quadratic, wind, level, density, drag, current,
              position, strength, radius, drag_coefficient, lift_coefficient, identity)

namespace {

void code_body_dynamics(Coder& coder, const SpaceState& space, DynamicsState& state) {
  auto& [settings, masses, responses, efforts, forced, outdated, any_breakable] = StateAccess::rows(state.bodies);
  auto& [dynamic, kinematic, places, idle_times] = StateAccess::rows(state.awake);
  auto& contacts = StateAccess::rows(state.contacts);
  auto& joints = StateAccess::rows(state.joints);
  const size_t count = space.bodies.size();
  [&](auto&... tables) { (tables.resize(count), ...); }(settings, masses, responses, efforts, idle_times,
                                                        contacts.colors, joints.colors);
  places.resize(count, none);
  joints.first_joints.resize(count, EdgeLinks::end);
  forced.clear();
  outdated.clear();
  coder(dynamic, kinematic);
  for (uint32_t body = 0; body < count && coder.ok(); ++body) {
    state.islands.isolate(body);
    if (!is_used(space.bodies, body)) continue;
    BodyMass& mass = masses.edit(body);
    Response& response = responses.edit(body);
    BodyEffort& effort = efforts.edit(body);
    coder(settings.edit(body), mass, response, effort, places.edit(body), idle_times.edit(body),
          contacts.colors.edit(body), joints.colors.edit(body), joints.first_joints.edit(body));
    coder.require(effort.level <= top_level && max(effort.untried, effort.direct) <= 1 &&
                      min(effort.thickness, response.length_scale) >= 0,
                  "the effort spent on a body is out of range");
    if (response.force != Vec{} || response.torque != Angular{}) forced.push_back(body);
    any_breakable |= settings[body].break_impulse < infinity;
    if (mass.outdated) outdated.push_back(body);
    coder.require(is_in_range(mass.in_force.local_center_of_mass) && mass.in_force.mass >= 0 &&
                      settings[body].max_speed >= 0 && settings[body].break_pieces >= 2 &&
                      settings[body].break_pieces <= 1000 && min_coordinate(response.inverse_mass) >= 0 &&
                      response.max_speed >= 0 && is_in_range(response.max_extent) && response.max_extent >= 0,
                  "a body's mass or limits are out of range");
    coder.require(
        space.bodies[body].type != BodyType::Kinematic || mass.outdated || response.sweep_distance == infinity,
        "a kinematic body is swept");
  }
  // Islands follow from the constraints, so they are found again.
  state.islands.mark_damaged();
}

void code_targets(Coder& coder, const SpaceState& space, Targets& all) {
  auto [targets, places] = StateAccess::members<2>(all);
  coder(targets);
  places.clear();
  places.resize(targets.empty() ? 0 : space.bodies.size(), none);
  for (uint32_t place = 0; place < targets.size() && coder.ok(); ++place) {
    const auto& [body, pose, steps_left] = targets[place];
    coder.require(body < places.size() && std::exchange(places.edit(body), place) == none &&
                      space.bodies[body].enabled && space.bodies[body].type != BodyType::Static &&
                      steps_left >= Targets::unscheduled && is_in_range(pose.position),
                  "a target pose is wrong");
  }
}

void code_generators(Coder& coder, Generators& generators) {
  auto& [pool, records, all_chosen, names] = generators;
  const Table<ChosenBody> given = std::exchange(all_chosen, {});
  Table<ChosenBody>& chosen = all_chosen;
  code_slots(coder, pool, records, names, [&](uint32_t /*index*/, Generator& generator) {
    const uint32_t first = std::exchange(generator.first_chosen, 0);
    coder(generator);
    coder.require(generator.type != ForceType::Custom, "the game's own forces are no part of the state");
    generator.first_chosen = generator.chosen_count > 0 ? uint32_t(chosen.size()) : 0;
    for (uint32_t i = 0; i < generator.chosen_count && coder.ok(); ++i)
      coder(put(chosen, uint32_t(chosen.size()), coder.reading() ? ChosenBody{} : given[first + i]));
  });
}

void code_contacts(Coder& coder, const SpaceState& space, ContactTable& table) {
  auto& rows = StateAccess::rows(table);
  static_assert(count_fields<std::remove_reference_t<decltype(rows)>>() == 7,
                "a new table needs a place in the portable form");
  const Array<uint8_t> used = code_pool(coder, rows.pool);
  rows.records.resize(used.size());
  rows.manifolds.resize(used.size());
  rows.impulses.resize(used.size());
  code_partition(coder, rows.entries, used, [&](ContactEntry& entry) {
    auto& [id, body, color, point_count, has_extras, disabled] = entry;
    coder(color, point_count, has_extras, disabled, rows.records.edit(id), rows.manifolds.edit(id),
          rows.impulses.edit(id));
    if (has_extras != 0) coder(coder.reading() ? put(rows.extras, id + 1) : rows.extras.edit(id + 1));
    const uint32_t pair = rows.records[id].pair;
    const bool sound = space.pair_entries.holds(pair) && point_count >= 1 && point_count <= contact_points &&
                       max(has_extras, disabled) <= 1;
    if (coder.require(sound, "a contact is wrong")) std::ranges::copy(space.pair_entries[pair].body, body);
  });
}

}  // namespace

void code_dynamics(Coder& coder, SimulatedSnapshot& data) {
  DynamicsState& state = data.dynamics;
  DynamicsSettings& settings = StateAccess::settings(state);
  float last_substep = state.last_substep();
  coder(settings, last_substep);
  state.set_last_substep(last_substep);
  coder.require(settings.substeps >= 1 && settings.substeps <= 1024 && is_in_range(settings.gravity) &&
                    min(min(settings.sleep_speed, settings.sleep_time), settings.bounce_threshold) >= 0 &&
                    settings.tolerance > 0 && settings.tolerance <= 1 && settings.budget >= 0 &&
                    settings.budget <= 1000 && (last_substep == 0 || (last_substep >= 1e-11f && last_substep <= 1e4f)),
                "the world's options are out of range");
  code_body_dynamics(coder, data.space, state);
  if (!coder.ok()) return;
  code_targets(coder, data.space, state.targets);
  code_generators(coder, state.generators);
  code_contacts(coder, data.space, state.contacts);
}

}  // namespace tumble::core::TUMBLE_DIM
