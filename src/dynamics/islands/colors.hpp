// Graph colouring. No two constraints of one colour share a dynamic body, so their order, and hence the lane count and
// the thread count, changes no bit. A constraint keeps its colour for life.
#pragma once

#include <bit>
#include <cstdint>
#include <initializer_list>

namespace tumble::core {

/// Constraints with a body that cannot be moved come last, which gives them the last word.
inline constexpr uint8_t shared_overflow_color = 47;
inline constexpr uint8_t first_anchored_color = 48;
inline constexpr uint8_t anchored_overflow_color = 63;
inline constexpr int color_count = 64;

/// The constraints of an overflow colour are solved one by one.
constexpr bool is_overflow(int color) { return color == shared_overflow_color || color == anchored_overflow_color; }

/// The arguments are the colours that each body already has; null for a body that is not dynamic.
inline uint8_t take_color(uint64_t* a, uint64_t* b) {
  const bool anchored = a == nullptr || b == nullptr;
  const uint64_t overflow = uint64_t{1} << (anchored ? anchored_overflow_color : shared_overflow_color);
  const uint64_t allowed = ~uint64_t{0} << (anchored ? first_anchored_color : 0);
  const int color = std::countr_zero((allowed & ~(a != nullptr ? *a : 0) & ~(b != nullptr ? *b : 0)) | overflow);
  for (uint64_t* taken : {a, b}) {
    if (taken != nullptr) *taken |= uint64_t{1} << color;
  }
  return uint8_t(color);
}

/// A body may have more constraints of an overflow colour, so it keeps those bits.
inline void release_color(uint64_t& taken, uint8_t color) {
  if (!is_overflow(color)) taken &= ~(uint64_t{1} << color);
}

/// Those of a body's colours that couple it to other dynamic bodies.
constexpr uint64_t shared_colors(uint64_t colors) { return colors & ((uint64_t{1} << first_anchored_color) - 1); }
/// False if a body with these colours has no constraint with another dynamic body.
constexpr bool may_be_coupled(uint64_t colors) { return shared_colors(colors) != 0; }
/// All those of the overflow colour count as one.
constexpr int shared_constraints(uint64_t colors) { return std::popcount(shared_colors(colors)); }

}  // namespace tumble::core
