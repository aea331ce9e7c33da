// Picks the simplest shape of the engine for a figure.
#include "import/outlines/figure.hpp"

#include <algorithm>
#include <numbers>

namespace tumble::io {
namespace {

using Shape = nd::Shape<2>;

/// An ellipse is then within half a percent of its radius.
constexpr int corners_in_circle = 32;

bool alike(double a, double b) { return std::abs(a - b) <= 1e-6 * std::max(a, b); }

/// A box, a ball or a capsule, if the frame leaves the figure one.
std::optional<DraftCollider<2>> simple_collider(const Figure& figure) {
  const auto& [right, down] = figure.frame.axes;
  if (std::abs(dot(right, down)) > 1e-9 * length(right) * length(down)) return std::nullopt;
  Point<2> size{figure.size.x * length(right), figure.size.y * length(down)};
  DraftCollider<2> collider{.position = figure.frame.origin};
  if (right.x == 0) std::swap(size.x, size.y);
  if (right.x != 0 && right.y != 0) collider.angle = exact::atan2(right.y, right.x);
  const nd::Vec<2> extents = io::narrowed(size);

  if (figure.kind == ObjectKind::Rectangle) {
    collider.shape = Shape::box(extents);
  } else if (figure.kind == ObjectKind::Capsule && !alike(length(right), length(down))) {
    return std::nullopt;
  } else if (alike(size.x, size.y)) {
    collider.shape = Shape::ball(extents.x / 2);
    collider.angle = 0;
  } else if (figure.kind == ObjectKind::Capsule) {
    collider.shape = Shape::capsule(std::min(extents.x, extents.y) / 2, std::abs(extents.x - extents.y));
    if (size.x > size.y) collider.angle += exact::atan2(1, 0);
  } else {
    return std::nullopt;
  }
  return collider.shape ? std::optional(collider) : std::nullopt;
}

Result<Shape> shape_through(std::vector<nd::Vec<2>> points, ObjectKind kind) {
  if (kind < ObjectKind::Polygon) {
    if (Result<Shape> hull = Shape::convex(points)) return hull;
  } else if (kind == ObjectKind::Polygon) {
    if (Result<Shape> polygon = Shape::polygon(points)) return polygon;
    if (Result<Shape> repaired = Shape::polygon(points, {}, {.repair = true})) return repaired;
  }
  // What has no area is still a line.
  points.erase(std::unique(points.begin(), points.end()), points.end());
  const bool closed = points.size() > 2 && points.front() == points.back();
  if (closed) points.pop_back();
  return Shape::chain(points, {.loop = closed && points.size() > 2});
}

}  // namespace

std::vector<Point<2>> Figure::corners() const {
  std::vector<Point<2>> result = points;
  const Point<2> half = size / 2;
  if (kind == ObjectKind::Rectangle) result = {-half, {half.x, -half.y}, half, {-half.x, half.y}};
  if (kind == ObjectKind::Ellipse || kind == ObjectKind::Capsule) {
    const Point<2> radii = kind == ObjectKind::Ellipse ? half : Point<2>::all(std::min(half.x, half.y));
    for (int quarter = 0; quarter < 4; ++quarter) {
      const Point<2> center = (half - radii) * Point<2>{quarter % 3 == 0 ? 1.0 : -1.0, quarter < 2 ? 1.0 : -1.0};
      for (int i = 0; i <= corners_in_circle / 4; ++i) {
        result.push_back(center + turn(90.0 * quarter + 360.0 * i / corners_in_circle).axes[0] * radii);
      }
    }
  }
  for (Point<2>& point : result) point = frame(point);
  return result;
}

Affine<2> turn(double degrees) {
  const double angle = std::fmod(degrees, 360) * std::numbers::pi / 180;
  Point<2> right{exact::cos(angle), exact::sin(angle)};
  if (std::fmod(degrees, 90) == 0) right = {std::round(right.x), std::round(right.y)};
  return {{{right, {-right.y, right.x}}}};
}

std::optional<DraftCollider<2>> collider_of(const Figure& figure) {
  if (figure.kind <= ObjectKind::Capsule) {
    if (std::optional<DraftCollider<2>> simple = simple_collider(figure)) return simple;
  }
  const Point<2> origin = figure.frame.origin;
  const Result<Shape> shape = shape_through(narrowed(figure.corners(), Affine<2>::shift(-origin)), figure.kind);
  return shape ? std::optional(DraftCollider<2>{.shape = *shape, .position = origin}) : std::nullopt;
}

std::vector<nd::Vec<2>> narrowed(const std::vector<Point<2>>& points, const Affine<2>& frame) {
  std::vector<nd::Vec<2>> result;
  result.reserve(points.size());
  for (const Point<2>& point : points) result.push_back(io::narrowed(frame(point)));
  return result;
}

}  // namespace tumble::io
