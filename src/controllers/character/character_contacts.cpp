// What characters and the bodies that they touch do to each other. A character's own velocity is momentum, which it
// trades in collisions. Its walking is not, and pushes with a limited force.
#include "controllers/character/characters.hpp"
#include "dynamics/collide/contact_rules.hpp"
#include "dynamics/solver/solver.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

/// Across `normal` and `up`, to the same side of whoever faces either way. There is none in a side view.
[[maybe_unused]] nd::Vec<2> side_of(const nd::Vec<2>& normal, const nd::Vec<2>& /*up*/, bool flies) {
  return flies ? nd::Vec<2>{-normal.y, normal.x} : nd::Vec<2>{};
}
[[maybe_unused]] nd::Vec<3> side_of(const nd::Vec<3>& normal, const nd::Vec<3>& up, bool /*flies*/) {
  return normalized(cross(up, normal));
}

/// The part of `push` that moves a character. Its ground takes what presses it down.
Vec yielding(const CharacterRecord& character, bool held, const Vec& push) {
  return held ? push - character.up * min(dot(push, character.up), 0.0f) : push;
}

}  // namespace

// The load is its mass times what is left of gravity once the ground has given way. Solving that for the load to come
// keeps it stable however light the ground is.
void Characters::weigh(CharacterRecord& character) {
  const uint32_t collider = character.ground.collider.find(space_);
  if (collider == none || !space_.is_dynamic(space_.collider(collider).body)) return;
  const uint32_t body = space_.collider(collider).body;
  const Position& point = character.ground.point;
  const float rise = dot(velocity_at(space_, body, point), character.up);
  const float before = std::exchange(character.ground_rise, rise), mass = character.limits.mass;
  const float gravity = gravity_of(character);
  if (gravity == 0) return;
  const float felt = gravity + (character.load > 0 ? (rise - before) / space_.time_step() : 0);
  const float ratio = mass * inverse_mass_at(dynamics_, body, point, character.up);
  const float load = clamp((mass * felt + ratio * character.load) / (1 + ratio), 1e-6f * mass * gravity,
                           bearable_load(dynamics_, body));
  if (abs(load - character.load) > 0.01f * load || character.wanted_velocity != Vec{}) dynamics_.wake(body);
  character.load = load;
  lean_on(dynamics_, body, character.up * -load, point);
}

// Each body gets the force that would bring it to the character's speed in one step, within its share of the limit.
void Characters::push(const CharacterRecord& character, const Vec& walking) {
  const Vec velocity = walking + own_velocity(character);
  const uint32_t ground = character.ground.collider.index;
  const auto is_pushed = [&](const CharacterTouch& hit) {
    const uint32_t body = space_.collider(hit.collider.index).body;
    return space_.is_dynamic(body) && (ground == none || space_.collider(ground).body != body);
  };
  const std::span own_hits = std::span(hits).subspan(character.first_hit, character.hit_count);
  const auto count = float(std::ranges::count_if(own_hits, is_pushed));
  for (const CharacterTouch& hit : own_hits) {
    if (!is_pushed(hit)) continue;
    const uint32_t body = space_.collider(hit.collider.index).body;
    // A low thing is kicked along the ground, not pressed into it.
    const float upward = ground != none ? max(dot(hit.normal, character.up), 0.0f) : 0;
    const Vec direction = normalized(character.up * upward - hit.normal);
    const float lacking = dot(velocity - velocity_at(space_, body, hit.point), direction);
    if (lacking <= 0 || dot(walking, direction) <= 0) continue;
    const float mass = reciprocal_or_zero(inverse_mass_at(dynamics_, body, hit.point, direction));
    const Vec force = direction * min(mass * lacking / space_.time_step(), character.limits.max_push_force / count);
    dynamics_.apply_force(body, force, cross(hit.point - space_.center(body), force));
  }
}

