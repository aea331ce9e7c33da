// From a joint's options to its records, and back.
#pragma once

#include "dynamics/graph/dynamics.hpp"
#include "world/common/field_checks.hpp"

namespace tumble::core::TUMBLE_DIM {

using JointOptions = nd::JointOptions<dim>;

/// What options come to, before the world is changed.
struct JointPlan {
  JointRecord record;  ///< Body 0 may be none, for the world.
  JointSettings settings;
  Position world_anchor;  ///< Where the body that stands for the world goes.
  float angle = 0;
  std::shared_ptr<const PathCurve> path{};
  float knot = 0;  ///< Of that, nearest to b.
};

/// Refuses what is out of range, missing, or without a meaning for the type.
bool check_joint_options(const Call& call, const JointOptions& options);
/// Whether the type reports an angle that the user may set the start of.
bool has_start_angle(JointType type);
/// Whether the type acts on the length between two anchors.
bool spans_anchors(JointType type);
/// Whether the options say where the joint is.
bool has_placement(const JointOptions& options);

/// Checks the options too. If it gives nothing, the cause has been reported. `path` is used again if it fits.
std::optional<JointPlan> plan_joint(const Call& call, const JointOptions& options,
                                    const std::shared_ptr<const PathCurve>& path = {});
/// Gives the plan its curve, unless the one that it has fits.
bool plan_path(const Call& call, const JointOptions& options, JointPlan& plan);
/// In the world. b's lies as the path does where it is nearest, so b starts as it is turned.
std::array<Pose, 2> path_frames(const JointOptions& options, const Pose* body, JointPlan& plan);
void read_path(const PathCurve& curve, JointOptions& options);

/// Null if the options are refused.
Joint make_joint(const Call& call, const JointOptions& options);
inline Joint joint_handle(const WorldBase& world, uint32_t joint) {
  return world.handle<Joint>(joint, world.dynamics->joints.record(joint).identity);
}
JointOptions options_of_joint(const WorldBase& world, uint32_t joint);

}  // namespace tumble::core::TUMBLE_DIM
