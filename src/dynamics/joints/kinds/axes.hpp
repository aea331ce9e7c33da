// The joint whose axes are each locked or left to a drive.
#pragma once

#include "dynamics/joints/kinds/frames.hpp"

namespace tumble::core::TUMBLE_DIM {

inline constexpr int joint_axes = dim + turning_axes;

/// `locked` has a bit for each axis, the linear ones lowest.
template <class T, class Sink>
void describe_axes(const JointFramesOf<T>& frames, int locked, Sink& sink) {
  RowOf<T> rows[joint_axes];
  for (int axis = 0; axis < dim; ++axis) rows[axis] = slide_row(frames, frames.axes.column[axis]);
  find_turning_rows(frames, rows + dim);
  for (int axis = 0; axis < joint_axes; ++axis) {
    if ((locked >> axis & 1) != 0) sink.lock(rows[axis]);
  }
  for (int axis = 0; axis < joint_axes; ++axis) {
    if ((locked >> axis & 1) == 0) sink.drive(rows[axis]);
  }
}

}  // namespace tumble::core::TUMBLE_DIM
