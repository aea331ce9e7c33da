// The arrays that hold a world's state: plain records linked by index.
//
// A table knows which of its rows have been written, so assigning one to another copies only the chunks that differ.
// That is why every write goes through `edit`. A table that has never been in an assignment keeps no such records.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <functional>
#include <span>
#include <type_traits>
#include <utility>

#include "base/chunk_stamps.hpp"
#include "base/sort.hpp"

namespace tumble::core {

/// Reads and writes private state for the portable form of a snapshot.
struct StateAccess;

/// The part of a table that is the same for all types of row.
class TableHistory {
 protected:
  void seal(size_t size, size_t chunk_rows) const;
  /// An assignment, for rows that are just bytes.
  void follow(RawArray& rows, const TableHistory& other, const RawArray& other_rows, RawArray::Layout layout,
              size_t chunk_rows);

  /// The rows from here on count as written since the last seal.
  mutable size_t unchanged_end_ = 0;
  mutable size_t sealed_size_ = 0;
  mutable ChunkStamps stamps_;
};

template <class T>
class Table : TableHistory {
 public:
  using value_type = T;

  Table() = default;
  explicit Table(size_t size) : rows_(size) {}
  /// Unlike an assignment, this leaves `other` alone, so threads may share it.
  Table(const Table& other) : TableHistory(), rows_(other.rows_) {}
  Table(Table&& other) noexcept { *this = std::move(other); }
  ~Table() = default;

  Table& operator=(Table&& other) noexcept {
    rows_ = std::move(other.rows_);
    unchanged_end_ = other.unchanged_end_ = 0;
    return *this;
  }
  Table& operator=(const Table& other) {
    if constexpr (Array<T>::is_plain())
      follow(rows_.raw(), other, other.rows_.raw(), Array<T>::layout(), chunk_rows);
    else if (this != &other)
      follow_by_rows(other);
    return *this;
  }

  [[nodiscard]] size_t size() const { return rows_.size(); }
  [[nodiscard]] bool empty() const { return rows_.empty(); }
  const T& operator[](size_t index) const { return rows_[index]; }
  [[nodiscard]] const T& back() const { return rows_.back(); }
  [[nodiscard]] const T* data() const { return rows_.data(); }
  [[nodiscard]] const T* begin() const { return rows_.data(); }
  [[nodiscard]] const T* end() const { return rows_.data() + rows_.size(); }

  /// The reference must not outlast the next snapshot. Threads may edit different rows at once.
  T& edit(size_t index) {
    mark_dirty(index);
    return rows_[index];
  }
  std::span<T> edit(size_t first, size_t count) {
    for (size_t index = first; index < first + count; ++index) mark_dirty(index);
    return {rows_.data() + first, count};
  }
  std::span<T> edit_all() {
    unchanged_end_ = 0;
    return rows_;
  }
  /// For kernels. Their caller owes a `mark_dirty` for each row that they change.
  T* untracked_data() { return rows_.data(); }
  void mark_dirty(size_t index) {
    if (index < unchanged_end_) [[unlikely]]
      stamps_.mark(index / chunk_rows);
  }
  /// Whether `mark_dirty` has anything to do.
  [[nodiscard]] bool is_tracking() const { return unchanged_end_ > 0; }

