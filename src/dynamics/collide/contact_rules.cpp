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
  if (const uint32_t own = space.part_material(collider, part); own != none)
    return {own, space.materials().records[own]};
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

// A spring and a damper side by side, in series with Coulomb's slider. Within a step they are one drag towards the
// velocity that would relax the spring. The drag is at least k dt, below which the shear would overshoot.
void soften_grip(const Dynamics& dynamics, uint32_t contact, const Vec& normal, ContactRules& rules) {
  const float seconds = dynamics.space.time_step(), stiffness = rules.friction_stiffness;
  const ContactExtras& old = dynamics.contacts.extras()[dynamics.contacts.entry(contact).has_extras * (contact + 1)];
  const Vec impulse = dynamics.contacts.impulses(contact).total_friction + old.shear * (stiffness * seconds);
  const Vec shear = old.shear - impulse * reciprocal_or_zero(old.friction_drag);
  ContactExtras& extras = rules.extras;
  extras.friction_drag = max(rules.friction_damping + stiffness * seconds / 2, stiffness * seconds);
  if (stiffness > 0) extras.shear = shear - normal * dot(shear, normal);
  extras.surface_velocity -= extras.shear * (stiffness * reciprocal_or_zero(extras.friction_drag));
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
    rules.friction_stiffness = pair->friction_stiffness;
    rules.friction_damping = pair->friction_damping;
    belt[pair->a == first.material ? 0 : 1] += pair->surface_velocity;
  }
  rules.extras.surface_velocity = world_vector(space, collider[0], belt[0]) - world_vector(space, collider[1], belt[1]);
  const auto rank = [&](int side) { return int(int8_t(space.body(space.collider(collider[side]).body).dominance)); };
  if (space.is_dynamic(space.collider(collider[0]).body))
    rules.extras.dominance = float(clamp(rank(0) - rank(1), -1, 1));
  return rules;
}

float surface_friction(const Space& space, uint32_t collider, uint32_t part, uint32_t material) {
  const Finish finish = finish_of(space, collider, part);
  const MaterialPairRecord* pair = space.materials().find_pair(finish.material, material);
  return pair != nullptr && pair->friction >= 0 ? pair->friction : finish.values.friction;
}

void apply_rules(Dynamics& dynamics, uint32_t contact, const Vec& normal, ContactRules rules) {
  if (rules.friction_stiffness + rules.friction_damping > 0) soften_grip(dynamics, contact, normal, rules);
  dynamics.set_enabled(contact, rules.enabled);
  dynamics.contacts.edit_manifold(contact).friction = rules.friction;
  dynamics.contacts.edit_manifold(contact).restitution = rules.restitution;
  const ContactExtras& extras = rules.extras;
  if (dynamics.contacts.entry(contact).has_extras != 0 || extras.surface_velocity != Vec{} ||
      extras.rolling_resistance > 0 || extras.stiffness > 0 || extras.is_wide_only())
    dynamics.set_extras(contact, extras);
}

bool drop_points(Dynamics& dynamics, uint32_t contact, uint32_t dropped) {
  const int count = dynamics.contacts.entry(contact).point_count;
  if ((~dropped & ((1U << count) - 1)) == 0) return false;
  if (dropped == 0) return true;
  const ContactRecord& record = dynamics.contacts.record(contact);
  FreshContact kept{dynamics.contacts.manifold(contact), {record.part[0], record.part[1]}, 0, record.kind};
  ContactImpulses& impulses = dynamics.contacts.write_impulses().edit(contact);
  for (int i = 0; i < count; ++i) {
    const Contact::Point point = std::exchange(kept.contact.points[i], {});
    const float impulse = std::exchange(impulses.normal[i], 0);
    if ((dropped >> i & 1) != 0) continue;
    kept.contact.points[kept.point_count] = point;
    impulses.normal[kept.point_count++] = impulse;
  }
  dynamics.contacts.replace(contact, kept);
  dynamics.outdate_plan();
  dynamics.space.forget_cache(record.pair);
  return true;
}

}  // namespace tumble::core::TUMBLE_DIM
