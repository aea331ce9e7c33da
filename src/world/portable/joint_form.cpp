// The portable form of joints. What the solver reads is derived again from what the user has said.
#include "base/sort.hpp"
#include "dynamics/joints/setup.hpp"
#include "world/portable/form.hpp"

namespace tumble::core::TUMBLE_DIM {

TUMBLE_CHOICES(JointType::RackAndPinion)
TUMBLE_FIELDS_WITH_LIMITS(JointLimits, lower, upper)
TUMBLE_FIELDS_WITH_LIMITS(JointMotor, speed, max_force, position, position_speed)
TUMBLE_FIELDS(JointSpring, stiffness, damping, hertz, damping_ratio, rest, slack)
TUMBLE_FIELDS(JointAxis, limits, motor, spring)
TUMBLE_SETTINGS(JointSettings, detail::joint_settings)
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
  sort_items(serials);
  for (JointRecord& joint : joints.edit_all()) {
    uint64_t& serial = joint.identity.serial;
    if (serial != 0) serial = 1 + uint64_t(std::ranges::lower_bound(serials, serial) - serials.begin());
  }
}

bool fits_type(JointType type, const JointSettings& given) {
  const Position nowhere;
  return (dim == 3 || type != JointType::Ball) && given.cone_z.value_or(1) >= 0.01f &&
         (type != JointType::Pulley || (given.pulley_a && given.pulley_b)) &&
         (type != JointType::Ratchet || abs(given.step.value_or(0)) >= 1e-4f) &&
         is_in_range(given.pulley_a.value_or(nowhere)) && is_in_range(given.pulley_b.value_or(nowhere)) &&
         min(given.max_force, given.max_torque) >= 0;
}

void code_path(Coder& coder, std::shared_ptr<const PathCurve>& curve, bool loop) {
  Array<Vec> points = curve ? curve->points : Array<Vec>(), normals = curve ? curve->normals : Array<Vec>();
  coder(points, normals);
  const char* fault = coder.reading() ? PathCurve::find_fault(points, normals, loop) : nullptr;
  if (coder.require(fault == nullptr, fault) && coder.reading()) curve = PathCurve::make(points, normals, loop);
}

void code_joint(Coder& coder, const SpaceState& space, JointTable& table, uint32_t joint) {
  auto& rows = StateAccess::rows(table);
  JointRecord& record = rows.records.edit(joint);
  auto& [body, links, frame, type, kind, collide, linked, has_settings, break_force, break_torque, watch_place,
         identity] = record;
  identity.serial = coder.whole(identity.serial, rows.pool.count());
  bool has_rows = kind != JointKind::Pivot;
  coder(body, links, frame, type, collide, has_rows, has_settings,
        coder.reading() ? put(rows.pivot_memories, joint) : rows.pivot_memories.edit(joint));
  coder.limits = true;
  coder(break_force, break_torque);
  coder.limits = false;
  JointSettings given = coder.reading() ? JointSettings::defaults() : table.settings(joint);
  if (has_settings) coder(given, given.breakable);
  if (has_rows) coder(coder.reading() ? put(rows.memories, joint) : rows.memories.edit(joint));
  if (type == JointType::Path)
    code_path(coder, coder.reading() ? put(rows.paths, joint) : rows.paths.edit(joint), given.path_loop);
  if (!coder.reading()) return;

  const bool watched = given.breakable || has_motor(given);
  const bool sound = identity.serial != 0 && is_used(space.bodies, body[0]) && is_used(space.bodies, body[1]) &&
                     body[0] != body[1] && fits_type(type, given) && is_in_range(frame[0].position) &&
                     is_in_range(frame[1].position) && (has_settings || !has_rows) &&
                     has_rows == (kind_of(type, given) != JointKind::Pivot);
  if (!coder.require(sound, "a joint is wrong")) return;
  kind = kind_of(type, given);
  const BodyRecord &a = space.bodies[body[0]], &b = space.bodies[body[1]];
  linked = a.enabled && b.enabled && (a.type == BodyType::Dynamic || b.type == BodyType::Dynamic);
  put(rows.anchors, joint, {{frame[0].position - a.local_center, frame[1].position - b.local_center}});
  if (has_settings) put(rows.settings, joint, given);
  if (!has_rows) return;
  put(rows.setups, joint, setup_of(record, given));
  rows.drives.resize(size_t(joint + 1) * max_drives);
  find_drives(record, given, rows.drives.edit(size_t(joint) * max_drives, max_drives).data());
  if (watched) put(rows.watched, watch_place = uint32_t(rows.watched.size()), joint);
}

}  // namespace

void code_joints(Coder& coder, SimulatedSnapshot& data) {
  SpaceState& space = data.space;
  auto& rows = StateAccess::rows(data.dynamics.joints);
  static_assert(count_fields<std::remove_reference_t<decltype(rows)>>() == 13,
                "a new table needs a place in the portable form");
  rank_by_age(rows.records);
  code_slots(coder, rows.pool, rows.records, space.names,
             [&](uint32_t joint, JointRecord& /*record*/) { code_joint(coder, space, data.dynamics.joints, joint); });
  rows.anchors.resize(rows.records.size());
  rows.pivot_memories.resize(rows.records.size());

  Array<uint8_t> linked;
  for (const JointRecord& record : rows.records) linked.push_back(record.identity.serial != 0 && record.linked ? 1 : 0);
  code_partition(coder, rows.entries, linked, [&](JointEntry& entry) {
    auto& [id, body, color, kind, anchored] = entry;
    coder(color);
    kind = rows.records[id].kind;
    for (int side = 0; side < 2; ++side) {
      body[side] = rows.records[id].body[side];
      anchored[side] = space.bodies[body[side]].type != BodyType::Dynamic ? 1 : 0;
    }
  });
  if (!coder.reading() || !coder.ok()) return;
  const char* fault = data.dynamics.find_fault(space);
  coder.require(fault == nullptr, fault);
}

}  // namespace tumble::core::TUMBLE_DIM
