// The manifold of one facet and a convex part. Most facets near a part are settled by where the part is lowest: over
// the facet, it touches there, and otherwise the nearest point of the facet is on a border that faces that place.
#include "collision/narrow/facet.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

/// In the facet's plane, away from it, and about twice its size long.
TUMBLE_INLINE Vec outward(const Facet& facet, [[maybe_unused]] const Part& face, int border) {
#if TUMBLE_DIMENSIONS == 2
  return facet.corner[border] - facet.corner[1 - border];
#else
  return cross(facet.corner[end_of(border)] - facet.corner[border], face.half);
#endif
}

/// Whether the surface falls away, or ends, at a border.
TUMBLE_INLINE bool is_ridge(const Borders& borders, int border) {
  const Facet& facet = borders.facet;
  const Vec to_ghost_vertex = facet.ghost_vertex[border] - facet.corner[border];
  const float rise = dot(to_ghost_vertex, borders.side);
  return !facet.has_ghost_vertex[border] ||
         (rise < 0 && square(rise) > square(1e-4f) * length_squared(to_ghost_vertex));
}

/// Whether b, going straight, would cross the facet's plane behind a neighbour that rises from it. It will not get
/// there: the neighbour turns it onto this facet, so the plane holds it though the straight path misses.
bool lies_along_a_curve(const Part& face, const Borders& borders, const Vec& crossing) {
  const Facet& facet = borders.facet;
  bool behind_neighbour = false;
  for (int border = 0; border < dim; ++border) {
    if (dot(crossing - facet.corner[border], outward(facet, face, border)) <= 0) continue;
    if (is_ridge(borders, border)) return false;
    const Vec to_ghost_vertex = facet.ghost_vertex[border] - facet.corner[border];
    behind_neighbour |= square(dot(to_ghost_vertex, borders.side)) > square(1e-3f) * length_squared(to_ghost_vertex);
  }
  return behind_neighbour;
}

/// A plank on a rock lies on both sides of the planes of the rock's facets, as does the ground under a mesh. Neither
/// its centre nor its depth behind such a plane tells anything, so their nearest points decide.
float collide_overhanging(const Part& face, Borders borders, bool past_ridge, const Part& b, const PairInput& input,
                          Manifold& manifold) {
  const Gap gap = find_gap(face, b, borders.side, input.range());
  const bool shallow = gap.distance > -2 * input.slop;
  if (shallow && !borders.one_sided && dot(gap.normal, borders.side) < 0) borders.side = -borders.side;
  if (shallow || past_ridge) borders.floor = 2 * min(gap.distance, 0.0f) - input.slop;
  return collide_at(face, b, gap, input, &borders, manifold);
}

}  // namespace

float collide_with_facet(const Part& face, const Borders& borders, const Part& b, const PairInput& input,
                         Manifold& manifold) {
  const Facet& facet = borders.facet;
  const Vec side = borders.side, lowest = support(b, -side);
  const float height = dot(lowest - facet.corner[0], side) - b.radius;
  const PatchLimits limits = input.limits(side);
  if (height > limits.separation) return height;

  float beyond = -infinity;
  int ridge = -1;
  for (int border = 0; border < dim; ++border) {
    const float past = dot(lowest - facet.corner[border], outward(facet, face, border));
    beyond = max(past, beyond);
    ridge = past > 0 && is_ridge(borders, border) ? border : ridge;
  }
  const bool shallow = height > -2 * input.slop;
  if (beyond <= 0 && shallow) {
    return collide_at(face, b, {side, height, lowest, true, -beyond / (4 * face.size)}, input, &borders, manifold);
  }
  if (ridge >= 0) {
    // The way from the ridge to the part's centre clears most parts that only pass near.
    const Vec start = facet.corner[ridge], edge = facet.corner[end_of(ridge)] - start, offset = b.center() - start;
    const Vec way = offset - edge * clamp(dot(offset, edge) * reciprocal_or_zero(length_squared(edge)), 0, 1);
    const Vec axis = way * reciprocal_or_zero(length(way));
    const float apart = separation_along(face, b, axis);
    if (apart > input.limits(axis).separation) return apart;
  } else if (shallow && (-dot(side, input.motion) <= height || length_squared(input.motion) <= square(input.margin))) {
    find_patch_over(face, side, b, limits, -infinity, manifold);
    if (input.flipped) hand_over({}, face.radius, true, manifold);
    return height;
  } else if (const float closing = -dot(side, input.motion);
             shallow && input.loaded && closing > max(height, 0.0f) &&
             lies_along_a_curve(face, borders, lowest + input.motion * (max(height, 0.0f) / closing))) {
    collide_with_plane(side, dot(side, facet.corner[0]) + face.radius, b, input, manifold);
    manifold.predicted = true;
    return height;
  }
  if (beyond > 0 && !shallow) return collide_overhanging(face, borders, ridge >= 0, b, input, manifold);
  return collide_parts(face, b, input, &borders, manifold);
}

}  // namespace tumble::core::TUMBLE_DIM
