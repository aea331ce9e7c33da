// A ray against any geometry. The pose, the ray and the result are in the world's frame.
#pragma once

#include <optional>

#include "geometry/primitives/geometry.hpp"
#include "tumble/shape_query.hpp"

namespace tumble::core::TUMBLE_DIM {

struct RayInput {
  Position origin;
  Vec direction;  ///< Unit. A ray with none hits nothing.
  float limit = infinity;
  BackFaces back_faces = BackFaces::IfTwoSided;
  /// A solid that holds the origin is not hit at all.
  bool skip_inside = false;
  /// Any hit will do, not only the nearest.
  bool any = false;
};

struct RayResult {
  float distance = 0;
  /// Unit, and against the ray. From inside, the ray's direction reversed.
  Vec normal;
  /// The compound's child, or else the surface's facet, or 0. Of equally near parts, the first.
  uint32_t part = 0;
  /// The facet of a surface, even of one within a compound, or none.
  uint32_t facet = none;
  /// The origin lies in a solid, and the distance is 0.
  bool inside = false;
};

/// No ray slips between facets that share their corners. One with no length hits nothing.
std::optional<RayResult> cast_ray(const Geometry& geometry, const Pose& pose, const RayInput& ray);

}  // namespace tumble::core::TUMBLE_DIM
