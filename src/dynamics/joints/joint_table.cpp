#include "dynamics/joints/joint_table.hpp"

#include "dynamics/islands/colors.hpp"
#include "dynamics/joints/setup.hpp"

namespace tumble::core::TUMBLE_DIM {

const JointSettings& JointSettings::defaults() {
  static const JointSettings usual = [] {
    const Options options;
    JointSettings settings;
    detail::joint_settings(detail::CopyField(), options, settings);
    return settings;
  }();
  return usual;
}

void JointTable::add_body(uint32_t body) {
  put(rows_.first_joints, body, EdgeLinks::end);
  put(rows_.colors, body);
}

void JointTable::plan_ids(std::span<const Id> ids) {
  plan_slots(rows_.pool, rows_.records, ids);
  rows_.anchors.resize(ids.size());
  rows_.pivot_memories.resize(ids.size());
}

void JointTable::update_anchor(const Space& space, uint32_t joint, int side) {
  const JointRecord& record = rows_.records[joint];
  rows_.anchors.edit(joint).anchor[side] = record.frame[side].position - space.body(record.body[side]).local_center;
}

// The count of turns stays, unless it has overflowed with the bodies' motion.
void JointTable::forget_impulses(const Space& space, uint32_t joint) {
  const auto is_modest = [](float angle) { return abs(angle) < 1e15f; };
  const float rough_angle = rows_.pivot_memories[joint].rough_angle;
  rows_.pivot_memories.edit(joint) = {.rough_angle = is_modest(rough_angle) ? rough_angle : 0};
  const JointRecord& record = rows_.records[joint];
  if (record.kind == JointKind::Pivot) return;
  Track track = rows_.memories[joint].track;
  const auto is_unit = [](const Rotation& rotation) { return abs(length_squared(rotation) - 1) < 1e-3f; };
  if (!is_modest(track.angle) || !std::ranges::all_of(track.last, is_unit)) {
    track = {};
    for (int side = 0; side < 2; ++side)
      track.last[side] = space.motion(record.body[side]).at.rotation * record.frame[side].rotation;
  }
  rows_.memories.edit(joint) = {.track = track};
}

void JointTable::set_watched(uint32_t joint, bool is_watched) {
  uint32_t& place = rows_.records.edit(joint).watch_place;
  if (is_watched == (place != none)) return;
  if (is_watched) {
    place = uint32_t(rows_.watched.size());
    rows_.watched.push_back(joint);
    return;
  }
  const uint32_t last = rows_.watched.edit(place) = rows_.watched.back();
  rows_.watched.pop_back();
  rows_.records.edit(last).watch_place = place;
  place = none;
}

float JointTable::unwound(uint32_t joint, float angle) const {
  return seeks_orientation(joint) ? unwrapped(angle, rows_.drives[size_t(joint) * max_drives].goal) : angle;
}

/// Derives what the solver reads from what the user has said. The joint's kind has been chosen.
void JointTable::set_up(const Space& space, uint32_t joint, const JointSettings& given, float angle) {
  const JointRecord& record = rows_.records[joint];
  for (int side = 0; side < 2; ++side) update_anchor(space, joint, side);
  set_watched(joint, given.breakable || has_motor(given));
  rows_.records.edit(joint).has_settings = record.kind != JointKind::Pivot || given != JointSettings::defaults();
  if (record.has_settings) put(rows_.settings, joint, given);
  if (record.kind == JointKind::Pivot) {
    rows_.pivot_memories.edit(joint).rough_angle = angle - frames_angle(record);
    return;
  }
  if (joint >= rows_.setups.size()) {
    rows_.setups.resize(joint + 1);
    rows_.memories.resize(joint + 1);
    rows_.drives.resize(size_t(joint + 1) * max_drives);
  }
  rows_.setups.edit(joint) = setup_of(record, given);
  find_drives(record, given, rows_.drives.edit(size_t(joint) * max_drives, max_drives).data());
  Track& track = rows_.memories.edit(joint).track;
  // It takes the short way to an orientation, however often it has turned round.
  track.angle = unwound(joint, angle);
  for (int side = 0; side < 2; ++side)
    track.last[side] = space.motion(record.body[side]).at.rotation * record.frame[side].rotation;
}

uint32_t JointTable::add(Space& space, const JointRecord& given, const JointSettings& settings, float angle) {
  TUMBLE_ASSERT(given.body[0] != given.body[1] && !given.linked && given.watch_place == none);
  const uint32_t joint = space.open_slot(rows_.pool, rows_.records, given);
  put(rows_.anchors, joint);
  put(rows_.pivot_memories, joint);
  if (joint < rows_.memories.size()) rows_.memories.edit(joint) = {};
  rows_.records.edit(joint).kind = kind_of(given.type, settings);
  set_up(space, joint, settings, angle);
  for (int side = 0; side < 2; ++side) link_edge(rows_.records, joint, side, rows_.first_joints.edit(given.body[side]));
  return joint;
}

bool JointTable::change(const Space& space, uint32_t joint, const JointRecord& given, const JointSettings& settings,
                        float angle) {
  JointRecord& own = rows_.records.edit(joint);
  const JointKind kind = kind_of(own.type, settings);
  const bool new_kind = std::exchange(own.kind, kind) != kind;
  const bool new_teeth = kind == JointKind::Ratchet &&
                         (settings.step != rows_.settings[joint].step || settings.phase != rows_.settings[joint].phase);
  std::ranges::copy(given.frame, own.frame);
  own.collide = given.collide;
  own.break_force = given.break_force;
  own.break_torque = given.break_torque;
  set_up(space, joint, settings, angle);
  if (new_kind) forget_impulses(space, joint);
  if (new_teeth) rows_.memories.edit(joint).track.tooth = -unbounded;
  if (own.linked) rows_.entries.edit(joint).kind = kind;
  return new_kind;
}

void JointTable::set_path(uint32_t joint, const std::shared_ptr<const PathCurve>& curve, float knot) {
  if (joint < rows_.paths.size() && rows_.paths[joint] == curve) return;
  put(rows_.paths, joint, curve);
  rows_.memories.edit(joint).track.tooth = knot;
}

void JointTable::move(const Space& space, uint32_t joint, int side, uint32_t body) {
  uint32_t& own = rows_.records.edit(joint).body[side];
  unlink_edge(rows_.records, joint, side, rows_.first_joints.edit(own));
  link_edge(rows_.records, joint, side, rows_.first_joints.edit(own = body));
  update_anchor(space, joint, side);
}

void JointTable::remove(Space& space, uint32_t joint) {
  JointRecord& own = rows_.records.edit(joint);
  TUMBLE_ASSERT(own.identity.serial != 0 && !own.linked);
  set_watched(joint, false);
  for (int side = 0; side < 2; ++side) unlink_edge(rows_.records, joint, side, rows_.first_joints.edit(own.body[side]));
  if (joint < rows_.paths.size()) rows_.paths.edit(joint) = nullptr;
  space.close(own.identity);
  rows_.pool.release(joint);
}

void JointTable::link(const Space& space, uint32_t joint) {
  JointRecord& own = rows_.records.edit(joint);
  const auto [a, b] = own.body;
  const bool moves_a = space.is_dynamic(a), moves_b = space.is_dynamic(b);
  TUMBLE_ASSERT(!own.linked && (moves_a || moves_b));
  const uint8_t color =
      take_color(moves_a ? &rows_.colors.edit(a) : nullptr, moves_b ? &rows_.colors.edit(b) : nullptr);
  rows_.entries.add({.id = joint, .body = {a, b}, .color = color, .kind = own.kind, .anchored = {!moves_a, !moves_b}});
  own.linked = true;
}

void JointTable::unlink(const Space& space, uint32_t joint) {
  for (const uint32_t body : record(joint).body) release_color(rows_.colors.edit(body), rows_.entries[joint].color);
  rows_.entries.remove(joint);
  forget_impulses(space, joint);
  rows_.records.edit(joint).linked = false;
}

bool JointTable::is_sound(const SpaceState& space) const {
  const auto first_joint = [&](uint32_t body) { return rows_.first_joints[body]; };
  if (!fills_pool(rows_.records, rows_.pool) ||
      !are_linked(rows_.records, rows_.pool.count(), &JointRecord::body, space.bodies.size(), first_joint))
    return false;
  Array<uint8_t> linked;
  for (const JointRecord& own : rows_.records) linked.push_back(own.identity.serial != 0 && own.linked ? 1 : 0);
  for (uint32_t body = 0; body < space.bodies.size(); ++body) {
    const uint32_t key = first_joint(body);
    const bool owned = key % 2 == 0 && record(key / 2).links.next[0] == EdgeLinks::end;
    if (is_used(space.bodies, body) && space.bodies[body].hidden && !owned) return false;
  }
  return rows_.entries.holds_only(linked);
}

}  // namespace tumble::core::TUMBLE_DIM
