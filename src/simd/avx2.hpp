// Eight floats in AVX2.
#pragma once

#include <immintrin.h>

#include <cstdint>

#include "tumble/math.hpp"

namespace tumble::core::avx2 {

struct Mask {
  __m256 set;

  TUMBLE_INLINE friend uint32_t bits(Mask m) { return uint32_t(_mm256_movemask_ps(m.set)); }
  TUMBLE_INLINE friend Mask operator&(Mask a, Mask b) { return {_mm256_and_ps(a.set, b.set)}; }
  TUMBLE_INLINE friend Mask operator|(Mask a, Mask b) { return {_mm256_or_ps(a.set, b.set)}; }
  TUMBLE_INLINE friend Mask operator~(Mask m) {
    return {_mm256_xor_ps(m.set, _mm256_castsi256_ps(_mm256_set1_epi32(-1)))};
  }
};

struct Float {
  static constexpr int lanes = 8;
  __m256 v;

  Float() = default;
  TUMBLE_INLINE Float(__m256 value) : v(value) {}
  TUMBLE_INLINE Float(float value) : v(_mm256_set1_ps(value)) {}
  TUMBLE_INLINE static Float load(const float* from) { return _mm256_loadu_ps(from); }
  TUMBLE_INLINE void store(float* to) const { _mm256_storeu_ps(to, v); }

  TUMBLE_INLINE friend Float operator+(Float a, Float b) { return _mm256_add_ps(a.v, b.v); }
  TUMBLE_INLINE friend Float operator-(Float a, Float b) { return _mm256_sub_ps(a.v, b.v); }
  TUMBLE_INLINE friend Float operator*(Float a, Float b) { return _mm256_mul_ps(a.v, b.v); }
  TUMBLE_INLINE friend Float operator/(Float a, Float b) { return _mm256_div_ps(a.v, b.v); }
  TUMBLE_INLINE friend Float operator-(Float a) { return _mm256_xor_ps(a.v, _mm256_set1_ps(-0.0f)); }
  TUMBLE_INLINE friend Float abs(Float a) { return _mm256_andnot_ps(_mm256_set1_ps(-0.0f), a.v); }
  TUMBLE_INLINE friend Float sqrt(Float a) { return _mm256_sqrt_ps(a.v); }
  TUMBLE_INLINE friend Float min(Float a, Float b) { return _mm256_min_ps(a.v, b.v); }
  TUMBLE_INLINE friend Float max(Float a, Float b) { return _mm256_max_ps(a.v, b.v); }
  TUMBLE_INLINE friend Float select(Mask m, Float yes, Float no) { return _mm256_blendv_ps(no.v, yes.v, m.set); }
  TUMBLE_INLINE friend Mask operator<(Float a, Float b) { return {_mm256_cmp_ps(a.v, b.v, _CMP_LT_OQ)}; }
  TUMBLE_INLINE friend Mask operator<=(Float a, Float b) { return {_mm256_cmp_ps(a.v, b.v, _CMP_LE_OQ)}; }
  TUMBLE_INLINE friend Mask operator>(Float a, Float b) { return b < a; }
  TUMBLE_INLINE friend Mask operator>=(Float a, Float b) { return b <= a; }

  /// Transposes four registers, 128 bits at a time.
  TUMBLE_INLINE static void transpose(Float a, Float b, Float c, Float d, Float* out) {
    const __m256 ab_low = _mm256_unpacklo_ps(a.v, b.v), ab_high = _mm256_unpackhi_ps(a.v, b.v);
    const __m256 cd_low = _mm256_unpacklo_ps(c.v, d.v), cd_high = _mm256_unpackhi_ps(c.v, d.v);
    out[0] = _mm256_shuffle_ps(ab_low, cd_low, 0x44);
    out[1] = _mm256_shuffle_ps(ab_low, cd_low, 0xee);
    out[2] = _mm256_shuffle_ps(ab_high, cd_high, 0x44);
    out[3] = _mm256_shuffle_ps(ab_high, cd_high, 0xee);
  }
  template <class Row>
  TUMBLE_INLINE static Float load_rows(const Row& row, int first) {
    return _mm256_loadu2_m128(row(first + 4), row(first));
  }
  template <class Row>
  TUMBLE_INLINE void store_rows(const Row& row, int first) const {
    _mm256_storeu2_m128(row(first + 4), row(first), v);
  }
  template <class Row>
  TUMBLE_INLINE static void gather4(const Row& row, Float* out) {
    transpose(load_rows(row, 0), load_rows(row, 1), load_rows(row, 2), load_rows(row, 3), out);
  }
  template <class Row>
  TUMBLE_INLINE static void scatter4(const Row& row, const Float* in) {
    Float rows[4];
    transpose(in[0], in[1], in[2], in[3], rows);
    rows[0].store_rows(row, 0);
    rows[1].store_rows(row, 1);
    rows[2].store_rows(row, 2);
    rows[3].store_rows(row, 3);
  }
};

}  // namespace tumble::core::avx2
