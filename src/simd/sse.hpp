// Four floats in SSE2.
#pragma once

#include <emmintrin.h>

#include <cstdint>

#include "tumble/math.hpp"

namespace tumble::core::sse {

struct Mask {
  __m128 set;

  TUMBLE_INLINE friend uint32_t bits(Mask m) { return uint32_t(_mm_movemask_ps(m.set)); }
  TUMBLE_INLINE friend Mask operator&(Mask a, Mask b) { return {_mm_and_ps(a.set, b.set)}; }
  TUMBLE_INLINE friend Mask operator|(Mask a, Mask b) { return {_mm_or_ps(a.set, b.set)}; }
  TUMBLE_INLINE friend Mask operator~(Mask m) { return {_mm_xor_ps(m.set, _mm_castsi128_ps(_mm_set1_epi32(-1)))}; }
};

struct Float {
  static constexpr int lanes = 4;
  __m128 v;

  Float() = default;
  TUMBLE_INLINE Float(__m128 value) : v(value) {}
  TUMBLE_INLINE Float(float value) : v(_mm_set1_ps(value)) {}
  TUMBLE_INLINE static Float load(const float* from) { return _mm_loadu_ps(from); }
  TUMBLE_INLINE void store(float* to) const { _mm_storeu_ps(to, v); }

  TUMBLE_INLINE friend Float operator+(Float a, Float b) { return _mm_add_ps(a.v, b.v); }
  TUMBLE_INLINE friend Float operator-(Float a, Float b) { return _mm_sub_ps(a.v, b.v); }
  TUMBLE_INLINE friend Float operator*(Float a, Float b) { return _mm_mul_ps(a.v, b.v); }
  TUMBLE_INLINE friend Float operator/(Float a, Float b) { return _mm_div_ps(a.v, b.v); }
  TUMBLE_INLINE friend Float operator-(Float a) { return _mm_xor_ps(a.v, _mm_set1_ps(-0.0f)); }
  TUMBLE_INLINE friend Float abs(Float a) { return _mm_andnot_ps(_mm_set1_ps(-0.0f), a.v); }
  TUMBLE_INLINE friend Float sqrt(Float a) { return _mm_sqrt_ps(a.v); }
  TUMBLE_INLINE friend Float min(Float a, Float b) { return _mm_min_ps(a.v, b.v); }
  TUMBLE_INLINE friend Float max(Float a, Float b) { return _mm_max_ps(a.v, b.v); }
  TUMBLE_INLINE friend Float select(Mask m, Float yes, Float no) {
    return _mm_or_ps(_mm_and_ps(m.set, yes.v), _mm_andnot_ps(m.set, no.v));
  }
  TUMBLE_INLINE friend Mask operator<(Float a, Float b) { return {_mm_cmplt_ps(a.v, b.v)}; }
  TUMBLE_INLINE friend Mask operator<=(Float a, Float b) { return {_mm_cmple_ps(a.v, b.v)}; }
  TUMBLE_INLINE friend Mask operator>(Float a, Float b) { return b < a; }
  TUMBLE_INLINE friend Mask operator>=(Float a, Float b) { return b <= a; }

  /// Transposes four registers.
  TUMBLE_INLINE static void transpose(Float a, Float b, Float c, Float d, Float* out) {
    const __m128 ab_low = _mm_unpacklo_ps(a.v, b.v), ab_high = _mm_unpackhi_ps(a.v, b.v);
    const __m128 cd_low = _mm_unpacklo_ps(c.v, d.v), cd_high = _mm_unpackhi_ps(c.v, d.v);
    out[0] = _mm_shuffle_ps(ab_low, cd_low, 0x44);
    out[1] = _mm_shuffle_ps(ab_low, cd_low, 0xee);
    out[2] = _mm_shuffle_ps(ab_high, cd_high, 0x44);
    out[3] = _mm_shuffle_ps(ab_high, cd_high, 0xee);
  }
  template <class Row>
  TUMBLE_INLINE static void gather4(const Row& row, Float* out) {
    transpose(load(row(0)), load(row(1)), load(row(2)), load(row(3)), out);
  }
  template <class Row>
  TUMBLE_INLINE static void scatter4(const Row& row, const Float* in) {
    Float rows[4];
    transpose(in[0], in[1], in[2], in[3], rows);
    rows[0].store(row(0));
    rows[1].store(row(1));
    rows[2].store(row(2));
    rows[3].store(row(3));
  }
};

}  // namespace tumble::core::sse
