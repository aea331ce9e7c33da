// Where Tiled draws things. The screen is in pixels, with Y down.
#pragma once

#include <vector>

#include "import/affine.hpp"
#include "import/element.hpp"

namespace tumble::io::tiled {

enum class Orientation : uint8_t { Orthogonal, Isometric, Oblique, Staggered, Hexagonal };

/// The cells of a map, or the one cell in which a tile's collision shapes are drawn.
class Grid {
 public:
  Grid() = default;
  explicit Grid(const Element& map);
  /// For the collision shapes of an isometric tileset.
  static Grid isometric_cell(const Point<2>& size);

  [[nodiscard]] Orientation orientation() const { return orientation_; }
  [[nodiscard]] const Point<2>& cell_size() const { return size_; }
  /// From the coordinates of objects to the screen.
  [[nodiscard]] Affine<2> projection() const;
  /// Where the bottom left corner of a cell's picture lies on the screen.
  [[nodiscard]] Point<2> anchor(int64_t column, int64_t row) const;
  /// The corners of a cell, from its anchor.
  [[nodiscard]] std::vector<Point<2>> cell_outline() const;

 private:
  Orientation orientation_ = Orientation::Orthogonal;
  Point<2> size_{1, 1};
  double rows_ = 1;
  Point<2> skew_{};
  // Of staggered and hexagonal maps: a cell is `side_` between two slopes of `slope_`, along each axis.
  int stagger_axis_ = 1;
  bool stagger_even_ = false;
  Point<2> side_{};
  Point<2> slope_{};
};

}  // namespace tumble::io::tiled
