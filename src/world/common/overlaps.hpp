// Whether two colliders that do not block each other overlap, or have done so within the step.
#pragma once

#include "world/common/watches.hpp"

namespace tumble::core::TUMBLE_DIM {

/// Bounds on the gap between two colliders.
struct Estimate {
  float least, most;
};

Estimate estimate_gap(const Space& space, uint32_t larger, uint32_t smaller);

/// Whether two that are at least so far apart now have overlapped earlier in the step.
bool has_crossed(const WorldBase& world, const Watch& watch, float least_gap);

/// After the solve: sets `touching` and `touched`.
void judge_overlap(const WorldBase& world, Watch& watch);

}  // namespace tumble::core::TUMBLE_DIM
