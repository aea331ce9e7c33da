// What is left of a solid mesh between cutting planes.
#pragma once

#include "geometry/decomposition/3d/mesh_solid.hpp"

namespace tumble::core::in3d {

struct Cut {
  Vec normal;  ///< Unit, towards what is cut away.
  float offset = 0;

  [[nodiscard]] float height(const Vec& point) const { return dot(normal, point) - offset; }
  [[nodiscard]] Cut reversed() const { return {-normal, -offset}; }
};

/// The hull of its vertices is the hull of that part of the solid.
struct MeshPiece {
  /// Those of the polygons, and the places within the solid where three cuts meet.
  Array<Vec> vertices;
  Array<uint32_t> corners;  ///< Of one convex polygon after another.
  Array<uint32_t> ends;     ///< Of each polygon's corners.
  Array<Cut> cuts;

  [[nodiscard]] std::span<const uint32_t> polygon(size_t index) const {
    return {corners.begin() + (index == 0 ? 0 : ends[index - 1]), corners.begin() + ends[index]};
  }
  /// The polygon's normal, times twice its area.
  [[nodiscard]] Vec area_vector(size_t index) const;
};

MeshPiece whole_piece(const MeshSolid& solid);

/// What lies behind the cut.
MeshPiece clipped(const MeshPiece& piece, const Cut& cut, const MeshSolid& solid);

/// Nearly the vertices of `clipped`, for a fraction of the work: enough to compare cuts by.
void clip_points(const MeshPiece& piece, const Cut& cut, const MeshSolid& solid, Array<Vec>& behind, Array<Vec>& ahead);

}  // namespace tumble::core::in3d
