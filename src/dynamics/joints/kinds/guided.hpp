// The joint that keeps b's anchor on a curve in a.
#pragma once

#include "dynamics/joints/kinds/frames.hpp"

namespace tumble::core::TUMBLE_DIM {

template <class T>
RowOf<T> path_row(const JointFramesOf<T>& frames, const PathPlaceOf<T>& place) {
  RowOf<T> row = slide_row(frames, frames.axes * (place.rotation * unit_vector<T>(0)));
  row.position = place.distance;
  return row;
}

/// Takes from rows that lock a rotation the turning that comes of moving along a bend.
template <class T, class Sink>
struct BentSink {
  Sink& sink;
  const RowOf<T>& along;
  AngularOf<T> bend;

  void lock(const RowOf<T>& row) { sink.lock(blend(row, along, -dot(row.angular[1], bend))); }
};

template <class T, class Sink>
void describe_path(const JointFramesOf<T>& frames, const PathPlaceOf<T>& place, bool turns_with_it, Sink& sink) {
  JointFramesOf<T> bent = frames;
  bent.rotation[0] = frames.rotation[0] * place.rotation;
  for (int axis = 1; axis < dim; ++axis) {
    const VecOf<T> across = bent.rotation[0] * unit_vector<T>(axis);
    RowOf<T> row = slide_row(frames, across);
    row.position = row.position - dot(frames.axes * place.point, across);
    sink.lock(row);
  }
  const RowOf<T> along = path_row(frames, place);
  if (turns_with_it) {
    bent.angle = twist_between(bent.rotation[0], bent.rotation[1]);
    BentSink<T, Sink> turning{sink, along, rotate_angular(frames.rotation[0], place.bend)};
    lock_rotation(bent, turning);
  }
  sink.drive(along);
}

}  // namespace tumble::core::TUMBLE_DIM
