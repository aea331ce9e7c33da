// What reading a world's progress and resuming from it share.
#pragma once

#include "tumble/detail/progress.hpp"
#include "world/common/call.hpp"
#include "world/step/simulated_world.hpp"

namespace tumble::core::TUMBLE_DIM {

using detail::Touch;
using Progress = detail::Progress<dim>;

/// Copies the fields that CharacterProgress and CharacterRecord have alike.
template <class From, class To>
void copy_footing(const From& from, To& to) {
  to.ground_level = from.ground_level;
  to.ground_rise = from.ground_rise;
  to.load = from.load;
  to.carried = from.carried;
  to.shove = from.shove;
  to.dropping = from.dropping;
  to.at_wall = from.at_wall;
  to.at_ceiling = from.at_ceiling;
  to.crushed = from.crushed;
}

/// Calls `visit(first.field, second.field)` for the numbers that WheelProgress and WheelRecord have alike.
template <class First, class Second, class Visit>
void for_wheel_numbers(First& first, Second& second, const Visit& visit) {
  visit(first.point, second.point);
  visit(first.normal, second.normal);
  visit(first.compression, second.compression);
  visit(first.steering_angle, second.steering_angle);
  visit(first.spin, second.spin);
  visit(first.roll_angle, second.roll_angle);
  visit(first.load, second.load);
  visit(first.forward_force, second.forward_force);
  visit(first.side_force, second.side_force);
  visit(first.forward_creep, second.forward_creep);
  visit(first.side_creep, second.side_creep);
  visit(first.forward_slip, second.forward_slip);
  visit(first.side_slip, second.side_slip);
  visit(first.torque, second.torque);
}

/// Calls `visit(number)` for each impulse that a joint carries from step to step.
template <class Visit>
void for_impulses(Dynamics& dynamics, uint32_t joint, const Visit& visit) {
  if (dynamics.joints.record(joint).kind == JointKind::Pivot) {
    for (int axis = 0; axis < dim; ++axis) visit(dynamics.joints.write_pivot_memories().edit(joint).impulse[axis]);
    return;
  }
  JointMemory& memory = dynamics.joints.write_memories().edit(joint);
  for (float& impulse : memory.impulses) visit(impulse);
}

inline bool has_tooth(JointKind kind) { return kind == JointKind::Ratchet || has_path(kind); }

}  // namespace tumble::core::TUMBLE_DIM
