#include "dynamics/solver/schedule.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

/// With its contacts, a group of this many bodies fits a core's own cache.
constexpr uint32_t bodies_in_cache = dim == 2 ? 768 : 384;
/// Below this, an island gains less from more threads than their barriers cost.
constexpr uint32_t least_shared_bodies = dim == 2 ? 1000 : 400;
constexpr uint32_t least_group_bodies = 96;

uint32_t batch_key(const JointEntry& joint) {
  return uint32_t(joint.color << 16 | uint8_t(joint.kind) << 8 | joint.anchored[0] << 1 | joint.anchored[1]);
}

}  // namespace

void Schedule::group_bodies(Dynamics& dynamics) {
  const std::span<const uint32_t> awake = dynamics.awake_dynamic;
  const auto count = uint32_t(awake.size()), workers = uint32_t(worker_count_);
  for (auto* by_body : {&group_of_body_, &slot_of_body, &tallies_, &sizes_of_islands_})
    at_least(*by_body, dynamics.links.size());
  at_least(roots_, count);
  at_least(bodies, count);
  for (uint32_t i = 0; i < count; ++i) ++tallies_[roots_[i] = dynamics.islands.root(awake[i])];

  const uint32_t fair_share = count / (workers * 2);
  const uint32_t capacity = workers == 1 ? bodies_in_cache : clamp(fair_share, least_group_bodies, bodies_in_cache);
  groups.clear();
  uint32_t open = none;
  for (uint32_t i = 0; i < count; ++i) {
    const uint32_t size = std::exchange(tallies_[roots_[i]], 0);
    if (size == 0) continue;
    sizes_of_islands_[roots_[i]] = size;
    uint32_t group = open;
    if (size >= capacity || open == none || groups[open].bodies.end >= capacity) {
      group = uint32_t(groups.size());
      groups.push_back({.shared = workers > 1 && size >= max(least_shared_bodies, fair_share)});
      if (size < capacity) open = group;
    }
    groups[group].bodies.end += size;
    group_of_body_[roots_[i]] = group;
  }
  uint32_t first = 0;
  for (Group& group : groups) first += std::exchange(group.bodies, {first, first}).end;
  for (uint32_t i = 0; i < count; ++i) {
    const uint32_t body = awake[i];
    Range& range = groups[group_of_body_[body] = group_of_body_[roots_[i]]].bodies;
    slot_of_body[body] = range.size();
    bodies[range.end++] = body;
  }
}

/// `entries` are of one colour and kind, and follow what the group already has.
template <class Entry>
void Schedule::add_batches(ConstraintOrder<Entry>& order, GroupConstraints& group, Range entries) const {
  if (group.batches.size() == 0) {
    group.batches.begin = group.batches.end = uint32_t(order.batches.size());
    group.colors.begin = group.colors.end = uint32_t(order.colors.size());
  }
  const uint8_t color = order.entries[entries.begin].color;
  if (group.colors.size() == 0 || order.entries[order.batches.back().first].color != color) {
    order.colors.push_back({{group.batches.size(), 0}, is_overflow(color)});
    ++group.colors.end;
  }
  const auto width = uint32_t(is_overflow(color) ? 1 : lanes_);
  for (uint32_t first = entries.begin; first < entries.end; first += width) {
    order.batches.push_back({first, min(width, entries.end - first)});
  }
  group.batches.end = uint32_t(order.batches.size());
  order.colors.back().batches.end = group.batches.size();
}

