// Terrain of tiles or voxels. Each chunk's cells are merged into a few boxes.
#pragma once

#include "geometry/terrain/chunk_tree.hpp"

namespace tumble::core::TUMBLE_DIM {

/// The cells along each side of a chunk. With more, an edit costs more and wakes what is farther off.
inline constexpr int chunk_side = dim == 2 ? 16 : 8;
inline constexpr int chunk_cells = dim == 2 ? chunk_side * chunk_side : chunk_side * chunk_side * chunk_side;

Result<Lattice> grid_lattice(const Cell& cells, const Vec& cell_size);

class GridEditor {
 public:
  explicit GridEditor(const ChunkTree& tree) : tree_(tree) {}

  /// Gives each cell from `low` up to `high` the value `paint(cell, value)`, in the chunks for which `touches(chunk)`.
  template <class Touches, class Paint>
  void edit(const Cell& low, const Cell& high, const Touches& touches, const Paint& paint) {
    for_cells(low / chunk_side, (high + Cell::all(chunk_side - 1)) / chunk_side, [&](const Cell& chunk) {
      if (!touches(chunk)) return;
      const SharedChunk& old = tree_.leaf(chunk);
      old ? void(cells_ = old->cells) : cells_.assign(chunk_cells, 0);
      const Cell corner = chunk * chunk_side;
      bool changed = false;
      for_cells(max(low, corner), min(high, corner + Cell::all(chunk_side)), [&](const Cell& cell) {
        uint8_t& value = cells_[size_t(place_of(cell - corner, Cell::all(chunk_side)))];
        const uint8_t before = std::exchange(value, paint(cell, value));
        changed |= value != before;
        added_ += int(value != 0) - int(before != 0);
      });
      if (changed) put(chunk, cells_);
    });
  }
  /// Each chunk may be put or edited once.
  void put(const Cell& chunk, const Array<uint8_t>& cells) { changes_.push_back({chunk, leaf_of(cells)}); }
  /// The same with one value in all its cells.
  void fill(const Cell& chunk, uint8_t value);
  ChunkTree finish();

  /// The volume of the cells that `edit` has filled, less those that it has emptied.
  [[nodiscard]] float added() const;

 private:
  SharedChunk leaf_of(const Array<uint8_t>& cells);
  SharedChunk merge_cells(const Array<uint8_t>& cells);
  const std::shared_ptr<const Geometry>& box_of(const Cell& size);

  ChunkTree tree_;
  Array<ChunkTree::Change> changes_;
  Array<uint8_t> cells_;
  Array<SharedChunk> even_;  ///< By value, the chunks that have no other.
  std::shared_ptr<Array<std::shared_ptr<const Geometry>>> own_boxes_;
  int64_t added_ = 0;
};

/// The cells, within its chunk, that a part of a grid covers.
std::pair<Cell, Cell> cells_of(const Chunk::Part& part, const Lattice& lattice);

}  // namespace tumble::core::TUMBLE_DIM
