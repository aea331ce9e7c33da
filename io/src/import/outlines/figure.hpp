// The shapes that 2D editors draw, and the colliders that they become.
#pragma once

#include <optional>
#include <vector>

#include "import/draft.hpp"

namespace tumble::io {

enum class ObjectKind : uint8_t { Rectangle, Ellipse, Capsule, Polygon, Polyline, Marker, Text };

struct Figure {
  ObjectKind kind = ObjectKind::Rectangle;
  Point<2> size{};               ///< Of a rectangle, an ellipse or a capsule, which is centred in its frame.
  std::vector<Point<2>> points;  ///< Of a polygon or a polyline.
  Affine<2> frame;

  [[nodiscard]] Figure moved(const Affine<2>& by) const { return {kind, size, points, by * frame}; }
  /// Its outline, outside its frame. Curves get as many corners as a collider needs.
  [[nodiscard]] std::vector<Point<2>> corners() const;
};

/// A turn that looks clockwise on a screen, where Y is down. Right angles are exact.
Affine<2> turn(double degrees);

/// The simplest collider for a figure whose frame leads to a body's. None if it is too small or too large for a shape.
std::optional<DraftCollider<2>> collider_of(const Figure& figure);

/// The points in a frame, as floats.
std::vector<nd::Vec<2>> narrowed(const std::vector<Point<2>>& points, const Affine<2>& frame);

}  // namespace tumble::io
