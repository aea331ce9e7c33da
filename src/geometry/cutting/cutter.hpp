// Cuts a set of convex solids by a plane or into Voronoi cells, and sorts what comes of it into shards that hang
// together.
#pragma once

#include "geometry/cutting/polytope.hpp"

namespace tumble::core::TUMBLE_DIM {

/// What is left of a solid in one cell.
struct Fragment {
  uint32_t solid = 0;
  Geometry::Child part;  ///< The solid itself, if it was not cut.
  /// Of the solid's true volume. Those of its fragments add up to 1, even where a hull has stood in for a round one.
  float share = 1;
};

struct Shard {
  Array<Fragment> fragments;
  CutFaces faces;
};

class Cutter {
 public:
  /// Each must have a volume.
  explicit Cutter(std::span<const Geometry::Child> solids);

  /// Both give none if all lies in one cell. The normal is of unit length.
  Array<Shard> slice(const VecOf<double>& point, const VecOf<double>& normal);
  Array<Shard> shatter(const Vec& point, int count, float focus, uint32_t seed);

 private:
  using Point = Polytope::Point;

  [[nodiscard]] Array<Point> draw_sites(const Vec& point, int count, float focus, uint32_t seed) const;
  /// Cuts `work_` down to the cell of a site. Returns whether that took anything.
  bool clip_to_cell(std::span<const Point> sites, uint32_t site);
  /// Keeps `work_` as a fragment of the present cell.
  void keep(uint32_t solid, bool cut);
  void end_cell();
  Array<Shard> finish();
  /// For each part, the first that it is joined to by touching.
  [[nodiscard]] Array<uint32_t> find_groups(std::span<const Geometry::Child> parts) const;

  std::span<const Geometry::Child> solids_;
  Array<Polytope> polytopes_;
  Array<Aabb> boxes_;
  Aabb box_;
  double tolerance_ = 0;
  Array<uint32_t> groups_;  ///< Of the solids.

  Polytope work_, spare_;
  Array<std::pair<double, uint32_t>> neighbours_;
  size_t sorted_ = 0;  ///< So many of those are in order.
  Array<Shard> cell_;  ///< Each with one fragment.
  Array<Shard> shards_;
  int cell_count_ = 0;
};

}  // namespace tumble::core::TUMBLE_DIM
