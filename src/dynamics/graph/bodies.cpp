// Mass, and what changes a body's motion between steps.
#include "base/tuning.hpp"
#include "dynamics/graph/dynamics.hpp"
#include "geometry/primitives/mass.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

/// The inertia of a unit mass, alike about every axis, that lies about `radius` from its centre.
Inertia even_inertia(float radius) {
  Inertia sum{};
  for (int axis = 0; axis < dim; ++axis) {
    Vec offset;
    offset[axis] = radius;
    sum = sum + point_inertia(offset);
  }
  return sum * 0.25f;
}

/// The colliders' mass. With none of it, a mass of 1 spread over them as a thin wire or shell, or else over a ball.
MassProperties natural_mass(const Space& space, uint32_t body) {
  MassProperties solid, shell;
  float radius = 0;
  space.for_colliders(body, [&](uint32_t collider) {
    const ColliderRecord& record = space.colliders[collider];
    const Geometry& geometry = space.geometry(collider);
    if (record.sensor || geometry.outer_radius >= far_away / 2) return;
    const LocalPose pose{record.local_position, record.from_center.rotation};
    solid = combined(solid, transformed(scaled(geometry.solid, record.density), pose));
    const MassProperties& spread = geometry.solid.mass > 0 ? geometry.solid : geometry.shell;
    shell = combined(shell, transformed(scaled(spread, geometry.outer_radius * reciprocal_or_zero(spread.mass)), pose));
    radius = max(radius, geometry.outer_radius);
  });
  if (solid.mass > 0) return solid;
  MassProperties unit = scaled(shell, reciprocal_or_zero(shell.mass));
  unit.mass = 1;
  if (unit.inertia == Inertia{}) unit.inertia = even_inertia(radius > 0 ? radius : 0.5f * space.units_per_meter);
  return unit;
}

template <class T>
T without_locked(const T& value, const T& factor) {
  if constexpr (std::is_same_v<T, float>) {
    return factor > 0 ? value : 0;
  } else {
    T result;
    for (int axis = 0; axis < dim; ++axis) result[axis] = without_locked(value[axis], factor[axis]);
    return result;
  }
}

}  // namespace

void Dynamics::body_added(uint32_t body) {
  put(traits, body).born = space.step_count;
  put(responses, body);
  put(links, body);
  put(idle_times, body);
  put(efforts, body);
  islands.isolate(body);
  body_joined(body);
}

void Dynamics::body_ending(uint32_t body) {
  for_joints(body, [&](uint32_t joint, int /*side*/) { remove_joint(joint); });
  body_leaving(body);
}

void Dynamics::body_leaving(uint32_t body) {
  if (traits[body].outdated) update_masses();
  targets.cancel(body);
  wake(body);
  for_joints(body, [&](uint32_t joint, int /*side*/) { unlink_joint(joint); });
  if (!space.bodies[body].awake) return;
  islands.damaged = true;
  unlist_awake(body);
}

void Dynamics::body_joined(uint32_t body) {
  const BodyRecord& record = space.bodies[body];
  if (record.enabled && record.type != BodyType::Static) list_awake(body);
  update_mass(body);
  for_joints(body, [&](uint32_t joint, int /*side*/) { link_joint(joint); });
}

void Dynamics::update_mass(uint32_t body) {
  // A level may have a great many colliders on one static body, which needs no mass until it changes its type.
  if (space.bodies[body].type == BodyType::Static) return;
  const MassProperties found = mass_of(body);
  traits.edit(body).mass = found;
  mark_untried(body);
  const Vec velocity = space.motions[body].velocity;
  space.set_local_center(body, found.local_center_of_mass);
  if (traits[body].born == space.step_count) space.motions.edit(body).velocity = velocity;
  for_joints(body, [&](uint32_t joint, int side) { update_anchor(joint, side); });
  update_response(body);
}

void Dynamics::outdate_mass(uint32_t body) {
  if (space.bodies[body].type == BodyType::Static || traits[body].outdated) return;
  // A spinning body's velocity changes with its centre of mass, and a sleeping one may have to wake.
  const bool is_new = traits[body].born == space.step_count;
  if (!is_new && (space.motions[body].spin != Angular{} || !space.bodies[body].awake)) return update_mass(body);
  traits.edit(body).outdated = true;
  outdated_bodies.push_back(body);
}

void Dynamics::update_masses() {
  if (outdated_bodies.empty() || std::exchange(updating_masses_, true)) return;
  // The order in which they were changed must not matter.
  outdated_bodies.sort_distinct(std::identity());
  for (const uint32_t body : outdated_bodies) {
    traits.edit(body).outdated = false;
    update_mass(body);
  }
  outdated_bodies.clear();
  updating_masses_ = false;
}

