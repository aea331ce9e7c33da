// Contact points in 2D: the stretch that two facing edges share.
#include "collision/narrow/patch.hpp"

#include "base/tuning.hpp"

#include "geometry/distance/2d/ring.hpp"

namespace tumble::core::in2d {
namespace {

/// Counter-clockwise. A point is an edge with no length.
struct Edge {
  Vec from, to, normal;
};

TUMBLE_INLINE Edge edge_facing(const Part& part, const Vec& direction) {
  const ConvexRing ring(part);
  const int index = ring.edge_facing(direction);
  return {ring.vertex(index), ring.vertex(ring.next(index)), ring.normal(index)};
}

/// Adds the ends of the stretch in which the edges face each other along the manifold's normal.
TUMBLE_INLINE void add_shared(const Edge& a, const Edge& b, float radii, float floor, float limit, float tolerance,
                              Manifold& manifold) {
  const Vec normal = manifold.normal, tangent = perpendicular(normal);
  const float alignment = dot(a.normal, normal);
  const float b_low = dot(b.to, tangent), b_high = dot(b.from, tangent);
  const float low = max(dot(a.from, tangent), b_low), high = min(dot(a.to, tangent), b_high);
  if (high < low - tolerance || alignment < tuning::least_face_alignment) return;
  const Vec slope = (b.from - b.to) * reciprocal_or_zero(b_high - b_low);
  const float per_height = 1 / alignment;
  const auto add = [&](float along) {
    // From the nearer end, which keeps a long edge's precision.
    const Vec anchor =
        along - b_low < b_high - along ? b.to + slope * (along - b_low) : b.from + slope * (along - b_high);
    const float separation = dot(anchor - a.from, a.normal) * per_height - radii;
    manifold.points[manifold.count] = {anchor, separation};
    manifold.count += int(separation <= limit && separation >= floor);
  };
  add(low);
  if (high > low + tolerance) add(high);
}

}  // namespace

void find_patch(const Part& a, const Part& b, const Gap& gap, const PatchLimits& limits, Manifold& manifold) {
  manifold.normal = gap.normal;
  manifold.radius = b.radius;
  if (b.core == Core::Point || a.core == Core::Point) {
    manifold.points[manifold.count++] = {b.core == Core::Point ? b.origin : gap.point, gap.distance};
    manifold.on_face = manifold.flat[0] =
        a.core != Core::Point && dot(edge_facing(a, gap.normal).normal, gap.normal) > 0.999999f;
    return;
  }
  const Edge edge_a = edge_facing(a, gap.normal), edge_b = edge_facing(b, -gap.normal);
  const float alignment_a = dot(edge_a.normal, gap.normal), alignment_b = -dot(edge_b.normal, gap.normal);
  manifold.flat[0] = alignment_a > same_normal;
  manifold.flat[1] = alignment_b > same_normal;
  manifold.on_face = manifold.flat[0] || manifold.flat[1];
  if (manifold.on_face) manifold.normal = select(alignment_a > same_normal, edge_a.normal, -edge_b.normal);
  const float tolerance = 1e-3f * min(a.size, b.size);
  add_shared(edge_a, edge_b, a.radius + b.radius, -infinity, limits.separation, tolerance, manifold);

  // The nearest point may lie outside that stretch, at a rounded corner.
  Manifold::Point* points = manifold.points;
  const int deeper = int(manifold.count == 2 && points[1].separation < points[0].separation);
  if (manifold.count > 0 &&
      points[deeper].separation <= gap.distance + tuning::arrival_tolerance * limits.slop + 0.01f * tolerance)
    return;
  const Manifold::Point nearest{gap.point, gap.distance};
  const auto distance_to = [&](int i) { return abs(cross(points[i].anchor - gap.point, manifold.normal)); };
  if (manifold.count == 2) {
    points[int(distance_to(1) < distance_to(0))] = nearest;
  } else {
    if (manifold.count == 1 && distance_to(0) <= 10 * tolerance) manifold.count = 0;
    points[manifold.count++] = nearest;
  }
}

void find_patch_over(const Part& facet, const Vec& normal, const Part& b, const PatchLimits& limits, float floor,
                     Manifold& manifold) {
  manifold.normal = normal;
  manifold.radius = b.radius;
  manifold.on_face = manifold.flat[0] = true;
  add_shared(edge_facing(facet, normal), edge_facing(b, -normal), facet.radius + b.radius, floor, limits.separation,
             1e-3f * min(facet.size, b.size), manifold);
}

float find_patch_on_plane(const Vec& normal, float offset, const Part& b, const PatchLimits& limits,
                          Manifold& manifold) {
  manifold.normal = normal;
  manifold.radius = b.radius;
  manifold.on_face = manifold.flat[0] = true;
  const auto add = [&](const Vec& anchor) {
    const float separation = dot(anchor, normal) - offset - b.radius;
    manifold.points[manifold.count] = {anchor, separation};
    manifold.count += int(separation <= limits.separation);
    return separation;
  };
  if (b.core == Core::Point) return add(b.origin);
  const Edge edge = edge_facing(b, -normal);
  const float first = add(edge.from);
  return min(first, add(edge.to));
}

}  // namespace tumble::core::in2d
