// The joints that pull on two anchors which lie apart.
#pragma once

#include "dynamics/joints/kinds/frames.hpp"

namespace tumble::core::TUMBLE_DIM {

template <class T, class Sink>
void describe_rod(const JointFramesOf<T>& frames, const JointSetupOf<T>& setup, Sink& sink) {
  RowOf<T> row = length_row(frames);
  row.position = row.position - setup.length;
  sink.lock(row);
}

// A spring in hertz takes the mass of each row. That differs along the arm and across it, so the rows turn with b.
template <class T, class Sink>
void describe_target(const JointFramesOf<T>& frames, Sink& sink) {
  const VecOf<T> along = direction_of<T>(frames.arm[1], unit_vector<T>(0));
  sink.drive(gap_row(frames, along));
  if constexpr (dim == 2) {
    sink.drive(gap_row(frames, VecOf<T>{-along.y, along.x}));
  } else {
    // No arm that a person would choose lies along this.
    const VecOf<T> askew = frames.rotation[1] * VecOf<T>{T(0.31f), T(0.53f), T(0.79f)};
    const VecOf<T> across = direction_of<T>(cross(frames.arm[1], askew), unit_vector<T>(1));
    sink.drive(gap_row(frames, across));
    sink.drive(gap_row(frames, cross(along, across)));
  }
}

template <class T>
RowOf<T> pulley_row(const JointFramesOf<T>& frames, const JointSetupOf<T>& setup) {
  RowOf<T> row;
  for (int side = 0; side < 2; ++side) {
    const VecOf<T> rope = frames.from_pulley[side] + frames.arm[side];
    row.linear[side] = direction_of<T>(rope, {}) * (side == 0 ? T(1.0f) : setup.ratio);
    row.angular[side] = cross(frames.arm[side], row.linear[side]);
    row.position = row.position + dot(rope, row.linear[side]);
  }
  return row;
}

}  // namespace tumble::core::TUMBLE_DIM
