// The narrow phase: where two shapes touch or are about to.
#pragma once

#include "geometry/primitives/geometry.hpp"

namespace tumble::core::TUMBLE_DIM {

inline constexpr int max_points = dim == 2 ? 2 : 4;

/// Points that share a normal. Everything is along a's axes, and measured from b's origin, which keeps full precision
/// when b is far out on a large a.
struct Manifold {
  struct Point {
    /// Moves with b. The surface of b lies `radius` from it against the normal: of a ball, this is the centre.
    Vec anchor;
    /// Along the normal, with the shapes where they are now. Negative in overlap.
    float separation;
  };

  Vec normal;  ///< Unit, from a to b.
  float radius = 0;
  int count = 0;
  Point points[max_points];
  /// The facet or compound child of the deepest point, or 0.
  uint32_t part_a = 0;
  uint32_t part_b = 0;
  /// The normal is that of a flat face, so it stays right while the shapes slide a little.
  bool on_face = false;
  bool flat[2] = {};  ///< Whether that face is a's, and b's.
  /// The normal was chosen for this step's motion, or the points lie on a rim that rolls, so the manifold must not be
  /// kept for another step. Nor must any manifold that carries no load once the motion is about to close it.
  bool predicted = false;
  bool rolls = false;  ///< It is on such a rim.
};

inline float least_separation(const Manifold& manifold) {
  float least = infinity;
  for (int i = 0; i < manifold.count; ++i) least = min(least, manifold.points[i].separation);
  return least;
}

struct CollideInput {
  const Geometry* a = nullptr;
  const Geometry* b = nullptr;
  Pose b_in_a;
  /// How far b will move relative to a in this step, along a's axes, if nothing stops it.
  Vec motion;
  /// Parts make a manifold if, somewhere along `motion`, they come nearer than this.
  float margin = 0;
  /// An overlap this shallow is a graze and not a hit.
  float slop = 0;
  /// The last manifold's normal, or zero.
  Vec last_normal;
  /// The pair carried an impulse in the last step, so it is in contact already and nothing needs predicting.
  bool loaded = false;
};

/// One thread's working memory, kept so that a steady step allocates nothing.
struct CollideScratch {
  Array<Manifold> manifolds;

  // The rest is private to `collide`.
  Array<uint32_t> found;
  Array<Facet> facets;
  Array<Manifold::Point> points;
};

/// Replaces `scratch.manifolds`: one at most between two convex shapes, and a few otherwise. It takes any two shapes
/// in either order. If there are none, it returns a distance that the shapes are at least apart now (0 will do).
float collide(const CollideInput& input, CollideScratch& scratch);

}  // namespace tumble::core::TUMBLE_DIM