MassProperties Dynamics::mass_of(uint32_t body) const {
  const BodyTraits& given = traits[body];
  MassProperties mass = natural_mass(space, body);
  if (given.mass_given)
    mass = {given.mass.mass, mass.local_center_of_mass, mass.inertia * (given.mass.mass / mass.mass)};
  if (given.center_given) mass.local_center_of_mass = given.mass.local_center_of_mass;
  if (given.inertia_given) mass.inertia = given.mass.inertia;
  return mass;
}

void Dynamics::update_response(uint32_t body) {
  if (space.bodies[body].type == BodyType::Static) return;
  const BodyTraits& given = traits[body];
  Response& response = responses.edit(body);
  if (space.is_dynamic(body)) {
    float max_extent = 0, thickness = infinity, thinnest = tuning::largest_length_scale * space.units_per_meter;
    space.for_colliders(body, [&](uint32_t collider) {
      if (space.colliders[collider].sensor) return;
      const Extent& extent = space.extents[collider];
      max_extent = max(max_extent, length(extent.center) + extent.radius);
      const float inner_radius = space.geometry(collider).inner_radius;
      thickness = min(thickness, max(inner_radius, extent.margin));
      thinnest = min(thinnest, 2 * (inner_radius > 0 ? inner_radius : extent.margin));
    });
    const bool reshaped = std::exchange(efforts.edit(body).thickness, thinnest) != thinnest;
    response = {
        .inverse_mass = given.linear_factor * reciprocal_or_zero(given.mass.mass),
        .gravity_scale = given.linear_factor * given.gravity_scale,
        .force = response.force,
        .torque = response.torque,
        .spin = spin_response(given.mass.inertia, given.angular_factor),
        .linear_damping = given.linear_damping,
        .angular_damping = given.angular_damping,
        .max_speed = given.max_speed,
        .max_extent = max_extent > 0 ? max_extent : 0.5f * space.units_per_meter,
        .sleep_factor = 1,
        .sweep_distance = given.swept ? thickness / 2 : infinity,
        .length_scale = reshaped || response.length_scale == 0 ? plain_length_scale(body) : response.length_scale};
  } else {
    response = {.max_extent = space.units_per_meter};
  }
  if (!given.allow_sleep) response.sleep_factor = -1;
  const bool starts_asleep = given.born == space.step_count && given.allow_sleep && !space.bodies[body].awake;
  if (starts_asleep && space.bodies[body].enabled) return;
  set_velocity(body, space.motions[body].velocity, space.motions[body].spin);
}

float Dynamics::plain_length_scale(uint32_t body) const {
  const float thickness = efforts[body].thickness;
  if (links[body].joint_colors == 0) return thickness;
  return min(tuning::jointed_thickness * thickness, tuning::jointed_length_scale * space.units_per_meter);
}

void Dynamics::mark_untried(uint32_t body) {
  if (!space.is_dynamic(body) || efforts[body].untried != 0) return;
  efforts.edit(body).untried = 1;
  if (links[body].joint_colors != 0) efforts.edit(body).linked = tuning::linkage_reviews;
  graph_changed = true;
}

void Dynamics::set_velocity(uint32_t body, const Vec& velocity, const Angular& spin) {
  if (traits[body].outdated) update_masses();
  Motion& motion = space.motions.edit(body);
  const bool dynamic = space.is_dynamic(body);
  motion.velocity = dynamic ? without_locked(velocity, traits[body].linear_factor) : velocity;
  motion.spin = dynamic ? without_locked(spin, traits[body].angular_factor) : spin;
  space.touch(body);
  wake(body);
}

void Dynamics::apply_impulse(uint32_t body, const Vec& impulse, const Angular& torque) {
  if (!space.is_dynamic(body) || (impulse == Vec{} && torque == Angular{})) return;
  update_masses();
  const Motion& motion = space.motions[body];
  const auto root = InertiaRootOf<float>::of(responses[body].spin, motion.at.rotation);
  set_velocity(body, motion.velocity + responses[body].inverse_mass * impulse,
               motion.spin + root.spin(root.scaled_axis(torque)));
}

void Dynamics::apply_force(uint32_t body, const Vec& force, const Angular& torque) {
  if (!space.is_dynamic(body) || (force == Vec{} && torque == Angular{})) return;
  Response& response = responses.edit(body);
  if (response.force == Vec{} && response.torque == Angular{}) forced_bodies.push_back(body);
  response.force += force;
  response.torque += torque;
  wake(body);
}

void Dynamics::drop_target(uint32_t body) {
  if (targets.cancel(body) && !space.is_dynamic(body)) set_velocity(body, {}, {});
}

void Dynamics::clear_forces() {
  for (const uint32_t body : forced_bodies) {
    responses.edit(body).force = {};
    responses.edit(body).torque = {};
  }
  forced_bodies.clear();
}

}  // namespace tumble::core::TUMBLE_DIM
