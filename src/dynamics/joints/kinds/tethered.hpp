// The joints that pull on two anchors which lie apart.
#pragma once

#include "dynamics/joints/stance.hpp"

namespace tumble::core::TUMBLE_DIM {

template <class T, class Sink>
void describe_rod(const StanceOf<T>& stance, const JointSetupOf<T>& setup, Sink& sink) {
  RowOf<T> row = length_row(stance);
  row.position = row.position - setup.length;
  sink.lock(row);
}

template <class T, class Sink>
void describe_target(const StanceOf<T>& stance, Sink& sink) {
  for (int axis = 0; axis < dim; ++axis) sink.drive(gap_row(stance, unit_vector<T>(axis)));
}

template <class T>
RowOf<T> pulley_row(const StanceOf<T>& stance, const JointSetupOf<T>& setup) {
  RowOf<T> row;
  for (int side = 0; side < 2; ++side) {
    const VecOf<T> rope = stance.from_pulley[side] + stance.arm[side];
    row.linear[side] = direction_of<T>(rope, {}) * (side == 0 ? T(1.0f) : setup.ratio);
    row.angular[side] = cross(stance.arm[side], row.linear[side]);
    row.position = row.position + dot(rope, row.linear[side]);
  }
  return row;
}

}  // namespace tumble::core::TUMBLE_DIM
