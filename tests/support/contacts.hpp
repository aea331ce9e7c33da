// Runs the narrow phase with the engine's usual figures.
#pragma once

#include "collision/narrow/manifold.hpp"
#include "support/specimens.hpp"

namespace tumble::core::TUMBLE_DIM {

inline constexpr float test_margin = 0.02f;
inline constexpr float test_slop = 0.005f;

struct Contacts {
  Contacts(const Shape& a, const Shape& b, const Pose& b_in_a, const Vec& step_motion = {}, const Vec& last_normal = {},
           bool loaded = false)
      : motion(step_motion) {
    CollideScratch scratch;
    apart = collide({&geometry_of(a), &geometry_of(b), b_in_a, motion, test_margin, test_slop, last_normal, loaded},
                    scratch);
    manifolds = scratch.manifolds;
    for (const Manifold& manifold : manifolds) {
      for (int i = 0; i < manifold.count; ++i) {
        if (manifold.points[i].separation >= least) continue;
        least = manifold.points[i].separation;
        normal = manifold.normal;
      }
    }
  }

  /// How much of `move` the contacts would take away.
  [[nodiscard]] float resistance(const Vec& move) const {
    float most = 0;
    for (const Manifold& manifold : manifolds) {
      for (int i = 0; i < manifold.count; ++i) {
        most = max(most, -dot(manifold.normal, move) - max(manifold.points[i].separation, 0.0f));
      }
    }
    return most;
  }

  Vec motion;
  Array<Manifold> manifolds;
  float apart = 0;
  /// Of the deepest point.
  float least = infinity;
  Vec normal;
};

}  // namespace tumble::core::TUMBLE_DIM
