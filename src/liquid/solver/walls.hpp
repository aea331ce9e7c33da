// What walls do to particles in a substep. These come in this order.
#pragma once

#include "liquid/solver/pool_state.hpp"

namespace tumble::core::TUMBLE_DIM {

/// Sets how near each particle is to its walls.
void face_walls(const PoolState& state, ClumpChunk& chunk);
/// Adds pressure, contact and friction to the velocities, as if no mover gave way, and sums up their loads.
void press_on_walls(const PoolState& state, ClumpChunk& chunk);
/// Once the particles have moved too: puts back those that have come too near to a wall, or through it.
void keep_out_of_walls(const PoolState& state, ClumpChunk& chunk);
/// Likewise, once the bodies have moved.
void sweep_out_of_walls(const PoolState& state, ClumpChunk& chunk);

}  // namespace tumble::core::TUMBLE_DIM
