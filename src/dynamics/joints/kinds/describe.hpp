// From a joint's kind and its bodies' poses to its rows.
#pragma once

#include "dynamics/joints/kinds/axes.hpp"
#include "dynamics/joints/kinds/guided.hpp"
#include "dynamics/joints/kinds/pinned.hpp"
#include "dynamics/joints/kinds/rotary.hpp"
#include "dynamics/joints/kinds/sliding.hpp"
#include "dynamics/joints/kinds/tethered.hpp"

namespace tumble::core::TUMBLE_DIM {

/// `offset` runs from a's centre of mass to b's. It brings `track` up to date, and leaves `from_pulley` to the caller.
template <class T>
JointFramesOf<T> joint_frames(JointKind kind, const VecOf<T>* anchor, const JointSetupOf<T>& setup,
                              const RotationOf<T>* rotation, const VecOf<T>& offset, TrackOf<T>& track) {
  JointFramesOf<T> frames;
  for (int side = 0; side < 2; ++side) {
    frames.rotation[side] = rotation[side] * setup.rotation[side];
    frames.arm[side] = rotation[side] * anchor[side];
  }
  frames.axes = to_matrix(frames.rotation[0]);
  frames.gap = offset + (frames.arm[1] - frames.arm[0]);
  if (kind == JointKind::Gear)
    follow_gear(frames, setup, track);
  else
    track.angle = unwrapped(twist_between(frames.rotation[0], frames.rotation[1]), track.angle);
  frames.angle = track.angle;
  return frames;
}

/// Of any kind but a path.
template <class T, class Sink>
void describe(JointKind kind, const JointFramesOf<T>& frames, const JointSetupOf<T>& setup, TrackOf<T>& track,
              Sink& sink) {
  switch (kind) {
    case JointKind::Pivot: return lock_point(frames, sink);
    case JointKind::Fixed: return describe_fixed(frames, sink);
    case JointKind::Hinge: return describe_hinge(frames, sink);
    case JointKind::Ball: return describe_ball(frames, setup, sink);
    case JointKind::Slider:
    case JointKind::Groove: return describe_slider(frames, kind == JointKind::Groove, sink);
    case JointKind::Wheel: return describe_wheel(frames, setup, sink);
    case JointKind::Rod: return describe_rod(frames, setup, sink);
    case JointKind::Distance: return sink.drive(length_row(frames));
    case JointKind::Target: return describe_target(frames, sink);
    case JointKind::Pulley: return sink.drive(pulley_row(frames, setup));
    case JointKind::Rotary: return sink.drive(twist_row(frames));
    case JointKind::Motor: return describe_motor(frames, sink);
    case JointKind::Ratchet: return describe_ratchet(frames, setup, track, sink);
    case JointKind::Gear: return sink.lock(gear_row(frames, setup));
    case JointKind::Rack: return describe_rack(frames, setup, sink);
    default: return describe_axes(frames, int(kind) - int(JointKind::Axes), sink);
  }
}

}  // namespace tumble::core::TUMBLE_DIM