// A counting sort, in parallel over stretches of the contacts. Within a colour, a stretch's contacts stay together for
// its thread's cache, and are ordered by their number of points, since a batch does as much as its fullest lane.
void Schedule::order_contacts(const Dynamics& dynamics, Workers& workers) {
  const std::span<const ContactEntry> active = dynamics.contact_entries.active();
  const auto count = uint32_t(active.size());
  const uint32_t stretches = clamp(count / 4096, 1, uint32_t(worker_count_)), grain = count / stretches + 1;
  const size_t keys = groups.size() * color_count * contact_points;
  std::fill_n(at_least(counts_, keys * stretches), keys * stretches, 0);
  const auto for_keys = [&](const auto& visit) {
    workers.for_pieces(count, grain, [&](uint32_t begin, uint32_t end, int /*worker*/) {
      uint32_t* counts = counts_.data() + begin / grain * keys;
      const uint32_t* group_of_body = group_of_body_.data();
      for (const ContactEntry& entry : active.subspan(begin, end - begin)) {
        if (entry.disabled) continue;
        const uint32_t fullness = entry.point_count - 1U;
        visit(entry, counts[(group_of_body[entry.body[1]] * color_count + entry.color) * contact_points + fullness]);
      }
    });
  };

  for_keys([](const ContactEntry& /*entry*/, uint32_t& counter) { ++counter; });
  color_entries_.clear();
  uint32_t next = 0;
  for (size_t key = 0; key < keys; key += contact_points) {
    const uint32_t first = next;
    for (size_t stretch = 0; stretch < stretches; ++stretch) {
      for (uint32_t& counter : std::span(counts_).subspan(stretch * keys + key, contact_points))
        next += std::exchange(counter, next);
    }
    if (next > first) color_entries_.push_back({first, next});
  }
  ContactEntry* sorted = at_least(contacts.entries, count);
  for_keys([sorted](const ContactEntry& entry, uint32_t& position) { sorted[position++] = entry; });

  contacts.batches.clear();
  contacts.colors.clear();
  for (const Range& entries : color_entries_) {
    if (is_overflow(sorted[entries.begin].color)) {
      // These are solved one by one, so their order matters, and must be one that no distant contact has a say in.
      std::ranges::sort(sorted + entries.begin, sorted + entries.end, {}, [&](const ContactEntry& entry) {
        const ContactRecord& record = dynamics.contact_records[entry.id];
        const auto [a, b] = dynamics.space.pairs[record.pair].collider;
        return std::tuple(a, b, record.part[0], record.part[1], entry.id);
      });
    }
    add_batches(contacts, groups[group_of_body_[sorted[entries.begin].body[1]]].contacts, entries);
  }
}

// Joints change far less often than groups do, so they are kept sorted and only dealt out anew.
void Schedule::order_joints(Dynamics& dynamics) {
  if (std::exchange(dynamics.joints_changed, false)) {
    sorted_joints_.assign(dynamics.joint_entries.active().begin(), dynamics.joint_entries.active().end());
    std::ranges::sort(sorted_joints_, {},
                      [](const JointEntry& joint) { return uint64_t(batch_key(joint)) << 32 | joint.id; });
  }
  joints.batches.clear();
  joints.colors.clear();
  if (sorted_joints_.empty()) return;

  const auto group_of = [&](const JointEntry& joint) { return group_of_body_[joint.body[joint.anchored[0]]]; };
  uint32_t* positions = at_least(counts_, groups.size());
  std::fill_n(positions, groups.size(), 0);
  for (const JointEntry& joint : sorted_joints_) ++positions[group_of(joint)];
  uint32_t next = 0;
  for (size_t group = 0; group < groups.size(); ++group) next += std::exchange(positions[group], next);
  JointEntry* sorted = at_least(joints.entries, sorted_joints_.size());
  for (const JointEntry& joint : sorted_joints_) sorted[positions[group_of(joint)]++] = joint;

  Range run;
  for (size_t group = 0; group < groups.size(); ++group) {
    while (run.end < positions[group]) {
      run.begin = run.end;
      while (run.end < positions[group] && batch_key(sorted[run.end]) == batch_key(sorted[run.begin])) ++run.end;
      add_batches(joints, groups[group].joints, run);
    }
  }
  uint32_t* before = at_least(joint_row_batches, joints.batches.size() + 1);
  for (size_t batch = 0; batch < joints.batches.size(); ++batch)
    before[batch + 1] = before[batch] + (sorted[joints.batches[batch].first].kind != JointKind::Pivot ? 1 : 0);
}

void Schedule::update(Dynamics& dynamics, Workers& workers, int lanes) {
  if (dynamics.islands.damaged) dynamics.rebuild_islands();
  if (!dynamics.graph_changed && !dynamics.joints_changed && lanes == lanes_ && workers.count() == worker_count_)
    return;
  dynamics.graph_changed = false;
  lanes_ = lanes;
  worker_count_ = workers.count();
  group_bodies(dynamics);
  order_contacts(dynamics, workers);
  order_joints(dynamics);
}

}  // namespace tumble::core::TUMBLE_DIM
