// A soft body bends and folds in ways that a pool cannot foresee. So each particle's move is checked against the move
// that the facets have really made.
#pragma once

#include "liquid/solver/pool_state.hpp"

namespace tumble::core::TUMBLE_DIM {

/// After the soft bodies' step: puts back the particles that have passed through one. Its movers are `facets`.
void undo_crossings(PoolState& state, uint32_t body, std::span<const Mover> facets);

}  // namespace tumble::core::TUMBLE_DIM
