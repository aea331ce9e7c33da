// Fills a shape with cells: a grid over its bounds, whose outer points are then moved onto its surface.
#include "geometry/builders/shape_builder.hpp"
#include "geometry/distance/distance.hpp"
#include "geometry/primitives/shape_bounds.hpp"
#include "soft/model/model.hpp"
#include "soft/model/tuning.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

Vec inverted(Vec v) {
  for (int axis = 0; axis < dim; ++axis) v[axis] = 1 / v[axis];
  return v;
}

/// A cell has the index of its first corner. The grid has a layer of empty cells all round.
class CellGrid {
 public:
  CellGrid(const Geometry& shape, const Aabb& bounds, const Vec& counts)
      : shape_(shape), bounds_(bounds), counts_(counts), slack_(1e-4f * min_coordinate(cell_size())) {
    for (int axis = 0; axis < dim; ++axis) strides_[axis + 1] = strides_[axis] * (uint32_t(counts[axis]) + 2);
    kept_.resize(strides_[dim]);
  }

  void choose_cells() {
    for_cells([&](uint32_t cell) { kept_[cell] = holds(place(cell, Vec::all(0.5f))) ? 1 : 0; });
    // What is thinner than a cell may miss every middle. Those that it gets here are flattened onto it.
    for_cells([&](uint32_t cell) {
      if (kept_[cell] != 0 ||
          !find_closest(shape_, {}, to_position(place(cell, Vec::all(0.5f))), length(cell_size()) / 2))
        return;
      for (int corner = 0; corner < cell_corners && kept_[cell] == 0; ++corner) {
        const Vec probe = place(cell, Vec::all(0.5f) + direction(corner) * 0.25f);
        const std::optional<Closest> near = find_closest(shape_, {}, to_position(probe), length(cell_size()) / 4);
        if (!near || cells_around(cell + step(corner), 1) > 0) continue;
        const Vec offset = (cast<float>(near->point_a) - probe) * inverted(cell_size());
        kept_[cell] = near->distance <= 0 || max_coordinate(abs(offset)) < 0.249f ? 2 : 0;
      }
    });
  }

  void make_points(SoftRecipe& recipe) {
    point_of_.assign(kept_.size(), none);
    for (uint32_t node = step(cell_corners - 1); node < kept_.size(); ++node) {
      if (cells_around(node, 3) == 0) continue;
      point_of_[node] = uint32_t(nodes_.size());
      nodes_.push_back(node);
      recipe.points.push_back(place(node, {}));
    }
    for_cells([&](uint32_t cell) {
      for (int corner = 0; corner < cell_corners && kept_[cell] != 0; ++corner)
        recipe.cells.push_back(point_of_[cell + step(corner)]);
    });
  }

  void fit_surface(SoftRecipe& recipe) const {
    Array<Vec> moves(nodes_.size());
    for (size_t point = 0; point < nodes_.size(); ++point) moves[point] = move_to_surface(nodes_[point]);
    for (int round = 0; round < 3; ++round) {
      for (size_t point = 0; point < nodes_.size(); ++point) {
        if (cells_around(nodes_[point], 3) < cell_corners) continue;
        Vec sum;
        for (int axis = 0; axis < dim; ++axis)
          sum += moves[point_of_[nodes_[point] + strides_[axis]]] + moves[point_of_[nodes_[point] - strides_[axis]]];
        moves[point] = sum / float(2 * dim);
      }
    }
    while (ease_crushed_cells(recipe, moves)) {
    }
    for (size_t point = 0; point < nodes_.size(); ++point) recipe.points[point] += moves[point];
  }

