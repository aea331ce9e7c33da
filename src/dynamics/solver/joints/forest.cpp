#include "dynamics/solver/joints/forest.hpp"

#include "base/sort.hpp"
#include "base/tuning.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

/// A loop is best closed by the joint that holds least: a spring beside a slider, a pin beside a motor.
int looseness(JointKind kind) {
  if (kind == JointKind::Pivot) return 1;
  return kind >= JointKind::Rod && kind <= JointKind::Axes ? 2 : 0;
}

bool is_anchored(const JointEntry& joint) { return (joint.anchored[0] | joint.anchored[1]) != 0; }

/// The body that can move and that both of a gear's wheels are hinged to, or none.
uint32_t find_carrier(const Dynamics& dynamics, const JointEntry& gear) {
  const auto for_bearings = [&](uint32_t wheel, const auto& visit) {
    dynamics.for_joints(wheel, [&](uint32_t joint, int side) {
      const JointRecord& record = dynamics.joints.record(joint);
      if (record.linked && (record.type == JointType::Hinge || record.type == JointType::Wheel))
        visit(record.body[1 - side]);
    });
  };
  uint32_t carrier = none;
  if (is_anchored(gear)) return carrier;
  for_bearings(gear.body[0], [&](uint32_t body) {
    if (dynamics.space.body(body).type == BodyType::Static) return;
    for_bearings(gear.body[1], [&](uint32_t other) { carrier = other == body ? min(carrier, body) : carrier; });
  });
  return carrier;
}

}  // namespace

uint32_t Forest::leader_of(uint32_t node) {
  while (nodes_[node].leader != node) node = nodes_[node].leader = nodes_[nodes_[node].leader].leader;
  return node;
}

void Forest::make_graph() {
  edges_.clear();
  nodes_.clear();
  for (const JointEntry& joint : dynamics_.joints.active()) {
    const uint32_t carrier = joint.kind == JointKind::Gear ? find_carrier(dynamics_, joint) : none;
    if (carrier == none)
      edges_.push_back({joint});
    else
      carried_gears.push_back({joint.id, {joint.body[0], joint.body[1], carrier}});
  }
  sort_by(carried_gears, &CarriedGear::id);
  sort_by(edges_, [](const Edge& edge) { return edge.joint.id; });
  if (node_of_body_.size() < dynamics_.bodies.size()) node_of_body_.resize(dynamics_.bodies.size(), none);
  for (uint32_t index = 0; index < edges_.size(); ++index) {
    Edge& edge = edges_[index];
    for (uint32_t side = 0; side < 2; ++side) {
      edge.node[side] = none;
      if (edge.joint.anchored[side] != 0) continue;
      uint32_t& node = node_of_body_[edge.joint.body[side]];
      if (node == none) nodes_.push_back({edge.joint.body[side], node = uint32_t(nodes_.size())});
      edge.node[side] = node;
      edge.next_end[side] = std::exchange(nodes_[node].first_end, 2 * index + side);
    }
  }
  for (const Node& node : nodes_) node_of_body_[node.body] = none;
}

// Loads flow to the anchors, so the shortest ways there are what a tree should have.
void Forest::search() {
  queue_.clear();
  const auto enqueue = [&](uint32_t node, uint32_t source) {
    if (node == none || nodes_[node].source != none) return false;
    nodes_[node].source = source;
    queue_.push_back(node);
    return true;
  };
  for (const Edge& edge : edges_) {
    if (is_anchored(edge.joint)) enqueue(edge.node[edge.joint.anchored[0]], edge.node[edge.joint.anchored[0]]);
  }
  for (uint32_t next = 0, start = 0; next < nodes_.size(); ++next) {
    for (; next == queue_.size(); ++start) enqueue(start, start);
    for (uint32_t end = nodes_[queue_[next]].first_end; end != none; end = edges_[end / 2].next_end[end % 2])
      edges_[end / 2].leads_out |= enqueue(edges_[end / 2].node[1 - end % 2], nodes_[queue_[next]].source);
  }
}

// Where many joints tie what hangs from one anchor to what hangs from another, as in a net, one of them being rigid
// would hold nothing more. Left apart, the two trees can be solved side by side.
void Forest::find_seams() {
  seams_.clear();
  for (uint32_t index = 0; index < edges_.size(); ++index) {
    if (is_anchored(edges_[index].joint)) continue;
    const uint32_t a = nodes_[edges_[index].node[0]].source, b = nodes_[edges_[index].node[1]].source;
    if (a != b) seams_.emplace_back(uint64_t(min(a, b)) << 32 | max(a, b), index);
  }
  sort_items(seams_);
  for (size_t first = 0, end = 0; first < seams_.size(); first = end) {
    while (end < seams_.size() && seams_[end].first == seams_[first].first) ++end;
    for (size_t i = first; i < end && end - first > tuning::longest_rigid_seam; ++i)
      edges_[seams_[i].second].in_seam = true;
  }
}

