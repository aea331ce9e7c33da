// From a joint's kind and its bodies' poses to its rows.
#pragma once

#include "dynamics/joints/kinds/axes.hpp"
#include "dynamics/joints/kinds/pinned.hpp"
#include "dynamics/joints/kinds/rotary.hpp"
#include "dynamics/joints/kinds/sliding.hpp"
#include "dynamics/joints/kinds/tethered.hpp"

namespace tumble::core::TUMBLE_DIM {

/// `offset` runs from a's centre of mass to b's. It brings `track` up to date, and leaves `from_pulley` to the caller.
template <class T>
StanceOf<T> take_stance(JointKind kind, const VecOf<T>* anchor, const JointSetupOf<T>& setup,
                        const RotationOf<T>* rotation, const VecOf<T>& offset, TrackOf<T>& track) {
  StanceOf<T> stance;
  for (int side = 0; side < 2; ++side) {
    stance.frame[side] = rotation[side] * setup.rotation[side];
    stance.arm[side] = rotation[side] * anchor[side];
  }
  stance.axes = to_matrix(stance.frame[0]);
  stance.gap = offset + (stance.arm[1] - stance.arm[0]);
  if (kind == JointKind::Gear)
    follow_gear(stance, setup, track);
  else
    track.angle = unwrapped(twist_between(stance.frame[0], stance.frame[1]), track.angle);
  stance.angle = track.angle;
  return stance;
}

template <class T, class Sink>
void describe(JointKind kind, const StanceOf<T>& stance, const JointSetupOf<T>& setup, TrackOf<T>& track, Sink& sink) {
  switch (kind) {
    case JointKind::Pivot: return lock_point(stance, sink);
    case JointKind::Fixed: return describe_fixed(stance, sink);
    case JointKind::Hinge: return describe_hinge(stance, sink);
    case JointKind::Ball: return describe_ball(stance, sink);
    case JointKind::Slider:
    case JointKind::Groove: return describe_slider(stance, kind == JointKind::Groove, sink);
    case JointKind::Wheel: return describe_wheel(stance, setup, sink);
    case JointKind::Rod: return describe_rod(stance, setup, sink);
    case JointKind::Distance: return sink.drive(length_row(stance));
    case JointKind::Target: return describe_target(stance, sink);
    case JointKind::Pulley: return sink.drive(pulley_row(stance, setup));
    case JointKind::Rotary: return sink.drive(twist_row(stance));
    case JointKind::Motor: return describe_motor(stance, sink);
    case JointKind::Ratchet: return describe_ratchet(stance, setup, track, sink);
    case JointKind::Gear: return sink.lock(gear_row(stance, setup));
    default: return describe_axes(stance, int(kind) - int(JointKind::Axes), sink);
  }
}

}  // namespace tumble::core::TUMBLE_DIM
