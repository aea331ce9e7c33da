// The choice of the few points that stand for a whole contact patch.
#include "collision/narrow/patch.hpp"

#include "base/tuning.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

using Point = Manifold::Point;

/// The point with the highest positive score, or null. A later point must win clearly, so rounding decides no tie.
template <class Score>
TUMBLE_INLINE const Point* best_by(std::span<const Point> points, float least, const Score& score) {
  const Point* best = nullptr;
  for (const Point& point : points) {
    const float value = score(point);
    best = value > least ? &point : best;
    least = value > least ? value * 1.01f : least;
  }
  return best;
}

}  // namespace

void choose_points(std::span<const Point> points, float slop, Manifold& manifold) {
  const Vec normal = manifold.normal;
  const auto take = [&](const Point* point) { manifold.points[manifold.count++] = *point; };
  manifold.count = 0;
  if (points.empty()) return;

  // Of the points that are about the deepest, an outermost one, along a direction unlikely to be square to an edge.
  float deepest = infinity;
  for (const Point& point : points) deepest = min(deepest, point.separation);
  Vec outward = Vec::all(0.31f);
  outward.x = 0.87f;
  outward.y = 0.47f;
  outward -= normal * dot(outward, normal);
  const Point* first = points.data();
  float range = -infinity;
  for (const Point& point : points) {
    const float along =
        point.separation <= deepest + tuning::deepest_band * slop ? dot(point.anchor, outward) : -infinity;
    first = along > range ? &point : first;
    range = max(along, range);
  }
  take(first);

  // A point that is still apart counts for less than one that can bear load.
  const float touching = max(deepest, 0.0f), fade = reciprocal_or_zero(slop);
  const auto weight = [&](const Point& point) { return 1 / (1 + max(point.separation - touching, 0.0f) * fade); };
  const Point* second = best_by(points, square(tuning::least_point_spacing * slop), [&](const Point& point) {
    return length_squared(cross(point.anchor - first->anchor, normal)) * weight(point);
  });
  if (second == nullptr) return;
  take(second);

#if TUMBLE_DIMENSIONS == 3
  const Vec a = first->anchor, b = second->anchor;
  const float least_area = 0.002f * length_squared(b - a);
  const Vec across = cross(normal, b - a);
  const Point* third = best_by(points, least_area,
                               [&](const Point& point) { return abs(dot(point.anchor - a, across)) * weight(point); });
  if (third == nullptr) return;
  take(third);

  const Vec c = third->anchor, down = normal * -sign_of(dot(c - a, across));
  const Vec out_ab = cross(down, b - a), out_bc = cross(down, c - b), out_ca = cross(down, a - c);
  const Point* fourth = best_by(points, least_area, [&](const Point& point) {
    const Vec p = point.anchor;
    return max(dot(p - a, out_ab), max(dot(p - b, out_bc), dot(p - c, out_ca))) * weight(point);
  });
  if (fourth != nullptr) take(fourth);
#endif
}

}  // namespace tumble::core::TUMBLE_DIM