void Forest::choose_trees() {
  for (int preference = 0; preference < 6; ++preference) {
    for (uint32_t index = 0; index < edges_.size(); ++index) {
      const auto& [joint, node, next_end, leads_out, in_seam] = edges_[index];
      if (2 * looseness(joint.kind) + (leads_out ? 0 : 1) != preference) continue;
      if (is_anchored(joint)) {
        ++nodes_[node[joint.anchored[0]]].degree;
        continue;
      }
      const uint32_t a = leader_of(node[0]), b = leader_of(node[1]);
      if (a == b || in_seam) {
        loops.push_back(
            {.id = joint.id, .body = {joint.body[0], joint.body[1]}, .kind = joint.kind, .color = joint.color});
        continue;
      }
      nodes_[max(a, b)].leader = min(a, b);
      for (const uint32_t own : node) {
        ++nodes_[own].degree;
        ++nodes_[own].left;
        nodes_[own].edges ^= index;
      }
    }
  }
  sort_by(loops, [](const TreeEntry& entry) { return std::tuple(entry.color, entry.kind, entry.id); });
}

void Forest::list_assemblies() {
  assemblies.clear();
  for (uint32_t node = 0; node < nodes_.size(); ++node) {
    const uint32_t leader = leader_of(node);
    nodes_[node].assembly = leader == node ? uint32_t(assemblies.size()) : nodes_[leader].assembly;
    if (leader == node) assemblies.push_back({nodes_[node].body});
  }
}

/// Until `peel` ends, the rank is the level: how many joints must be eliminated one after another before it.
void Forest::add_branch(const Edge& edge, int child_side) {
  Node& above = nodes_[edge.node[1 - child_side]];
  const Node below = edge.node[child_side] != none ? nodes_[edge.node[child_side]] : Node{};
  const uint32_t level = max(above.free_from, below.free_from);
  above.free_from = level + 1;
  const auto share = [](const Node& node) { return 1 / float(max(node.degree, 1U)); };
  branches.push_back({{.id = edge.joint.id,
                       .body = {edge.joint.body[child_side], edge.joint.body[1 - child_side]},
                       .share = {share(below), share(above)},
                       .kind = edge.joint.kind,
                       .flipped = child_side == 1,
                       .anchored = is_anchored(edge.joint)},
                      above.assembly,
                      level});
  ++assemblies[above.assembly].joint_count;
}

void Forest::peel() {
  for (const Edge& edge : edges_) {
    if (is_anchored(edge.joint)) add_branch(edge, edge.joint.anchored[1]);
  }
  queue_.clear();
  for (uint32_t node = 0; node < nodes_.size(); ++node) {
    if (nodes_[node].left == 1) queue_.push_back(node);
  }
  for (size_t next = 0; next < queue_.size(); ++next) {
    const Node& leaf = nodes_[queue_[next]];
    if (leaf.left == 0) continue;
    const Edge& edge = edges_[leaf.edges];
    const int side = edge.node[1] == queue_[next] ? 1 : 0;
    add_branch(edge, side);
    Node& above = nodes_[edge.node[1 - side]];
    above.edges ^= leaf.edges;
    if (--above.left == 1) queue_.push_back(edge.node[1 - side]);
  }

  const auto key = [](const Branch& branch) {
    return uint64_t(branch.rank) << 16 | uint64_t(branch.entry.kind) << 1 | uint64_t(branch.entry.anchored);
  };
  // Sorted once by assembly to count the turns, and then by turn.
  for (const auto within : {&Branch::assembly, &Branch::turn}) {
    sort_by(branches, [&](const Branch& branch) {
      return std::tuple(key(branch), branch.*within, branch.assembly, branch.entry.id);
    });
    for (size_t i = 1; i < branches.size() && within == &Branch::assembly; ++i) {
      const Branch& before = branches[i - 1];
      if (key(before) == key(branches[i]) && before.assembly == branches[i].assembly)
        branches[i].turn = before.turn + 1;
    }
  }
  uint64_t last = 0;
  uint32_t rank = 0;
  for (Branch& branch : branches) {
    const uint64_t own = key(branch);
    branch.rank = rank += std::exchange(last, own) != own ? 1 : 0;
  }
}

void Forest::update() {
  if (std::exchange(revision_, dynamics_.joint_revision()) != dynamics_.joint_revision()) {
    branches.clear();
    loops.clear();
    carried_gears.clear();
    linkages.clear();
    if (!dynamics_.joints.active().empty()) grow();
  }
  if (!loops.empty()) linkages.choose(dynamics_);
}

void Forest::grow() {
  make_graph();
  search();
  find_seams();
  choose_trees();
  list_assemblies();
  peel();
  if (loops.empty()) return;
  links_.clear();
  for (const Branch& branch : branches) links_.push_back({.entry = branch.entry});
  for (const TreeEntry& loop : loops) links_.push_back({.entry = loop, .closes_loop = true});
  sort_by(links_, [](const Linkages::Link& link) { return link.entry.id; });
  linkages.find(links_, dynamics_.bodies.size());
}

}  // namespace tumble::core::TUMBLE_DIM