 private:
  [[nodiscard]] Vec cell_size() const { return (bounds_.max - bounds_.min) * inverted(counts_); }
  [[nodiscard]] uint32_t coordinate(uint32_t node, int axis) const {
    return node % strides_[axis + 1] / strides_[axis];
  }
  [[nodiscard]] Vec place(uint32_t node, const Vec& within) const {
    Vec at;
    for (int axis = 0; axis < dim; ++axis) {
      const double share = (double(coordinate(node, axis)) - 1 + within[axis]) / counts_[axis];
      at[axis] = float(bounds_.min[axis] * (1 - share) + bounds_.max[axis] * share);
    }
    return at;
  }
  [[nodiscard]] uint32_t step(int corner) const {
    uint32_t sum = 0;
    for (int axis = 0; axis < dim; ++axis) sum += uint32_t(corner >> axis & 1) * strides_[axis];
    return sum;
  }
  static Vec direction(int corner) {
    Vec way;
    for (int axis = 0; axis < dim; ++axis) way[axis] = (corner >> axis & 1) != 0 ? 1 : -1;
    return way;
  }
  template <class Visit>
  void for_cells(const Visit& visit) const {
    for (uint32_t cell = 0; cell < kept_.size(); ++cell) {
      bool inner = true;
      for (int axis = 0; axis < dim; ++axis) inner &= coordinate(cell, axis) - 1 < uint32_t(counts_[axis]);
      if (inner) visit(cell);
    }
  }
  /// Of the kinds that have one of these bits.
  [[nodiscard]] int cells_around(uint32_t node, int kinds) const {
    int count = 0;
    for (int corner = 0; corner < cell_corners; ++corner) count += (kept_[node - step(corner)] & kinds) != 0 ? 1 : 0;
    return count;
  }
  [[nodiscard]] bool holds(const Vec& point) const {
    return find_closest(shape_, {}, to_position(point), slack_).has_value();
  }

  /// From inside it goes the way of the missing cells, since the nearest face of a part may be a seam.
  [[nodiscard]] Vec move_to_surface(uint32_t node) const {
    if (cells_around(node, 3) == cell_corners) return {};
    const Vec from = place(node, {});
    const std::optional<Closest> nearest = find_closest(shape_, {}, to_position(from));
    if (nearest && nearest->distance > slack_) return cast<float>(nearest->point_a) - from;
    Vec way;
    for (int corner = 0; corner < cell_corners; ++corner)
      way -= kept_[node - step(corner)] == 0 ? direction(corner) : Vec{};
    way = normalized(way) * cell_size() * sqrt(float(dim));
    if (!holds(from + way * 0.01f) || holds(from + way)) return {};
    float inside = 0;
    for (float span = 0.5f; span > 1e-3f; span /= 2) inside += holds(from + way * (inside + span)) ? span : 0;
    return way * inside;
  }

  /// Takes back some of the moves of the cells that they flatten. Returns whether there were any.
  bool ease_crushed_cells(const SoftRecipe& recipe, std::span<Vec> moves) const {
    bool any = false;
    const Vec scale = inverted(cell_size()) * (2.0f / cell_corners);
    for (size_t first = 0; first < recipe.cells.size(); first += cell_corners) {
      const std::span<const uint32_t> corners(&recipe.cells[first], cell_corners);
      Vec modes[cell_corners];
      for (int corner = 0; corner < cell_corners; ++corner)
        modes[corner] = direction(corner) * (1.0f / cell_corners) + moves[corners[size_t(corner)]] * scale;
      to_modes(modes);
      if (!(determinant(axes_of(modes)) < tuning::least_cell)) continue;
      for (const uint32_t point : corners) moves[point] *= 0.9f;
      any = true;
    }
    return any;
  }

  const Geometry& shape_;
  Aabb bounds_;
  Vec counts_;
  float slack_;
  uint32_t strides_[dim + 1] = {1};
  Array<uint8_t> kept_;  ///< 1 for a cell whose middle is inside, and 2 for one that a thin part crosses.
  Array<uint32_t> point_of_;
  Array<uint32_t> nodes_;
};

}  // namespace

std::string fill_with_cells(const Geometry& shape, float spacing, SoftRecipe& recipe) {
  if (!(shape.solid.mass > 0)) return "shape has no volume";
  const Aabb bounds = tight_bounds_at(shape, {});
  Vec counts;
  double nodes = 1, box = 1;
  for (int axis = 0; axis < dim; ++axis) {
    const double size = bounds.max[axis] - bounds.min[axis];
    counts[axis] = float(max(std::floor(size / spacing + 0.5), 1.0));
    nodes *= counts[axis] + 1.0;
    box *= size;
  }
  // The grid of a hollow or slanting shape is mostly empty, but it too must be searched.
  const double points = nodes * max(shape.solid.mass / box, 0.125);
  if (points > max_soft_points)
    return "spacing would give about " + to_text(std::floor(points)) + " points, and the limit is " +
           std::to_string(max_soft_points);
  CellGrid lattice(shape, bounds, counts);
  lattice.choose_cells();
  lattice.make_points(recipe);
  if (recipe.cells.empty()) return "spacing is too wide for the shape";
  lattice.fit_surface(recipe);
  return {};
}

}  // namespace tumble::core::TUMBLE_DIM
