// The joints whose bodies share a point.
#pragma once

#include "dynamics/joints/stance.hpp"

namespace tumble::core::TUMBLE_DIM {

template <class T, class Sink>
void describe_fixed(const StanceOf<T>& stance, Sink& sink) {
  lock_point(stance, sink);
  lock_rotation(stance, sink);
}

template <class T, class Sink>
void describe_hinge(const StanceOf<T>& stance, Sink& sink) {
  lock_point(stance, sink);
  lock_swing(stance, sink);
  sink.drive(twist_row(stance));
}

/// Its drives are the twist, the two swings and the cone.
template <class T, class Sink>
void describe_ball(const StanceOf<T>& stance, Sink& sink) {
  lock_point(stance, sink);
  RowOf<T> rows[turning_axes];
  find_turning_rows(stance, rows);
  for (const RowOf<T>& row : rows) sink.drive(row);
  drive_cone(stance, sink);
}

}  // namespace tumble::core::TUMBLE_DIM
