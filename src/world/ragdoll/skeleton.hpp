// A skeleton's bones, and which of them get bodies.
#pragma once

#include "base/array.hpp"
#include "math/dimension.hpp"
#include "tumble/ragdoll.hpp"

namespace tumble::core::TUMBLE_DIM {

using RagdollBone = nd::RagdollBone<dim>;
using RagdollOptions = nd::RagdollOptions<dim>;

/// How far a joint's frames may turn in each other. In the plane there is only the twist.
struct TurnRange {
  JointLimits twist;
  float cone = 0;
};

/// A bone that has a body, with the short bones that hang on it.
struct Segment {
  uint32_t bone;
  uint32_t parent = none;  ///< Among the segments, and before this one.
  LocalPose bind{};        ///< In the parent segment's frame, or else in the skeleton's.
  Vec tip{};
  float radius = 0;
  nd::Shape<dim> shape{};
  LocalPose shape_pose{};
  float mass = 0;
  float borne_mass = 0;  ///< With that of all below it.
  float leverage = 0;    ///< That mass times its distance from the joint.
  Rotation frame[2]{};   ///< Of the joint, in the parent and in itself.
  TurnRange range{};
};

struct Skeleton {
  Array<uint32_t> parents;  ///< By bone.
  Array<LocalPose> bind;    ///< By bone, in its parent's frame.
  Array<uint32_t> order;    ///< Of the bones, parents first.
  Array<uint32_t> segment;  ///< By bone: its own, or none.
  Array<Segment> segments;
  float size = 0;  ///< The longest side of the box around it.

  /// Each bone in the skeleton's frame. An empty pose is the bind pose.
  [[nodiscard]] Array<LocalPose> assembled(std::span<const LocalPose> pose) const;
};

/// All but the shapes, masses and ranges of the segments.
Result<Skeleton> read_skeleton(const RagdollOptions& options);

}  // namespace tumble::core::TUMBLE_DIM
