// The five orientations of a map.
#include "import/tiled/grid.hpp"

namespace tumble::io::tiled {
namespace {

constexpr int64_t max_cell_size = 1 << 16;

constexpr json::Choice<Orientation> orientations[] = {
    {"orthogonal", Orientation::Orthogonal}, {"isometric", Orientation::Isometric}, {"oblique", Orientation::Oblique},
    {"staggered", Orientation::Staggered},   {"hexagonal", Orientation::Hexagonal},
};
constexpr json::Choice<int> stagger_axes[] = {{"y", 1}, {"x", 0}};
constexpr json::Choice<bool> stagger_indices[] = {{"odd", false}, {"even", true}};

}  // namespace

Grid::Grid(const Element& map)
    : orientation_(map.choose("orientation", orientations)),
      size_{double(map.whole("tilewidth", 1, max_cell_size)), double(map.whole("tileheight", 1, max_cell_size))},
      rows_(map.number("height")),
      skew_{map.number("skewx"), map.number("skewy")} {
  if (orientation_ < Orientation::Staggered) return;
  stagger_axis_ = map.choose("staggeraxis", stagger_axes);
  stagger_even_ = map.choose("staggerindex", stagger_indices);
  if (orientation_ == Orientation::Hexagonal) {
    side_[stagger_axis_] = double(map.whole("hexsidelength", 0, max_cell_size, 0));
  }
  // Tiled rounds to whole pixels, so an odd size loses one.
  for (int axis = 0; axis < 2; ++axis) slope_[axis] = std::trunc((size_[axis] - side_[axis]) / 2);
}

Grid Grid::isometric_cell(const Point<2>& size) {
  Grid grid;
  grid.orientation_ = Orientation::Isometric;
  grid.size_ = size;
  return grid;
}

Affine<2> Grid::projection() const {
  if (orientation_ == Orientation::Oblique) return {{{{1, skew_.y / size_.x}, {skew_.x / size_.y, 1}}}};
  if (orientation_ != Orientation::Isometric) return {};
  // Along both axes, a cell is as long as it is high on the screen.
  const double across = size_.x / size_.y / 2;
  return {{{{across, 0.5}, {-across, 0.5}}}, {std::trunc(rows_ * size_.x / 2), 0}};
}

Point<2> Grid::anchor(int64_t column, int64_t row) const {
  const Point<2> cell{double(column), double(row)};
  switch (orientation_) {
    case Orientation::Orthogonal: return {cell.x * size_.x, (cell.y + 1) * size_.y};
    case Orientation::Oblique:
      return {cell.x * size_.x + (cell.y + 1) * skew_.x, (cell.y + 1) * size_.y + cell.x * skew_.y};
    case Orientation::Isometric:
      return projection().origin + Point<2>{cell.x - cell.y - 1, cell.x + cell.y + 2} * size_ / 2;
    default: break;
  }
  const int along = stagger_axis_, across = 1 - along;
  const bool shifted = (((along == 0 ? column : row) & 1) != 0) != stagger_even_;
  Point<2> corner;
  corner[along] = cell[along] * (slope_[along] + side_[along]);
  corner[across] = (2 * cell[across] + (shifted ? 1 : 0)) * slope_[across];
  return {corner.x, corner.y + 2 * slope_.y + side_.y};
}

std::vector<Point<2>> Grid::cell_outline() const {
  if (orientation_ == Orientation::Orthogonal || orientation_ == Orientation::Oblique) {
    const Point<2> right = projection().vector({size_.x, 0}), up = projection().vector({0, -size_.y});
    return {{0, 0}, right, right + up, up};
  }
  const Point<2> near = orientation_ == Orientation::Isometric ? size_ / 2 : slope_;
  const Point<2> far = near + side_, full = far + near;
  return {{near.x, 0},      {far.x, 0},        {full.x, -near.y}, {full.x, -far.y},
          {far.x, -full.y}, {near.x, -full.y}, {0, -far.y},       {0, -near.y}};
}

}  // namespace tumble::io::tiled
