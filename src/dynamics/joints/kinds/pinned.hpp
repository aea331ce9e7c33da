// The joints whose bodies share a point.
#pragma once

#include "dynamics/joints/kinds/frames.hpp"

namespace tumble::core::TUMBLE_DIM {

template <class T, class Sink>
void describe_fixed(const JointFramesOf<T>& frames, Sink& sink) {
  lock_point(frames, sink);
  lock_rotation(frames, sink);
}

template <class T, class Sink>
void describe_hinge(const JointFramesOf<T>& frames, Sink& sink) {
  lock_point(frames, sink);
  lock_swing(frames, sink);
  sink.drive(twist_row(frames));
}

/// Its drives are the twist, the two swings and the cone.
template <class T, class Sink>
void describe_ball(const JointFramesOf<T>& frames, const JointSetupOf<T>& setup, Sink& sink) {
  lock_point(frames, sink);
  RowOf<T> rows[turning_axes];
  find_turning_rows(frames, rows);
  for (const RowOf<T>& row : rows) sink.drive(row);
  drive_cone(rows, setup.ratio, sink);
}

}  // namespace tumble::core::TUMBLE_DIM
