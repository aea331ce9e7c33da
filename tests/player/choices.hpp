// Bytes as a source of choices. An ordinary number needs no rounding, so it is the same under any compiler options.
//
// The order in which a function's arguments are evaluated is not fixed, so no two of them may draw from one source.
#pragma once

#include <bit>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <span>
#include <string_view>
#include <vector>

namespace tumble::play {

using Bytes = std::vector<uint8_t>;

/// Aborts unless what is claimed holds.
inline void require(bool holds, std::string_view claim, std::string_view detail = "") {
  if (holds) return;
  std::fprintf(stderr, "It does not hold that %.*s. %.*s\n", int(claim.size()), claim.data(), int(detail.size()),
               detail.data());
  std::abort();
}

/// Seeded random numbers.
class Dice {
 public:
  explicit Dice(uint64_t seed) : state_(seed * 0x9e3779b97f4a7c15ULL + 1) {}

  size_t below(size_t limit) {
    state_ = state_ * 6364136223846793005ULL + 1442695040888963407ULL;
    return size_t(((state_ >> 32) * limit) >> 32);
  }

  Bytes bytes(size_t count) {
    Bytes made(count);
    for (uint8_t& byte : made) byte = uint8_t(below(256));
    return made;
  }

 private:
  uint64_t state_;
};

class Choices {
 public:
  /// Once the bytes are used up, every choice is the first.
  explicit Choices(std::span<const uint8_t> bytes) : bytes_(bytes) {}
  /// Choices without end.
  explicit Choices(uint64_t seed) : dice_(seed), endless_(true) {}

  /// Of 256 values, so many are extreme or not allowed.
  int wildness = 0;

  [[nodiscard]] bool empty() const { return !endless_ && bytes_.empty(); }

  uint8_t byte() {
    if (endless_) return uint8_t(dice_.below(256));
    if (bytes_.empty()) return 0;
    const uint8_t first = bytes_[0];
    bytes_ = bytes_.subspan(1);
    return first;
  }

  /// The limit is at most 256.
  int below(size_t limit) { return int(byte() % limit); }
  bool flag() { return below(2) == 1; }
  bool one_in(int count) { return below(size_t(count)) == count - 1; }
  bool wild() { return wildness > 0 && byte() >= 256 - wildness; }

  /// The ends must be small multiples of a power of two.
  float number(float low, float high) {
    const int drawn = byte();
    return drawn < 256 - wildness ? low + (high - low) * float(drawn) * (1.0f / 256) : extreme();
  }

  int integer(int low, int high) {
    constexpr int extremes[] = {0, -1, 1, 2, 1 << 30, INT32_MAX, INT32_MIN, -7};
    return wild() ? extremes[below(std::size(extremes))] : low + below(size_t(high - low) + 1);
  }

  template <class Enum>
  Enum enumerator(Enum last) {
    return Enum(wild() ? byte() : below(size_t(last) + 1));
  }

 private:
  float extreme() {
    constexpr float sizes[] = {0, 1e-44f, 1e-30f, 1e-15f, 1e-9f, 1e-6f, 1e-3f,
                               1, 1e3f,   1e5f,   1e7f,   1e10f, 9e14f, 3e38f};
    constexpr uint32_t not_finite[] = {0x7f800000, 0x7fc00000};
    const int drawn = byte(), kind = drawn % 16;
    const float size = kind < 14 ? sizes[kind] : std::bit_cast<float>(not_finite[kind - 14]);
    return drawn >= 192 ? -size : size;
  }

  std::span<const uint8_t> bytes_;
  Dice dice_{0};
  bool endless_ = false;
};

}  // namespace tumble::play
