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
  [[nodiscard]] float reach() const { return margin + length(motion); }
  /// Points farther apart than this along `normal` stay outside the margin.
  [[nodiscard]] PatchLimits limits(const Vec& normal) const { return {margin + max(-dot(normal, motion), 0.0f), slop}; }
};

/// Fills an empty manifold, or leaves it with no points. It returns a distance that the parts are at least apart.
/// `borders` is a's if it is a facet, or null.
float collide_parts(const Part& a, const Part& b, const PairInput& input, const Borders* borders, Manifold& manifold);

/// The same between b and the plane that holds the points whose dot product with `normal` is `offset`.
float collide_with_plane(const Vec& normal, float offset, const Part& b, const PairInput& input, Manifold& manifold);

}  // namespace tumble::core::TUMBLE_DIM
