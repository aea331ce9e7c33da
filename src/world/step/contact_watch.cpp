#include "world/step/contact_watch.hpp"

#include "world/common/call.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

/// How far the centre of the smaller of the bodies that can roll lies from the patch.
float rolling_radius(const Space& space, const PairEntry& entry, const PairMotion& motion, const ContactPatch& patch) {
  const auto radius = [&](int side, const Vec& arm) {
    const float height = abs(dot(arm, patch.normal));
    // A coin rolls on its rim however low it lies.
    const Geometry& shape = space.geometry(entry.collider[side]);
    const bool has_rim = shape.type == ShapeType::Cylinder || shape.type == ShapeType::Cone;
    return has_rim ? max(height, min(length(arm), shape.convex.half.x)) : height;
  };
  if (!space.is_dynamic(entry.body[0])) return radius(1, patch.arms[0]);
  return min(radius(1, patch.arms[0]), radius(0, offset_between(motion[0].at, motion[1].at) + patch.arms[0]));
}

}  // namespace

ContactPatch patch_of(const Dynamics& dynamics, uint32_t contact, const PairMotion& motion) {
  const Contact& row = dynamics.contacts.manifold(contact);
  const uint32_t* part = dynamics.contacts.record(contact).part;
  const Vec offset = offset_between(motion[0].at, motion[1].at);
  ContactPatch patch{.normal = contact_normal(row, motion[0].at, offset),
                     .count = dynamics.contacts.entry(contact).point_count,
                     .part = {part[0], part[1]}};
  const float gap = dot(offset, patch.normal) - row.plane;
  for (int i = 0; i < patch.count; ++i) {
    const Vec anchor = motion[1].at.rotation * row.points[i].anchor;
    patch.arms[i] = anchor - patch.normal * row.radius;
    patch.separations[i] = gap + (dot(anchor, patch.normal) - row.points[i].offset);
  }
  return patch;
}

bool is_touching(const Dynamics& dynamics, uint32_t contact, const ContactPatch& now, float slack) {
  if (dynamics.contacts.entry(contact).disabled != 0) return false;
  const bool lies_near = dynamics.contacts.record(contact).kind != ContactKind::Foreseen && now.separation() <= slack;
  return lies_near || std::ranges::max(dynamics.contacts.impulses(contact).normal) > 0;
}

void ContactWatch::pair_added(uint32_t pair) {
  const uint32_t a = space_.pair(pair).collider[0], b = space_.pair(pair).collider[1];
  if (hooks.filter_pair && (space_.collider(a).hooks || space_.collider(b).hooks) &&
      !hooks.filter_pair(world_.collider_handle(a), world_.collider_handle(b))) {
    space_.veto(pair);
    world_.watches.watch(pair).vetoed = true;
  }
  world_.watches.consider(pair);
}

ContactEvent ContactWatch::preview(const uint32_t collider[2], const ContactPatch& patch, bool first) const {
  ContactEvent event;
  world_.watches.name_sides(world_.watches.parties(collider[0], collider[1]), first ? Phase::Begin : Phase::Stay,
                            event);
  ++event.step;
  event.first = first;
  const PairMotion motion{space_.motion(space_.collider(collider[0]).body),
                          space_.motion(space_.collider(collider[1]).body)};
  describe(space_, &collider[0], patch, motion, event);
  return event;
}

uint32_t ContactWatch::ask_before_solve(const ContactEvent& event, ContactRules& rules) const {
  nd::ContactSettings<dim> settings{true, rules.friction, rules.restitution, rules.extras.surface_velocity};
  hooks.before_solve(event, settings);
  rules.enabled = settings.enabled;
  const Call call = read(world_, "Hooks::before_solve");
  if (call.not_negative("friction", settings.friction)) rules.friction = settings.friction;
  if (call.fraction("restitution", settings.restitution)) rules.restitution = settings.restitution;
  if (call.finite("surface_velocity", settings.surface_velocity))
    rules.extras.surface_velocity = settings.surface_velocity;
  return settings.disabled_points;
}

