// What a Ragdoll holds. It never changes.
#pragma once

#include "world/api/joints/joint_options.hpp"
#include "world/ragdoll/skeleton.hpp"

namespace tumble::detail {

template <>
struct RagdollData<TUMBLE_DIMENSIONS> {
  using Ragdoll = nd::Ragdoll<TUMBLE_DIMENSIONS>;

  core::TUMBLE_DIM::Skeleton skeleton;
  core::Array<nd::Body<TUMBLE_DIMENSIONS>> bodies;   ///< By segment.
  core::Array<nd::Joint<TUMBLE_DIMENSIONS>> joints;  ///< By segment. The first is null.
  float usual_gravity = 0;  ///< Strength does not go by the world's own, or there would be none in orbit.
  float joint_friction = 0;

  static Ragdoll wrap(RagdollData data) {
    Ragdoll ragdoll;
    ragdoll.data_ = std::make_shared<const RagdollData>(std::move(data));
    return ragdoll;
  }
  /// A call on its topmost body.
  static core::TUMBLE_DIM::Call open(const Ragdoll& ragdoll, const char* name, int needs) {
    const nd::Body<TUMBLE_DIMENSIONS> top = ragdoll.data_ ? ragdoll.data_->bodies[0] : nd::Body<TUMBLE_DIMENSIONS>();
    return {top, top.valid(), "the ragdoll", name, needs};
  }

  [[nodiscard]] JointMotor friction_in(size_t segment) const {
    // A wrist is not as much looser than a hip as a hand is lighter than a leg.
    const float least = 0.004f * skeleton.segments[0].borne_mass * skeleton.size;
    return {.max_force = joint_friction * usual_gravity * (skeleton.segments[segment].leverage + least)};
  }
};

}  // namespace tumble::detail

namespace tumble::core::TUMBLE_DIM {

using RagdollData = detail::RagdollData<dim>;

inline void set_range(JointOptions& joint, const TurnRange& range) {
  (dim == 2 ? joint.limits : joint.twist) = range.twist;
  if (dim == 3) joint.cone = range.cone;
}

}  // namespace tumble::core::TUMBLE_DIM
