// Makes shapes of merged regions. Where pieces overlap, the engine's repair of polygons finds their union.
#include "import/outlines/regions.hpp"

namespace tumble::io {
namespace {

using Shape = nd::Shape<2>;
using Colliders = std::vector<DraftCollider<2>>;

Point<2> point_of(const Dot& dot) { return {double(dot.x), double(dot.y)}; }

std::vector<Point<2>> points_from(const Path& path, const Dot& origin) {
  std::vector<Point<2>> points;
  points.reserve(path.size());
  for (const Dot& dot : path) points.push_back(point_of(dot) - point_of(origin));
  return points;
}

std::vector<nd::Vec<2>> offsets_from(const Path& path, const Dot& origin, Affine<2> from_dots) {
  from_dots.origin = {};
  return narrowed(points_from(path, origin), from_dots);
}

/// None if its rings cross or overlap.
std::optional<DraftCollider<2>> clean_collider(const Region& region, const Affine<2>& from_dots, float simplify = 0) {
  const Path& outline = region[0];
  const Dot& origin = outline[0];
  if (region.size() == 1 && outline.size() == 4 && outline[1] == Dot{outline[2].x, origin.y} &&
      outline[3] == Dot{origin.x, outline[2].y}) {
    const Point<2> size = point_of(outline[2]) - point_of(origin);
    return collider_of({.size = size, .frame = from_dots * Affine<2>::shift(point_of(origin) + size / 2)});
  }
  if (region.size() > 1 && doubled_area(region[1]) > 0) return std::nullopt;
  std::vector<std::vector<nd::Vec<2>>> holes;
  for (size_t i = 1; i < region.size(); ++i) holes.push_back(offsets_from(region[i], origin, from_dots));
  const Result<Shape> shape = Shape::polygon(offsets_from(outline, origin, from_dots), holes, {.simplify = simplify});
  return shape ? std::optional(DraftCollider<2>{*shape, from_dots(point_of(origin))}) : std::nullopt;
}

/// One ring that winds as all of them do: it goes on from each to the next, and comes back the same way.
Path bridged(const Region& rings) {
  Path all;
  for (const Path& ring : rings) {
    all.insert(all.end(), ring.begin(), ring.end());
    all.push_back(ring[0]);
  }
  for (size_t i = rings.size() - 1; i-- > 1;) all.push_back(rings[i][0]);
  return all;
}

/// The convex parts of a repaired polygon do not overlap, so merging them again gives its true outline.
std::optional<Colliders> retraced(const Shape& repaired, const Dot& origin, const Affine<2>& from_dots) {
  Outlines outlines;
  for (const nd::ShapePart<2>& part : repaired.parts()) {
    Path piece;
    for (const nd::Vec<2>& corner : part.shape.points()) {
      const nd::Vec<2> point = part.pose.position + part.pose.rotation * corner;
      piece.push_back({origin.x + std::llround(point.x / from_dots.axes[0].x),
                       origin.y + std::llround(point.y / from_dots.axes[1].y)});
    }
    outlines.add(std::move(piece));
  }
  Colliders colliders;
  for (const Region& region : outlines.merged()) {
    std::optional<DraftCollider<2>> collider = clean_collider(region, from_dots);
    if (!collider) return std::nullopt;
    colliders.push_back(*std::move(collider));
  }
  return colliders;
}

}  // namespace

Figure line_figure(const Path& line) {
  return {ObjectKind::Polyline, {}, points_from(line, line[0]), Affine<2>::shift(point_of(line[0]))};
}

Result<Colliders> colliders_of(const Region& region, const Affine<2>& from_dots, float simplify) {
  if (std::optional<DraftCollider<2>> clean = clean_collider(region, from_dots, simplify))
    return Colliders{*std::move(clean)};
  const Dot& origin = region[0][0];
  const Result<Shape> repaired =
      Shape::polygon(offsets_from(bridged(region), origin, from_dots), {}, {.simplify = simplify, .repair = true});
  if (!repaired) return Error{repaired.error()};
  if (simplify > 0) return Colliders{{*repaired, from_dots(point_of(origin))}};
  return retraced(*repaired, origin, from_dots).value_or(Colliders{{*repaired, from_dots(point_of(origin))}});
}

}  // namespace tumble::io
