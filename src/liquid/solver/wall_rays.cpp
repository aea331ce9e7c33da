#include "liquid/solver/wall_rays.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

/// How far a particle may go along a ray, and stay a margin off what that hits.
float free_run(const RayResult& hit, const Vec& direction, float margin) {
  return max(hit.distance - margin / max(-dot(direction, hit.normal), 1e-6f), 0.0f);
}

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
  const Vec back = direction * (free_run(*hit, direction, margin) - distance);
  return mover != nullptr ? mover->turned * back : back;
}

}  // namespace

void shove(const PoolState& state, uint32_t row, const Vec& to, std::span<const uint32_t> ignored) {
  const Space& space = state.space();
  const PoolMember& member = state.member_of(row);
  const Vec from = state.vec(channel::Place, row);
  const float distance = length(to - from), margin = tuning::wedged_radius * member.shape->spacing;
  if (!(distance > 0 && distance < 1e12f)) return;
  const Vec direction = (to - from) / distance;
  float free = distance;
  for (const auto tree : {BroadPhase::Still, BroadPhase::Moving}) {
    const auto path = placed(grown({min(from, to), max(from, to)}, margin), state.frame);
    space.broad_phase().tree(tree).query(path, [&](uint32_t collider) {
      if (space.collider(collider).soft || !member.is_held_by(space, collider) ||
          std::ranges::find(ignored, collider) != ignored.end())
        return true;
      const std::optional<RayResult> hit =
          state.cast_at(collider, from, {.direction = direction, .limit = distance + margin});
      if (hit && space.blocks_from(collider, hit->normal)) free = min(free_run(*hit, direction, margin), free);
      return true;
    });
  }
  state.set(channel::Place, row, free < distance ? from + direction * free : to);
}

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
