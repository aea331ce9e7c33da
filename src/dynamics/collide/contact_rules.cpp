#include "dynamics/collide/contact_rules.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

struct Finish {
  uint32_t material;
  MaterialRecord values;
};

/// What a part of a collider is made of.
Finish finish_of(const Space& space, uint32_t collider, uint32_t part) {
  const ColliderRecord& record = space.collider(collider);
  const Geometry& geometry = space.geometry(collider);
  if (geometry.form == Form::Surface && part < geometry.surface->materials.size()) {
    const uint32_t choice = geometry.surface->materials[part];
    if (choice < record.facet_materials.count) {
      const uint32_t material = space.materials().lists[record.facet_materials.first + choice];
      return {material, space.materials().records[material]};
    }
  }
  MaterialRecord values = space.materials().records[record.material];
  values.friction = record.friction;
  values.restitution = record.restitution;
  values.rolling_resistance = record.rolling_resistance;
  return {record.material, values};
}

Vec world_vector(const Space& space, uint32_t collider, const Vec& local) {
  const ColliderRecord& record = space.collider(collider);
  return space.motion(record.body).at.rotation * (record.from_center.rotation * local);
}

}  // namespace

ContactRules find_rules(const Space& space, const uint32_t collider[2], const uint32_t part[2]) {
  const Finish first = finish_of(space, collider[0], part[0]), second = finish_of(space, collider[1], part[1]);
  const MaterialRecord &a = first.values, &b = second.values;
  ContactRules rules;
  rules.friction = combine(a.friction, a.friction_combine, b.friction, b.friction_combine, Combine::GeometricMean);
  rules.restitution = combine(a.restitution, a.restitution_combine, b.restitution, b.restitution_combine, Combine::Max);
  rules.extras.rolling_resistance = max(a.rolling_resistance, b.rolling_resistance);
  Vec belt[2] = {space.collider(collider[0]).surface_velocity, space.collider(collider[1]).surface_velocity};
  if (const MaterialPairRecord* pair = space.materials().find_pair(first.material, second.material)) {
    if (pair->friction >= 0) rules.friction = pair->friction;
    if (pair->restitution >= 0) rules.restitution = pair->restitution;
    if (pair->rolling_resistance >= 0) rules.extras.rolling_resistance = pair->rolling_resistance;
    rules.extras.stiffness = pair->stiffness;
    rules.extras.damping = pair->damping;
    belt[pair->a == first.material ? 0 : 1] += pair->surface_velocity;
  }
  rules.extras.surface_velocity = world_vector(space, collider[0], belt[0]) - world_vector(space, collider[1], belt[1]);
  return rules;
}

float surface_friction(const Space& space, uint32_t collider, uint32_t part, uint32_t material) {
  const Finish finish = finish_of(space, collider, part);
  const MaterialPairRecord* pair = space.materials().find_pair(finish.material, material);
  return pair != nullptr && pair->friction >= 0 ? pair->friction : finish.values.friction;
}

void apply_rules(Dynamics& dynamics, uint32_t contact, const ContactRules& rules) {
  dynamics.set_enabled(contact, rules.enabled);
  dynamics.contacts.edit_manifold(contact).friction = rules.friction;
  dynamics.contacts.edit_manifold(contact).restitution = rules.restitution;
  const ContactExtras& extras = rules.extras;
  if (dynamics.contacts.entry(contact).has_extras != 0 || extras.surface_velocity != Vec{} ||
      extras.rolling_resistance > 0 || extras.stiffness > 0)
    dynamics.set_extras(contact, extras);
}

}  // namespace tumble::core::TUMBLE_DIM
