// A union-find in which the lowest item of a set is its root.
#pragma once

#include "base/array.hpp"

namespace tumble::core {

class DisjointSets {
 public:
  explicit DisjointSets(size_t count = 0) { reset(count); }

  void reset(size_t count) {
    parents_.clear();
    while (parents_.size() < count) add();
  }
  void add() { parents_.push_back(uint32_t(parents_.size())); }
  uint32_t find(uint32_t item) {
    while (parents_[item] != item) item = parents_[item] = parents_[parents_[item]];
    return item;
  }
  /// Returns the root of both.
  uint32_t join(uint32_t a, uint32_t b) {
    const uint32_t first = find(a), second = find(b);
    return parents_[std::max(first, second)] = std::min(first, second);
  }

 private:
  Array<uint32_t> parents_;
};

}  // namespace tumble::core
