// The memory and the values that one thread's results have on loan.
#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

#include "c/native/tables.hpp"

namespace tumble::bindings::c {

class Results {
 public:
  struct Level {
    size_t chunk = 0, used = 0, values = 0;
  };

  Results() = default;
  Results(const Results&) = delete;
  Results& operator=(const Results&) = delete;
  ~Results() { release_to({}); }

  /// Aligned for any type of the API.
  void* allocate(size_t size) {
    size = (size + 7) / 8 * 8;
    if (level_.used > 0 && level_.used + size > chunks_[level_.chunk].size)
      level_ = {level_.chunk + 1, 0, level_.values};
    if (level_.chunk == chunks_.size()) chunks_.emplace_back();
    Chunk& chunk = chunks_[level_.chunk];
    if (chunk.size < size) {
      const size_t room = std::max<size_t>(size + size / 2, 1 << 16);
      chunk = {std::make_unique_for_overwrite<std::byte[]>(room), room};
    }
    return chunk.bytes.get() + std::exchange(level_.used, level_.used + size);
  }

  void lend(uint64_t key) {
    values_.push_back(key);
    ++level_.values;
  }

  [[nodiscard]] Level level() const { return level_; }
  void release_to(const Level& level) {
    for (; values_.size() > level.values; values_.pop_back()) remove_value(values_.back());
    level_ = level;
  }

 private:
  struct Chunk {
    std::unique_ptr<std::byte[]> bytes;
    size_t size = 0;
  };

  std::vector<Chunk> chunks_;
  std::vector<uint64_t> values_;
  Level level_;
};

}  // namespace tumble::bindings::c
