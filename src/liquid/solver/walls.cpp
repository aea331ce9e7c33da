#include "liquid/solver/walls.hpp"

#include "liquid/solver/movers.hpp"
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

/// How much a contact counts. A seam between flush facets, or a wall behind another, must not count twice.
float weight_of(const WallContact& contact, std::span<const WallContact> contacts, float spacing) {
  float weight = 1;
  for (const WallContact& other : contacts) {
    if (!(other.gap < contact.gap || (other.gap == contact.gap && &other < &contact))) continue;
    const float cosine = dot(contact.facing, other.facing);
    // Two that crush a particle between them hide nothing.
    if (cosine > -0.5f && other.gap - contact.gap * cosine < tuning::wall_shadow * spacing) return 0;
    weight = min(weight, max(1 - cosine, 0.0f));
  }
  return weight;
}

/// Two walls at an angle have an image of an image. Two that face each other cancel in the sum of the nearnesses.
float add_corner(WallContact& a, WallContact& b) {
  const float cosine = dot(a.facing, b.facing), both = a.nearness * b.nearness;
  const float linear = 2 * smoothing::own_line * max(-cosine, 0.0f),
              quadratic = smoothing::own_line * (1 - abs(cosine)) * both;
  a.corner_slope += (linear + 2 * quadratic) * b.nearness * a.slope;
  b.corner_slope += (linear + 2 * quadratic) * a.nearness * b.slope;
  return (linear + quadratic) * both;
}

/// The share of its slip that a particle loses, when a wall has changed its speed along the normal by `pressed`.
float friction_share(const PoolState& state, const PoolMember& member, const Wall& wall, float wetness, float pressed,
                     const Vec& slip) {
  if (member.shape->is_granular()) return wall.friction * max(pressed, 0.0f) * reciprocal_or_zero(length(slip));
  const float viscous = 2 * member.shape->material.viscosity.value_or(0) * member.viscosity_scale /
                        (member.density * square(member.shape->spacing));
  const Mover* mover = mover_of(state, wall);
  const float lightness =
      wall.load != none ? mover->damping / max(square(mover->extent / member.shape->spacing), 1.0f) : 0;
  return min((viscous + tuning::film_drag + tuning::chip_drag * lightness) * state.pass.substep, 1.0f) *
         min(4 * wall.friction, 1.0f) * wetness;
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
    Vec nearness;
    float corners = 0;
    for (WallContact& contact : contacts) {
      contact.nearness = contact.wetness = 0;
      const float weight = !(contact.gap < reach) ? 0 : contacts.size() > 1 ? weight_of(contact, contacts, spacing) : 1;
      if (weight == 0) continue;
      const float depth = (reach - max(contact.gap, tuning::hard_radius * spacing)) * scale;
      const float rise = smoothing::half_nearness * weight * square(depth);
      constexpr float dry = (smoothing::wall_reach - tuning::wet_reach) / smoothing::wall_depth;
      contact.nearness = rise * depth;
      contact.wetness = weight * clamp((depth - dry) * (1 / (1 - dry)), 0, 1);
      contact.slope = 3 * rise * scale;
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
    const auto push_of = [&](const WallContact& contact) {
      return (dot(image_push, contact.facing) * contact.slope + pressure * contact.corner_slope) * response;
    };
    Vec velocity = state.vec(channel::Velocity, row), changes;
    for (const WallContact& contact : contacts) {
      if (contact.nearness > 0) velocity += contact.facing * push_of(contact);
    }
    for (WallContact& contact : contacts) {
      if (!(contact.nearness > 0)) continue;
      Wall& wall = chunk.walls[contact.wall];
      const Mover* mover = mover_of(state, wall);
      const Vec& normal = contact.facing;
      const float pressed = push_of(contact);
      Vec change;
      contact.along = contact.across = 0;
      // A body that is light enough floats on the images alone.
      if (wall.load != none && pressed > 0)
        contact.wetness = max(contact.wetness, tuning::least_wetness * mover->damping);
      if (contact.wetness > 0) {
        const Vec beside = velocity - (mover != nullptr ? mover->velocity_at(place) : Vec{});
        const float rising = dot(beside, normal), least = min(tuning::hard_radius * spacing - contact.gap, 0.0f) * rate;
        const bool strikes = rising < least;
        const float cramped = clamp((tuning::cramped_gap - contact.gap / spacing) * tuning::cramped_damping, 0, 1);
        const float lightness = mover != nullptr ? mover->damping : 0;
        const auto share = [&](float cling) {
          return contact.wetness * (strikes       ? 1
                                    : pressed > 0 ? max(cramped * (1 - (1 - cling) * lightness), cling * lightness)
                                                  : 0);
        };
        contact.along = share(1);
        const float stopped = share(rising > 0 ? tuning::cling : 1) * ((strikes ? least : 0) - rising);
        const Vec slip = beside - normal * rising - wall.belt;
        if (wall.friction > 0)
          contact.across = min(friction_share(state, member, wall, contact.wetness, pressed + stopped, slip),
                               contacts.size() > 1 ? 0.5f : 1.0f);
        change = normal * stopped - slip * contact.across;
        changes += change;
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

// The plane from where it began holds it off however far it has gone. One from where it ends takes no seam for a wall.
void keep_out_of_walls(const PoolState& state, ClumpChunk& chunk) {
  for_particles(state, chunk, [&](uint32_t row, std::span<WallContact> contacts, const PoolMember& member) {
    const float spacing = member.shape->spacing;
    Vec place = state.vec(channel::Place, row);
    // Out of one wall it may go into another.
    for (int round = 0, moved = 1; round < 4 && std::exchange(moved, 0) != 0; ++round) {
      for (WallContact& contact : contacts) {
        const Wall& wall = chunk.walls[contact.wall];
        const Mover* mover = mover_of(state, wall);
        const Vec at = mover != nullptr ? mover->local(place) : place;
        const float least = min(tuning::hard_radius * spacing, contact.gap + tuning::wall_push * spacing);
        float gap = dot(contact.normal, at) - contact.level;
        if (gap > least - 1e-3f * spacing) continue;
        if (has_slid(contact, at)) {
          WallContact last = contact;
          const float last_gap = measure(last, wall.part, at, spacing);
          if (dot(last.normal, contact.at) - last.level > min(contact.gap, 0.0f) ||
              length(at - contact.at) < contact.gap + last_gap) {
            contact = last;
            gap = last_gap;
          }
        }
        if (!(gap < least)) continue;
        place += in_pool(mover, contact.normal) * (least - gap);
        moved = contacts.size() > 1 ? 1 : 0;
        state.set(channel::Place, row, place);
      }
    }
  });
}

}  // namespace tumble::core::TUMBLE_DIM
