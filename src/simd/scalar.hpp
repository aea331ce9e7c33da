// The wide float with no intrinsics. It defines what every other one must compute, bit for bit.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>

#include "tumble/math.hpp"

namespace tumble::core::portable {

template <int N>
struct Mask {
  uint32_t set;

  /// Bit i is set where lane i is true.
  TUMBLE_INLINE friend uint32_t bits(Mask m) { return m.set; }
  TUMBLE_INLINE friend Mask operator&(Mask a, Mask b) { return {a.set & b.set}; }
  TUMBLE_INLINE friend Mask operator|(Mask a, Mask b) { return {a.set | b.set}; }
  TUMBLE_INLINE friend Mask operator~(Mask m) { return {~m.set & ((1U << N) - 1)}; }
};

template <int N>
struct Float {
  static constexpr int lanes = N;
  float lane[N];

  Float() = default;
  TUMBLE_INLINE Float(float value) {
    for (float& each : lane) each = value;
  }
  TUMBLE_INLINE static Float load(const float* from) {
    Float loaded;
    std::memcpy(loaded.lane, from, sizeof lane);
    return loaded;
  }
  TUMBLE_INLINE void store(float* to) const { std::memcpy(to, lane, sizeof lane); }

  /// Reads four floats at `row(i)` into lane i of four wide floats.
  template <class Row>
  TUMBLE_INLINE static void gather4(const Row& row, Float* out) {
    for (int i = 0; i < N; ++i) {
      for (int field = 0; field < 4; ++field) std::memcpy(&out[field].lane[i], row(i) + field, sizeof(float));
    }
  }
  /// The reverse of gather4.
  template <class Row>
  TUMBLE_INLINE static void scatter4(const Row& row, const Float* in) {
    for (int i = 0; i < N; ++i) {
      for (int field = 0; field < 4; ++field) std::memcpy(row(i) + field, &in[field].lane[i], sizeof(float));
    }
  }

  template <class Operation>
  TUMBLE_INLINE static Float each(const Operation& operation) {
    Float result;
    for (int i = 0; i < N; ++i) result.lane[i] = operation(i);
    return result;
  }
  template <class Test>
  TUMBLE_INLINE static Mask<N> where(const Test& test) {
    uint32_t set = 0;
    for (int i = 0; i < N; ++i) set |= uint32_t(test(i)) << i;
    return {set};
  }

  TUMBLE_INLINE friend Float operator+(Float a, Float b) {
    return each([&](int i) { return a.lane[i] + b.lane[i]; });
  }
  TUMBLE_INLINE friend Float operator-(Float a, Float b) {
    return each([&](int i) { return a.lane[i] - b.lane[i]; });
  }
  TUMBLE_INLINE friend Float operator*(Float a, Float b) {
    return each([&](int i) { return a.lane[i] * b.lane[i]; });
  }
  TUMBLE_INLINE friend Float operator/(Float a, Float b) {
    return each([&](int i) { return a.lane[i] / b.lane[i]; });
  }
  TUMBLE_INLINE friend Float operator-(Float a) {
    return each([&](int i) { return -a.lane[i]; });
  }
  TUMBLE_INLINE friend Float abs(Float a) {
    return each([&](int i) { return std::abs(a.lane[i]); });
  }
  TUMBLE_INLINE friend Float sqrt(Float a) {
    return each([&](int i) { return std::sqrt(a.lane[i]); });
  }
  TUMBLE_INLINE friend Float min(Float a, Float b) {
    return each([&](int i) { return a.lane[i] < b.lane[i] ? a.lane[i] : b.lane[i]; });
  }
  TUMBLE_INLINE friend Float max(Float a, Float b) {
    return each([&](int i) { return a.lane[i] > b.lane[i] ? a.lane[i] : b.lane[i]; });
  }
  TUMBLE_INLINE friend Float select(Mask<N> m, Float yes, Float no) {
    return each([&](int i) { return (m.set >> i & 1) != 0 ? yes.lane[i] : no.lane[i]; });
  }
  TUMBLE_INLINE friend Mask<N> operator<(Float a, Float b) {
    return where([&](int i) { return a.lane[i] < b.lane[i]; });
  }
  TUMBLE_INLINE friend Mask<N> operator<=(Float a, Float b) {
    return where([&](int i) { return a.lane[i] <= b.lane[i]; });
  }
  TUMBLE_INLINE friend Mask<N> operator>(Float a, Float b) { return b < a; }
  TUMBLE_INLINE friend Mask<N> operator>=(Float a, Float b) { return b <= a; }
};

}  // namespace tumble::core::portable

namespace tumble::core::scalar {
using Float = portable::Float<1>;
using Mask = portable::Mask<1>;
}  // namespace tumble::core::scalar
