// The portable form of joints. What the solver reads is derived again from what the user has said.
#include "dynamics/joints/setup.hpp"
#include "world/portable/form.hpp"

namespace tumble::core::TUMBLE_DIM {

TUMBLE_CHOICES(JointType::SixAxis)
TUMBLE_FIELDS_WITH_LIMITS(JointLimits, lower, upper)
TUMBLE_FIELDS_WITH_LIMITS(JointMotor, speed, max_force, position)
TUMBLE_FIELDS(JointSpring, stiffness, damping, hertz, damping_ratio, rest)
TUMBLE_FIELDS(JointAxis, range, motor, spring)
TUMBLE_FIELDS_WITH_LIMITS(JointSettings, range, motor, spring, cone, twist, lock_rotation, span, ratio, phase, step,
                          suspension_axis, pulley_a, pulley_b, linear, angular, max_force, max_torque, breakable)
TUMBLE_FIELDS(PivotMemory, impulse, rough_angle)
TUMBLE_FIELDS(Track, angle, tooth, last)
TUMBLE_FIELDS(JointMemory, impulses, track, force, torque, running)

namespace {

/// Joints are saved in the order in which they were made, which their serials tell.
void rank_by_age(Table<JointRecord>& joints) {
  Array<uint64_t> serials;
  for (const JointRecord& joint : joints) {
    if (joint.identity.serial != 0) serials.push_back(joint.identity.serial);
  }
  std::sort(serials.begin(), serials.end());
  for (JointRecord& joint : joints.edit_all()) {
    uint64_t& serial = joint.identity.serial;
    if (serial != 0) serial = 1 + uint64_t(std::ranges::lower_bound(serials, serial) - serials.begin());
  }
}

bool fits_type(JointType type, const JointSettings& given) {
  const bool spatial = type == JointType::Ball || type == JointType::SixAxis;
  const Position nowhere;
  return (dim == 3 || !spatial) && (type != JointType::Pulley || (given.pulley_a && given.pulley_b)) &&
         (type != JointType::Ratchet || abs(given.step.value_or(0)) >= 1e-4f) &&
         is_in_range(given.pulley_a.value_or(nowhere)) && is_in_range(given.pulley_b.value_or(nowhere)) &&
         min(given.max_force, given.max_torque) >= 0;
}

void code_joint(Coder& coder, const SpaceState& space, JointState& state, uint32_t joint) {
  JointRecord& record = state.joints.edit(joint);
  auto& [body, links, frame, type, kind, collide, linked, break_force, break_torque, watch_place, identity] = record;
  identity.serial = coder.whole(identity.serial, state.joint_pool.count());
  bool has_rows = kind != JointKind::Pivot;
  coder(body, links, frame, type, collide, has_rows,
        coder.reading() ? put(state.pivot_memories, joint) : state.pivot_memories.edit(joint));
  coder.limits = true;
  coder(break_force, break_torque);
  coder.limits = false;
  JointSettings given = has_rows && !coder.reading() ? state.joint_settings[joint] : JointSettings{};
  if (has_rows) coder(given, coder.reading() ? put(state.joint_memories, joint) : state.joint_memories.edit(joint));
  if (!coder.reading()) return;

  const bool watched = given.breakable || has_motor(given);
  const bool sound = identity.serial != 0 && is_used(space.bodies, body[0]) && is_used(space.bodies, body[1]) &&
                     body[0] != body[1] && fits_type(type, given) && is_in_range(frame[0].position) &&
                     is_in_range(frame[1].position) && has_rows == (kind_of(type, given) != JointKind::Pivot);
  if (!coder.require(sound, "a joint is wrong")) return;
  kind = kind_of(type, given);
  const BodyRecord &a = space.bodies[body[0]], &b = space.bodies[body[1]];
  linked = a.enabled && b.enabled && (a.type == BodyType::Dynamic || b.type == BodyType::Dynamic);
  put(state.joint_anchors, joint, {{frame[0].position - a.local_center, frame[1].position - b.local_center}});
  if (!has_rows) return;
  put(state.joint_settings, joint, given);
  put(state.joint_setups, joint, setup_of(record, given));
  state.joint_drives.resize(size_t(joint + 1) * max_drives);
  find_drives(record, given, state.joint_drives.edit(size_t(joint) * max_drives, max_drives).data());
  if (watched) put(state.watched_joints, watch_place = uint32_t(state.watched_joints.size()), joint);
}

/// A hidden body is the first of exactly one joint, and goes with it.
bool are_hidden_bodies_owned(const SpaceState& space, const DynamicsState& state) {
  for (uint32_t body = 0; body < space.bodies.size(); ++body) {
    const uint32_t key = state.links[body].first_joint;
    const bool owned = key % 2 == 0 && state.joints[key / 2].links.next[0] == EdgeLinks::end;
    if (space.bodies[body].hidden && !owned) return false;
  }
  return true;
}

}  // namespace

void code_joints(Coder& coder, SimulatedSnapshot& data) {
  static_assert(count_fields<JointState>() == 10, "a new field needs a place in the portable form");
  SpaceState& space = data.space;
  DynamicsState& state = data.dynamics;
  rank_by_age(state.joints);
  code_slots(coder, state.joint_pool, state.joints, space.names,
             [&](uint32_t joint, JointRecord& /*record*/) { code_joint(coder, space, state, joint); });
  state.joint_anchors.resize(state.joints.size());
  state.pivot_memories.resize(state.joints.size());

  Array<uint8_t> linked;
  for (const JointRecord& record : state.joints) linked.push_back(record.identity.serial != 0 && record.linked ? 1 : 0);
  ColorCheck colors(data, &BodyLinks::joint_colors);
  code_partition(coder, state.joint_entries, linked, [&](JointEntry& entry, bool active) {
    auto& [id, body, color, kind, anchored] = entry;
    coder(color);
    kind = state.joints[id].kind;
    for (int side = 0; side < 2; ++side) {
      body[side] = state.joints[id].body[side];
      anchored[side] = space.bodies[body[side]].type != BodyType::Dynamic ? 1 : 0;
    }
    coder.require(colors.add(body, color, active), "a joint does not fit its bodies");
  });
  if (!coder.reading() || !coder.ok()) return;
  coder.require(colors.is_complete() &&
                    are_linked(state.joints, state.joint_pool.count(), &JointRecord::body, state.links,
                               &BodyLinks::first_joint) &&
                    are_hidden_bodies_owned(space, state),
                "a body's list of joints is broken");
}

}  // namespace tumble::core::TUMBLE_DIM
