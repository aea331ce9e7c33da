// Joints entering and leaving the constraint graph.
#include "base/sort.hpp"
#include "base/tuning.hpp"
#include "dynamics/graph/dynamics.hpp"
#include "dynamics/joints/readings.hpp"
#include "dynamics/joints/setup.hpp"

namespace tumble::core::TUMBLE_DIM {

void Dynamics::mark_joints_changed() {
  ++joint_revision_;
  outdate_plan();
}

void Dynamics::link_joint(uint32_t joint) {
  const JointRecord& record = joints.record(joint);
  const auto [a, b] = record.body;
  const bool moves_a = space.is_dynamic(a), moves_b = space.is_dynamic(b);
  if (record.linked || !space.body(a).enabled || !space.body(b).enabled || !(moves_a || moves_b)) return;
  wake(a);
  wake(b);
  if (moves_a && moves_b) islands.join(a, b);
  joints.link(space, joint);
  for (const uint32_t body : record.body) {
    if (!space.is_dynamic(body)) continue;
    bodies.set_length_scale(body, plain_length_scale(body));
    bodies.edit_effort(body).linked = tuning::linkage_reviews;
  }
  mark_joints_changed();
}

void Dynamics::unlink_joint(uint32_t joint) {
  if (!joints.record(joint).linked) return;
  for (const uint32_t body : joints.record(joint).body) wake(body);
  joints.unlink(space, joint);
  islands.mark_may_have_split();
  mark_joints_changed();
}

void Dynamics::refilter_joined(const JointRecord& record) {
  if (space.body(record.body[0]).hidden) return;
  // Either body would do, and a static one may be a whole level.
  space.for_colliders(record.body[space.is_dynamic(record.body[1]) ? 1 : 0],
                      [&](uint32_t collider) { space.refilter(collider); });
}

uint32_t Dynamics::add_joint(const JointRecord& record, const JointSettings& given, float angle) {
  const uint32_t joint = joints.add(space, record, given, angle);
  link_joint(joint);
  if (!record.collide) refilter_joined(record);
  return joint;
}

void Dynamics::change_joint(uint32_t joint, const JointRecord& record, const JointSettings& given) {
  const JointRecord& own = joints.record(joint);
  const bool new_filter = own.collide != record.collide;
  const bool new_kind = joints.change(space, joint, record, given, read_angle(space, joints, joint).position);
  if (new_filter) refilter_joined(own);
  if (!own.linked) return;
  for (const uint32_t body : own.body) wake(body);
  for (const uint32_t body : own.body) {
    if (!given.breakable || !space.is_dynamic(body)) continue;
    if (std::exchange(bodies.edit_effort(body).linked, tuning::linkage_reviews) == 0) outdate_plan();
  }
  if (new_kind) mark_joints_changed();
}

void Dynamics::review_joints(Array<uint32_t>& overloaded) {
  overloaded.clear();
  for (const uint32_t joint : joints.watched()) {
    if (!joints.is_active(joint)) continue;
    const JointRecord& record = joints.record(joint);
    // A slow motor would otherwise be stopped for good by sleep.
    if (joints.memory(joint).running > 0) {
      for (const uint32_t body : record.body) awake.write_idle_times().edit(body) = 0;
    }
    const Load load = read_load(joints, joint, last_substep_);
    const float torque_limit =
        turns_only(record.type) ? min(record.break_force, record.break_torque) : record.break_torque;
    if (length(load.force) > record.break_force || length(load.torque) > torque_limit) overloaded.push_back(joint);
  }
  sort_items(overloaded);
}

void Dynamics::remove_joint(uint32_t joint) {
  unlink_joint(joint);
  joints.remove(space, joint);
  const JointRecord& record = joints.record(joint);
  if (!record.collide) refilter_joined(record);
  if (space.body(record.body[0]).hidden) space.remove_body(record.body[0]);
}

void Dynamics::move_joint(uint32_t joint, int side, uint32_t body) {
  unlink_joint(joint);
  joints.move(space, joint, side, body);
  link_joint(joint);
  if (!joints.record(joint).collide) refilter_joined(joints.record(joint));
}

bool Dynamics::keeps_apart(uint32_t body, uint32_t other) const {
  if (!space.is_dynamic(body)) std::swap(body, other);
  bool found = false;
  for_joints(body, [&](uint32_t joint, int side) {
    found |= joints.record(joint).body[1 - side] == other && !joints.record(joint).collide;
  });
  return found;
}

}  // namespace tumble::core::TUMBLE_DIM
