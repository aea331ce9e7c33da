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
// The game's own forces are no part of the state.
TUMBLE_CHOICES(ForceType::Attractor)
TUMBLE_FIELDS_WITH_LIMITS(DynamicsSettings, gravity, substeps, sleep, sleep_speed, sleep_time, bounce_threshold,
                          tolerance, budget)
TUMBLE_FIELDS(MassProperties, mass, local_center_of_mass, inertia)
TUMBLE_FIELDS_WITH_LIMITS(BodyTraits, mass, mass_given, center_given, inertia_given, outdated, bullet, swept,
                          allow_sleep, linear_damping, angular_damping, gravity_scale, max_speed, linear_factor,
                          angular_factor, born)
TUMBLE_FIELDS_WITH_LIMITS(Response, inverse_mass, gravity_scale, force, torque, spin, linear_damping, angular_damping,
                          max_speed, max_extent, sleep_factor, sweep_distance, length_scale)
TUMBLE_FIELDS(BodyLinks, contact_colors, joint_colors, first_joint, place)
TUMBLE_FIELDS(BodyEffort, thickness, error, alarm, level, untried, wary, jammed, spare, direct, restless, linked)
TUMBLE_FIELDS(Targets::Target, body, pose, steps_left)
TUMBLE_CHOICES(ContactKind::Foreseen)
TUMBLE_FIELDS(ContactRecord, pair, next, part, kind)
TUMBLE_FIELDS(Contact::Point, anchor, offset)
TUMBLE_FIELDS(Contact, normal, plane, radius, friction, restitution, radial, rides, lead, points)
TUMBLE_FIELDS(ContactImpulses, normal, friction, torque, total_normal, total_friction)
TUMBLE_FIELDS(ContactExtras, surface_velocity, rolling_resistance, stiffness, damping)
TUMBLE_FIELDS_WITH_LIMITS(nd::Bounds<dim>, low, high)
TUMBLE_FIELDS(ChosenBody, index, generation)
TUMBLE_FIELDS(Generator, type, enabled, local, wakes, has_bodies, has_region, has_point, first_chosen, chosen_count,
              mask, region, force, torque, local_point, linear, quadratic, wind, level, density, drag, current,
              position, strength, radius, identity)

namespace {

bool is_asleep(const BodyRecord& body) { return body.enabled && body.type != BodyType::Static && !body.awake; }

void code_body_dynamics(Coder& coder, const SpaceState& space, DynamicsState& state) {
  const size_t count = space.bodies.size();
  state.traits.resize(count);
  state.responses.resize(count);
  state.links.resize(count);
  state.idle_times.resize(count);
  state.efforts.resize(count);
  state.forced_bodies.clear();
  state.outdated_bodies.clear();
  for (uint32_t body = 0; body < count && coder.ok(); ++body) {
    state.islands.isolate(body);
    if (!is_used(space.bodies, body)) continue;
    BodyTraits& traits = state.traits.edit(body);
    Response& response = state.responses.edit(body);
    BodyEffort& effort = state.efforts.edit(body);
    coder(traits, response, state.links.edit(body), state.idle_times.edit(body), effort);
    coder.require(effort.level <= top_level && max(effort.untried, effort.direct) <= 1 &&
                      min(effort.thickness, response.length_scale) >= 0,
                  "the effort spent on a body is out of range");
    if (response.force != Vec{} || response.torque != Angular{}) state.forced_bodies.push_back(body);
    if (traits.outdated) state.outdated_bodies.push_back(body);
    coder.require(is_in_range(traits.mass.local_center_of_mass) && traits.mass.mass >= 0 && traits.max_speed >= 0 &&
                      min_coordinate(response.inverse_mass) >= 0 && response.max_speed >= 0 &&
                      is_in_range(response.max_extent) && response.max_extent >= 0,
                  "a body's mass or limits are out of range");
  }
  // Islands follow from the constraints, so they are found again.
  auto [may_have_split, damaged, parents] = StateAccess::members<3>(state.islands);
  may_have_split = damaged = true;
}

/// An awake body knows its place in its list, and a sleeping one the next of its ring.
bool are_places_sound(const SpaceState& space, const DynamicsState& state) {
  Array<uint8_t> followed(space.bodies.size());
  size_t awake = 0;
  for (uint32_t body = 0; body < space.bodies.size(); ++body) {
    const BodyRecord& record = space.bodies[body];
    const uint32_t place = state.links[body].place;
    const bool dynamic = record.type == BodyType::Dynamic;
    if (record.awake) {
      const Table<uint32_t>& list = dynamic ? state.awake_dynamic : state.awake_kinematic;
      if (place >= list.size() || list[place] != body) return false;
      ++awake;
    } else if (is_asleep(record)) {
      if (place >= followed.size() || std::exchange(followed[place], 1) != 0) return false;
      const BodyRecord& next = space.bodies[place];
      if (!is_asleep(next) || next.type != record.type || (!dynamic && place != body)) return false;
    } else if (place != none) {
      return false;
    }
  }
  return awake == state.awake_dynamic.size() + state.awake_kinematic.size();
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
    generator.first_chosen = generator.chosen_count > 0 ? uint32_t(chosen.size()) : 0;
    for (uint32_t i = 0; i < generator.chosen_count && coder.ok(); ++i)
      coder(put(chosen, uint32_t(chosen.size()), coder.reading() ? ChosenBody{} : given[first + i]));
  });
}

