#include "dynamics/direct/clusters.hpp"

#include "dynamics/direct/neighbours.hpp"

namespace tumble::core::TUMBLE_DIM {

/// Calls `visit(entry, side, is_contact)` for what ties a body to other stiff bodies or to the ground.
template <class Visit>
void Clusters::for_ties(const Dynamics& dynamics, uint32_t body, const Visit& visit) const {
  const auto stiff = [&](uint32_t other) { return dynamics.stiff.by_body[other].steps_left != 0; };
  for_body_joints(dynamics, body, [&](const JointEntry& entry, int side) {
    if (is_anchored(entry) || stiff(entry.body[1 - side])) visit(entry, side, false);
  });
  for_body_contacts(dynamics, body, [&](const ContactEntry& entry, int side) {
    // A soft floor is meant to give, and rolling resistance needs the load to be in the wide solver.
    const ContactExtras& extras = dynamics.contact_extras[entry.has_extras ? entry.id + 1 : 0];
    if (extras.stiffness > 0 || extras.rolling_resistance > 0) return;
    if (is_anchored(entry) || (shared_contacts_ && stiff(entry.body[1 - side]))) visit(entry, side, true);
  });
}

/// Replaces the bodies from `first` on by those that a breadth-first search finds.
void Clusters::search_from(const Dynamics& dynamics, uint32_t start, size_t first) {
  for (size_t i = first; i < bodies.size(); ++i) places_[bodies[i]] = 0;
  bodies.resize(first);
  const auto add = [&](uint32_t body) {
    if (places_[body] != 0) return;
    bodies.push_back(body);
    places_[body] = uint32_t(bodies.size());
  };
  add(start);
  for (size_t next = first; next < bodies.size(); ++next) {
    for_ties(dynamics, bodies[next], [&](const auto& entry, int side, bool /*is_contact*/) {
      if (!is_anchored(entry)) add(entry.body[1 - side]);
    });
  }
}

/// If the cluster is beyond its budget, it returns false and only marks the bodies as placed.
bool Clusters::add_cluster(const Dynamics& dynamics, const Schedule& schedule, uint32_t start) {
  // Reverse Cuthill-McKee, from a body at one end.
  const auto first = uint32_t(bodies.size());
  search_from(dynamics, start, first);
  search_from(dynamics, bodies.back(), first);
  std::reverse(bodies.begin() + first, bodies.end());
  const auto size = uint32_t(bodies.size()) - first;
  for (uint32_t place = first; place < bodies.size(); ++place) places_[bodies[place]] = place + 1;

  Cluster cluster{
      schedule.group_of(start), {first, first + size}, {uint32_t(contacts.size())}, {uint32_t(joints.size())}};
  first_neighbours.resize(bodies.size());
  uint64_t work = 0;
  for (uint32_t member = 0; member < size; ++member) {
    uint32_t lowest = member;
    for_ties(dynamics, bodies[first + member], [&](const auto& entry, int side, bool is_contact) {
      const uint32_t other = is_anchored(entry) ? none : places_[entry.body[1 - side]] - 1 - first;
      if (other != none && other > member) return;
      lowest = min(lowest, other);
      Tie& tie =
          (is_contact ? contacts : joints).emplace_back(Tie{entry.id, {entry.body[0], entry.body[1]}, {other, other}});
      tie.member[side] = member;
    });
    first_neighbours[first + member] = lowest;
    for (uint32_t column = lowest; column < member; ++column)
      work += 1 + column - max(lowest, first_neighbours[first + column]);
  }
  // The budget, in products of two bodies' blocks, is in proportion to the cluster's size.
  if (work > 400 + 24 * uint64_t(size)) {
    contacts.resize(cluster.contacts.begin);
    joints.resize(cluster.joints.begin);
    return false;
  }
  cluster.contacts.end = uint32_t(contacts.size());
  cluster.joints.end = uint32_t(joints.size());
  if (size > 1) clusters.push_back(cluster);
  return true;
}

void Clusters::update(const Dynamics& dynamics, const Schedule& schedule) {
  clusters.clear();
  if (dynamics.stiff.list.empty()) return;
  bodies.clear();
  contacts.clear();
  joints.clear();
  at_least(places_, dynamics.links.size());
  for (const uint32_t start : dynamics.stiff.list) {
    if (dynamics.stiff.by_body[start].steps_left == 0) continue;
    const size_t first = bodies.size();
    shared_contacts_ = true;
    if (places_[start] != 0 || add_cluster(dynamics, schedule, start)) continue;
    // A chain that lies coiled on itself is still a chain.
    refused_.assign(bodies.begin() + ptrdiff_t(first), bodies.end());
    bodies.resize(first);
    for (const uint32_t body : refused_) places_[body] = 0;
    shared_contacts_ = false;
    for (const uint32_t body : refused_) {
      if (places_[body] == 0) add_cluster(dynamics, schedule, body);
    }
  }
  for (const uint32_t body : bodies) places_[body] = 0;
  std::ranges::sort(clusters, {},
                    [](const Cluster& cluster) { return std::pair(cluster.group, cluster.bodies.begin); });
}

Range Clusters::of_group(uint32_t group) const {
  const auto found = std::ranges::equal_range(clusters, group, {}, &Cluster::group);
  return {uint32_t(found.begin() - clusters.begin()), uint32_t(found.end() - clusters.begin())};
}

}  // namespace tumble::core::TUMBLE_DIM
