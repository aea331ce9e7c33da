// What the game's forces and the world's generators do to each particle.
#pragma once

#include "soft/solver/cluster_state.hpp"

namespace tumble::core::TUMBLE_DIM {

/// Whether more than gravity acts on a soft body.
bool is_forced(const Dynamics& dynamics, uint32_t body);

/// Fills in a member's accelerations for the coming `seconds`. Drag is cut where it would overshoot within those.
void find_accelerations(ClusterState& state, const Member& member, float seconds, Array<Vec>& areas);

}  // namespace tumble::core::TUMBLE_DIM