bool are_contacts_listed(const SpaceState& space, const DynamicsState& state) {
  uint32_t left = state.contact_pool.count();
  for (const PairEntry& entry : space.pair_entries.all()) {
    for (uint32_t contact = space.pairs[entry.id].first_contact; contact != none; --left) {
      if (left == 0 || contact >= state.contact_records.size()) return false;
      if (state.contact_records[contact].pair != entry.id) return false;
      contact = state.contact_records[contact].next;
    }
  }
  return left == 0;
}

void code_contacts(Coder& coder, SimulatedSnapshot& data) {
  const SpaceState& space = data.space;
  DynamicsState& state = data.dynamics;
  const Array<uint8_t> used = code_pool(coder, state.contact_pool);
  state.contact_records.resize(used.size());
  state.contacts.resize(used.size());
  state.contact_impulses.resize(used.size());
  ColorCheck colors(data, &BodyLinks::contact_colors);
  code_partition(coder, state.contact_entries, used, [&](ContactEntry& entry, bool active) {
    auto& [id, body, color, point_count, has_extras, disabled] = entry;
    coder(color, point_count, has_extras, disabled, state.contact_records.edit(id), state.contacts.edit(id),
          state.contact_impulses.edit(id));
    if (has_extras != 0) coder(coder.reading() ? put(state.contact_extras, id + 1) : state.contact_extras.edit(id + 1));
    const uint32_t pair = state.contact_records[id].pair;
    const bool sound = pair < space.pairs.size() && space.pairs[pair].first_contact != none && point_count >= 1 &&
                       point_count <= contact_points && max(has_extras, disabled) <= 1;
    if (!coder.require(sound, "a contact is wrong")) return;
    std::ranges::copy(space.pair_entries[pair].body, body);
    coder.require(colors.add(body, color, active), "a contact does not fit its bodies");
  });
  coder.require(colors.is_complete() && are_contacts_listed(space, state), "a list of contacts is broken");
}

}  // namespace

ColorCheck::ColorCheck(const SimulatedSnapshot& data, uint64_t BodyLinks::* colors)
    : data_(data), colors_(colors), found_(data.space.bodies.size()), rings_(found_.size(), none) {
  for (uint32_t first = 0; first < rings_.size(); ++first) {
    if (!is_asleep(data.space.bodies[first])) continue;
    for (uint32_t body = first; rings_[body] == none; body = data.dynamics.links[body].place) rings_[body] = first;
  }
}

bool ColorCheck::add(const uint32_t body[2], uint8_t color, bool active) {
  int moving = 0;
  for (const uint32_t own : {body[0], body[1]}) {
    const BodyRecord& record = data_.space.bodies[own];
    if (record.type != BodyType::Dynamic) continue;
    if (color >= color_count || record.awake != active) return false;
    ++moving;
    const uint64_t bit = uint64_t{1} << color;
    if ((std::exchange(found_[own], found_[own] | bit) & bit) != 0 && !is_overflow(color)) return false;
  }
  return color < first_anchored_color ? moving == 2 && rings_[body[0]] == rings_[body[1]] : moving == 1;
}

bool ColorCheck::is_complete() const {
  // A body's bit for an overflow colour outlasts those constraints.
  constexpr uint64_t overflows = uint64_t{1} << shared_overflow_color | uint64_t{1} << anchored_overflow_color;
  for (size_t body = 0; body < found_.size(); ++body) {
    const uint64_t colors = data_.dynamics.links[body].*colors_;
    if (colors != (found_[body] | (colors & overflows))) return false;
  }
  return true;
}

void code_dynamics(Coder& coder, SimulatedSnapshot& data) {
  static_assert(count_fields<DynamicsState>() == 21, "a new field needs a place in the portable form");
  DynamicsState& state = data.dynamics;
  coder(state.settings, state.last_substep, state.awake_dynamic, state.awake_kinematic);
  const DynamicsSettings& settings = state.settings;
  coder.require(settings.substeps >= 1 && settings.substeps <= 1024 && is_in_range(settings.gravity) &&
                    min(min(settings.sleep_speed, settings.sleep_time), settings.bounce_threshold) >= 0 &&
                    settings.tolerance > 0 && settings.tolerance <= 1 && settings.budget >= 0 &&
                    settings.budget <= 1000 &&
                    (state.last_substep == 0 || (state.last_substep >= 1e-11f && state.last_substep <= 1e4f)),
                "the world's options are out of range");
  code_body_dynamics(coder, data.space, state);
  if (!coder.require(are_places_sound(data.space, state), "the lists of awake and sleeping bodies are broken")) return;
  code_targets(coder, data.space, state.targets);
  code_generators(coder, state.generators);
  code_contacts(coder, data);
}

}  // namespace tumble::core::TUMBLE_DIM
