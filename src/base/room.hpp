// Scratch bytes that are neither cleared nor kept when they grow, so that the workers who use them touch them first.
#pragma once

#include "base/array.hpp"

namespace tumble::core {

class Room {
 public:
  /// It starts on a cache line.
  void* at_least(size_t size) {
    if (size > size_) {
      bytes_.reset();
      // Small room is quick to take again, and a small game would notice what is to spare.
      size_ = size + (size < size_t{1} << 20 ? size / 8 : size);
      bytes_.reset(allocate(size_, cache_line));
    }
    return bytes_.get();
  }

 private:
  static constexpr size_t cache_line = 64;
  struct Release {
    void operator()(void* bytes) const { deallocate(bytes, cache_line); }
  };

  std::unique_ptr<void, Release> bytes_;
  size_t size_ = 0;
};

}  // namespace tumble::core
