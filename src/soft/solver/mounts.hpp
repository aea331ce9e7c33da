// How a body's joints resist a rope. Taken for a free body, a light pulley would give way to its load.
#pragma once

#include "soft/solver/cluster_state.hpp"

namespace tumble::core::TUMBLE_DIM {

/// Sets the mount of each proxy, for the poses that the rigid solver has reached.
void find_mounts(ClusterState& state, const SolverContext& rigid);

}  // namespace tumble::core::TUMBLE_DIM
