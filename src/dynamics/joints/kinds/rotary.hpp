// The joints that only turn.
#pragma once

#include "dynamics/joints/stance.hpp"

namespace tumble::core::TUMBLE_DIM {

/// Its bodies may lie any way, so it keeps to a's axis.
template <class T, class Sink>
void describe_motor(const StanceOf<T>& stance, Sink& sink) {
  sink.drive(turn_row<T>(axle(stance.frame[0]), stance.angle));
}

/// The row's position is how far it has come since the last tooth.
template <class T, class Sink>
void describe_ratchet(const StanceOf<T>& stance, const JointSetupOf<T>& setup, TrackOf<T>& track, Sink& sink) {
  const T sign = signed_as(T(1.0f), setup.ratio), pitch = abs(setup.ratio);
  const T advance = (stance.angle - setup.phase) * sign;
  // One that starts on a tooth must not miss it by a rounding.
  track.tooth = max(track.tooth, rounded_down(advance / pitch + T(1e-4f)) * pitch);
  sink.drive(turn_row<T>(twist_row(stance).angular[1] * sign, advance - track.tooth));
}

/// Adds up how far each body has turned about its own axis, so neither needs a count of turns.
template <class T>
void follow_gear(const StanceOf<T>& stance, const JointSetupOf<T>& setup, TrackOf<T>& track) {
  T turned[2];
  for (int side = 0; side < 2; ++side) {
    turned[side] = twist_between(track.last[side], stance.frame[side]);
    track.last[side] = stance.frame[side];
  }
  track.angle = track.angle + (turned[1] - setup.ratio * turned[0]);
}

template <class T>
RowOf<T> gear_row(const StanceOf<T>& stance, const JointSetupOf<T>& setup) {
  return {{}, {axle(stance.frame[0]) * -setup.ratio, axle(stance.frame[1])}, stance.angle - setup.phase, true};
}

}  // namespace tumble::core::TUMBLE_DIM
