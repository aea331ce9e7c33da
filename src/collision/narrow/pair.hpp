// The manifold of two convex parts over one step.
#pragma once

#include "collision/narrow/border.hpp"
#include "collision/narrow/patch.hpp"

namespace tumble::core::TUMBLE_DIM {

/// The figures of `CollideInput`, for one pair of parts in the working frame.
struct PairInput {
  Vec motion;
  float margin = 0;
  float slop = 0;
  Vec last_normal;
  bool loaded = false;
  /// The shapes have other parts too, so `last_normal` and `loaded` may be about those.
  bool shared = false;
  /// Part a is of shape b and the other way round. `motion` and `last_normal` follow the parts; the manifold follows
  /// the shapes.
  bool flipped = false;

  [[nodiscard]] PairInput reversed() const { return {-motion, margin, slop, -last_normal, loaded, shared, !flipped}; }
  /// Parts farther apart than this make no manifold.
  [[nodiscard]] float range() const { return margin + length(motion); }
  /// Points farther apart than this along `normal` stay outside the margin.
  [[nodiscard]] PatchLimits limits(const Vec& normal) const { return {margin + max(-dot(normal, motion), 0.0f), slop}; }
};

/// Fills an empty manifold, or leaves it with no points. It returns a distance that the parts are at least apart.
/// `borders` is a's if it is a facet, or null.
float collide_parts(const Part& a, const Part& b, const PairInput& input, const Borders* borders, Manifold& manifold);

/// The same with their gap known.
float collide_at(const Part& a, const Part& b, const Gap& gap, const PairInput& input, const Borders* borders,
                 Manifold& manifold);

/// Takes a manifold that was found with b moved by `shift` back to now, and from the parts to the shapes.
TUMBLE_INLINE void hand_over(const Vec& shift, float radius_a, bool flipped, Manifold& manifold) {
  const float closed = dot(shift, manifold.normal);
  for (int i = 0; i < manifold.count; ++i) {
    Manifold::Point& point = manifold.points[i];
    point.anchor -= flipped ? manifold.normal * (manifold.radius + point.separation + radius_a) : shift;
    point.separation -= closed;
  }
  if (flipped) {
    manifold.normal = -manifold.normal;
    manifold.radius = radius_a;
    std::swap(manifold.flat[0], manifold.flat[1]);
  }
}

/// As `collide_parts`, between b and the plane that holds the points whose dot product with `normal` is `offset`.
float collide_with_plane(const Vec& normal, float offset, const Part& b, const PairInput& input, Manifold& manifold);

}  // namespace tumble::core::TUMBLE_DIM
