#include "dynamics/bodies/body_table.hpp"

#include "base/tuning.hpp"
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
    const ColliderRecord& record = space.collider(collider);
    const Geometry& geometry = space.geometry(collider);
    if (record.sensor || geometry.outer_radius >= far_away / 2) return;
    const LocalPose pose{record.local_position, record.from_center.rotation};
    solid = combined(solid, transformed(space.collider_mass(collider), pose));
    const MassProperties& spread = geometry.solid.mass > 0 ? geometry.solid : geometry.shell;
    shell = combined(shell, transformed(scaled(spread, geometry.outer_radius * reciprocal_or_zero(spread.mass)), pose));
    radius = max(radius, geometry.outer_radius);
  });
  if (!(solid.mass > 0)) {
    solid = scaled(shell, reciprocal_or_zero(shell.mass));
    solid.mass = 1;
  }
  if (solid.inertia == Inertia{})
    solid.inertia = even_inertia(radius > 0 ? radius : 0.5f * space.units_per_meter()) * solid.mass;
  return solid;
}

}  // namespace

void BodyTable::add(const Space& space, uint32_t body) {
  BodySettings& settings = put(rows_.settings, body);
  settings.break_impulse = infinity;
  settings.break_pieces = 2;
  put(rows_.masses, body).born = space.step_count();
  put(rows_.responses, body);
  put(rows_.efforts, body);
}

GivenMass BodyTable::given_mass(uint32_t body) const {
  const BodyMass& own = rows_.masses[body];
  GivenMass given;
  if (own.mass_given) given.mass = own.in_force.mass;
  if (own.center_given) given.center = own.in_force.local_center_of_mass;
  if (own.inertia_given) given.inertia = own.in_force.inertia;
  return given;
}

void BodyTable::give_mass(uint32_t body, const GivenMass& given) {
  BodyMass& own = rows_.masses.edit(body);
  own.mass_given = given.mass.has_value();
  own.center_given = given.center.has_value();
  own.inertia_given = given.inertia.has_value();
  own.in_force = {given.mass.value_or(own.in_force.mass), given.center.value_or(own.in_force.local_center_of_mass),
                  given.inertia.value_or(own.in_force.inertia)};
}

MassProperties BodyTable::find_mass(const Space& space, uint32_t body) const {
  const GivenMass given = given_mass(body);
  MassProperties found = natural_mass(space, body);
  if (given.mass) found = {*given.mass, found.local_center_of_mass, found.inertia * (*given.mass / found.mass)};
  if (given.center) found.local_center_of_mass = *given.center;
  if (given.inertia) found.inertia = *given.inertia;
  return found;
}

const MassProperties& BodyTable::update_mass(const Space& space, uint32_t body) {
  return rows_.masses.edit(body).in_force = find_mass(space, body);
}

void BodyTable::outdate_mass(uint32_t body) {
  TUMBLE_ASSERT(!is_mass_outdated(body));
  rows_.masses.edit(body).outdated = true;
  rows_.outdated.push_back(body);
}

bool BodyTable::update_response(const Space& space, uint32_t body) {
  Response& own = rows_.responses.edit(body);
  if (!space.is_dynamic(body)) {
    own = {.max_extent = space.units_per_meter()};
    return false;
  }
  float max_extent = 0, thickness = infinity, thinnest = tuning::largest_length_scale * space.units_per_meter();
  space.for_colliders(body, [&](uint32_t collider) {
    if (space.collider(collider).sensor) return;
    const Extent& extent = space.extent(collider);
    max_extent = max(max_extent, length(extent.center) + extent.radius);
    const float inner_radius = space.geometry(collider).inner_radius;
    thickness = min(thickness, max(inner_radius, extent.margin));
    thinnest = min(thinnest, 2 * (inner_radius > 0 ? inner_radius : extent.margin));
  });
  const BodySettings& given = settings(body);
  own = {.inverse_mass = given.linear_factor * reciprocal_or_zero(mass(body).mass),
         .gravity_scale = given.linear_factor * given.gravity_scale,
         .force = own.force,
         .torque = own.torque,
         .spin = spin_response(mass(body).inertia, given.angular_factor),
         .linear_damping = given.linear_damping,
         .angular_damping = given.angular_damping,
         .max_speed = given.max_speed,
         .max_extent = max_extent > 0 ? max_extent : 0.5f * space.units_per_meter(),
         .sweep_distance = given.swept ? thickness / 2 : infinity,
         .length_scale = own.length_scale};
  return std::exchange(edit_effort(body).thickness, thinnest) != thinnest || own.length_scale == 0;
}

// A kinematic body is idle only while it stands quite still, since sleep would stop it.
void BodyTable::update_sleep_speed(const Space& space, uint32_t body, float usual) {
  const BodySettings& given = settings(body);
  const float speed = space.is_dynamic(body) ? given.sleep_speed.value_or(usual) : 0;
  rows_.responses.edit(body).sleep_speed = given.allow_sleep ? speed : -1;
}

void BodyTable::add_force(uint32_t body, const Vec& force, const Angular& torque) {
  Response& own = rows_.responses.edit(body);
  if (own.force == Vec{} && own.torque == Angular{}) rows_.forced.push_back(body);
  own.force += force;
  own.torque += torque;
}

void BodyTable::clear_force(uint32_t body) {
  rows_.responses.edit(body).force = {};
  rows_.responses.edit(body).torque = {};
}

void BodyTable::clear_forces() {
  for (const uint32_t body : rows_.forced) clear_force(body);
  rows_.forced.clear();
}

}  // namespace tumble::core::TUMBLE_DIM
