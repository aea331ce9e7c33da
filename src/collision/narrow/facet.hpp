// The manifold of one facet and a convex part.
#pragma once

#include "collision/narrow/pair.hpp"

namespace tumble::core::TUMBLE_DIM {

/// Whether a ball may reach a facet, judged by the facet's plane and by the borders' planes that are square to it.
TUMBLE_INLINE bool may_reach(const Facet& facet, const Vec& center, float radius) {
  const Vec a = facet.corner[0] - center, b = facet.corner[1] - center;
#if TUMBLE_DIMENSIONS == 2
  const float squared = length_squared(b - a), beside = max(max(dot(a, b - a), dot(b, a - b)), 0.0f);
  return square(cross(a, b - a)) + square(beside) <= square(radius) * squared;
#else
  const Vec c = facet.corner[2] - center, area = cross(b - a, c - a);
  const float spare = square(radius) * length_squared(area) - square(dot(a, area));
  const auto within = [&](const Vec& from, const Vec& to) {
    return square(min(dot(cross(from, to - from), area), 0.0f)) <= spare * length_squared(to - from);
  };
  return (int(within(a, b)) & int(within(b, c)) & int(within(c, a))) != 0;
#endif
}

/// As `collide_parts`, with `face` the placed facet of `borders`. b is not a plane.
float collide_with_facet(const Part& face, const Borders& borders, const Part& b, const PairInput& input,
                         Manifold& manifold);

}  // namespace tumble::core::TUMBLE_DIM
