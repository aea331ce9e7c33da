// Stores, edits and searches the samples of a heightfield.
#include "geometry/surfaces/heightfield.hpp"

#include <algorithm>

namespace tumble::core::TUMBLE_DIM {
namespace {

constexpr int facets_per_cell = dim - 1;
constexpr int leaf_size = dim == 2 ? 32 : 8;
/// A leaf also holds the samples one step around its cells, so that it alone gives their facets and ghost vertices.
constexpr int leaf_columns = leaf_size + 3;
constexpr int leaf_rows = dim == 2 ? 1 : leaf_columns;

struct Step {
  int column, row;
};
struct Pattern {
  Step corner[3], ghost_vertex[3];
};
/// From a cell's first sample: the edge of a 2D cell, and the two triangles of a 3D one.
constexpr Pattern patterns[3] = {{{{0, 0}, {1, 0}}, {{-1, 0}, {2, 0}}},
                                 {{{0, 0}, {0, 1}, {1, 0}}, {{-1, 1}, {1, 1}, {1, -1}}},
                                 {{{1, 0}, {0, 1}, {1, 1}}, {{0, 0}, {0, 2}, {2, 0}}}};

/// A mirrored field has its facets reversed, so that they still face up.
Pattern pattern_of(uint32_t facet, bool is_mirrored) {
  Pattern pattern = patterns[dim == 2 ? 0 : 1 + facet % 2];
  if (is_mirrored) {
    std::swap(pattern.corner[dim - 2], pattern.corner[dim - 1]);
    std::swap(pattern.ghost_vertex[0], pattern.ghost_vertex[dim - 1]);
  }
  return pattern;
}

/// The first and last of `count` cells that the interval touches; the first is the greater if there are none.
std::pair<int, int> cells_between(float low, float high, float spacing, int count) {
  const double from = double(spacing > 0 ? low : high) / spacing, to = double(spacing > 0 ? high : low) / spacing;
  // Samples lie at rounded products.
  const double first = from - abs(from) * 0x1p-23, last = to + abs(to) * 0x1p-23;
  if (!(first <= count && last >= 0)) return {0, -1};
  return {int(clamp(first, 0, count - 1)), int(min(last, count - 1.0))};
}

}  // namespace

struct Heightfield::Node {
  float low = infinity, high = -infinity;
};

struct Heightfield::Branch : Node {
  std::shared_ptr<const Node> quarters[4];
};

struct Heightfield::Leaf : Node {
  Square square{};
  float heights[leaf_rows * leaf_columns] = {};
  uint32_t holes[(leaf_rows * leaf_columns + 31) / 32] = {};  ///< A bit for each cell, by its first sample.

