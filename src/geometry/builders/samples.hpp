// Points that stand in for a round part.
#pragma once

#include "geometry/primitives/convex.hpp"

namespace tumble::core::TUMBLE_DIM {

/// Points whose hull stands in for a convex part. A quarter of a circle gets `steps` edges.
Array<Vec> samples_of(const Convex& convex, int steps);

}  // namespace tumble::core::TUMBLE_DIM
