// One joint's rows in plain floats: for its readings, and for a solver that takes many joints at once.
#include "dynamics/joints/rows.hpp"

#include "dynamics/joints/describe.hpp"
#include "dynamics/joints/readings.hpp"
#include "dynamics/joints/setup.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

using Row = RowOf<float>;

/// A joint with its bodies at given places.
struct Posed {
  Posed(const JointState& state, uint32_t joint, const Placement& a, const Placement& b) : record(state.joints[joint]) {
    if (record.kind == JointKind::Pivot) {
      setup = {.rotation = {record.frame[0].rotation, record.frame[1].rotation},
               .max_force = unbounded,
               .max_torque = unbounded};
      track.angle = dim == 2 ? state.pivot_memories[joint].rough_angle + frames_angle(record) : 0;
    } else {
      setup = state.joint_setups[joint];
      track = state.joint_memories[joint].track;
    }
    const Rotation rotation[2] = {a.rotation, b.rotation};
    stance = take_stance(record.kind, state.joint_anchors[joint], setup, rotation, offset_between(a, b), track);
    stance.from_pulley[0] = offset_from_pulley(setup, 0, a);
    stance.from_pulley[1] = offset_from_pulley(setup, 1, b);
  }
  Posed(const Dynamics& dynamics, uint32_t joint)
      : Posed(dynamics, joint, dynamics.space.motions[dynamics.joints[joint].body[0]].at,
              dynamics.space.motions[dynamics.joints[joint].body[1]].at) {}

  [[nodiscard]] Reading read(const Space& space, const Row& row) const {
    Reading reading{row.position};
    for (int side = 0; side < 2; ++side) {
      const Motion& motion = space.motions[record.body[side]];
      reading.speed += dot(row.linear[side], motion.velocity) + dot(row.angular[side], motion.spin);
    }
    return reading;
  }

  const JointRecord& record;
  JointSetup setup;
  Track track;
  StanceOf<float> stance;
};

struct RigidSink {
  void add(const Row& row, float error, int8_t side) {
    rows[count++] = {{row.linear[0], row.linear[1]}, {row.angular[0], row.angular[1]}, error, slot, side};
  }
  void lock(const Row& row) {
    add(row, row.position, 0);
    ++slot;
  }
  void drive(const Row& row) {
    const Drive& own = *drives++;
    const float load = impulses[slot];
    if (own.lower == own.upper)
      add(row, row.position - own.lower, 0);
    else if (row.position <= own.lower || (load > 0 && own.lower > -unbounded && row.position < own.upper))
      add(row, row.position - own.lower, 1);
    else if (row.position >= own.upper || (load < 0 && own.upper < unbounded))
      add(row, row.position - own.upper, -1);
    ++slot;
  }

  RigidRow* rows;
  const Drive* drives = nullptr;
  const float* impulses = nullptr;
  int count = 0;
  uint8_t slot = 0;
};

Row offset_row(const Posed& posed) {
  const StanceOf<float>& stance = posed.stance;
  switch (posed.record.type) {
    case JointType::Slider:
    case JointType::Groove: return slide_row(stance, stance.axes.column[0]);
    case JointType::Wheel: return slide_row(stance, stance.axes * posed.setup.direction);
    case JointType::Pulley: return pulley_row(stance, posed.setup);
    default: return length_row(stance);
  }
}

}  // namespace

int list_rigid_rows(const DynamicsState& state, uint32_t joint, const Placement& a, const Placement& b,
                    RigidRow* rows) {
  Posed posed(state, joint, a, b);
  if (min(posed.setup.max_force, posed.setup.max_torque) < unbounded) return 0;
  RigidSink sink{rows};
  if (posed.record.kind != JointKind::Pivot) {
    sink.drives = &state.joint_drives[size_t(joint) * max_drives];
    sink.impulses = state.joint_memories[joint].hold;
  }
  describe(posed.record.kind, posed.stance, posed.setup, posed.track, sink);
  return sink.count;
}

float* stored_joint_impulses(DynamicsState& state, uint32_t joint) {
  if (state.joints[joint].kind != JointKind::Pivot) return state.joint_memories.edit(joint).hold;
  return reinterpret_cast<float*>(&state.pivot_memories.edit(joint).impulse);
}

void add_joint_load(DynamicsState& state, uint32_t joint, const Vec& force, const Angular& torque) {
  // A pivot reports its stored impulse.
  if (state.joints[joint].kind == JointKind::Pivot) return;
  state.joint_memories.edit(joint).force += force;
  state.joint_memories.edit(joint).torque += torque;
}

Reading read_angle(const Dynamics& dynamics, uint32_t joint) {
  const Posed posed(dynamics, joint);
  const bool gear = posed.record.kind == JointKind::Gear;
  const Row row = gear ? gear_row(posed.stance, posed.setup) : twist_row(posed.stance);
  return {posed.stance.angle, posed.read(dynamics.space, row).speed};
}

Reading read_offset(const Dynamics& dynamics, uint32_t joint) {
  const Posed posed(dynamics, joint);
  return posed.read(dynamics.space, offset_row(posed));
}

Load read_load(const DynamicsState& state, uint32_t joint) {
  if (state.joints[joint].kind == JointKind::Pivot)
    return {state.pivot_memories[joint].impulse * reciprocal_or_zero(state.last_substep)};
  return {state.joint_memories[joint].force, state.joint_memories[joint].torque};
}

}  // namespace tumble::core::TUMBLE_DIM
