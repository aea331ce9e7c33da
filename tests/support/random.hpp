// Seeded random input that is the same with every standard library.
#pragma once

#include <cstdint>

#include "math/dimension.hpp"

namespace tumble::core::TUMBLE_DIM {

class Random {
 public:
  explicit Random(uint64_t seed) : state_(seed * 0x9e3779b97f4a7c15ULL + 1) {}

  uint32_t below(uint32_t limit) {
    state_ = state_ * 6364136223846793005ULL + 1442695040888963407ULL;
    return uint32_t(((state_ >> 32) * limit) >> 32);
  }

  float between(float low, float high) { return low + (high - low) * float(below(1U << 24)) / float(1U << 24); }

  /// Each coordinate within `reach` of zero.
  Vec vec(float reach) {
    Vec v;
    for (int axis = 0; axis < dim; ++axis) v[axis] = between(-reach, reach);
    return v;
  }

  Vec direction() {
    for (;;) {
      const Vec v = vec(1);
      if (length(v) > 0.1f && length(v) < 1) return normalized(v);
    }
  }

  /// An angular quantity with each coordinate within `reach` of zero.
  Angular angular(float reach) {
    const Vec from = direction();
    return cross(from, direction()) * reach;
  }

  Rotation rotation() { return Rotation::from_angle(angular(2 * pi)); }

 private:
  uint64_t state_;
};

}  // namespace tumble::core::TUMBLE_DIM
