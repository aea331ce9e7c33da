#pragma once

#include "dynamics/joints/kinds/describe.hpp"
#include "dynamics/joints/readings.hpp"
#include "dynamics/joints/setup.hpp"

namespace tumble::core::TUMBLE_DIM {

/// A joint with its bodies at given places.
struct PosedJoint {
  PosedJoint(const JointTable& joints, uint32_t joint, const Placement& a, const Placement& b)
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
  PosedJoint(const Space& space, const JointTable& joints, uint32_t joint)
      : PosedJoint(joints, joint, space.motion(joints.record(joint).body[0]).at,
                   space.motion(joints.record(joint).body[1]).at) {}

  [[nodiscard]] Reading read(const Space& space, const RowOf<float>& row) const {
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

}  // namespace tumble::core::TUMBLE_DIM
