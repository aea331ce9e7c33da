// Joints entering and leaving the constraint graph.
#include <algorithm>

#include "base/tuning.hpp"
#include "collision/space/open_slot.hpp"
#include "dynamics/graph/dynamics.hpp"
#include "dynamics/joints/readings.hpp"
#include "dynamics/joints/setup.hpp"

namespace tumble::core::TUMBLE_DIM {

void Dynamics::update_anchor(uint32_t joint, int side) {
  const JointRecord& record = joints[joint];
  joint_anchors.edit(joint).anchor[side] = record.frame[side].position - space.bodies[record.body[side]].local_center;
}

// The count of turns stays, unless it has overflowed with the bodies' motion.
void Dynamics::forget_impulses(uint32_t joint) {
  const auto is_sound = [](float angle) { return abs(angle) < 1e15f; };
  const float rough_angle = pivot_memories[joint].rough_angle;
  pivot_memories.edit(joint) = {.rough_angle = is_sound(rough_angle) ? rough_angle : 0};
  const JointRecord& record = joints[joint];
  if (record.kind == JointKind::Pivot) return;
  Track track = joint_memories[joint].track;
  const auto is_unit = [](const Rotation& rotation) { return abs(length_squared(rotation) - 1) < 1e-3f; };
  if (!is_sound(track.angle) || !std::ranges::all_of(track.last, is_unit)) {
    track = {};
    for (int side = 0; side < 2; ++side)
      track.last[side] = space.motions[record.body[side]].at.rotation * record.frame[side].rotation;
  }
  joint_memories.edit(joint) = {.track = track};
}

void Dynamics::link_joint(uint32_t joint) {
  JointRecord& record = joints.edit(joint);
  const auto [a, b] = record.body;
  const bool moves_a = space.is_dynamic(a), moves_b = space.is_dynamic(b);
  if (record.linked || !space.bodies[a].enabled || !space.bodies[b].enabled || !(moves_a || moves_b)) return;
  wake(a);
  wake(b);
  if (moves_a && moves_b) islands.join(a, b);
  const uint8_t color =
      take_color(moves_a ? &links.edit(a).joint_colors : nullptr, moves_b ? &links.edit(b).joint_colors : nullptr);
  joint_entries.add(
      {.id = joint, .body = {a, b}, .color = color, .kind = record.kind, .anchored = {!moves_a, !moves_b}});
  for (const uint32_t body : record.body) {
    if (!space.is_dynamic(body)) continue;
    responses.edit(body).length_scale = plain_length_scale(body);
    efforts.edit(body).linked = tuning::linkage_reviews;
  }
  record.linked = graph_changed = joints_changed = true;
}

void Dynamics::unlink_joint(uint32_t joint) {
  JointRecord& record = joints.edit(joint);
  if (!record.linked) return;
  for (const uint32_t body : record.body) {
    wake(body);
    release_color(links.edit(body).joint_colors, joint_entries[joint].color);
  }
  joint_entries.remove(joint);
  forget_impulses(joint);
  record.linked = false;
  islands.may_have_split = graph_changed = joints_changed = true;
}

void Dynamics::refilter_joined(const JointRecord& record) {
  if (space.bodies[record.body[0]].hidden) return;
  // Either body would do, and a static one may be a whole level.
  space.for_colliders(record.body[space.is_dynamic(record.body[1]) ? 1 : 0],
                      [&](uint32_t collider) { space.refilter(collider); });
}

void Dynamics::set_watched(uint32_t joint, bool watched) {
  uint32_t& place = joints.edit(joint).watch_place;
  if (watched == (place != none)) return;
  if (watched) {
    place = uint32_t(watched_joints.size());
    watched_joints.push_back(joint);
    return;
  }
  const uint32_t last = watched_joints.edit(place) = watched_joints.back();
  watched_joints.pop_back();
  joints.edit(last).watch_place = place;
  place = none;
}

/// Derives what the solver reads from what the user has said. The joint's kind has been chosen.
void Dynamics::set_up_joint(uint32_t joint, const JointSettings& given, float angle) {
  const JointRecord& record = joints[joint];
  for (int side = 0; side < 2; ++side) update_anchor(joint, side);
  set_watched(joint, given.breakable || has_motor(given));
  if (record.kind == JointKind::Pivot) {
    pivot_memories.edit(joint).rough_angle = angle - frames_angle(record);
    return;
  }
  if (joint >= joint_settings.size()) {
    joint_settings.resize(joint + 1);
    joint_setups.resize(joint + 1);
    joint_memories.resize(joint + 1);
    joint_drives.resize(size_t(joint + 1) * max_drives);
  }
  joint_settings.edit(joint) = given;
  joint_setups.edit(joint) = setup_of(record, given);
  find_drives(record, given, joint_drives.edit(size_t(joint) * max_drives, max_drives).data());
  Track& track = joint_memories.edit(joint).track;
  track.angle = angle;
  for (int side = 0; side < 2; ++side)
    track.last[side] = space.motions[record.body[side]].at.rotation * record.frame[side].rotation;
}

uint32_t Dynamics::add_joint(const JointRecord& record, const JointSettings& given, float angle) {
  const uint32_t joint = open_slot(space, joint_pool, joints, record);
  put(joint_anchors, joint);
  put(pivot_memories, joint);
  if (joint < joint_memories.size()) joint_memories.edit(joint) = {};
  joints.edit(joint).kind = kind_of(record.type, given);
  set_up_joint(joint, given, angle);
  for (int side = 0; side < 2; ++side) link_edge(joints, joint, side, links.edit(record.body[side]).first_joint);
  link_joint(joint);
  if (!record.collide) refilter_joined(record);
  return joint;
}

void Dynamics::change_joint(uint32_t joint, const JointRecord& record, const JointSettings& given) {
  JointRecord& own = joints.edit(joint);
  const float angle = read_angle(*this, joint).position;
  const JointKind kind = kind_of(own.type, given);
  const bool new_kind = kind != own.kind;
  const bool new_teeth = kind == JointKind::Ratchet &&
                         (given.step != joint_settings[joint].step || given.phase != joint_settings[joint].phase);
  const bool new_filter = std::exchange(own.collide, record.collide) != record.collide;
  std::ranges::copy(record.frame, own.frame);
  own.break_force = record.break_force;
  own.break_torque = record.break_torque;
  own.kind = kind;
  set_up_joint(joint, given, angle);
  if (new_kind) forget_impulses(joint);
  if (new_teeth) joint_memories.edit(joint).track.tooth = -unbounded;
  if (new_filter) refilter_joined(own);
  if (!own.linked) return;
  for (const uint32_t body : own.body) wake(body);
  for (const uint32_t body : own.body) {
    if (given.breakable && space.is_dynamic(body))
      graph_changed |= std::exchange(efforts.edit(body).linked, tuning::linkage_reviews) == 0;
  }
  joint_entries.edit(joint).kind = kind;
  if (new_kind) graph_changed = joints_changed = true;
}

void Dynamics::review_joints(Array<uint32_t>& overloaded) {
  overloaded.clear();
  for (const uint32_t joint : watched_joints) {
    const JointRecord& record = joints[joint];
    if (!record.linked || !joint_entries.is_active(joint)) continue;
    // A slow motor would otherwise be stopped for good by sleep.
    if (joint_memories[joint].running > 0) {
      for (const uint32_t body : record.body) idle_times.edit(body) = 0;
    }
    const Load load = read_load(*this, joint);
    const float torque_limit =
        turns_only(record.type) ? min(record.break_force, record.break_torque) : record.break_torque;
    if (length(load.force) > record.break_force || length(load.torque) > torque_limit) overloaded.push_back(joint);
  }
  std::ranges::sort(overloaded);
}

void Dynamics::remove_joint(uint32_t joint) {
  unlink_joint(joint);
  set_watched(joint, false);
  JointRecord& record = joints.edit(joint);
  for (int side = 0; side < 2; ++side) unlink_edge(joints, joint, side, links.edit(record.body[side]).first_joint);
  if (!record.collide) refilter_joined(record);
  space.close(record.identity);
  joint_pool.release(joint);
  if (space.bodies[record.body[0]].hidden) space.remove_body(record.body[0]);
}

bool Dynamics::keeps_apart(uint32_t body, uint32_t other) const {
  if (!space.is_dynamic(body)) std::swap(body, other);
  bool found = false;
  for_joints(body, [&](uint32_t joint, int side) {
    found |= joints[joint].body[1 - side] == other && !joints[joint].collide;
  });
  return found;
}

}  // namespace tumble::core::TUMBLE_DIM