void ContactWatch::rule(uint32_t pair) {
  const PairRecord& record = space_.pair(pair);
  Watch& watch = world_.watches.watch(pair);
  if (record.first_contact == none) {
    space_.set_passing(pair, false);
    watch.accepted = false;
  }
  const ColliderRecord &a = space_.collider(record.collider[0]), &b = space_.collider(record.collider[1]);
  const bool hooked = a.hooks || b.hooks;
  const PairMotion motion = motion_of(space_, pair);
  dynamics_.for_contacts(pair, [&](uint32_t contact) {
    const ContactPatch patch = patch_of(dynamics_, contact, motion);
    ContactRules rules = find_rules(space_, record.collider, patch.part);
    rules.extras.rolling_resistance *= rolling_radius(space_, space_.pair_entry(pair), motion, patch);
    if (a.is_one_way() || b.is_one_way()) {
      // What is deep inside and bears no load came in from another side, and may go on its way.
      const bool outside =
          patch.separation() > -margin_of(space_, pair) || dynamics_.contacts.impulses(contact).total_normal > 0;
      rules.enabled = outside && space_.blocks_from(record.collider[0], patch.normal) &&
                      space_.blocks_from(record.collider[1], -patch.normal);
    }
    if (hooked && rules.enabled && !record.passing) {
      const ContactEvent event = preview(record.collider, patch, !watch.touching);
      if (hooks.accept_contact && !std::exchange(watch.accepted, true))
        space_.set_passing(pair, !hooks.accept_contact(event));
      const uint32_t dropped = hooks.before_solve && !record.passing ? ask_before_solve(event, rules) : 0;
      rules.enabled &= drop_points(dynamics_, contact, dropped);
    }
    rules.enabled &= !record.passing;
    apply_rules(dynamics_, contact, patch.normal, rules);
  });
}

void ContactWatch::before_solve() {
  for (const uint32_t pair : world_.watches.find_due(true)) {
    if (space_.body(space_.pair_entry(pair).body[1]).awake) rule(pair);
  }
}

void ContactWatch::contacts_added(uint32_t pair) {
  if (space_.pair(pair).watch != none && world_.watches.watch(pair).ruled) rule(pair);
}

void ContactWatch::find_late_pairs(std::span<const uint32_t> deflected) {
  for (const uint32_t body : deflected)
    space_.stretch_fat_bounds(body, offset_between(space_.motion(body).at, world_.start_of(body).at));
  space_.find_pairs(world_.workers);
}

bool ContactWatch::accepts_impact(uint32_t obstacle, uint32_t collider, const Vec& normal, const Position& point) {
  const ContactPatch patch{normal, 1, {point - space_.center(space_.collider(collider).body)}};
  const uint32_t pair = space_.find_pair(obstacle, collider), sides[2] = {obstacle, collider};
  if (pair == none && hooks.filter_pair &&
      !hooks.filter_pair(world_.collider_handle(obstacle), world_.collider_handle(collider)))
    return false;
  const ContactEvent event = preview(sides, patch, pair == none || !world_.watches.watch(pair).touching);
  const bool accepted = pair != none && world_.watches.watch(pair).accepted;
  if (hooks.accept_contact && !accepted && !hooks.accept_contact(event)) return false;
  ContactRules rules = find_rules(space_, sides, patch.part);
  return (!hooks.before_solve || (ask_before_solve(event, rules) & 1) == 0) && rules.enabled;
}

// A graze at the very end of a step is left to the next one, whose begin then carries the impact.
void ContactWatch::judge(Watch& watch) const {
  const float slack = margin_of(space_, watch.pair) / 4;
  const PairMotion before = world_.watches.start(watch.pair), now = motion_of(space_, watch.pair);
  bool met = false, held = false;
  dynamics_.for_contacts(watch.pair, [&](uint32_t contact) {
    if (dynamics_.contacts.entry(contact).disabled != 0) return;
    const ContactPatch patch = patch_of(dynamics_, contact, now);
    held |= is_touching(dynamics_, contact, patch, slack);
    met |= dynamics_.contacts.impulses(contact).total_normal > 0;
    if (dynamics_.contacts.record(contact).kind == ContactKind::Foreseen) return;
    met |= patch.separation() < -slack || patch_of(dynamics_, contact, before).separation() <= 0;
  });
  watch.touched = met || (watch.touching && held);
  watch.touching = watch.touched && held;
}

void ContactWatch::describe_pair(uint32_t pair, ContactEvent& event) const {
  const PairMotion motion = world_.watches.start(pair);
  ContactPatch chief;
  std::pair<float, float> best;
  dynamics_.for_contacts(pair, [&](uint32_t contact) {
    if (dynamics_.contacts.entry(contact).disabled != 0) return;
    const ContactImpulses& impulses = dynamics_.contacts.impulses(contact);
    event.impulse += impulses.total_normal;
    event.friction_impulse += impulses.total_friction;
    const ContactPatch patch = patch_of(dynamics_, contact, motion);
    const std::pair rank(impulses.total_normal, -patch.separation());
    if (chief.count > 0 && rank <= best) return;
    chief = patch;
    best = rank;
  });
  if (chief.count > 0) describe(space_, space_.pair(pair).collider, chief, motion, event);
}

}  // namespace tumble::core::TUMBLE_DIM