  [[nodiscard]] int slot(int column, int row) const {
    return (dim == 2 ? 0 : row - square.row + 1) * leaf_columns + column - square.column + 1;
  }
  [[nodiscard]] float at(int column, int row) const { return heights[slot(column, row)]; }
  [[nodiscard]] bool is_hole(int column, int row) const {
    return (holes[slot(column, row) / 32] >> slot(column, row) % 32 & 1) != 0;
  }
  /// The range of heights of a cell.
  [[nodiscard]] Node cell(int column, int row) const {
    const float a = at(column, row), b = at(column + 1, row), c = at(column, row + 1), d = at(column + 1, row + 1);
    return {min(min(a, b), min(c, d)), max(max(a, b), max(c, d))};
  }
};

Heightfield::Heightfield(std::span<const float> heights, const HeightfieldOptions& options)
    : columns_(options.columns),
      rows_(int(heights.size()) / options.columns),
      spacing_(options.spacing),
      row_spacing_(dim == 2 ? 1 : options.row_spacing) {
  one_sided = solid_behind = true;
  for (const uint8_t material : options.materials) materials.resize(materials.size() + facets_per_cell, material);
  whole_.size = int(std::bit_ceil(uint32_t(max(leaf_size, max(cell_columns(), cell_rows())))));
  replace({.columns = columns_}, heights);
  for (const uint32_t cell : options.holes) set_hole(cell, true);
}

void Heightfield::replace(const HeightRegion& region, std::span<const float> heights) {
  root_ = rewritten(root_, whole_, region, heights, {});
}

void Heightfield::set_hole(uint32_t cell, bool open) {
  const int column = int(cell) % cell_columns(), row = int(cell) / cell_columns();
  if (leaf_of(column, row).is_hole(column, row) == open) return;
  const float height = vertex(column, row).y;
  root_ = rewritten(root_, whole_, {column, row, 1}, {&height, 1}, open);
  open ? ++hole_count_ : --hole_count_;
  solid_behind = hole_count_ == 0;
}

std::shared_ptr<const Heightfield::Node> Heightfield::rewritten(const std::shared_ptr<const Node>& node,
                                                                const Square& square, const HeightRegion& region,
                                                                std::span<const float> heights,
                                                                std::optional<bool> hole) const {
  const int first_column = max(region.column, square.column - 1), first_row = max(region.row, square.row - 1);
  const int end_column = min(region.column + region.columns, square.column + square.size + 2);
  const int end_row = min(region.row + int(heights.size()) / region.columns, square.row + square.size + 2);
  if (!has_cells(square) || first_column >= end_column || first_row >= end_row) return node;

  Node range;
  const auto include = [&range](const Node& part) { range = {min(range.low, part.low), max(range.high, part.high)}; };
  if (square.size > leaf_size) {
    auto branch = share<Branch>(node ? static_cast<const Branch&>(*node) : Branch{});
    for (int i = 0; i < 4; ++i) {
      branch->quarters[i] = rewritten(branch->quarters[i], square.quarter(i), region, heights, hole);
      if (branch->quarters[i]) include(*branch->quarters[i]);
    }
    static_cast<Node&>(*branch) = range;
    return branch;
  }
  auto leaf = share<Leaf>(node ? static_cast<const Leaf&>(*node) : Leaf{{}, square});
  for (int row = first_row; row < end_row; ++row) {
    for (int column = first_column; column < end_column; ++column) {
      const int slot = leaf->slot(column, row);
      leaf->heights[slot] = heights[(row - region.row) * region.columns + column - region.column];
      if (hole && *hole != leaf->is_hole(column, row)) leaf->holes[slot / 32] ^= 1U << slot % 32;
    }
  }
  for (int row = square.row; row < min(square.row + leaf_size, cell_rows()); ++row) {
    for (int column = square.column; column < min(square.column + leaf_size, cell_columns()); ++column) {
      include(leaf->cell(column, row));
    }
  }
  static_cast<Node&>(*leaf) = range;
  return leaf;
}

Aabb Heightfield::changes_in(const Node* node, const Node* earlier, const Square& square) const {
  Aabb box;
  if (node == earlier) return box;
  if (square.size > leaf_size) {
    const auto quarter = [](const Node* of, int i) { return static_cast<const Branch*>(of)->quarters[i].get(); };
    for (int i = 0; i < 4; ++i) box = merged(box, changes_in(quarter(node, i), quarter(earlier, i), square.quarter(i)));
    return box;
  }
  const Leaf &now = *static_cast<const Leaf*>(node), &then = *static_cast<const Leaf*>(earlier);
  for (int row = square.row; row < min(square.row + leaf_size, cell_rows()); ++row) {
    for (int column = square.column; column < min(square.column + leaf_size, cell_columns()); ++column) {
      bool same = now.is_hole(column, row) == then.is_hole(column, row);
      for (int i = 0; i < 4; ++i) same &= now.at(column + i % 2, row + i / 2) == then.at(column + i % 2, row + i / 2);
      if (!same) box = merged(box, box_of({column, row, 1}, -far_away, far_away));
    }
  }
  return box;
}

Aabb Heightfield::changes_since(const Surface& earlier) const {
  const auto& other = static_cast<const Heightfield&>(earlier);
  const bool alike = columns_ == other.columns_ && rows_ == other.rows_ && spacing_ == other.spacing_ &&
                     row_spacing_ == other.row_spacing_ && materials == other.materials;
  return alike ? changes_in(root_.get(), other.root_.get(), whole_) : Surface::changes_since(earlier);
}

const Heightfield::Leaf& Heightfield::leaf_of(int column, int row) const {
  const Node* node = root_.get();
  for (int half = whole_.size / 2; half >= leaf_size; half /= 2) {
    node = static_cast<const Branch*>(node)->quarters[(column & half ? 1 : 0) + (row & half ? 2 : 0)].get();
  }
  return static_cast<const Leaf&>(*node);
}

Vec Heightfield::place(int column, int row, float height) const {
  Vec point{float(column) * spacing_, height};
  if (dim == 3) point[dim - 1] = float(row) * row_spacing_;
  return point;
}

Vec Heightfield::vertex(int column, int row) const {
  return place(column, row, leaf_of(min(column, cell_columns() - 1), min(row, cell_rows() - 1)).at(column, row));
}

Aabb Heightfield::box_of(const Square& square, float low, float high) const {
  const Vec a = place(square.column, square.row, low);
  const Vec b =
      place(min(square.column + square.size, cell_columns()), min(square.row + square.size, cell_rows()), high);
  return {min(a, b), max(a, b)};
}

Aabb Heightfield::bounds() const { return box_of(whole_, root_->low, root_->high); }

HeightfieldOptions Heightfield::options() const {
  HeightfieldOptions result{spacing_, columns_, dim == 2 || row_spacing_ == spacing_ ? 0 : row_spacing_};
  for (size_t i = 0; i < materials.size(); i += facets_per_cell) result.materials.push_back(materials[i]);
  for (int cell = 0; result.holes.size() < hole_count_; ++cell) {
    const int column = cell % cell_columns(), row = cell / cell_columns();
    if (leaf_of(column, row).is_hole(column, row)) result.holes.push_back(uint32_t(cell));
  }
  return result;
}

uint32_t Heightfield::facet_count() const { return uint32_t(cell_columns() * cell_rows() * facets_per_cell); }

std::array<uint32_t, dim> Heightfield::indices(uint32_t facet) const {
  const int cell = int(facet) / facets_per_cell, column = cell % cell_columns(), row = cell / cell_columns();
  const Pattern pattern = pattern_of(facet, is_mirrored());
  std::array<uint32_t, dim> result;
  for (int i = 0; i < dim; ++i) {
    result[i] = uint32_t((row + pattern.corner[i].row) * columns_ + column + pattern.corner[i].column);
  }
  if (hole_count_ > 0 && leaf_of(column, row).is_hole(column, row)) result.fill(result[0]);
  return result;
}

Facet Heightfield::facet(uint32_t index) const {
  const int cell = int(index) / facets_per_cell, column = cell % cell_columns(), row = cell / cell_columns();
  const Leaf& leaf = leaf_of(column, row);
  const Pattern pattern = pattern_of(index, is_mirrored());
  Facet result;
  for (int i = 0; i < dim; ++i) {
    const Step corner{column + pattern.corner[i].column, row + pattern.corner[i].row};
    const Step ghost_vertex{column + pattern.ghost_vertex[i].column, row + pattern.ghost_vertex[i].row};
    result.corner[i] = place(corner.column, corner.row, leaf.at(corner.column, corner.row));
    result.has_ghost_vertex[i] =
        ghost_vertex.column >= 0 && ghost_vertex.column < columns_ && ghost_vertex.row >= 0 && ghost_vertex.row < rows_;
    if (result.has_ghost_vertex[i] && hole_count_ > 0) {
      const Step &own = pattern.corner[i], &next = pattern.corner[dim == 2 ? i : (i + 1) % 3];
      result.has_ghost_vertex[i] = !leaf.is_hole(min(column + min(own.column, next.column), ghost_vertex.column),
                                                 min(row + min(own.row, next.row), ghost_vertex.row));
    }
    if (result.has_ghost_vertex[i])
      result.ghost_vertex[i] =
          place(ghost_vertex.column, ghost_vertex.row, leaf.at(ghost_vertex.column, ghost_vertex.row));
  }
  return result;
}

void Heightfield::find_facets(const Aabb& box, Array<uint32_t>& found) const {
  const auto is_clear = [&](const Node& range) { return y_down ? box.max.y < range.low : box.min.y > range.high; };
  if (is_clear(*root_)) return;
  const auto [first_column, last_column] = cells_between(box.min.x, box.max.x, spacing_, cell_columns());
  const auto [first_row, last_row] =
      dim == 2 ? std::pair(0, 0) : cells_between(box.min[dim - 1], box.max[dim - 1], row_spacing_, cell_rows());
  for (int row = first_row; row <= last_row; ++row) {
    for (int column = first_column; column <= last_column;) {
      const Leaf& leaf = leaf_of(column, row);
      const int end = min(last_column + 1, leaf.square.column + leaf_size);
      for (; column < end && !is_clear(leaf); ++column) {
        if (is_clear(leaf.cell(column, row)) || leaf.is_hole(column, row)) continue;
        const auto first = uint32_t((row * cell_columns() + column) * facets_per_cell);
        for (uint32_t i = 0; i < facets_per_cell; ++i) found.push_back(first + i);
      }
      column = end;
    }
  }
}

float Heightfield::height_at(const Vec& point) const {
  const double x = double(point.x) / spacing_, z = dim == 2 ? 0 : double(point[dim - 1]) / row_spacing_;
  if (!(solid_behind && x >= 0 && x <= cell_columns() && z >= 0 && z <= cell_rows())) return -infinity * rising();
  const int column = min(int(x), cell_columns() - 1), row = min(int(z), cell_rows() - 1);
  const Leaf& leaf = leaf_of(column, row);
  const auto u = float(x - column), v = float(z - row);
  const float along_x = leaf.at(column + 1, row), along_z = leaf.at(column, row + 1);
  if (u + v <= 1) return leaf.at(column, row) * (1 - u - v) + along_x * u + along_z * v;
  return leaf.at(column + 1, row + 1) * (u + v - 1) + along_x * (1 - v) + along_z * (1 - u);
}

/// `distance(box)` is negative for a box that is missed. Within a leaf, squares go on being quartered down to cells.
template <class Distance>
float Heightfield::search(const Node& node, const Square& square, const Distance& distance, float limit,
                          const FacetVisitor& visit) const {
  if (square.size == 1) {
    if (static_cast<const Leaf&>(node).is_hole(square.column, square.row)) return limit;
    const auto first = uint32_t((square.row * cell_columns() + square.column) * facets_per_cell);
    for (uint32_t index = first; index < first + facets_per_cell && limit >= 0; ++index) {
      const Pattern pattern = pattern_of(index, is_mirrored());
      Vec corners[dim];
      for (int i = 0; i < dim; ++i) {
        const int column = square.column + pattern.corner[i].column, row = square.row + pattern.corner[i].row;
        corners[i] = place(column, row, static_cast<const Leaf&>(node).at(column, row));
      }
      limit = visit(index, corners);
    }
    return limit;
  }
  const auto below = [&](int i) -> const Node& {
    return square.size > leaf_size ? *static_cast<const Branch&>(node).quarters[i] : node;
  };
  std::pair<float, int> order[4];
  int count = 0;
  for (int i = 0; i < 4; ++i) {
    const Square part = square.quarter(i);
    if (!has_cells(part)) continue;
    const Node range = part.size == 1 ? static_cast<const Leaf&>(node).cell(part.column, part.row) : below(i);
    const float away = distance(box_of(part, range.low, range.high));
    if (away < 0) continue;
    int at = count++;
    for (; at > 0 && order[at - 1].first > away; --at) order[at] = order[at - 1];
    order[at] = {away, i};
  }
  for (int i = 0; i < count && order[i].first <= limit; ++i) {
    limit = search(below(order[i].second), square.quarter(order[i].second), distance, limit, visit);
  }
  return limit;
}

float Heightfield::cast(const Vec& origin, const Vec& direction, const Vec& half, float limit,
                        const FacetVisitor& visit) const {
  return search(*root_, whole_, BoxEntry(origin, direction, half), limit, visit);
}

float Heightfield::nearest(const Aabb& box, float limit, const FacetVisitor& visit) const {
  const auto gap = [&](const Aabb& other) { return least_gap(box, other); };
  if (dim == 2 || limit > 0) return search(*root_, whole_, gap, limit, visit);
  // Only what the box overlaps counts, so the search can start from the smallest square that holds that.
  const auto columns = cells_between(box.min.x, box.max.x, spacing_, cell_columns());
  const auto rows = cells_between(box.min[dim - 1], box.max[dim - 1], row_spacing_, cell_rows());
  const Node* node = root_.get();
  Square square = whole_;
  while (square.size > 2) {
    const int half = square.size / 2, right = square.column + half, beyond = square.row + half;
    if ((columns.first < right) != (columns.second < right) || (rows.first < beyond) != (rows.second < beyond)) break;
    const int quarter = (columns.first < right ? 0 : 1) + (rows.first < beyond ? 0 : 2);
    if (square.size > leaf_size) node = static_cast<const Branch*>(node)->quarters[quarter].get();
    square = square.quarter(quarter);
  }
  return search(*node, square, gap, limit, visit);
}

}  // namespace tumble::core::TUMBLE_DIM