  void push_back(const T& row) { rows_.push_back(row); }
  void append(std::span<const T> rows) { rows_.insert(rows_.end(), rows.begin(), rows.end()); }
  void pop_back() {
    rows_.pop_back();
    unchanged_end_ = std::min(unchanged_end_, rows_.size());
  }
  void resize(size_t size, const T& row = {}) {
    rows_.resize(size, row);
    unchanged_end_ = std::min(unchanged_end_, size);
  }
  void clear() {
    rows_.clear();
    unchanged_end_ = 0;
  }
  void insert(size_t index, const T& row) {
    rows_.insert(rows_.begin() + ptrdiff_t(index), row);
    unchanged_end_ = std::min(unchanged_end_, index);
  }
  void erase(size_t index, size_t count = 1) {
    rows_.erase(rows_.begin() + ptrdiff_t(index), rows_.begin() + ptrdiff_t(index + count));
    unchanged_end_ = std::min(unchanged_end_, index);
  }
  /// `drops(row)` is asked once for each row, in order.
  template <class Drops>
  void erase_if(const Drops& drops) {
    size_t kept = 0;
    for (size_t index = 0; index < rows_.size(); ++index) {
      if (drops(std::as_const(rows_[index]))) continue;
      if (kept != index) edit(kept) = rows_[index];
      ++kept;
    }
    erase(kept, rows_.size() - kept);
  }
  /// Sorts the rows by a key, and keeps one of those that share it.
  template <class Key = std::identity>
  void sort_distinct(const Key& key = {}) {
    if (std::ranges::adjacent_find(rows_, std::ranges::greater_equal(), key) == rows_.end()) return;
    sort_by(edit_all(), key);
    resize(size_t(std::ranges::unique(rows_, {}, key).begin() - rows_.begin()));
  }
  void reserve(size_t size) { rows_.reserve(size); }
  void shrink_to_fit() { rows_.shrink_to_fit(); }

 private:
  static constexpr size_t chunk_rows = std::bit_floor(std::max<size_t>(512 / sizeof(T), 1));

  void follow_by_rows(const Table& other) {
    other.seal(other.size(), chunk_rows);
    seal(size(), chunk_rows);
    rows_.resize(other.size());
    unchanged_end_ = sealed_size_ = size();
    std::pair<const Table*, Table*> tables(&other, this);
    const auto copy = [](void* context, size_t first, size_t end) {
      const auto [from, to] = *static_cast<decltype(tables)*>(context);
      std::copy(from->begin() + first * chunk_rows, from->begin() + std::min(end * chunk_rows, from->size()),
                to->rows_.data() + first * chunk_rows);
    };
    stamps_.follow(other.stamps_, copy, &tables);
  }

  Array<T> rows_;
};

/// Lends the rows of a table to be written, without the right to add or remove any.
template <class T>
class RowWriter {
 public:
  explicit RowWriter(Table<T>& table) : table_(table) {}

  [[nodiscard]] size_t size() const { return table_.size(); }
  [[nodiscard]] T& edit(size_t index) const { return table_.edit(index); }
  [[nodiscard]] T* untracked_data() const { return table_.untracked_data(); }
  [[nodiscard]] bool is_tracking() const { return table_.is_tracking(); }
  void mark_dirty(size_t index) const { table_.mark_dirty(index); }
  void mark_all_dirty() const { table_.edit_all(); }

 private:
  Table<T>& table_;
};

/// Sets a row that may lie past the table's end. The value must lie outside the table.
template <class T>
T& put(Table<T>& table, uint32_t index, const std::type_identity_t<T>& value = {}) {
  if (index >= table.size()) table.resize(size_t{index} + 1);
  return table.edit(index) = value;
}

/// Hands out indices into one or more tables, reusing the last one freed.
class IndexPool {
 public:
  uint32_t take() {
    if (free_.empty()) return end_++;
    const uint32_t index = free_.back();
    free_.pop_back();
    return index;
  }
  void release(uint32_t index) {
    TUMBLE_ASSERT(index < end_ && count() > 0);
    free_.push_back(index);
  }

  /// One past the highest index ever taken.
  [[nodiscard]] uint32_t end() const { return end_; }
  [[nodiscard]] uint32_t count() const { return end_ - uint32_t(free_.size()); }
  /// For each index below `end`, 1 if it is in use. Empty if the free list holds one twice, or one never taken.
  [[nodiscard]] Array<uint8_t> used() const {
    Array<uint8_t> flags(end_, 1);
    for (const uint32_t index : free_) {
      if (index >= end_ || std::exchange(flags[index], uint8_t{0}) == 0) return {};
    }
    return flags;
  }

 private:
  friend StateAccess;

  Table<uint32_t> free_;
  uint32_t end_ = 0;
};

}  // namespace tumble::core
