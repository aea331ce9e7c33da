// How walls change the velocities of the particles that press on them.
#include "liquid/solver/movers.hpp"
#include "liquid/solver/wall_blend.hpp"
#include "liquid/solver/walls.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

/// The share of its slip that a particle loses, when a wall has changed its speed along the normal by `pressed`.
float friction_share(const PoolState& state, const PoolMember& member, const Wall& wall, float wetness, float pressed,
                     const Vec& slip) {
  if (member.shape->is_granular()) return wall.friction * max(pressed, 0.0f) * reciprocal_or_zero(length(slip));
  const float viscous = 2 * member.viscosity / (member.density * square(member.shape->spacing));
  const Mover* mover = state.mover_of(wall);
  const float lightness =
      wall.load != none ? mover->damping / max(square(mover->extent / member.shape->spacing), 1.0f) : 0;
  return min((viscous + tuning::film_drag + tuning::rattle_drag * lightness) * state.pass.substep, 1.0f) *
         min(4 * wall.friction, 1.0f) * wetness;
}

/// Likewise in a crease, across which it would chatter by about as much as it is pressed. A flow hardly feels this.
float crease_share(float pressed, const Vec& slip) {
  const float chatter = square(tuning::crease_chatter * pressed);
  return tuning::crease_damping * chatter / (chatter + length_squared(slip) + 1e-30f);
}

/// Sets the shares that a wall takes of a particle's velocity beside its own, and gives the change that they make.
TUMBLE_INLINE Vec damp(const PoolState& state, const PoolMember& member, std::span<const WallContact> contacts,
                       WallContact& contact, Wall& wall, const Vec& place, const Vec& velocity) {
  const Mover* mover = state.mover_of(wall);
  const float spacing = member.shape->spacing, pressed = contact.push,
              lightness = mover != nullptr ? mover->damping : 0;
  // A body that is light enough floats on the images alone. Those of a facing wall pull, which needs damping too.
  if (wall.load != none && pressed != 0) contact.wetness = max(contact.wetness, tuning::least_wetness * lightness);
  if (!(contact.wetness > 0)) return {};
  const Vec &normal = contact.facing, beside = velocity - (mover != nullptr ? mover->velocity_at(place) : Vec{});
  const float rising = dot(beside, normal),
              least = min(tuning::hard_radius * spacing - contact.gap, 0.0f) / state.pass.substep;
  const bool strikes = rising < least;
  const float cramped =
      clamp((tuning::cramped_gap - contact.gap / spacing) * tuning::cramped_damping, 0, tuning::most_cramped);
  const auto share = [&](float cling) {
    if (strikes) return wall.load != none ? contact.wetness : 1;
    const float held = pressed > 0 ? cramped * (1 - (1 - cling) * lightness) : 0;
    return pressed != 0 ? contact.wetness * max(held, cling * lightness) : 0;
  };
  contact.along = share(1);
  // A light body that was to close each gap at its own speed would be spun up between them.
  const float closing = strikes ? least * (1 - lightness) : 0;
  const float stopped = share(rising > 0 ? tuning::cling : 1) * (closing - rising);
  const Vec slip = beside - normal * rising - wall.belt;
  if (wall.friction > 0)
    contact.across = min(friction_share(state, member, wall, contact.wetness, pressed + stopped, slip),
                         contacts.size() > 1 ? 0.5f : 1.0f);
  if (contacts[0].blended) contact.across = max(contact.across, contact.wetness * crease_share(pressed, slip));
  wall.touch.approach_speed = max(wall.touch.approach_speed, -rising);
  return normal * stopped - slip * contact.across;
}

TUMBLE_INLINE void add_touch(LiquidTouch& touch, const WallContact& contact, const Vec& place, const Vec& change,
                             float mass) {
  const float impulse = (contact.push + dot(change, contact.facing)) * mass;
  touch.impulse += impulse;
  if (!(contact.wetness > 0)) return;
  const float weight = max(impulse, 0.0f) + 1e-20f;
  touch.weight += weight;
  touch.point += (place - contact.facing * contact.gap) * weight;
  touch.normal += contact.facing * weight;
}

// Walls that yield are followed all at once. So they take no more than the whole of a velocity between them, in any
// direction, or a particle that is trapped between two would gain energy in every substep.
Vec load_yielding(const PoolState& state, ClumpChunk& chunk, const PoolMember& member, std::span<WallContact> contacts,
                  const Vec& place, const Vec& velocity) {
  struct Claim {
    WallContact* contact;
    Vec change;
    float along, across;
  };
  Claim claims[tuning::most_walls];
  size_t count = 0;
  for (WallContact& contact : contacts) {
    Wall& wall = chunk.walls[contact.wall];
    if (wall.load == none || !(contact.nearness > 0)) continue;
    const Vec change = damp(state, member, contacts, contact, wall, place, velocity);
    claims[count++] = {&contact, change, contact.along, contact.across};
  }
  Vec changes;
  for (const Claim& claim : std::span(claims, count)) {
    WallContact& contact = *claim.contact;
    float taken = 0;
    for (const Claim& other : std::span(claims, count))
      taken += other.across + max(other.along - other.across, 0.0f) * abs(dot(contact.facing, other.contact->facing));
    const float part = 1 / max(taken, 1.0f);
    contact.along *= part;
    contact.across *= part;
    const Vec change = claim.change * part;
    Wall& wall = chunk.walls[contact.wall];
    const Mover& mover = state.movers[wall.mover];
    add_touch(wall.touch, contact, place, change, member.mass);
    add_load(chunk.loads[wall.load], mover, contact, mover.arm_to(place), contact.facing,
             change + contact.facing * contact.push, member.mass);
    changes += change;
  }
  return changes;
}

}  // namespace

void press_on_walls(const PoolState& state, ClumpChunk& chunk) {
  for (MoverLoad& load : chunk.loads) load = {load.mover};
  for_particles(state, chunk, [&](uint32_t row, std::span<WallContact> contacts, const PoolMember& member) {
    if (std::ranges::none_of(contacts, [](const WallContact& contact) { return contact.nearness > 0; })) return;
    const float response = state.pass.substep * member.traits[channel::Lightness];
    const float pressure = state.at(channel::Pressure, row);
    const Vec place = state.vec(channel::Place, row), image_push = state.vec(channel::ImagePush, row);
    for (WallContact& contact : contacts)
      contact.push = dot(image_push, contact.facing) + pressure * contact.corner_slope;
    if (contacts[0].blended) blend_pushes(contacts);
    Vec velocity = state.vec(channel::Velocity, row);
    bool yielding = false;
    for (WallContact& contact : contacts) {
      contact.push = contact.nearness > 0 ? contact.push * contact.slope * response : 0;
      yielding |= contact.nearness > 0 && chunk.walls[contact.wall].load != none;
    }
    if (yielding && contacts[0].blended) cancel_pulls(contacts);
    for (const WallContact& contact : contacts) velocity += contact.facing * contact.push;
    for (WallContact& contact : contacts) {
      Wall& wall = chunk.walls[contact.wall];
      contact.along = contact.across = 0;
      if (!(contact.nearness > 0) || wall.load != none) continue;
      const Vec change = damp(state, member, contacts, contact, wall, place, velocity);
      add_touch(wall.touch, contact, place, change, member.mass);
      velocity += change;
    }
    if (yielding) velocity += load_yielding(state, chunk, member, contacts, place, velocity);
    state.set(channel::Velocity, row, velocity);
  });
}

}  // namespace tumble::core::TUMBLE_DIM
