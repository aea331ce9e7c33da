// The rows that turn, in space. A rotation of b in a is a twist about X, and a swing that takes a's X to b's.
#pragma once

#include "dynamics/joints/kinds/frames.hpp"

namespace tumble::core::in3d {

inline constexpr int turning_axes = 3;

/// What a frame twists about.
template <class T>
VecOf<T> axle(const RotationOf<T>& frame) {
  return frame * unit_vector<T>(0);
}

template <class T>
RowOf<T> twist_row(const JointFramesOf<T>& frames) {
  const VecOf<T> a = frames.axes.column[0], b = axle(frames.rotation[1]);
  // Twist has no meaning at a swing of half a turn, so its rate is capped on the way there.
  return turn_row<T>((a + b) / max(T(1.0f) + dot(a, b), T(0.02f)), frames.angle);
}

template <class T>
struct SwingOf {
  T angle, sine, cosine;
  VecOf<T> lean;  ///< Where b's X has gone, at a right angle to a's.
  VecOf<T> axis;
};

template <class T>
SwingOf<T> swing_of(const JointFramesOf<T>& frames) {
  const auto& [x, y, z] = frames.axes.column;
  const VecOf<T> tip = axle(frames.rotation[1]), across = y * dot(tip, y) + z * dot(tip, z);
  const VecOf<T> lean = direction_of<T>(across, y);
  const T sine = length(across), cosine = dot(tip, x);
  return {arc_tangent(sine, cosine), sine, cosine, lean, cross(x, lean)};
}

/// The twist, and the parts along a's Y and Z of the swing's axis times its angle.
template <class T>
void find_turning_rows(const JointFramesOf<T>& frames, RowOf<T>* rows) {
  rows[0] = twist_row(frames);
  const SwingOf<T> swing = swing_of(frames);
  // How the swing's axis wheels round as b turns, times the angle.
  const T stretch = select(swing.angle < T(1e-3f), T(1.0f), swing.angle / max(swing.sine, swing.angle * T(0.05f)));
  const VecOf<T> wheeling = (swing.lean * swing.cosine - frames.axes.column[0] * swing.sine) * stretch;
  for (int axis = 1; axis < 3; ++axis) {
    const T share = dot(swing.axis, frames.axes.column[axis]);
    rows[axis] =
        turn_row<T>(swing.axis * share + wheeling * dot(swing.lean, frames.axes.column[axis]), swing.angle * share);
  }
}

template <class T, class Sink>
void lock_rotation(const JointFramesOf<T>& frames, Sink& sink) {
  const RotationOf<T> turn = frames.rotation[1] * inverse(frames.rotation[0]);
  const VecOf<T> error = vector_part(turn) * signed_as(T(2.0f), turn.w);
  for (int axis = 0; axis < 3; ++axis) sink.lock(turn_row<T>(unit_vector<T>(axis), error[axis]));
}

/// Keeps the two X axes together.
template <class T, class Sink>
void lock_swing(const JointFramesOf<T>& frames, Sink& sink) {
  const VecOf<T> error = cross(frames.axes.column[0], axle(frames.rotation[1]));
  for (int axis = 1; axis < 3; ++axis)
    sink.lock(turn_row<T>(frames.axes.column[axis], dot(error, frames.axes.column[axis])));
}

/// From the turning rows: the size of the swing, in which that about Z counts `ratio` times.
template <class T, class Sink>
void drive_cone(const RowOf<T>* rows, T ratio, Sink& sink) {
  const T y = rows[1].position, z = rows[2].position * ratio, size = sqrt(square(y) + square(z));
  const T scale = reciprocal_or_zero(size), along_y = select(size > T(1e-15f), y * scale, T(1.0f));
  sink.drive(turn_row<T>(rows[1].angular[1] * along_y + rows[2].angular[1] * (z * scale * ratio), size));
}

}  // namespace tumble::core::in3d
