#include "liquid/solver/walls.hpp"

#include "liquid/solver/wall_blend.hpp"
#include "liquid/solver/wall_rays.hpp"
#include "liquid/solver/wall_search.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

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

// The plane from where a particle began holds it off however far it has gone. One from where it ends takes no seam for
// a wall. A wedged one goes back the way it came, as does one that would else slide to walls which no search has seen.
TUMBLE_INLINE Vec way_out(WallContact& contact, const Part& part, const Vec& at, float spacing, float scatter,
                          bool wedged) {
  const float least = wedged
                          ? min((tuning::wedged_radius - scatter) * spacing, contact.gap)
                          : min((tuning::hard_radius - scatter) * spacing, contact.gap + tuning::wall_push * spacing);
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

/// Returns whether it has moved the place. Out of one wall that may go into another, and in a wedge for ever.
TUMBLE_INLINE bool push_out(const PoolState& state, const ClumpChunk& chunk, std::span<WallContact> contacts,
                            float spacing, Vec& place) {
  const float scatter = tuning::radius_scatter / 64 * float(state.sources[contacts[0].row] % 64);
  bool pushed = false;
  for (int round = 0, moved = 1; round <= tuning::wall_rounds && std::exchange(moved, 0) != 0; ++round) {
    for (WallContact& contact : contacts) {
      const Wall& wall = chunk.walls[contact.wall];
      const Mover* mover = state.mover_of(wall);
      const Vec shift = way_out(contact, wall.part, mover != nullptr ? mover->local(place) : place, spacing, scatter,
                                round == tuning::wall_rounds);
      if (shift == Vec{}) continue;
      place += in_pool(mover, shift);
      moved = contacts.size() > 1 ? 1 : 0;
      pushed = true;
    }
  }
  return pushed;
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

void keep_out_of_walls(const PoolState& state, ClumpChunk& chunk) {
  for_particles(state, chunk, [&](uint32_t row, std::span<WallContact> contacts, const PoolMember& member) {
    Vec place = state.vec(channel::Place, row);
    if (push_out(state, chunk, contacts, member.shape->spacing, place)) state.set(channel::Place, row, place);
  });
}

// A body may push a particle farther than its walls were sought.
void sweep_out_of_walls(const PoolState& state, ClumpChunk& chunk) {
  for_particles(state, chunk, [&](uint32_t row, std::span<WallContact> contacts, const PoolMember& member) {
    Vec place = state.vec(channel::Place, row);
    if (!push_out(state, chunk, contacts, member.shape->spacing, place)) return;
    if (length(place - state.vec(channel::Place, row)) < smoothing::wall_reach * member.shape->spacing)
      return state.set(channel::Place, row, place);
    uint32_t sweeping[tuning::most_walls];
    size_t count = 0;
    for (const WallContact& contact : contacts) {
      if (const Wall& wall = chunk.walls[contact.wall]; wall.mover != none) sweeping[count++] = wall.touch.collider;
    }
    shove(state, row, place, {sweeping, count});
  });
}

}  // namespace tumble::core::TUMBLE_DIM
