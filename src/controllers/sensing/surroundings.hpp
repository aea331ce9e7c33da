// The convex parts around a character or a wheel. They are gathered once, so that its many casts walk no tree.
//
// Everything is along the world's axes, and measured from an origin near the mover.
#pragma once

#include <optional>

#include "dynamics/graph/dynamics.hpp"
#include "geometry/distance/gap.hpp"
#include "geometry/distance/part_search.hpp"

namespace tumble::core::TUMBLE_DIM {

struct Obstacle {
  Part part;
  Aabb box;
  uint32_t collider = none;
  uint32_t body = none;
  /// How far it was moved ahead, to where it will be when the step ends.
  Vec shift;
  uint32_t index = 0;  ///< Of the part within its collider.
  /// The last plane that was found to hold it off: along `away` it ends at `reach`.
  mutable Vec away{};
  mutable float reach = infinity;

  /// Whether that plane shows that a ball or a capsule stays farther off than `limit` all along a motion.
  [[nodiscard]] bool is_clear_of(const Part& mover, const Vec& motion, float limit) const {
    if (dim == 2 || mover.core > Core::Segment) return false;
    const float depth = mover.radius + (mover.core == Core::Segment ? abs(dot(mover.half, away)) : 0);
    return dot(mover.origin, away) + min(dot(motion, away), 0.0f) - depth - reach > limit;
  }
};

/// Where a mover meets an obstacle.
struct Touch {
  const Obstacle* obstacle = nullptr;  ///< Valid until the next gathering.
  Vec normal;                          ///< Towards the mover.
  Vec point;                           ///< On the obstacle.
  float distance = 0;
  float fraction = 0;  ///< Of the motion, in a cast.
};

/// Where `mover`, going by `motion`, comes within `skin` of an obstacle, if it would go on to come `slack` nearer than
/// that or than it starts. So it glides along what it touches, and over seams.
std::optional<Touch> cast_against(const Obstacle& obstacle, const Part& mover, const Vec& motion, float skin,
                                  float slack);

/// Nothing if they are farther apart than `limit`.
std::optional<Touch> touch_within(const Obstacle& obstacle, const Part& mover, float limit);

class Surroundings {
 public:
  explicit Surroundings(const Dynamics& dynamics) : dynamics_(dynamics), space_(dynamics.space) {}

  Array<Obstacle> obstacles;

  /// The colliders near `box` that block those of `body`, in rising order. Soft ones only if asked for.
  std::span<const uint32_t> find_colliders(uint32_t body, const Position& origin, const Aabb& box, bool soft = false);
  /// Adds the parts of a collider that reach into `box` once its body has moved on for `seconds`. One-sided facets are
  /// added only if `viewpoint` is in front.
  void add_parts(uint32_t collider, const Position& origin, const Aabb& box, const Vec& viewpoint, float seconds);

  /// The first touch, as `cast_against` has it, for which `accepts(touch)`.
  template <class Accept>
  [[nodiscard]] std::optional<Touch> cast(const Part& mover, const Vec& motion, float skin, float slack,
                                          const Accept& accepts) const {
    const Aabb path = grown(swept(bounds_of(mover), motion), skin);
    std::optional<Touch> first;
    const auto try_one = [&](const Obstacle& obstacle) {
      if (!overlap(obstacle.box, path) || obstacle.is_clear_of(mover, motion, skin - slack / 2) ||
          (first && obstacle.is_clear_of(mover, motion * first->fraction, skin + slack)))
        return;
      const std::optional<Touch> touch = cast_against(obstacle, mover, motion, skin, slack);
      if (touch &&
          (!first || touch->fraction < first->fraction ||
           (dim == 3 && touch->fraction == first->fraction && &obstacle < first->obstacle)) &&
          blocks(*touch) && accepts(*touch))
        first = touch;
    };
    // What it touched last is likely to stop it again, and then rules out most others.
    const size_t likely = dim == 3 ? last_touched_ : SIZE_MAX;
    if (likely < obstacles.size()) try_one(obstacles[likely]);
    for (size_t index = 0; index < obstacles.size(); ++index) {
      if (index != likely) try_one(obstacles[index]);
    }
    return first;
  }

  /// Calls `visit(touch)` for each obstacle within `limit`.
  template <class Visit>
  void for_touches(const Part& mover, float limit, const Visit& visit) const {
    const Aabb box = grown(bounds_of(mover), limit);
    float least = infinity;
    for (const Obstacle& obstacle : obstacles) {
      if (!overlap(obstacle.box, box) || obstacle.is_clear_of(mover, {}, limit)) continue;
      const std::optional<Touch> touch = touch_within(obstacle, mover, limit);
      if (!touch || !blocks(*touch)) continue;
      if (dim == 3 && touch->distance < least) {
        least = touch->distance;
        last_touched_ = size_t(&obstacle - obstacles.data());
      }
      visit(*touch);
    }
  }

  /// False on the open side of a one-way collider.
  [[nodiscard]] bool blocks(const Touch& touch) const {
    return space_.blocks_from(touch.obstacle->collider, touch.normal);
  }

 private:
  const Dynamics& dynamics_;
  const Space& space_;
  Array<uint32_t> colliders_;
  mutable size_t last_touched_ = SIZE_MAX;  ///< Since the last gathering.
};

}  // namespace tumble::core::TUMBLE_DIM
