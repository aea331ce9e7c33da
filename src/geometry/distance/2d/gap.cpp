// The signed distance between two rounded polygons: the best separating edge, refined at its ends.
#include "geometry/distance/gap.hpp"

#include "geometry/distance/2d/ring.hpp"

namespace tumble::core::in2d {
namespace {

struct BestEdge {
  int index = 0;
  float separation = -infinity;
};

/// The edge of `ring` that `other` lies farthest beyond, or the first four at a time that holds one beyond `limit`.
TUMBLE_INLINE BestEdge best_edge(const ConvexRing& ring, const ConvexRing& other, float limit) {
  // The edges go to the other ring's frame four at a time, where its vertices are used as they lie.
  const Vec turn = transposed_times(other.axes, ring.axes.column[0]);
  const Vec offset = transposed_times(ring.axes, other.origin - ring.origin);
  BestEdge best;
  for (int first = 0; first < ring.count && best.separation <= limit; first += 4) {
    // Pairs of vectors are read together, so the last block overlaps the one before it.
    const int last_pair = ring.count - 2, start = max(min(first, ring.count - 4), 0);
    const auto pairs = [&](const Vec* from) { return [=](int lane) { return &from[min(start + lane, last_pair)].x; }; };
    Float4 n[4], v[4];
    Float4::gather4(pairs(ring.normals), n);
    Float4::gather4(pairs(ring.vertices), v);
    static constexpr float lane_numbers[4] = {0, 1, 2, 3};
    const auto second = Float4::load(lane_numbers) > float(last_pair - start);
    const Float4 nx = select(second, n[2], n[0]), ny = select(second, n[3], n[1]);
    const Float4 base = nx * (offset.x - select(second, v[2], v[0])) + ny * (offset.y - select(second, v[3], v[1]));
    const Float4 x = nx * turn.x - ny * turn.y, y = nx * turn.y + ny * turn.x;
    Float4 lowest = x * other.vertices[0].x + y * other.vertices[0].y;
    for (int i = 1; i < other.count; ++i) lowest = min(lowest, x * other.vertices[i].x + y * other.vertices[i].y);
    const Float4 separations = base + lowest;
    float lanes[4];
    separations.store(lanes);
    const float most = max(max(lanes[0], lanes[1]), max(lanes[2], lanes[3]));
    const int lane = std::countr_zero(bits(separations >= most) | 8U);
    best.index = most > best.separation ? min(start + lane, ring.count - 1) : best.index;
    best.separation = max(most, best.separation);
  }
  return best;
}

TUMBLE_INLINE Vec nearest_on(const Vec& from, const Vec& to, const Vec& point) {
  const Vec edge = to - from;
  return from + edge * clamp(dot(point - from, edge) * reciprocal_or_zero(length_squared(edge)), 0, 1);
}

/// The gap between the cores, from `ring` to `other`, given the best edge of either.
TUMBLE_INLINE Gap refined(const ConvexRing& ring, const BestEdge& edge, const ConvexRing& other, float tolerance) {
  const Vec normal = ring.normal(edge.index), tangent = perpendicular(normal);
  const Vec from = ring.vertex(edge.index), to = ring.vertex(ring.next(edge.index));
  const int facing = other.edge_facing(-normal);
  const Vec first = other.vertex(facing), second = other.vertex(other.next(facing));
  const bool first_is_deeper = dot(first - second, normal) < 0;
  const Vec deepest = select(first_is_deeper, first, second);
  const float before = dot(from - deepest, tangent), after = dot(deepest - to, tangent);
  if (max(before, after) <= 0) return {normal, edge.separation, deepest, true, -max(before, after)};

  // The deepest vertex lies past an end of the edge, so that end is the nearest point of this ring.
  const Vec end = select(before > after, from, to), point = nearest_on(first, second, end);
  const float distance = length(point - end);
  if (edge.separation <= 0 || distance <= edge.separation + tolerance) return {normal, edge.separation, point};
  return {(point - end) * (1 / distance), distance, point};
}

}  // namespace

Part place(const Vec (&corners)[2]) {
  const Vec half = (corners[1] - corners[0]) * 0.5f;
  return {.core = Core::Segment,
          .size = length(half),
          .origin = corners[0] + half,
          .half = half,
          .axes = to_matrix(Rotation{})};
}

Gap gap_to_solid(const Part& a, const Part& b, const Vec& /*hint*/, float limit) {
  const ConvexRing ring_a(a), ring_b(b);
  const float radii = a.radius + b.radius, tolerance = 1e-6f * min(a.size, b.size);
  const BestEdge of_a = best_edge(ring_a, ring_b, limit + radii);
  if (of_a.separation > limit + radii) return {ring_a.normal(of_a.index), of_a.separation - radii, {}, false};
  const BestEdge of_b = ring_b.count > 1 ? best_edge(ring_b, ring_a, limit + radii) : BestEdge{};
  if (of_b.separation > limit + radii) return {-ring_b.normal(of_b.index), of_b.separation - radii, {}, false};
  Gap gap = of_b.separation > of_a.separation + tolerance ? reversed(refined(ring_b, of_b, ring_a, tolerance), 0)
                                                          : refined(ring_a, of_a, ring_b, tolerance);
  gap.distance -= radii;
  return gap;
}

Gap gap_of_crossing(const Part& a, const Part& b, const Vec& hint, const Vec& point) {
  const Vec side = front_of(a);
  if (side == Vec{}) return {unit_axis(1), -(a.radius + b.radius), point};
  if (b.core == Core::Point) return {dot(side, hint) < 0 ? -side : side, -(a.radius + b.radius), point};
  return gap_to_solid(a, b, hint, infinity);
}

}  // namespace tumble::core::in2d
