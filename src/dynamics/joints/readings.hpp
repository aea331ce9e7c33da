// What a joint reports between steps.
#pragma once

#include "dynamics/joints/joint_table.hpp"

namespace tumble::core::TUMBLE_DIM {

struct Reading {
  float position = 0;
  float speed = 0;
};

/// On b and about its anchor.
struct Load {
  Vec force;
  Angular torque{};
};

Reading read_angle(const Space& space, const JointTable& joints, uint32_t joint);
Reading read_offset(const Space& space, const JointTable& joints, uint32_t joint);
/// Where a path joint's search for its place starts. One that an overflow has dropped is found again.
float read_knot(const Space& space, const JointTable& joints, uint32_t joint);
Load read_load(const JointTable& joints, uint32_t joint, float last_substep);

}  // namespace tumble::core::TUMBLE_DIM
