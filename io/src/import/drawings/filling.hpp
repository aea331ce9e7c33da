// The colliders for the rings of a filled path.
#pragma once

#include "import/outlines/figure.hpp"

namespace tumble::io::svg {

/// Each ring is an outline or a hole, by the rule. What has no area is a line. Throws a `Failure` past a limit.
std::vector<DraftCollider<2>> filled(const std::vector<std::vector<Point<2>>>& rings, bool even_odd);

}  // namespace tumble::io::svg
