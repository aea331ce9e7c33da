// From what the user has said of a joint to what the solver reads.
#pragma once

#include "dynamics/joints/records.hpp"

namespace tumble::core::TUMBLE_DIM {

/// Whether the type has no anchors, so that its forces are torques.
bool turns_only(JointType type);
bool has_motor(const JointSettings& given);

JointKind kind_of(JointType type, const JointSettings& given);
/// How many of its rows come before its drives.
int lock_count(JointKind kind);
JointSetup setup_of(const JointRecord& record, const JointSettings& given);
/// Writes `max_drives` drives, in the order of the kind's rows.
void find_drives(const JointRecord& record, const JointSettings& given, Drive* drives);

/// The joint's angle less that of body b in body a. Zero in 3D, where a pivot counts no turns.
float frames_angle(const JointRecord& record);

}  // namespace tumble::core::TUMBLE_DIM
