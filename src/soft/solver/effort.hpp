// How many substeps a soft body takes, and what its elements can be given at their length.
#pragma once

#include "soft/solver/cluster_state.hpp"

namespace tumble::core::TUMBLE_DIM {

/// The substeps in a second that it needs before any load is known.
float foreseen_rate(const Member& member);
/// Raises the effort of a new cloth by which a body hangs.
void foresee_load(const ClusterState& state, Member& member);
/// Those in which no body that yields comes far into a cloth.
float impact_rate(const ClusterState& state, const Member& member);
/// The most in a step, for a cluster of so many particles.
float affordable_substeps(const DynamicsSettings& settings, size_t particles);
/// The figures of its passes.
SoftPass pass_of(ClusterState& state, const Member& member);
/// Reads the notes of each member's last pass and the contacts, and sets their effort. `seconds` have passed.
void review_efforts(ClusterState& state, float seconds);
/// Before a run of substeps: gives its particles their heft, and keeps its springs' forces as they stiffen.
void apply_effort(ClusterState& state, Member& member);
/// Its pressure, as far as the volume that it has reached leaves any.
float pressure_of(const SoftShape& shape);

}  // namespace tumble::core::TUMBLE_DIM
