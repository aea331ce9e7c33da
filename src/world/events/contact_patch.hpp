// A patch of contact points in the world's frame, and what events tell of it.
#pragma once

#include "collision/narrow/manifold.hpp"
#include "collision/space/space.hpp"
#include "world/events/event_hub.hpp"

namespace tumble::core::TUMBLE_DIM {

/// The motions of a pair's two bodies at one moment.
using PairMotion = std::array<Motion, 2>;

inline PairMotion motion_of(const Space& space, uint32_t pair) {
  const PairEntry& entry = space.pair_entry(pair);
  return {space.motion(entry.body[0]), space.motion(entry.body[1])};
}

inline Pose center_pose(const Motion& motion) {
  return {to_position(motion.at.high) + motion.at.low, motion.at.rotation};
}

/// The distance within which the pair makes contacts, which scales its other tolerances.
inline float margin_of(const Space& space, uint32_t pair) {
  const uint32_t* collider = space.pair(pair).collider;
  return min(space.extent(collider[0]).margin, space.extent(collider[1]).margin);
}

struct ContactPatch {
  Vec normal;
  int count = 0;
  Vec arms[max_points];  ///< From b's centre of mass to its surface.
  float separations[max_points] = {};
  uint32_t part[2] = {};

  [[nodiscard]] float separation() const { return *std::min_element(separations, separations + count); }
};

/// Fills in the points, the directions, the parts and the approach speed of a patch between two colliders.
void describe(const Space& space, const uint32_t* collider, const ContactPatch& patch, const PairMotion& motion,
              ContactEvent& event);

}  // namespace tumble::core::TUMBLE_DIM
