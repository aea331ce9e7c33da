// A particle keeps only its nearest walls. If it had more, as on a fine mesh, its moves are also cast as rays.
#pragma once

#include "liquid/solver/pool_state.hpp"

namespace tumble::core::TUMBLE_DIM {

/// Before the particles move.
void begin_rays(const PoolState& state, ClumpChunk& chunk);
/// Stops each short of what it has met since. Returns whether any has.
bool end_rays(const PoolState& state, const ClumpChunk& chunk);

/// Once the bodies have moved: takes a particle towards a place, as far as the rigid colliders let it.
void shove(const PoolState& state, uint32_t row, const Vec& to, std::span<const uint32_t> ignored = {});

}  // namespace tumble::core::TUMBLE_DIM
