// The signed distance between any two bounded convex parts, from their support points alone.
#pragma once

#include "geometry/distance/gap.hpp"

namespace tumble::core::in3d {

/// As `find_gap`, starting from the unit `axis`. In overlap it finds the shortest way out near that axis.
Gap gjk(const Part& a, const Part& b, const Vec& axis, float limit);

/// An axis that separates the cores if any does, and else the best one met on the way. A descent that starts on the far
/// side of thin parts would miss it.
Vec separating_axis(const Part& a, const Part& b, const Vec& first_guess);

}  // namespace tumble::core::in3d
