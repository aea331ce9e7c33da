// Two colliders with their bodies at some moment: the narrow phase's input, and how its manifolds become contacts.
#pragma once

#include "collision/narrow/manifold.hpp"
#include "collision/space/space.hpp"
#include "dynamics/graph/state.hpp"

namespace tumble::core::TUMBLE_DIM {

class PairView {
 public:
  PairView(const Space& space, const uint32_t* collider, const Motion& motion_a, const Motion& motion_b)
      : space_(space),
        a_(space.collider(collider[0])),
        b_(space.collider(collider[1])),
        motion_a_(motion_a),
        motion_b_(motion_b),
        offset_(offset_between(motion_a.at, motion_b.at)),
        max_extent_{space.extent(collider[0]).max_extent, space.extent(collider[1]).max_extent},
        margin_(min(space.extent(collider[0]).margin, space.extent(collider[1]).margin)),
        radii_(outer_radius(space.extent(collider[0])) + outer_radius(space.extent(collider[1]))),
        radial_(max_extent_[0] == 0 && max_extent_[1] == 0) {}

  [[nodiscard]] float margin() const { return margin_; }
  /// How far apart they stay in this step at least, judged by balls about their centres of mass.
  [[nodiscard]] float clearance() const {
    const Vec travel = (motion_b_.velocity - motion_a_.velocity) * space_.time_step();
    const float nearest = clamp(-dot(offset_, travel) * reciprocal_or_zero(length_squared(travel)), 0, 1);
    return length(offset_ + travel * nearest) - radii_;
  }
  /// For a motion that lasts `seconds`.
  [[nodiscard]] CollideInput input(float seconds) const;
  [[nodiscard]] FreshContact convert(const Manifold& manifold, const CollideInput& input) const;
  /// How far the bodies may move before these manifolds, or the lack of any, could be wrong.
  [[nodiscard]] PairCache cache(std::span<const Manifold> manifolds, float distance, bool loaded) const;

  /// Whether a body turns too far in a step for its points to pass for moving straight.
  [[nodiscard]] bool turns_fast(int side) const;
  /// The share of the step after which they meet, if their velocities and spins hold.
  [[nodiscard]] std::optional<float> find_impact() const;
  /// Appends the contacts of an impact at this moment, `seconds` into the step, for a solve that starts from the two
  /// placements. They have the impact's normal and lever arms, and the separation that the motion until then uses up.
  void foresee(const Placement* start, float seconds, CollideScratch& scratch, Array<FreshContact>& contacts) const;
  /// Likewise for a touch that began the step as `first`, and keeps its depth. None if it is no longer the same touch.
  std::optional<FreshContact> roll_back(const Placement* start, float seconds, const Manifold& first,
                                        CollideScratch& scratch) const;

 private:
  static float outer_radius(const Extent& extent) {
    return min(extent.max_extent + extent.rounding, extent.center == Vec{} ? extent.radius : infinity);
  }
  FreshContact from_start(const Manifold& manifold, const CollideInput& input, const Placement* start, float seconds,
                          float* separations) const;

  const Space& space_;
  const ColliderRecord &a_, &b_;
  const Motion &motion_a_, &motion_b_;
  Vec offset_;
  float max_extent_[2];
  float margin_;
  float radii_;
  bool radial_;
};

inline Pose center_pose(const Placement& at) { return {to_position(at.high) + at.low, at.rotation}; }

inline Placement placement_of(const Pose& center) {
  const Vec high = cast<float>(center.position);
  return {high, center.position - to_position(high), normalized(center.rotation)};
}

}  // namespace tumble::core::TUMBLE_DIM
