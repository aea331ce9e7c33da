// The distance between any two geometries, or a geometry and a point. Poses and results are in the world's frame.
#pragma once

#include <optional>

#include "geometry/primitives/geometry.hpp"

namespace tumble::core::TUMBLE_DIM {

struct Closest {
  /// Negative in overlap: then it is the depth of the pair of parts that overlaps most.
  float distance = 0;
  Vec normal;  ///< Unit, from a to b.
  /// On the surfaces: `point_b` lies `distance` along `normal` from `point_a`.
  Position point_a, point_b;
  /// The compound's child, or else the surface's facet, or 0. Of equally near parts, the first.
  uint32_t part_a = 0, part_b = 0;
};

/// Nothing if they are farther apart than `limit`, or if each is a plane or a heightfield. A chain or a mesh is hollow.
std::optional<Closest> find_closest(const Geometry& a, const Pose& pose_a, const Geometry& b, const Pose& pose_b,
                                    float limit = infinity);

/// The same with a point as b. The distance is negative inside a solid.
std::optional<Closest> find_closest(const Geometry& a, const Pose& pose_a, const Position& point,
                                    float limit = infinity);

/// Whether they are at most `tolerance` apart. It stops at the first pair of parts that is.
bool overlaps(const Geometry& a, const Pose& pose_a, const Geometry& b, const Pose& pose_b, float tolerance = 0);

}  // namespace tumble::core::TUMBLE_DIM
