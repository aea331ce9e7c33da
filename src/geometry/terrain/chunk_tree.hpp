// Terrain as a lattice of chunks under a quadtree or an octree. An edit copies only the paths to the chunks that it
// changes.
#pragma once

#include <array>

#include "geometry/primitives/geometry.hpp"

namespace tumble::core::TUMBLE_DIM {

using Cell = nd::Vec<dim, int>;

/// All is measured from its own lowest corner, so one chunk can stand in many places. An empty one is null.
struct Chunk {
  struct Part {
    std::shared_ptr<const Geometry> geometry;
    Vec position;
    Aabb box;
    uint8_t value = 0;
  };

  Aabb box;
  MassProperties solid;
  float thickness = 0;  ///< The sum of its parts' volumes times their inner radii.
  // A branch has the first of these, and a leaf the others.
  std::shared_ptr<const Chunk> children[1 << dim];
  Array<Part> parts;
  Array<uint8_t> cells;  ///< Of a grid.
};
using SharedChunk = std::shared_ptr<const Chunk>;

/// Null if there are no parts.
SharedChunk make_leaf(Array<Chunk::Part> parts, Array<uint8_t> cells = {});

struct Lattice {
  Cell first;   ///< The first chunk lies so many from the shape's origin.
  Cell counts;  ///< Of chunks.
  VecOf<double> size;
  Cell cells;  ///< Of a grid; else zero.
  Vec cell_size;

  [[nodiscard]] bool is_grid() const { return cells.x > 0; }
  [[nodiscard]] VecOf<double> corner(const Cell& chunk) const { return cast<double>(first + chunk) * size; }
  bool operator==(const Lattice&) const = default;
};

/// So many chunks leave ten bits of an index for the part.
inline constexpr int64_t max_chunks = (1 << 22) - 1;

inline int64_t volume_of(const Cell& counts) {
  const auto capped = [](int64_t count) { return min(count, int64_t{1} << 31); };
  return capped(int64_t{counts.x} * counts.y) * (dim == 3 ? counts[dim - 1] : 1);
}
/// Along X first.
inline int place_of(const Cell& cell, const Cell& counts) {
  return cell.x + counts.x * (cell.y + (dim == 3 ? counts.y * cell[dim - 1] : 0));
}
/// Calls `visit(cell)` from `low` up to but without `high`, along X first.
template <class Visit>
void for_cells(const Cell& low, const Cell& high, const Visit& visit) {
  if (min_coordinate(high - low) <= 0) return;
  for (Cell cell = low;; ++cell.x) {
    for (int axis = 0; cell[axis] == high[axis]; ++cell[++axis]) {
      if (axis == dim - 1) return;
      cell[axis] = low[axis];
    }
    visit(cell);
  }
}

class ChunkTree final : public Chunks {
 public:
  struct Change {
    Cell chunk;
    SharedChunk leaf;
  };

  /// An empty one.
  explicit ChunkTree(const Lattice& lattice);
  /// Of a shape that is terrain, else null.
  static const ChunkTree* of(const Shape& shape);

  /// The boxes that a grid has used so far, by their size in cells.
  std::shared_ptr<const Array<std::shared_ptr<const Geometry>>> boxes;

  [[nodiscard]] const Lattice& lattice() const { return lattice_; }
  [[nodiscard]] size_t max_parts() const { return size_t{1} << part_bits_; }
  [[nodiscard]] const SharedChunk& leaf(const Cell& chunk) const;
  [[nodiscard]] Cell chunk_of(uint32_t index) const;
  [[nodiscard]] uint32_t place_in_chunk(uint32_t index) const { return index & uint32_t(max_parts() - 1); }
  /// Each chunk may come once. It reorders them.
  void apply(std::span<Change> changes) { root_ = rewritten(root_, levels_, changes); }
  [[nodiscard]] Shape shape() const;

  [[nodiscard]] Part part(uint32_t index) const override;
  float cast(const Vec& origin, const Vec& direction, const Vec& half, float limit,
             const Visitor<uint32_t>& visit) const override;
  float nearest(const Aabb& box, float limit, const Visitor<uint32_t>& visit) const override;
  [[nodiscard]] Aabb changes_since(const Chunks& earlier) const override;

 private:
  [[nodiscard]] SharedChunk rewritten(const SharedChunk& node, int level, std::span<Change> changes) const;
  [[nodiscard]] Aabb changes_in(const Chunk* node, const Chunk* earlier, int level, const Cell& chunk) const;
  template <class Distance>
  float search(const Chunk& node, int level, const Cell& chunk, const Distance& distance, float limit,
               const Visitor<uint32_t>& visit) const;

  Lattice lattice_;
  int levels_;
  int part_bits_;
  SharedChunk root_;
  std::shared_ptr<const Geometry> nothing_;
};

}  // namespace tumble::core::TUMBLE_DIM
