// Joints entering and leaving the constraint graph.
#include "dynamics/dynamics.hpp"

namespace tumble::core::TUMBLE_DIM {

void Dynamics::update_anchor(uint32_t joint, int side) {
  const JointRecord& record = joints[joint];
  joint_anchors[joint].anchor[side] = record.frame[side].position - space.bodies[record.body[side]].local_center;
}

void Dynamics::link_joint(uint32_t joint) {
  JointRecord& record = joints[joint];
  const auto [a, b] = record.body;
  const bool moves_a = space.is_dynamic(a), moves_b = space.is_dynamic(b);
  if (record.linked || !space.bodies[a].enabled || !space.bodies[b].enabled || !(moves_a || moves_b)) return;
  wake(a);
  wake(b);
  if (moves_a && moves_b) islands.join(a, b);
  const uint8_t color =
      take_color(moves_a ? &links[a].joint_colors : nullptr, moves_b ? &links[b].joint_colors : nullptr);
  joint_entries.add(
      {.id = joint, .body = {a, b}, .color = color, .kind = uint8_t(record.type), .anchored = {!moves_a, !moves_b}});
  joint_impulses[joint] = {};
  record.linked = graph_changed = joints_changed = true;
}

void Dynamics::unlink_joint(uint32_t joint) {
  JointRecord& record = joints[joint];
  if (!record.linked) return;
  for (const uint32_t body : record.body) {
    wake(body);
    release_color(links[body].joint_colors, joint_entries[joint].color);
  }
  joint_entries.remove(joint);
  joint_impulses[joint] = {};
  record.linked = false;
  islands.may_have_split = graph_changed = joints_changed = true;
}

void Dynamics::refilter_joined(const JointRecord& record) {
  if (record.collide || space.bodies[record.body[0]].hidden) return;
  // Either body would do, and a static one may be a whole level.
  space.for_colliders(record.body[space.is_dynamic(record.body[1]) ? 1 : 0],
                      [&](uint32_t collider) { space.refilter(collider); });
}

uint32_t Dynamics::add_joint(const JointRecord& record) {
  const uint32_t joint = joint_pool.take();
  const uint32_t generation = joint < joints.size() ? joints[joint].identity.generation : 0;
  space.open(put(joints, joint, record).identity, generation);
  put(joint_anchors, joint);
  put(joint_impulses, joint);
  for (int side = 0; side < 2; ++side) {
    link_edge(joints, joint, side, links[record.body[side]].first_joint);
    update_anchor(joint, side);
  }
  link_joint(joint);
  refilter_joined(record);
  return joint;
}

void Dynamics::remove_joint(uint32_t joint) {
  unlink_joint(joint);
  JointRecord& record = joints[joint];
  for (int side = 0; side < 2; ++side) unlink_edge(joints, joint, side, links[record.body[side]].first_joint);
  refilter_joined(record);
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
