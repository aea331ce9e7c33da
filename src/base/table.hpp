// The arrays that hold a world's state: plain records linked by index, so that copying the bytes copies the state.
#pragma once

#include <cstdint>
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
