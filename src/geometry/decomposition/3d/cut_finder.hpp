// Chooses where to cut a concave piece of a mesh.
#pragma once

#include "geometry/decomposition/3d/mesh_piece.hpp"

namespace tumble::core::in3d {

/// The solid's own volume does not change, so the best cut is the one that leaves the least volume in hulls.
class CutFinder {
 public:
  /// Flat pieces count as `thickness` thick.
  CutFinder(const MeshSolid& solid, float thickness) : solid_(solid), thickness_(thickness) {}

  Cut best_cut(const MeshPiece& piece);

 private:
  struct Trial {
    Cut cut;
    double volume;
  };

  double hull_volume(Array<Vec>& points);
  Trial try_cut(const MeshPiece& piece, const Cut& cut);
  Trial slid(const MeshPiece& piece, Trial best);
  Array<Cut> hollow_planes(const MeshPiece& piece, Vec& deepest);
  double volume_after_halving(const MeshPiece& piece);

  const MeshSolid& solid_;
  float thickness_;
  double evenness_ = 0;  ///< What a cut is charged for the difference between its halves.
  Quickhull hull_;
  Array<Vec> behind_, ahead_;
};

/// The planes of the hull of `points`.
Array<Cut> walls_of(const Quickhull& hull, std::span<const Vec> points);

/// Spreads points to both sides of the plane that they lie nearest. The copies follow in the same order.
void thicken(Array<Vec>& points, float thickness);

}  // namespace tumble::core::in3d
