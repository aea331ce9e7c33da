// Setting a ragdoll's joints for each of its modes. The last target is read back from their motors, so that nothing is
// kept outside the world.
#pragma once

#include "world/api/ragdoll/ragdoll_data.hpp"

namespace tumble::core::TUMBLE_DIM {

using RagdollTarget = nd::RagdollTarget<dim>;

RagdollMode mode_of(const RagdollData& doll);
/// Teleports it. It keeps its mode, with the pose as its target.
void strike_pose(const RagdollData& doll, const Pose& frame, std::span<const LocalPose> pose);
void relax(const RagdollData& doll);
void follow_target(const Call& call, const RagdollData& doll, const RagdollTarget& target, bool kinematic);

}  // namespace tumble::core::TUMBLE_DIM
