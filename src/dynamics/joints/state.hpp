// All that a snapshot must hold of the joints.
#pragma once

#include "base/table.hpp"
#include "collision/records/records.hpp"
#include "dynamics/joints/kinds/rows.hpp"
#include "tumble/joint.hpp"

namespace tumble::core::TUMBLE_DIM {

struct JointRecord {
  uint32_t body[2] = {none, none};
  EdgeLinks links;
  LocalPose frame[2];  ///< From each body's origin.
  JointType type = JointType::Hinge;
  JointKind kind = JointKind::Pivot;
  bool collide = false;
  bool linked = false;  ///< It has an entry: both bodies are enabled and one is dynamic.
  float break_force = infinity;
  float break_torque = infinity;
  uint32_t watch_place = none;  ///< In `watched_joints`.
  Identity identity;
};

/// The rest of what the user has said, named as in JointOptions and with the defaults filled in. A pivot has none.
struct JointSettings {
  std::optional<JointLimits> limits;
  std::optional<JointMotor> motor;
  std::optional<JointSpring> spring;
  std::optional<float> cone;
  std::optional<JointLimits> twist;
  bool lock_rotation = true;
  std::optional<float> length;
  std::optional<float> ratio;
  std::optional<float> phase;
  std::optional<float> step;
  std::optional<Vec> suspension_axis;  ///< In a's frame.
  std::optional<Position> pulley_a;
  std::optional<Position> pulley_b;
  std::array<JointAxis, 3> linear{};
  std::array<JointAxis, 3> angular{};
  float max_force = infinity;
  float max_torque = infinity;
  bool breakable = false;  ///< It needs its load over the whole step, which a pivot does not add up.
};

struct JointState {
  IndexPool joint_pool;
  Table<JointRecord> joints;
  Table<JointAnchors> joint_anchors;
  Table<PivotMemory> pivot_memories;
  // These reach only as far as the last joint that is not a pivot.
  Table<JointSettings> joint_settings;
  Table<JointSetup> joint_setups;
  Table<Drive> joint_drives;  ///< `max_drives` for each joint.
  Table<JointMemory> joint_memories;
  /// Active while awake.
  Partition<JointEntry> joint_entries;
  /// Those that can break or have a motor.
  Table<uint32_t> watched_joints;
};

}  // namespace tumble::core::TUMBLE_DIM
