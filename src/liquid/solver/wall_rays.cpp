#include "liquid/solver/wall_rays.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

/// How far a particle must go back.
std::optional<Vec> find_overshoot(const PoolState& state, const Wall& wall, Vec from, Vec to) {
  const Mover* mover = wall.mover != none ? &state.movers[wall.mover] : nullptr;
  if (mover != nullptr) {
    from = mover->center + inverse(mover->last_turned) * (from - (mover->center + mover->last_travel));
    to = mover->local(to);
  }
  const float distance = length(to - from);
  if (!(distance > 0 && distance < 1e12f)) return std::nullopt;
  const Vec direction = (to - from) / distance;
  const float margin = tuning::wedged_radius * state.members[wall.member].shape->spacing;
  const std::optional<RayResult> hit =
      state.cast_at(wall.touch.collider, from, {.direction = direction, .limit = distance + margin});
  if (!hit || !state.space().blocks_from(wall.touch.collider, hit->normal)) return std::nullopt;
  const float clearance = margin / max(-dot(direction, hit->normal), 1e-6f);
  const Vec back = direction * (max(hit->distance - clearance, 0.0f) - distance);
  return mover != nullptr ? mover->turned * back : back;
}

}  // namespace

void begin_rays(const PoolState& state, ClumpChunk& chunk) {
  for (CrowdedParticle& particle : chunk.crowded) particle.from = state.vec(channel::Place, particle.row);
}

bool end_rays(const PoolState& state, const ClumpChunk& chunk) {
  bool met = false;
  for (const CrowdedParticle& particle : chunk.crowded) {
    for (uint32_t index = particle.obstacles.begin; index < particle.obstacles.end; ++index) {
      const Wall& wall = chunk.walls[chunk.obstacles[index]];
      if (wall.member != state.kind_of(particle.row)) continue;
      const Vec to = state.vec(channel::Place, particle.row);
      if (const std::optional<Vec> back = find_overshoot(state, wall, particle.from, to)) {
        state.set(channel::Place, particle.row, to + *back);
        met = true;
      }
    }
  }
  return met;
}

}  // namespace tumble::core::TUMBLE_DIM
