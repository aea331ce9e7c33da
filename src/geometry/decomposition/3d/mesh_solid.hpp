// A mesh taken as a solid: what is inside it, and how far a hull stands off it.
#pragma once

#include "geometry/builders/3d/quickhull.hpp"
#include "geometry/surfaces/facet_mesh.hpp"

namespace tumble::core::in3d {

/// Small gaps and wrong winding are forgiven. A mesh that is wide open is a sheet, with no inside but its closed parts.
class MeshSolid {
 public:
  MeshSolid(const FacetMesh& mesh, const Aabb& bounds);

  [[nodiscard]] const FacetMesh& mesh() const { return mesh_; }
  [[nodiscard]] float diagonal() const { return diagonal_; }
  [[nodiscard]] bool is_sheet() const { return kind_ == Kind::Sheet; }
  [[nodiscard]] bool contains(const Vec& point) const;
  /// About how far the hull of `points` reaches outside the solid. Less than `tolerance` is not told apart from 0.
  [[nodiscard]] float standoff(const Quickhull& hull, std::span<const Vec> points, float tolerance) const;

 private:
  enum class Kind : uint8_t { Closed, Leaky, Sheet };
  using Corners = std::array<Vec, 3>;

  void classify();
  [[nodiscard]] double leak() const;
  [[nodiscard]] bool is_wound_around(const Vec& point, const Vec& direction) const;
  float distance(const Vec& point, float enough, Corners& nearest) const;

  const FacetMesh& mesh_;
  float diagonal_;
  Kind kind_ = Kind::Closed;
  bool is_wound_alike_ = true;
};

}  // namespace tumble::core::in3d
