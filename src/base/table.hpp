// The arrays that hold a world's state: plain records linked by index, so that copying the bytes copies the state.
#pragma once

#include <cstdint>
#include <span>
#include <type_traits>
#include <vector>

namespace tumble::core {

template <class T>
  requires std::is_trivially_copyable_v<T>
using Table = std::vector<T>;

/// Hands out indices into one or more tables, reusing the last one freed.
class IndexPool {
 public:
  uint32_t take() {
    if (free_.empty()) return end_++;
    const uint32_t index = free_.back();
    free_.pop_back();
    return index;
  }
  void release(uint32_t index) { free_.push_back(index); }

  /// One past the highest index ever taken.
  [[nodiscard]] uint32_t end() const { return end_; }
  [[nodiscard]] uint32_t count() const { return end_ - uint32_t(free_.size()); }

 private:
  Table<uint32_t> free_;
  uint32_t end_ = 0;
};

/// Entries with stable ids, kept so that the active ones lie together at the front. Each entry has a member `id`.
template <class Entry>
class Partition {
 public:
  /// The new entry is active.
  void add(const Entry& entry) {
    if (entry.id >= positions_.size()) positions_.resize(entry.id + 1);
    positions_[entry.id] = uint32_t(entries_.size());
    entries_.push_back(entry);
    activate(entry.id);
  }
  void remove(uint32_t id) {
    deactivate(id);
    exchange(positions_[id], uint32_t(entries_.size() - 1));
    entries_.pop_back();
  }
  void activate(uint32_t id) {
    if (!is_active(id)) exchange(positions_[id], active_++);
  }
  void deactivate(uint32_t id) {
    if (is_active(id)) exchange(positions_[id], --active_);
  }

  [[nodiscard]] bool is_active(uint32_t id) const { return positions_[id] < active_; }
  Entry& operator[](uint32_t id) { return entries_[positions_[id]]; }
  const Entry& operator[](uint32_t id) const { return entries_[positions_[id]]; }
  std::span<Entry> active() { return {entries_.data(), active_}; }
  [[nodiscard]] std::span<const Entry> active() const { return {entries_.data(), active_}; }
  [[nodiscard]] std::span<const Entry> all() const { return entries_; }

 private:
  void exchange(uint32_t first, uint32_t second) {
    if (first == second) return;
    std::swap(entries_[first], entries_[second]);
    positions_[entries_[first].id] = first;
    positions_[entries_[second].id] = second;
  }

  Table<Entry> entries_;
  Table<uint32_t> positions_;
  uint32_t active_ = 0;
};

/// Sets an entry that may lie past the table's end.
template <class T>
T& put(std::vector<T>& table, uint32_t index, const std::type_identity_t<T>& value = {}) {
  if (index > table.size()) table.resize(index);
  if (index == table.size()) return table.emplace_back(value);
  return table[index] = value;
}

/// Makes scratch space at least `size` long, with room to spare so that a slowly growing scene rarely allocates.
template <class T>
T* at_least(std::vector<T>& scratch, size_t size) {
  if (scratch.size() < size) scratch.resize(size + size / 4 + 16);
  return scratch.data();
}

}  // namespace tumble::core
