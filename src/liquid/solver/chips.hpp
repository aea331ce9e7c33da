// A body that is about as small as the particles would lodge between them, whatever it weighs. So it is no wall to
// them, and feels their flow as a point does (Maxey and Riley 1983): buoyancy, added mass and drag.
#pragma once

#include "liquid/solver/neighbours.hpp"

namespace tumble::core::TUMBLE_DIM {

/// After a search: lists the particles that each chip could meet within `horizon`, if they stray by `margin`.
void search_chips(PoolState& state, const NeighbourSearch& neighbours, float horizon, float margin);
/// In a substep, before the particles' velocities change,
void watch_chips(PoolState& state);
/// and after.
void push_chips(PoolState& state);
/// Once the substeps are done.
void end_chips(PoolState& state);

}  // namespace tumble::core::TUMBLE_DIM
