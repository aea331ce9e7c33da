// The cold records of a joint.
#pragma once

#include "collision/records/records.hpp"
#include "dynamics/joints/kinds/rows.hpp"
#include "tumble/detail/fields.hpp"

namespace tumble::core::TUMBLE_DIM {

struct JointRecord {
  uint32_t body[2] = {none, none};
  EdgeLinks links;
  LocalPose frame[2];  ///< From each body's origin.
  JointType type = JointType::Hinge;
  JointKind kind = JointKind::Pivot;
  bool collide = false;
  bool linked = false;        ///< It has an entry: both bodies are enabled and one is dynamic.
  bool has_settings = false;  ///< All do but a pivot whose settings are the defaults.
  float break_force = infinity;
  float break_torque = infinity;
  uint32_t watch_place = none;  ///< In `JointTable::watched`.
  Identity identity;
};

/// The rest of what the user has said, with the defaults filled in. `suspension_axis` and `rack_axis` are in a's
/// frame, and a path's `length` is that of its curve.
struct JointSettings {
  using Options = nd::JointOptions<dim>;
  TUMBLE_JOINT_SETTINGS(TUMBLE_STORE_FIELD)
  bool breakable = false;  ///< It needs its load over the whole step, which a pivot does not add up.

  /// Those of a joint whose options are left as they are.
  static const JointSettings& defaults();
  bool operator==(const JointSettings&) const = default;
};

}  // namespace tumble::core::TUMBLE_DIM
