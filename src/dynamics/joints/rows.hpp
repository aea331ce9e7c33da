// One joint's rigid rows as plain numbers, for a solver that takes many joints at once.
#pragma once

#include "dynamics/joints/tables.hpp"

namespace tumble::core::TUMBLE_DIM {

struct DynamicsState;

/// Its speed is the sum over both bodies of dot(linear, velocity) + dot(angular, spin), in the world's frame and about
/// the centres of mass. An impulse p gives each body p * linear and p * angular.
struct RigidRow {
  Vec linear[2];
  Angular angular[2]{};
  float error = 0;      ///< Zero where it holds exactly. It grows at the row's speed.
  uint8_t impulse = 0;  ///< Which of the joint's stored impulses is this row's.
  /// 0 for an equality. For a limit, the only sign that its impulse may have: 1 at a lower one, -1 at an upper one.
  int8_t side = 0;
};

/// Writes up to `max_joint_rows` rows for bodies at `a` and `b`, and returns how many: the equalities, then each limit
/// that has been reached or bore a load in the last substep. Springs and motors have none, and nor has a joint with a
/// maximum force or torque, which may give way.
int list_rigid_rows(const DynamicsState& state, uint32_t joint, const Placement& a, const Placement& b, RigidRow* rows);

/// The impulses of the last substep, which warm-start the next step.
float* stored_joint_impulses(DynamicsState& state, uint32_t joint);

/// Adds to what the joint reports for the last step: on b, and about its anchor.
void add_joint_load(DynamicsState& state, uint32_t joint, const Vec& force, const Angular& torque);

}  // namespace tumble::core::TUMBLE_DIM
