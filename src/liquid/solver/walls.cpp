#include "liquid/solver/walls.hpp"

#include "liquid/solver/movers.hpp"
#include "liquid/solver/wall_blend.hpp"
#include "liquid/solver/wall_search.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

TUMBLE_INLINE const Mover* mover_of(const PoolState& state, const Wall& wall) {
  return wall.mover != none ? &state.movers[wall.mover] : nullptr;
}
TUMBLE_INLINE Vec in_pool(const Mover* mover, const Vec& direction) {
  return mover != nullptr ? mover->turned * direction : direction;
}

TUMBLE_INLINE bool has_slid(const WallContact& contact, const Vec& at) {
  const Vec drift = at - contact.base;
  return length_squared(drift) - square(dot(drift, contact.normal)) > square(contact.play);
}

/// Two walls at an angle have an image of an image. Two that face each other cancel in the sum of the nearnesses.
float add_corner(WallContact& a, WallContact& b) {
  const float cosine = dot(a.facing, b.facing), both = a.nearness * b.nearness;
  const float linear = 2 * smoothing::own_line * max(-cosine, 0.0f),
              quadratic = smoothing::own_line * (1 - abs(cosine)) * both;
  a.corner_slope += (linear + 2 * quadratic) * b.nearness;
  b.corner_slope += (linear + 2 * quadratic) * a.nearness;
  return (linear + quadratic) * both;
}

/// The share of its slip that a particle loses, when a wall has changed its speed along the normal by `pressed`.
float friction_share(const PoolState& state, const PoolMember& member, const Wall& wall, float wetness, float pressed,
                     const Vec& slip) {
  if (member.shape->is_granular()) return wall.friction * max(pressed, 0.0f) * reciprocal_or_zero(length(slip));
  const float viscous = 2 * member.viscosity / (member.density * square(member.shape->spacing));
  const Mover* mover = mover_of(state, wall);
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

// The plane from where a particle began holds it off however far it has gone. One from where it ends takes no seam for
// a wall. A wedged one goes back the way it came, as does one that would else slide to walls which no search has seen.
TUMBLE_INLINE Vec way_out(WallContact& contact, const Part& part, const Vec& at, float spacing, bool wedged) {
  const float least = wedged ? min(tuning::wedged_radius * spacing, contact.gap)
                             : min(tuning::hard_radius * spacing, contact.gap + tuning::wall_push * spacing);
  float gap = dot(contact.normal, at) - contact.level;
  if (gap > least - (wedged ? 0 : 1e-3f * spacing) || (wedged && !(least > 0))) return {};
  if (has_slid(contact, at)) {
    WallContact last = contact;
    const float last_gap = measure(last, part, at, spacing);
    if (dot(last.normal, contact.at) - last.level > min(contact.gap, 0.0f) ||
        length(at - contact.at) < contact.gap + last_gap) {
      contact = last;
      gap = last_gap;
    }
  }
  if (!(gap < least)) return {};
  if (!wedged && least - gap < tuning::most_plunge * spacing) return contact.normal * (least - gap);
  const Vec back = contact.at - at;
  const float rise = dot(back, contact.normal);
  if (rise > least - gap) return back * ((least - gap) / rise);
  return wedged ? back : back + contact.normal * (least - gap - rise);
}

}  // namespace

void face_walls(const PoolState& state, ClumpChunk& chunk) {
  for_particles(state, chunk, [&](uint32_t row, std::span<WallContact> contacts, const PoolMember& member) {
    const Vec place = state.vec(channel::Place, row);
    const float spacing = member.shape->spacing, reach = smoothing::wall_reach * spacing,
                scale = 1 / (smoothing::wall_depth * spacing);
    for (WallContact& contact : contacts) {
      const Wall& wall = chunk.walls[contact.wall];
      const Vec at = wall.mover != none ? state.movers[wall.mover].local(place) : place;
      contact.at = at;
      contact.gap = dot(contact.normal, at) - contact.level;
      // The stale plane of the next facet's edge would seem nearer than the floor, and brake the particle.
      if (contacts.size() > 1 && contact.play <= tuning::wall_slide * spacing)
        contact.play = tuning::seam_slide * spacing;
      if (contact.gap < reach && has_slid(contact, at)) contact.gap = measure(contact, wall.part, contact.at, spacing);
      if (wall.mover != none) contact.facing = state.movers[wall.mover].turned * contact.normal;
    }
    bool leaning = false;
    for (WallContact& contact : contacts) {
      contact.nearness = contact.wetness = 0;
      if (!(contact.gap < reach)) continue;
      const float depth = (reach - max(contact.gap, tuning::hard_radius * spacing)) * scale;
      const float rise = smoothing::half_nearness * square(depth);
      constexpr float dry = (smoothing::wall_reach - tuning::wet_reach) / smoothing::wall_depth;
      contact.nearness = rise * depth;
      contact.wetness = clamp((depth - dry) * (1 / (1 - dry)), 0, 1);
      contact.slope = 3 * rise * scale;
      for (const WallContact* other = contacts.data(); other != &contact; ++other)
        leaning |= other->nearness > 0 && dot(contact.facing, other->facing) > 1e-4f;
    }
    contacts[0].blended = leaning && blend_nearnesses(contacts);
    Vec nearness;
    float corners = 0;
    for (WallContact& contact : contacts) {
      if (!(contact.nearness > 0)) continue;
      contact.corner_slope = 0;
      nearness += contact.facing * contact.nearness;
      for (WallContact* other = contacts.data(); other != &contact; ++other)
        corners += other->nearness > 0 ? add_corner(contact, *other) : 0;
    }
    state.set(channel::Nearness, row, nearness);
    state.at(channel::Corner, row) = corners;
  });
}

