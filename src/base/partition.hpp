// Entries with stable ids, kept so that the active ones lie together at the front.
#pragma once

#include "base/table.hpp"

namespace tumble::core {

/// Each entry has a member `id`.
template <class Entry>
class Partition {
 public:
  /// The new entry is active.
  void add(const Entry& entry) {
    TUMBLE_ASSERT(!holds(entry.id));
    const auto last = uint32_t(entries_.size());
    entries_.push_back(entry);
    put(positions_, entry.id, last);
    exchange(last, active_++);
  }
  void remove(uint32_t id) {
    TUMBLE_ASSERT(holds(id));
    uint32_t hole = positions_[id];
    if (hole < active_) {
      fill(hole, --active_);
      hole = active_;
    }
    fill(hole, uint32_t(entries_.size() - 1));
    entries_.pop_back();
  }
  void activate(uint32_t id) {
    if (!is_active(id)) exchange(positions_[id], active_++);
  }
  void deactivate(uint32_t id) {
    if (is_active(id)) exchange(positions_[id], --active_);
  }

  /// Places at the end of the active entries.
  struct Gap {
    uint32_t first;
    uint32_t count;
    uint32_t old_size;
  };
  /// Adding many: after this, `set` is owed for each offset in the gap. Threads may share that.
  Gap open(uint32_t count, uint32_t id_end) {
    const Gap gap{active_, count, uint32_t(entries_.size())};
    entries_.resize(gap.old_size + count);
    if (positions_.size() < id_end) positions_.resize(id_end);
    active_ += count;
    return gap;
  }
  void set(const Gap& gap, uint32_t offset, const Entry& entry) {
    const uint32_t position = gap.first + offset;
    if (position < gap.old_size) fill(std::max(gap.old_size, active_) + offset, position);
    entries_.edit(position) = entry;
    positions_.edit(entry.id) = position;
  }

  /// Removing many active ones: `vacate` is owed for each offset in this gap, and then `close`. Threads may share that.
  [[nodiscard]] Gap last_active(uint32_t count) const { return {active_ - count, count, uint32_t(entries_.size())}; }
  /// The entry there moves to `hole`, which is its own position if it is one of those removed.
  void vacate(const Gap& gap, uint32_t offset, uint32_t hole) {
    fill(hole, gap.first + offset);
    if (offset < gap.old_size - active_) fill(gap.first + offset, gap.old_size - 1 - offset);
  }
  void close(const Gap& gap) {
    active_ = gap.first;
    entries_.resize(gap.old_size - gap.count);
  }

  [[nodiscard]] bool holds(uint32_t id) const {
    return id < positions_.size() && positions_[id] < entries_.size() && entries_[positions_[id]].id == id;
  }
  /// Whether it has an entry for exactly the ids that are `used`.
  [[nodiscard]] bool holds_only(std::span<const uint8_t> used) const {
    for (uint32_t id = 0; id < used.size(); ++id) {
      if (holds(id) != (used[id] != 0)) return false;
    }
    return active_ <= entries_.size() && entries_.size() == size_t(std::ranges::count(used, 1));
  }
  [[nodiscard]] bool is_active(uint32_t id) const {
    TUMBLE_ASSERT(holds(id));
    return positions_[id] < active_;
  }
  const Entry& operator[](uint32_t id) const {
    TUMBLE_ASSERT(holds(id));
    return entries_[positions_[id]];
  }
  Entry& edit(uint32_t id) {
    TUMBLE_ASSERT(holds(id));
    return entries_.edit(positions_[id]);
  }
  /// By its place in `active`.
  Entry& edit_at(uint32_t position) { return entries_.edit(position); }
  [[nodiscard]] std::span<const Entry> active() const { return {entries_.data(), active_}; }
  [[nodiscard]] std::span<const Entry> all() const { return entries_; }

 private:
  friend StateAccess;

  void fill(uint32_t hole, uint32_t from) {
    if (hole != from) positions_.edit((entries_.edit(hole) = entries_[from]).id) = hole;
  }
  void exchange(uint32_t first, uint32_t second) {
    if (first == second) return;
    std::swap(entries_.edit(first), entries_.edit(second));
    positions_.edit(entries_[first].id) = first;
    positions_.edit(entries_[second].id) = second;
  }

  Table<Entry> entries_;
  Table<uint32_t> positions_;
  uint32_t active_ = 0;
};

}  // namespace tumble::core
