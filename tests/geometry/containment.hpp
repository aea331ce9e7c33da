// Brute-force tests of points against shapes made of hulls.
#pragma once

#include "geometry/primitives/geometry.hpp"

namespace tumble::core::TUMBLE_DIM {

/// How far `point` lies beyond the hull's farthest side; negative inside.
template <class AnyHull>
float height_over(const AnyHull& hull, const Vec& point) {
  float height = -infinity;
  if constexpr (requires { hull.faces; }) {
    for (const auto& face : hull.faces) height = max(height, dot(face.normal, point) - face.offset);
  } else {
    for (size_t i = 0; i < hull.normals.size(); ++i)
      height = max(height, dot(hull.normals[i], point - hull.vertices[i]));
  }
  return height;
}

/// How many of the shape's parts, each grown by `slack`, hold the point.
inline int parts_at(const Shape& shape, const Vec& point, float slack = 0) {
  int count = 0;
  for (const auto& [geometry, pose] : ShapeData::of(shape)->children) {
    count += height_over(*geometry->hull, inverse(pose) * point) <= slack ? 1 : 0;
  }
  return count;
}

}  // namespace tumble::core::TUMBLE_DIM