// The walk has kept it out of what it hit, as if that could not move. `own` is its velocity before that.
void Characters::collide(CharacterRecord& character, Vec own, const Vec& walking, bool was_grounded) {
  const float mass = character.limits.mass;
  const uint32_t ground = character.ground.collider.find(space_);
  const uint32_t ground_body = ground != none && gravity_of(character) > 0 ? space_.collider(ground).body : none;
  for (const CharacterTouch& hit : std::span(hits).subspan(character.first_hit, character.hit_count)) {
    const uint32_t body = space_.collider(hit.collider.index).body, other = find(body);
    const bool walks = other != none && can_walk(records[other]);
    if ((!walks && !space_.is_dynamic(body)) || (was_grounded && body == ground_body)) continue;
    const Vec& normal = hit.normal;
    const Vec theirs = walks ? own_velocity(records[other]) : velocity_at(space_, body, hit.point);
    float closing = dot(theirs - own, normal) - max(dot(walking, normal), 0.0f);
    // The solver brings a lighter body's own blow, and so its events.
    const bool strikes = outweighs(character, body) && dot(theirs, normal) > 0;
    closing = strikes ? 0 : max(closing, 0.0f);

    const Vec give = yielding(character, was_grounded, normal) * reciprocal_or_zero(mass);
    const float their_give =
        walks ? reciprocal_or_zero(records[other].limits.mass) : inverse_mass_at(dynamics_, body, hit.point, normal);
    const uint32_t colliders[2] = {space_.body(character.body).first_collider, hit.collider.index},
                   parts[2] = {0, hit.part};
    const bool bounces = body != ground_body && closing > dynamics_.settings().bounce_threshold;
    const float restitution = bounces ? find_rules(space_, colliders, parts).restitution : 0;
    const float impulse = (1 + restitution) * closing * reciprocal_or_zero(dot(give, normal) + their_give);
    if (walks && impulse > 0)
      apply_impulse(records.edit(other), normal * -impulse);
    else
      dynamics_.apply_impulse(body, normal * -impulse, cross(hit.point - space_.center(body), normal * -impulse));
    own += give * impulse;
    if (body == ground_body) continue;
    const Vec now = own_velocity(character), way = normalized(give);
    if (dot(own - now, way) != 0) set_own_velocity(character, now + way * dot(own - now, way));
  }
}

// Walking is traded as momentum is, into shoves that soon fade, so a push goes through a crowd as through loose balls.
// Both also get a share to the side. Those who meet all keep to one hand, or they would wedge each other.
void Characters::shove(CharacterRecord& character) {
  for (const CharacterTouch& hit : std::span(hits).subspan(character.first_hit, character.hit_count)) {
    const uint32_t collider = hit.collider.index, index = find(space_.collider(collider).body);
    const bool is_ground = gravity_of(character) > 0 && collider == character.ground.collider.index;
    if (index == none || !can_walk(records[index]) || is_ground) continue;
    CharacterRecord& other = records.edit(index);
    const float closing = dot(walking_of(other) - walking_of(character), hit.normal);
    const float grip = space_.collider(collider).friction * other.limits.mass * gravity_of(other);
    if (!(closing > 0 && character.limits.max_push_force > grip)) continue;
    const Vec side = side_of(hit.normal, other.up, gravity_of(other) == 0);
    const bool oncoming = dot(character.wanted_velocity, other.wanted_velocity) < 0;
    const bool keeps_hand = oncoming || dot(side, walking_of(character)) > -0.01f * closing;
    const Vec parting = (hit.normal + side * (keeps_hand ? tuning::sidestep : -tuning::sidestep)) * closing;
    const float share = character.limits.mass * reciprocal_or_zero(character.limits.mass + other.limits.mass);
    other.shove -= parting * share;
    character.shove += parting * (1 - share);
  }
}

