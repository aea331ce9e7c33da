#pragma once

#include "liquid/solver/pool_state.hpp"

namespace tumble::core::TUMBLE_DIM {

/// Whether the particles differ in what gravity, generators and forces on their bodies do to them.
bool is_forced(const PoolState& state);
/// For the next so many seconds.
void find_accelerations(const PoolState& state, float seconds);

}  // namespace tumble::core::TUMBLE_DIM
