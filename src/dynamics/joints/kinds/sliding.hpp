// The joints in which b's anchor moves along a line in a.
#pragma once

#include "dynamics/contacts/rows.hpp"
#include "dynamics/joints/kinds/frames.hpp"

namespace tumble::core::TUMBLE_DIM {

template <class T, class Sink>
void describe_slider(const JointFramesOf<T>& frames, bool may_turn, Sink& sink) {
  for (int axis = 1; axis < dim; ++axis) sink.lock(slide_row(frames, frames.axes.column[axis]));
  if (!may_turn) lock_rotation(frames, sink);
  sink.drive(slide_row(frames, frames.axes.column[0]));
}

/// Its drives are the suspension and the axle.
template <class T, class Sink>
void describe_wheel(const JointFramesOf<T>& frames, const JointSetupOf<T>& setup, Sink& sink) {
  VecOf<T> across[dim - 1];
  find_tangents(setup.direction, across);
  for (const VecOf<T>& direction : across) sink.lock(slide_row(frames, frames.axes * direction));
  lock_swing(frames, sink);
  sink.drive(slide_row(frames, frames.axes * setup.direction));
  sink.drive(twist_row(frames));
}

/// b rolls along a line in a. Both terms are relative, so it works alike on whatever carries the two.
template <class T, class Sink>
void describe_rack(const JointFramesOf<T>& frames, const JointSetupOf<T>& setup, Sink& sink) {
  RowOf<T> row = blend(slide_row(frames, frames.axes * setup.direction), twist_row(frames), setup.ratio);
  row.position = row.position + (frames.angle - setup.phase) * setup.ratio;
  sink.lock(row);
}

}  // namespace tumble::core::TUMBLE_DIM
