// Triangles, cylinders and cones as placed parts.
#include "geometry/distance/support.hpp"

namespace tumble::core::in3d {

Part place(const Vec (&corners)[3]) {
  const Vec first = corners[1] - corners[0], second = corners[2] - corners[0];
  // In double, so that a sliver keeps its normal.
  const VecOf<double> area = cross(cast<double>(first), cast<double>(second));
  const double squared = length_squared(area);
  return {.core = Core::Triangle,
          .size = 0.5f * sqrt(max(length_squared(first), length_squared(second))),
          .to_center = corners[0] + (first + second) * (1.0f / 3),
          .half = squared > 0 ? cast<float>(area * (1 / sqrt(squared))) : Vec{},
          .axes = {{corners[0], corners[1], corners[2]}}};
}

Vec round_support(const Part& part, const Vec& direction) {
  const double across = sqrt(square(double(direction.x)) + square(double(direction.z)));
  const double scale = across > 0 ? part.half.x / across : 0;
  Vec rim{float(direction.x * scale), -part.half.y, float(direction.z * scale)};
  if (part.core == Core::Cone) return direction.y * part.half.y > dot(direction, rim) ? Vec{0, part.half.y, 0} : rim;
  rim.y = std::copysign(part.half.y, direction.y);
  return rim;
}

}  // namespace tumble::core::in3d
