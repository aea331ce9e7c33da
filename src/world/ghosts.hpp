// Whether two colliders that do not block each other overlap, or have done so within the step.
#pragma once

#include "world/watches.hpp"

namespace tumble::core::TUMBLE_DIM {

/// After the solve: sets `touching` and `touched`.
void judge_ghost(const WorldBase& world, Watch& watch);

}  // namespace tumble::core::TUMBLE_DIM
