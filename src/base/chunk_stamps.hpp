// Tells which chunks of two tables differ, without looking at them.
//
// Invariant: after `seal`, two chunks with the same stamp hold the same rows, in whatever tables they are. Likewise for
// sections of 64 chunks, so a large table that has hardly changed is passed over quickly.
#pragma once

#include <atomic>
#include <cstdint>

#include "base/array.hpp"

namespace tumble::core {

class ChunkStamps {
 public:
  /// Any number of threads may do so at once. The chunk was there at the last `seal`.
  void mark(size_t chunk);
  /// Gives a new stamp to the marked chunks and to all from `first_new` on. There are now `count`.
  void seal(size_t first_new, size_t count);
  /// Takes the stamps of `other`, and calls `copy` for each run of chunks that had other stamps. Both are sealed.
  void follow(const ChunkStamps& other, void (*copy)(void* context, size_t first, size_t end), void* context);

 private:
  static constexpr size_t section_size = 64;
  struct Section {
    Section() = default;
    Section(const Section& other) : marks(other.marks.load()), stamp(other.stamp) {}
    Section& operator=(const Section&) = delete;
    ~Section() = default;

    std::atomic<uint64_t> marks = 0;
    uint64_t stamp = 0;
  };

  void set_count(size_t count);

  Array<Section> sections_;
  Array<uint64_t> stamps_;
  std::atomic<bool> any_marked_ = false;
};

}  // namespace tumble::core
