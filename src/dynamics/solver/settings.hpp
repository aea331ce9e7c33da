// The figures that the kernels use in one step.
#pragma once

#include "dynamics/graph/dynamics.hpp"
#include "dynamics/solver/kernels.hpp"

namespace tumble::core::TUMBLE_DIM {

/// The length of substep that this step's stiffness and stored impulses belong to. A short step keeps most of the
/// last one's: the overlaps that were at rest then would otherwise be springs wound up.
float reference_substep(const Dynamics& dynamics);

SolverSettings settings_at(int level, const Dynamics& dynamics);

}  // namespace tumble::core::TUMBLE_DIM
