// The signed distance between two convex parts: the pairs that are alike in both dimensions.
#include "geometry/distance/gap.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

Gap plane_gap(const Part& plane, const Part& b) {
  const Vec normal = plane.axes.column[1];
  if (b.core == Core::Plane) return {normal, infinity, b.origin};
  const Vec point = support(b, -normal);
  return {normal, dot(point - plane.origin, normal) - (plane.radius + b.radius), point};
}

Gap box_point_gap(const Part& box, const Part& b) {
  const Vec local = transposed_times(box.axes, b.origin - box.origin);
  const Vec outside = local - min(max(local, -box.half), box.half);
  const float distance = length(outside), radii = box.radius + b.radius;
  const Vec beyond = abs(local) - box.half;
  if (distance > 1e-15f) {
    float second = -infinity;
    for (int axis = 0; axis < dim; ++axis) second = max(second, min(beyond[axis], beyond[(axis + 1) % dim]));
    return {box.axes * (outside / distance), distance - radii, b.origin, true, max(-second, 0.0f)};
  }
  int best = 1;
  for (int axis = 0; axis < dim; ++axis) best = beyond[axis] > beyond[best] ? axis : best;
  return {box.axes.column[best] * sign_of(local[best]), beyond[best] - radii, b.origin};
}

/// `b` is a segment or a point.
Gap segment_gap(const Part& a, const Part& b, const Vec& hint) {
  Vec on_b = b.origin;
  if (b.core == Core::Segment) {
    // In double, since the determinant of segments that are almost parallel cancels.
    const VecOf<double> u = cast<double>(a.half), v = cast<double>(b.half), offset = cast<double>(b.origin - a.origin);
    const double uu = dot(u, u), uv = dot(u, v), vv = dot(v, v), determinant = uu * vv - uv * uv;
    const float along = determinant > 1e-12 * uu * vv
                            ? float(clamp((dot(offset, u) * vv - dot(offset, v) * uv) / determinant, -1, 1))
                            : nearest_along(a, b.origin);
    on_b = b.origin + b.half * nearest_along(b, a.origin + a.half * along);
  }
  const float along = nearest_along(a, on_b);
  Vec between = on_b - (a.origin + a.half * along);
  // Rounding along a long segment must not tilt the normal.
  if (abs(along) < 1) between -= a.half * (dot(between, a.half) * reciprocal_or_zero(length_squared(a.half)));
  const float distance = length(between);
  if (distance <= 1e-6f * (a.size + b.size) + 1e-15f) return gap_of_crossing(a, b, hint, on_b);
  return {between * (1 / distance), distance - (a.radius + b.radius), on_b};
}

Gap ordered_gap(const Part& a, const Part& b, const Vec& hint, float limit) {
  switch (a.core) {
    case Core::Point: return gap_between(a.origin, b.origin, a.radius + b.radius, hint == Vec{} ? unit_axis(1) : hint);
    case Core::Segment: return segment_gap(a, b, hint);
    case Core::Plane: return plane_gap(a, b);
    default:
      return a.core == Core::Box && b.core == Core::Point ? box_point_gap(a, b) : gap_to_solid(a, b, hint, limit);
  }
}

}  // namespace

Gap find_gap(const Part& a, const Part& b, const Vec& hint, float limit) {
  if (a.core >= b.core) return ordered_gap(a, b, hint, limit);
  Gap gap = reversed(ordered_gap(b, a, -hint, limit), a.radius + b.radius);
  if (b.core == Core::Point) gap.point = b.origin;
  return gap;
}

}  // namespace tumble::core::TUMBLE_DIM
