// The signed distance between any two bounded convex parts, from their support points alone.
#pragma once

#include "geometry/gap.hpp"

namespace tumble::core::in3d {

/// As `find_gap`, starting from the unit `axis`. In overlap it finds the shortest way out near that axis.
Gap gjk(const Part& a, const Part& b, const Vec& axis, float limit);

}  // namespace tumble::core::in3d
