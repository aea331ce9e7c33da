// The narrow phase for shapes of many parts.
#pragma once

#include "collision/narrow/pair.hpp"
#include "geometry/distance/placed.hpp"

namespace tumble::core::TUMBLE_DIM {

/// As `collide`, for shapes of which at least one is a surface or a compound. It appends to the manifolds.
float collide_composite(const Placed& a, const Placed& b, const PairInput& input, CollideScratch& scratch);

}  // namespace tumble::core::TUMBLE_DIM
