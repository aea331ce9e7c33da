#include "dynamics/solver/schedule.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

uint32_t batch_key(const JointEntry& joint) {
  return uint32_t(joint.color << 16 | uint8_t(joint.kind) << 8 | joint.anchored[0] << 1 | joint.anchored[1]);
}

}  // namespace

/// `entries` are of one colour and kind, and follow what the group already has.
void Schedule::add_batches(Array<Batch>& batches, Array<ColorRun>& colors, GroupConstraints& group, Range entries,
                           uint8_t color) {
  if (group.batches.size() == 0) {
    group.batches.begin = group.batches.end = uint32_t(batches.size());
    group.colors.begin = group.colors.end = uint32_t(colors.size());
  }
  if (std::exchange(last_color_, color) != color || group.colors.size() == 0) {
    colors.push_back({{group.batches.size(), 0}, is_overflow(color)});
    ++group.colors.end;
  }
  const auto width = uint32_t(is_overflow(color) ? 1 : lanes_);
  batches.resize(batches.size() + (entries.size() + width - 1) / width);
  for (uint32_t first = entries.begin; first < entries.end; first += width)
    batches[group.batches.end++] = {first, min(width, entries.end - first)};
  colors.back().batches.end = group.batches.size();
}

// A stable counting sort, in parallel over stretches of the entries. Within a kind, a stretch's entries stay together
// for its thread's cache. `key_of(index)` is none for an entry that is left out.
template <class Entry, class KeyOf>
void Schedule::deal(std::span<const Entry> given, Keys keys, const KeyOf& key_of, ConstraintOrder<Entry>& order,
                    Workers& workers) {
  const auto count = uint32_t(given.size()), key_count = uint32_t(groups.size()) * keys.kinds * keys.grades;
  const uint32_t grain = count / workers.shares(count, 512) + 1, stretches = (count + grain - 1) / grain;
  uint32_t* all_counts = at_least(counts_, size_t(key_count) * stretches);
  const auto counts_from = [&](uint32_t begin) { return all_counts + size_t(begin / grain) * key_count; };
  workers.for_pieces(count, grain, [&](uint32_t begin, uint32_t end, int /*worker*/) {
    uint32_t* counts = counts_from(begin);
    std::fill_n(counts, key_count, 0);
    for (uint32_t index = begin; index < end; ++index) {
      if (const uint32_t key = key_of(index); key != none) ++counts[key];
    }
  });

  runs_.clear();
  uint32_t next = 0;
  for (uint32_t group = 0, key = 0; group < groups.size(); ++group) {
    for (uint32_t kind = 0; kind < keys.kinds; ++kind, key += keys.grades) {
      const uint32_t first = next;
      for (size_t stretch = 0; stretch < stretches; ++stretch) {
        for (uint32_t& counter : std::span(all_counts + stretch * key_count + key, keys.grades))
          next += std::exchange(counter, next);
      }
      if (next > first) runs_.push_back({{first, next}, group, kind});
    }
  }

  Entry* sorted = at_least(order.entries, count);
  workers.for_pieces(count, grain, [&](uint32_t begin, uint32_t end, int /*worker*/) {
    uint32_t* positions = counts_from(begin);
    for (uint32_t index = begin; index < end; ++index) {
      if (const uint32_t key = key_of(index); key != none) sorted[positions[key]++] = given[index];
    }
  });
  order.batches.clear();
  order.colors.clear();
}

// Within a colour, contacts are graded by their number of points, since a batch does as much as its fullest lane.
void Schedule::order_contacts(const Dynamics& dynamics, Workers& workers) {
  uint8_t kind_of_color[color_count] = {}, color_of_kind[color_count] = {}, kinds = 0;
  for (uint64_t left = contact_colors_; left != 0; left &= left - 1, ++kinds)
    kind_of_color[color_of_kind[kinds] = uint8_t(std::countr_zero(left))] = kinds;
  const std::span<const ContactEntry> active = dynamics.contact_entries.active();
  const auto key_of = [&, entries = active.data(), group_of_body = group_of_body_.data(), kinds](uint32_t index) {
    const ContactEntry& entry = entries[index];
    const uint32_t kind = group_of_body[entry.body[1]] * kinds + kind_of_color[entry.color];
    return entry.disabled ? none : kind * contact_points + entry.point_count - 1;
  };
  deal(active, {kinds, contact_points}, key_of, contacts, workers);

  for (const auto& [entries, group, kind] : runs_) {
    if (is_overflow(color_of_kind[kind])) {
      // These are solved one by one, so their order matters, and must be one that no distant contact has a say in.
      const std::span<ContactEntry> run(contacts.entries.data() + entries.begin, entries.size());
      std::ranges::sort(run, {}, [&](const ContactEntry& entry) {
        const ContactRecord& record = dynamics.contact_records[entry.id];
        const auto [a, b] = dynamics.space.pairs[record.pair].collider;
        return std::tuple(a, b, record.part[0], record.part[1], entry.id);
      });
    }
    add_batches(contacts.batches, contacts.colors, groups[group].contacts, entries, color_of_kind[kind]);
  }
}

// Joints change far less often than groups do, so they are kept sorted and only dealt out anew.
void Schedule::sort_joints(const Dynamics& dynamics, Workers& workers) {
  const std::span<const JointEntry> active = dynamics.joint_entries.active();
  joint_notes_.fit(workers);
  for (uint32_t index = 0; index < active.size(); ++index)
    joint_notes_.add(0, {uint64_t(batch_key(active[index])) << 32 | active[index].id, 0, index});
  sorted_joints_.clear();
  kind_of_joint_.clear();
  joint_kinds_.clear();
  for (const Note& note : joint_notes_.sort(workers)) {
    const JointEntry& joint = active[note.item];
    if (joint_kinds_.empty() || batch_key(joint_kinds_.back()) != batch_key(joint)) joint_kinds_.push_back(joint);
    sorted_joints_.push_back(joint);
    kind_of_joint_.push_back(uint16_t(joint_kinds_.size() - 1));
  }
}

void Schedule::order_joints(Workers& workers) {
  const auto kinds = uint32_t(joint_kinds_.size());
  const auto key_of = [&](uint32_t index) {
    const JointEntry& joint = sorted_joints_[index];
    return group_of_body_[joint.body[joint.anchored[0]]] * kinds + kind_of_joint_[index];
  };
  deal<JointEntry>(sorted_joints_, {kinds, 1}, key_of, joints, workers);
  joint_row_batches.assign(1, 0);
  for (const auto& [entries, group, kind] : runs_) {
    add_batches(joints.batches, joints.colors, groups[group].joints, entries, joint_kinds_[kind].color);
    const uint32_t rows = joint_kinds_[kind].kind != JointKind::Pivot ? 1 : 0;
    while (joint_row_batches.size() <= joints.batches.size())
      joint_row_batches.push_back(joint_row_batches.back() + rows);
  }
}

void Schedule::update(Dynamics& dynamics, Workers& workers, int lanes) {
  if (dynamics.islands.damaged) dynamics.rebuild_islands(workers);
  if (review_paces(dynamics, workers)) dynamics.graph_changed = true;
  if (!dynamics.graph_changed && !dynamics.joints_changed && lanes == lanes_ && workers.count() == worker_count_)
    return;
  dynamics.graph_changed = false;
  lanes_ = lanes;
  worker_count_ = workers.count();
  group_bodies(dynamics, workers);
  order_contacts(dynamics, workers);
  if (std::exchange(dynamics.joints_changed, false)) sort_joints(dynamics, workers);
  order_joints(workers);
}

}  // namespace tumble::core::TUMBLE_DIM
