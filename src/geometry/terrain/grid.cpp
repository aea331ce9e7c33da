#include "geometry/terrain/grid.hpp"

#include "geometry/builders/shape_builder.hpp"

namespace tumble::core::TUMBLE_DIM {

Result<Lattice> grid_lattice(const Cell& cells, const Vec& cell_size) {
  constexpr int64_t max_cells = 1 << 28;
  if (min_coordinate(cells) < 1) return Error{"there must be at least one cell along each axis"};
  const Cell counts = (cells - Cell::all(1)) / chunk_side + Cell::all(1);
  if (volume_of(counts) > max_cells / chunk_cells)
    return Error{"too many cells: the limit is " + std::to_string(max_cells) +
                 ", with each count rounded up to a multiple of " + std::to_string(chunk_side)};
  for (int axis = 0; axis < dim; ++axis) {
    std::string fault = check_size("cell_size", cell_size[axis]);
    if (fault.empty()) fault = check_size("its size", cell_size[axis] * float(counts[axis] * chunk_side));
    if (!fault.empty()) return Error{fault};
  }
  return Lattice{{}, counts, cast<double>(cell_size) * chunk_side, cells, cell_size};
}

const std::shared_ptr<const Geometry>& GridEditor::box_of(const Cell& size) {
  const auto place = size_t(place_of(size - Cell::all(1), Cell::all(chunk_side)));
  if (tree_.boxes && (*tree_.boxes)[place]) return (*tree_.boxes)[place];
  if (!own_boxes_) {
    own_boxes_ = share<Array<std::shared_ptr<const Geometry>>>(size_t{chunk_cells});
    if (tree_.boxes) *own_boxes_ = *tree_.boxes;
    tree_.boxes = own_boxes_;
  }
  return (*own_boxes_)[place] = ShapeData::shared(Shape::box(cast<float>(size) * tree_.lattice().cell_size));
}

// Greedily, and upward last, so that floors have few seams.
SharedChunk GridEditor::merge_cells(const Array<uint8_t>& cells) {
  constexpr Cell side = Cell::all(chunk_side);
  Array<uint8_t> left = cells;
  Array<Chunk::Part> parts;
  const auto at = [&](const Cell& cell) -> uint8_t& { return left[size_t(place_of(cell, side))]; };
  for_cells({}, side, [&](const Cell& low) {
    const uint8_t value = at(low);
    if (value == 0) return;
    Cell high = low + Cell::all(1);
    for (const int axis : {0, dim - 1, 1}) {
      for (bool fits = true; fits && high[axis] < chunk_side; high[axis] += int(fits)) {
        Cell from = low, to = high;
        from[axis] = to[axis]++;
        for_cells(from, to, [&](const Cell& cell) { fits &= at(cell) == value; });
      }
    }
    for_cells(low, high, [&](const Cell& cell) { at(cell) = 0; });
    parts.push_back({box_of(high - low), cast<float>(low + high) * tree_.lattice().cell_size / 2, {}, value});
  });
  return make_leaf(std::move(parts), cells);
}

SharedChunk GridEditor::leaf_of(const Array<uint8_t>& cells) {
  if (!std::equal(cells.begin() + 1, cells.end(), cells.begin())) return merge_cells(cells);
  if (cells[0] == 0) return nullptr;
  even_.resize(max(even_.size(), size_t{cells[0]} + 1));
  SharedChunk& even = even_[cells[0]];
  return even ? even : even = merge_cells(cells);
}

void GridEditor::fill(const Cell& chunk, uint8_t value) {
  if (value < even_.size() && even_[value]) return changes_.push_back({chunk, even_[value]});
  cells_.assign(chunk_cells, value);
  put(chunk, cells_);
}

ChunkTree GridEditor::finish() {
  tree_.apply(changes_);
  return tree_;
}

float GridEditor::added() const {
  const Vec& size = tree_.lattice().cell_size;
  return float(added_) * size.x * size.y * (dim == 3 ? size[dim - 1] : 1);
}

std::pair<Cell, Cell> cells_of(const Chunk::Part& part, const Lattice& lattice) {
  std::pair<Cell, Cell> range;
  for (int axis = 0; axis < dim; ++axis) {
    range.first[axis] = int(std::round(part.box.min[axis] / lattice.cell_size[axis]));
    range.second[axis] = int(std::round(part.box.max[axis] / lattice.cell_size[axis]));
  }
  return range;
}

}  // namespace tumble::core::TUMBLE_DIM
