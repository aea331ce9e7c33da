// Measures of a placed convex part that follow from its support points.
#include "geometry/distance/support.hpp"

namespace tumble::core::TUMBLE_DIM {

Part placed_at(const LocalPose& frame, const Part& part) {
  const Matrix<dim> turn = to_matrix(frame.rotation);
  Part result = part;
  result.origin = frame.position + turn * part.origin;
  result.to_center = turn * part.to_center;
  if (part.core == Core::Segment || part.core == Core::Triangle) result.half = turn * part.half;
  for (Vec& axis : result.axes.column) axis = turn * axis;
  return result;
}

float separation_along(const Part& a, const Part& b, const Vec& axis) {
  return dot(support(b, -axis) - support(a, axis), axis) - (a.radius + b.radius);
}

Aabb bounds_of(const Part& part) {
  if (part.core == Core::Plane) return {Vec::all(-far_away), Vec::all(far_away)};
  Aabb box;
  if (dim == 3 && part.core == Core::Segment)
    return grown({part.origin - abs(part.half), part.origin + abs(part.half)}, part.radius);
  if (dim == 3 && part.core == Core::Triangle) {
    for (const Vec& corner : part.axes.column) box = merged(box, {part.origin + corner, part.origin + corner});
    return grown(box, part.radius);
  }
  for (int axis = 0; axis < dim; ++axis) {
    box.min[axis] = support(part, unit_axis(axis, -1))[axis];
    box.max[axis] = support(part, unit_axis(axis))[axis];
  }
  return grown(box, part.radius);
}

}  // namespace tumble::core::TUMBLE_DIM
