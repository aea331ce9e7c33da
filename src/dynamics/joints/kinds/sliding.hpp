// The joints that keep b's anchor on a line in a.
#pragma once

#include "dynamics/joints/stance.hpp"
#include "dynamics/rows.hpp"

namespace tumble::core::TUMBLE_DIM {

template <class T, class Sink>
void describe_slider(const StanceOf<T>& stance, bool may_turn, Sink& sink) {
  for (int axis = 1; axis < dim; ++axis) sink.lock(slide_row(stance, stance.axes.column[axis]));
  if (!may_turn) lock_rotation(stance, sink);
  sink.drive(slide_row(stance, stance.axes.column[0]));
}

/// Its drives are the suspension and the axle.
template <class T, class Sink>
void describe_wheel(const StanceOf<T>& stance, const JointSetupOf<T>& setup, Sink& sink) {
  VecOf<T> across[dim - 1];
  find_tangents(setup.direction, across);
  for (const VecOf<T>& direction : across) sink.lock(slide_row(stance, stance.axes * direction));
  lock_swing(stance, sink);
  sink.drive(slide_row(stance, stance.axes * setup.direction));
  sink.drive(twist_row(stance));
}

}  // namespace tumble::core::TUMBLE_DIM