void press_on_walls(const PoolState& state, ClumpChunk& chunk) {
  const float h = state.pass.substep, rate = 1 / h;
  for (MoverLoad& load : chunk.loads) load = {load.mover};
  for_particles(state, chunk, [&](uint32_t row, std::span<WallContact> contacts, const PoolMember& member) {
    if (std::ranges::none_of(contacts, [](const WallContact& contact) { return contact.nearness > 0; })) return;
    const float spacing = member.shape->spacing, response = h * member.traits[channel::Lightness];
    const float pressure = state.at(channel::Pressure, row);
    const Vec place = state.vec(channel::Place, row), image_push = state.vec(channel::ImagePush, row);
    for (WallContact& contact : contacts)
      contact.push = dot(image_push, contact.facing) + pressure * contact.corner_slope;
    if (contacts[0].blended) blend_pushes(contacts);
    Vec velocity = state.vec(channel::Velocity, row), changes;
    Vec passing;  // The part of those that a light body takes back as it is stopped, which a firm wall must not undo.
    for (WallContact& contact : contacts) {
      if (contact.nearness > 0) velocity += contact.facing * (contact.push *= contact.slope * response);
    }
    for (WallContact& contact : contacts) {
      if (!(contact.nearness > 0)) continue;
      Wall& wall = chunk.walls[contact.wall];
      const Mover* mover = mover_of(state, wall);
      const Vec& normal = contact.facing;
      const float pressed = contact.push;
      Vec change;
      contact.along = contact.across = 0;
      // A body that is light enough floats on the images alone. Those of a facing wall pull, which needs damping too.
      if (wall.load != none && pressed != 0)
        contact.wetness = max(contact.wetness, tuning::least_wetness * mover->damping);
      if (contact.wetness > 0) {
        const Vec beside = velocity + (wall.load != none ? changes : changes - passing) -
                           (mover != nullptr ? mover->velocity_at(place) : Vec{});
        const float rising = dot(beside, normal), least = min(tuning::hard_radius * spacing - contact.gap, 0.0f) * rate;
        const bool strikes = rising < least;
        const float cramped = clamp((tuning::cramped_gap - contact.gap / spacing) * tuning::cramped_damping, 0, 1);
        const float lightness = mover != nullptr ? mover->damping : 0;
        const auto share = [&](float cling) {
          // Walls that yield are followed all at once, and so must share the particle.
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
        change = normal * stopped - slip * contact.across;
        changes += change;
        if (strikes) passing += change * lightness;
        const float weight = max(pressed + stopped, 0.0f) * member.mass + 1e-20f;
        wall.touch.impulse += stopped * member.mass;
        wall.touch.approach_speed = max(wall.touch.approach_speed, -rising);
        wall.touch.weight += weight;
        wall.touch.point += (place - normal * contact.gap) * weight;
        wall.touch.normal += normal * weight;
      }
      wall.touch.impulse += pressed * member.mass;
      if (wall.load != none)
        add_load(chunk.loads[wall.load], *mover, contact, mover->arm_to(place), normal, change + normal * pressed,
                 member.mass);
    }
    state.set(channel::Velocity, row, velocity + changes);
  });
}

void keep_out_of_walls(const PoolState& state, ClumpChunk& chunk) {
  for_particles(state, chunk, [&](uint32_t row, std::span<WallContact> contacts, const PoolMember& member) {
    const float spacing = member.shape->spacing;
    Vec place = state.vec(channel::Place, row);
    // Out of one wall it may go into another, and in a wedge for ever.
    for (int round = 0, moved = 1; round <= tuning::wall_rounds && std::exchange(moved, 0) != 0; ++round) {
      for (WallContact& contact : contacts) {
        const Wall& wall = chunk.walls[contact.wall];
        const Mover* mover = mover_of(state, wall);
        const Vec shift = way_out(contact, wall.part, mover != nullptr ? mover->local(place) : place, spacing,
                                  round == tuning::wall_rounds);
        if (shift == Vec{}) continue;
        place += in_pool(mover, shift);
        moved = contacts.size() > 1 ? 1 : 0;
        state.set(channel::Place, row, place);
      }
    }
  });
}

}  // namespace tumble::core::TUMBLE_DIM
