#include "dynamics/joints/readings.hpp"

#include "dynamics/joints/kinds/describe.hpp"
#include "dynamics/joints/setup.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

using Row = RowOf<float>;

/// A joint with its bodies at given places.
struct Posed {
  Posed(const JointTable& joints, uint32_t joint, const Placement& a, const Placement& b)
      : record(joints.record(joint)) {
    if (record.kind == JointKind::Pivot) {
      setup = {.rotation = {record.frame[0].rotation, record.frame[1].rotation},
               .max_force = unbounded,
               .max_torque = unbounded};
      track.angle = dim == 2 ? joints.pivot_memory(joint).rough_angle + frames_angle(record) : 0;
    } else {
      setup = joints.setup(joint);
      track = joints.memory(joint).track;
    }
    const Rotation rotation[2] = {a.rotation, b.rotation};
    frames = joint_frames(record.kind, joints.anchors(joint).anchor, setup, rotation, offset_between(a, b), track);
    frames.from_pulley[0] = offset_from_pulley(setup, 0, a);
    frames.from_pulley[1] = offset_from_pulley(setup, 1, b);
  }
  Posed(const Space& space, const JointTable& joints, uint32_t joint)
      : Posed(joints, joint, space.motion(joints.record(joint).body[0]).at,
              space.motion(joints.record(joint).body[1]).at) {}

  [[nodiscard]] Reading read(const Space& space, const Row& row) const {
    Reading reading{row.position};
    for (int side = 0; side < 2; ++side) {
      const Motion& motion = space.motion(record.body[side]);
      reading.speed += dot(row.linear[side], motion.velocity) + dot(row.angular[side], motion.spin);
    }
    return reading;
  }

  const JointRecord& record;
  JointSetup setup;
  Track track;
  JointFramesOf<float> frames;
};

Row offset_row(const Posed& posed) {
  const JointFramesOf<float>& frames = posed.frames;
  switch (posed.record.type) {
    case JointType::Slider:
    case JointType::Groove: return slide_row(frames, frames.axes.column[0]);
    case JointType::RackAndPinion: return slide_row(frames, frames.axes * -posed.setup.direction);
    case JointType::Wheel: return slide_row(frames, frames.axes * posed.setup.direction);
    case JointType::Pulley: return pulley_row(frames, posed.setup);
    default: return length_row(frames);
  }
}

}  // namespace

Reading read_angle(const Space& space, const JointTable& joints, uint32_t joint) {
  const Posed posed(space, joints, joint);
  const bool gear = posed.record.kind == JointKind::Gear;
  const Row row = gear ? gear_row(posed.frames, posed.setup) : twist_row(posed.frames);
  return {posed.frames.angle, posed.read(space, row).speed};
}

Reading read_offset(const Space& space, const JointTable& joints, uint32_t joint) {
  const Posed posed(space, joints, joint);
  if (!has_path(posed.record.kind)) return posed.read(space, offset_row(posed));
  PathPlace place{.knot = posed.track.tooth};
  follow_path(joints.paths(), joint, transposed_times(posed.frames.axes, posed.frames.gap), place);
  return posed.read(space, path_row(posed.frames, place));
}

Load read_load(const JointTable& joints, uint32_t joint, float last_substep) {
  if (joints.record(joint).kind == JointKind::Pivot)
    return {joints.pivot_memory(joint).impulse * reciprocal_or_zero(last_substep)};
  return {joints.memory(joint).force, joints.memory(joint).torque};
}

}  // namespace tumble::core::TUMBLE_DIM
