// The names of the category bits, and the symmetric matrix of which of them collide.
#pragma once

#include <bit>

#include "base/table.hpp"

namespace tumble::core {

struct Layers {
  static constexpr uint32_t capacity = 64;

  /// Keys of the names of the bits from 1 up. Bit 0 is "default".
  Table<uint32_t> names;
  /// For each bit, those that it does not collide with. Empty until there are any.
  Table<uint64_t> apart;

  /// Whether some bit of one collides with some bit of the other.
  [[nodiscard]] bool collide(uint64_t a, uint64_t b) const {
    if (apart.empty()) return a != 0 && b != 0;
    for (; a != 0; a &= a - 1) {
      if ((b & ~apart[size_t(std::countr_zero(a))]) != 0) return true;
    }
    return false;
  }

  void set_collide(uint64_t a, uint64_t b, bool collide) {
    apart.resize(capacity);
    for (uint32_t bit = 0; bit < capacity; ++bit) {
      const uint64_t others = ((a >> bit & 1) != 0 ? b : 0) | ((b >> bit & 1) != 0 ? a : 0);
      apart.edit(bit) = collide ? apart[bit] & ~others : apart[bit] | others;
    }
  }
};

}  // namespace tumble::core