// Between two free bodies the impulse would have been less, and the body gets the excess back. What it took beyond a
// free body's, it was held by something else. That speeds the character up to the body's speed at most.
void Characters::take_blow(CharacterRecord& character, uint32_t body, const Blow& blow) {
  const float mass = character.limits.mass, gravity = gravity_of(character), size = length(blow.impulse);
  const uint32_t ground = gravity > 0 ? character.ground.collider.find(space_) : none;
  const Vec direction = normalized(blow.impulse), give = yielding(character, ground != none, direction) / mass;
  if (ground != none) {
    const uint32_t colliders[2] = {space_.body(character.body).first_collider, ground},
                   parts[2] = {0, character.ground.part};
    // What only leans on it must be left to fall asleep.
    if (length(give) * size <= find_rules(space_, colliders, parts).friction * gravity * space_.time_step()) return;
  }
  const Vec velocity = own_velocity(character);
  const float closing = dot(blow.velocity - velocity, direction);
  if (!(closing > 0)) return;
  const float own = dot(give, direction), theirs = inverse_mass_at(dynamics_, body, blow.point, direction);
  const float free = min(size, (1 + blow.restitution) * closing * reciprocal_or_zero(theirs));
  const float kept = free * theirs * reciprocal_or_zero(own + theirs);
  const float held = clamp(closing * reciprocal_or_zero(own) - kept, 0, size - free);
  const Vec excess = direction * (free - kept);
  dynamics_.apply_impulse(body, excess, cross(blow.point - space_.center(body), excess));
  set_own_velocity(character, velocity + give * (kept + held));
}

void Characters::take_blows(const Solver& solver) {
  for (uint32_t index = 0; index < records.size(); ++index) {
    if (!can_walk(records[index])) continue;
    const uint32_t own = records[index].body;
    space_.for_body_pairs(own, [&](uint32_t pair, int /*side*/) {
      const uint32_t body = space_.pair_entry(pair).body[1];
      if (!outweighs(records[index], body) || !space_.body(body).awake) return;
      const Placement &at = space_.motion(own).at, &other = space_.motion(body).at;
      dynamics_.for_contacts(pair, [&](uint32_t contact) {
        const ContactImpulses& impulses = dynamics_.contacts.impulses(contact);
        const int count = dynamics_.contacts.entry(contact).point_count;
        if (dynamics_.contacts.entry(contact).disabled != 0 || count == 0 || !(impulses.total_normal > 0)) return;
        const Contact& row = dynamics_.contacts.manifold(contact);
        const Vec normal = contact_normal(row, at, offset_between(at, other));
        Vec anchor;
        for (const Contact::Point& point : std::span(row.points, size_t(count))) anchor += point.anchor / float(count);
        const Motion& start = solver.start_of(body).motion;
        take_blow(records.edit(index), body,
                  {.impulse = -(normal * impulses.total_normal + impulses.total_friction),
                   .point = space_.center(body) + (other.rotation * anchor - normal * row.radius),
                   .velocity = start.velocity + cross(start.spin, start.at.rotation * anchor - normal * row.radius),
                   .restitution = row.restitution});
      });
    });
  }
}

// The walk ends clear of every body, but the straight line to its end may cross the plane of a contact, as when it
// steps onto a crate or rounds its corner. Such a plane is moved back for this step.
void Characters::ease_contacts() {
  for (const CharacterRecord& character : records) {
    if (!can_walk(character)) continue;
    const Motion& own = space_.motion(character.body);
    if (own.velocity == Vec{}) continue;
    space_.for_body_pairs(character.body, [&](uint32_t pair, int /*side*/) {
      const PairEntry& entry = space_.pair_entry(pair);
      const Placement& other = space_.motion(entry.body[1]).at;
      dynamics_.for_contacts(pair, [&](uint32_t index) {
        Contact& contact = dynamics_.contacts.edit_manifold(index);
        const Vec offset = offset_between(own.at, other), normal = contact_normal(contact, own.at, offset);
        // The solver looks up to one more step ahead when it limits the last velocity.
        const float closing = 2 * dot(own.velocity, normal) * space_.time_step();
        for (Contact::Point& point : std::span(contact.points, dynamics_.contacts.entry(index).point_count)) {
          const float separation =
              dot(offset, normal) - contact.plane + dot(other.rotation * point.anchor, normal) - point.offset;
          const float excess = closing - max(separation, 0.0f);
          if (excess <= 0) continue;
          point.offset -= excess;
          space_.forget_cache(pair);
        }
      });
    });
  }
}

}  // namespace tumble::core::TUMBLE_DIM
