#include "import/tiled/placing.hpp"

#include <algorithm>

namespace tumble::io::tiled {

Figure figure_of(const MapObject& object, const Affine<2>& projection) {
  const Point<2> center = object.kind <= ObjectKind::Capsule ? object.size / 2 : Point<2>{};
  return {object.kind,
          {std::abs(object.size.x), std::abs(object.size.y)},
          object.points,
          projection * Affine<2>::shift(object.position + center)};
}

Affine<2> rotation_of(const MapObject& object, const Affine<2>& projection) {
  const Point<2> pivot = projection(object.position);
  return Affine<2>::shift(pivot) * turn(object.degrees) * Affine<2>::shift(-pivot);
}

Figure figure_in_tile(const MapObject& shape, const TileUse& use) {
  Affine<2> projection;
  if (const std::optional<Grid>& cell = use.tileset->isometric) {
    projection = Affine<2>::shift({0, use.tileset->tile(use.id).size.y - cell->cell_size().y}) * cell->projection();
  }
  return figure_of(shape, projection).moved(rotation_of(shape, projection));
}

Affine<2> picture_frame(const TileUse& use, const Point<2>& size, const Grid& grid) {
  const Point<2> native = use.tileset->tile(use.id).size;
  Point<2> scale{size.x / native.x, size.y / native.y};
  if (use.tileset->keeps_aspect) scale = Point<2>::all(std::min(scale.x, scale.y));
  Point<2> center = size / 2 + use.tileset->offset * scale;

  Affine<2> flips = Affine<2>::scaling({use.flip_x ? -1.0 : 1.0, use.flip_y ? -1.0 : 1.0});
  if (grid.orientation() == Orientation::Hexagonal) {
    flips = turn((use.flip_diagonal ? 60 : 0) + (use.turn_120 ? 120 : 0)) * flips;
  } else if (use.flip_diagonal) {
    flips = flips * Affine<2>{{{{0, 1}, {1, 0}}}};
    // Its bottom left corner stays where it is.
    center += Point<2>::all((size.y - size.x) / 2);
  }
  return Affine<2>::shift(center) * flips * Affine<2>::scaling(scale) * Affine<2>::shift(-native / 2);
}

}  // namespace tumble::io::tiled
