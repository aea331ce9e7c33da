// A convex part: the unit that collision works on. Every shape is one of these, or many.
#pragma once

#include "geometry/tree/aabb.hpp"

#if TUMBLE_DIMENSIONS == 2
#include "geometry/primitives/2d/hull.hpp"
#else
#include "geometry/primitives/3d/hull.hpp"
#endif

namespace tumble::core::TUMBLE_DIM {

enum class ConvexKind : uint8_t {
  Point,     ///< At the origin: a ball or a particle.
  Segment,   ///< From -`half` to `half`: a capsule or a segment.
  Cylinder,  ///< 3D, along Y: radius `half.x`, from -`half.y` to `half.y`.
  Cone,      ///< 3D, as the cylinder, with its tip at `half.y`.
  Hull,      ///< `hull`.
  Box,       ///< From -`half` to `half`. `hull` holds the same box.
  Plane,     ///< Solid below y = 0.
};

/// All points within `radius` of a core.
struct Convex {
  ConvexKind kind = ConvexKind::Point;
  float radius = 0;
  Vec half;
  const Hull* hull = nullptr;
  bool y_down = false;  ///< Of a plane: it is solid toward +Y.
};

/// A part of a surface: an edge of a chain in 2D, a triangle of a mesh in 3D. It has no thickness.
struct Facet {
  /// Counter-clockwise seen from the front in 3D. In 2D the front is on the left, going from corner 0 to corner 1.
  Vec corner[dim];
  /// The far corner of the neighbour at each border: border i is corner i in 2D, and runs from corner i to the next
  /// in 3D. Neighbours tell a real edge from a seam.
  Vec ghost_vertex[dim];
  bool has_ghost_vertex[dim] = {};
};

}  // namespace tumble::core::TUMBLE_DIM
