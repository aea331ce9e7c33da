// The shapes that Tiled draws, where it draws them, and the colliders that they become.
#pragma once

#include <optional>
#include <vector>

#include "import/draft.hpp"
#include "import/tiled/map.hpp"

namespace tumble::io::tiled {

struct Figure {
  ObjectKind kind = ObjectKind::Rectangle;
  Point<2> size{};               ///< Of a rectangle, an ellipse or a capsule, which is centred in its frame.
  std::vector<Point<2>> points;  ///< Of a polygon or a polyline.
  Affine<2> frame;

  [[nodiscard]] Figure moved(const Affine<2>& by) const { return {kind, size, points, by * frame}; }
  /// Its outline, outside its frame. Curves get as many corners as a collider needs.
  [[nodiscard]] std::vector<Point<2>> corners() const;
};

/// An object's shape on the screen, before its rotation.
Figure figure_of(const MapObject& object, const Affine<2>& projection);
/// An object's rotation on the screen.
Affine<2> rotation_of(const MapObject& object, const Affine<2>& projection);

/// A collision shape of a tile, in the pixels of the tile's picture.
Figure figure_in_tile(const MapObject& shape, const TileUse& use);
/// From those pixels to the screen, for a picture of `size` whose top left corner is at 0.
Affine<2> picture_frame(const TileUse& use, const Point<2>& size, const Grid& grid);

/// The simplest collider for a figure whose frame leads to a body's. None if it is too small or too large for a shape.
std::optional<DraftCollider<2>> collider_of(const Figure& figure);

/// The points in a frame, as floats.
std::vector<nd::Vec<2>> narrowed(const std::vector<Point<2>>& points, const Affine<2>& frame);

}  // namespace tumble::io::tiled
