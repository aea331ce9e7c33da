// The rows that turn, in the plane. See 3d/turning.hpp for what each piece is for.
#pragma once

#include "dynamics/joints/kinds/frames.hpp"

namespace tumble::core::in2d {

inline constexpr int turning_axes = 1;

template <class T>
TUMBLE_INLINE T axle(const RotationOf<T>& /*frame*/) {
  return T(1.0f);
}

template <class T>
RowOf<T> twist_row(const JointFramesOf<T>& frames) {
  return turn_row<T>(T(1.0f), frames.angle);
}

template <class T>
void find_turning_rows(const JointFramesOf<T>& frames, RowOf<T>* rows) {
  rows[0] = twist_row(frames);
}

template <class T, class Sink>
void lock_rotation(const JointFramesOf<T>& frames, Sink& sink) {
  sink.lock(turn_row<T>(T(1.0f), unwrapped(frames.angle, T(0.0f))));
}

template <class T, class Sink>
void lock_swing(const JointFramesOf<T>& /*frames*/, Sink& /*sink*/) {}

template <class T, class Sink>
void drive_cone(const RowOf<T>* /*rows*/, T /*ratio*/, Sink& /*sink*/) {}

}  // namespace tumble::core::in2d
