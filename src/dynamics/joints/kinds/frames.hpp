// How a joint's two frames lie, and the rows that the kinds of joint are built from.
//
// A kind is a function that gives its rows to a sink: first `sink.lock(row)` for each that is held at position zero,
// then `sink.drive(row)` for each that is left to the next of the joint's drives. A sink that
// `has_point` makes the rows of a shared point itself.
#pragma once

#include "dynamics/joints/kinds/rows.hpp"
#include "math/angles.hpp"

namespace tumble::core::TUMBLE_DIM {

/// Everything is along the world's axes.
template <class T>
struct JointFramesOf {
  RotationOf<T> rotation[2];
  Matrix<dim, T> axes;      ///< Of a's frame.
  VecOf<T> arm[2];          ///< From each centre of mass to its anchor.
  VecOf<T> gap;             ///< From a's anchor to b's.
  VecOf<T> from_pulley[2];  ///< To each centre of mass.
  T angle{};                ///< With whole turns.
};

/// A position that grows at the sum over both bodies of dot(linear, velocity) + dot(angular, spin).
template <class T>
struct RowOf {
  VecOf<T> linear[2];
  AngularOf<T> angular[2]{};
  T position{};
  bool turning = false;  ///< The position is an angle.
};

template <class T>
TUMBLE_INLINE VecOf<T> offset_from_pulley(const JointSetupOf<T>& setup, int side, const PlacementOf<T>& at) {
  return (at.high - setup.pulley_high[side]) + (at.low - setup.pulley_low[side]);
}

template <class T>
TUMBLE_INLINE VecOf<T> unit_vector(int axis) {
  VecOf<T> unit;
  unit[axis] = T(1.0f);
  return unit;
}

/// The gap along a direction that does not turn with either body.
template <class T>
RowOf<T> gap_row(const JointFramesOf<T>& frames, const VecOf<T>& direction) {
  return {{-direction, direction},
          {cross(direction, frames.arm[0]), cross(frames.arm[1], direction)},
          dot(frames.gap, direction)};
}

/// The gap along a direction that turns with a.
template <class T>
RowOf<T> slide_row(const JointFramesOf<T>& frames, const VecOf<T>& direction) {
  RowOf<T> row = gap_row(frames, direction);
  row.angular[0] = cross(direction, frames.arm[0] + frames.gap);
  return row;
}

template <class T>
TUMBLE_INLINE VecOf<T> direction_of(const VecOf<T>& v, const VecOf<T>& fallback) {
  const T size = length(v);
  return select(size > T(1e-12f), v * reciprocal_or_zero(size), fallback);
}

template <class T>
RowOf<T> length_row(const JointFramesOf<T>& frames) {
  return gap_row(frames, direction_of<T>(frames.gap, frames.axes.column[0]));
}

template <class T>
TUMBLE_INLINE RowOf<T> turn_row(const AngularOf<T>& axis, T angle) {
  return {{}, {-axis, axis}, angle, true};
}

/// `row`, moving also by `share` of what `other` does. Its position stays.
template <class T>
RowOf<T> blend(RowOf<T> row, const RowOf<T>& other, T share) {
  for (int side = 0; side < 2; ++side) {
    row.linear[side] += other.linear[side] * share;
    row.angular[side] = row.angular[side] + other.angular[side] * share;
  }
  return row;
}

template <class T, class Sink>
void lock_point(const JointFramesOf<T>& frames, Sink& sink) {
  for (int axis = 0; axis < dim && !sink.has_point; ++axis) sink.lock(gap_row(frames, unit_vector<T>(axis)));
}

}  // namespace tumble::core::TUMBLE_DIM

#if TUMBLE_DIMENSIONS == 2
#include "dynamics/joints/kinds/2d/turning.hpp"
#else
#include "dynamics/joints/kinds/3d/turning.hpp"
#endif
