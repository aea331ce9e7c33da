// The joints that only turn.
#pragma once

#include "dynamics/joints/kinds/frames.hpp"

namespace tumble::core::TUMBLE_DIM {

/// Its bodies may lie any way, so it keeps to a's axis.
template <class T, class Sink>
void describe_motor(const JointFramesOf<T>& frames, Sink& sink) {
  sink.drive(turn_row<T>(axle(frames.rotation[0]), frames.angle));
}

/// The row's position is how far it has come since the last tooth.
template <class T, class Sink>
void describe_ratchet(const JointFramesOf<T>& frames, const JointSetupOf<T>& setup, TrackOf<T>& track, Sink& sink) {
  const T sign = signed_as(T(1.0f), setup.ratio), pitch = abs(setup.ratio);
  const T advance = (frames.angle - setup.phase) * sign;
  // One that starts on a tooth must not miss it by a rounding.
  track.tooth = max(track.tooth, rounded_down(advance / pitch + T(1e-4f)) * pitch);
  sink.drive(turn_row<T>(twist_row(frames).angular[1] * sign, advance - track.tooth));
}

/// Adds up how far each body has turned about its own axis, so neither needs a count of turns.
template <class T>
void follow_gear(const JointFramesOf<T>& frames, const JointSetupOf<T>& setup, TrackOf<T>& track) {
  T turned[2];
  for (int side = 0; side < 2; ++side) {
    turned[side] = twist_between(track.last[side], frames.rotation[side]);
    track.last[side] = frames.rotation[side];
  }
  track.angle = track.angle + (turned[1] - setup.ratio * turned[0]);
}

template <class T>
RowOf<T> gear_row(const JointFramesOf<T>& frames, const JointSetupOf<T>& setup) {
  return {{}, {axle(frames.rotation[0]) * -setup.ratio, axle(frames.rotation[1])}, frames.angle - setup.phase, true};
}

}  // namespace tumble::core::TUMBLE_DIM
