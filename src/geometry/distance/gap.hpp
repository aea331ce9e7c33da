// The signed distance between two convex parts.
#pragma once

#include "geometry/distance/support.hpp"

namespace tumble::core::TUMBLE_DIM {

struct Gap {
  Vec normal;  ///< Unit, from a to b.
  /// Between the surfaces along `normal`; negative in overlap.
  float distance = 0;
  /// The point of b's core that is nearest to a, or deepest in it.
  Vec point;
  /// False if only a separating axis was found: `point` is then unset, and the true distance may be greater.
  bool has_point = true;
  /// The parts can slide at least this far across the normal before it changes.
  float play = 0;
};

/// The distance between two parts, or the shortest way out of their overlap. Where the overlap is shallow, that is
/// the shortest near `hint`, which is a unit guess at the normal or zero. It may stop at any axis that separates the
/// parts by more than `limit`. Two planes are infinitely far apart.
Gap find_gap(const Part& a, const Part& b, const Vec& hint, float limit);

/// As `find_gap`, but within the limit it always gives the true distance and the point.
inline Gap find_exact_gap(const Part& a, const Part& b, const Vec& hint, float limit) {
  const Gap gap = find_gap(a, b, hint, limit);
  return gap.has_point || gap.distance > limit ? gap : find_gap(a, b, gap.normal, infinity);
}

/// The same gap seen from b.
TUMBLE_INLINE Gap reversed(const Gap& gap, float radii) {
  return {-gap.normal, gap.distance, gap.point - gap.normal * (gap.distance + radii), gap.has_point, gap.play};
}

/// The gap between two balls. `fallback` is the normal if their centres coincide.
TUMBLE_INLINE Gap gap_between(const Vec& a, const Vec& b, float radii, const Vec& fallback) {
  const float distance = length(b - a);
  return {distance > 1e-6f * radii + 1e-15f ? (b - a) * (1 / distance) : fallback, distance - radii, b};
}

/// Where along a segment, from -1 to 1, it is nearest to `point`.
TUMBLE_INLINE float nearest_along(const Part& segment, const Vec& point) {
  return clamp(dot(point - segment.origin, segment.half) * reciprocal_or_zero(length_squared(segment.half)), -1, 1);
}

// The pairs that differ between the dimensions. In each, a's core comes no earlier in `Core` than b's.

/// Between a part that has faces or is a solid of revolution and any other.
Gap gap_to_solid(const Part& a, const Part& b, const Vec& hint, float limit);
/// Between two segments that cross or all but do, or a segment and a point on it.
Gap gap_of_crossing(const Part& a, const Part& b, const Vec& hint, const Vec& point);

}  // namespace tumble::core::TUMBLE_DIM
