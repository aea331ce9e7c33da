// Sixteen floats in AVX-512.
#pragma once

// GCC 12 warns about the undefined values that its own intrinsics pass to each other.
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic ignored "-Wuninitialized"
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#include <immintrin.h>

#include <cstdint>

#include "tumble/math.hpp"

namespace tumble::core::avx512 {

struct Mask {
  __mmask16 set;

  TUMBLE_INLINE friend uint32_t bits(Mask m) { return m.set; }
  TUMBLE_INLINE friend Mask operator&(Mask a, Mask b) { return {__mmask16(a.set & b.set)}; }
  TUMBLE_INLINE friend Mask operator|(Mask a, Mask b) { return {__mmask16(a.set | b.set)}; }
  TUMBLE_INLINE friend Mask operator~(Mask m) { return {__mmask16(~m.set)}; }
};

struct Float {
  static constexpr int lanes = 16;
  __m512 v;

  Float() = default;
  TUMBLE_INLINE Float(__m512 value) : v(value) {}
  TUMBLE_INLINE Float(float value) : v(_mm512_set1_ps(value)) {}
  TUMBLE_INLINE static Float load(const float* from) { return _mm512_loadu_ps(from); }
  TUMBLE_INLINE void store(float* to) const { _mm512_storeu_ps(to, v); }

  // For two halves of eight.
  TUMBLE_INLINE static Float halves(const float* low, const float* high) {
    return _mm512_mask_blend_ps(0xff00, _mm512_set1_ps(*low), _mm512_set1_ps(*high));
  }
  /// Up to eight floats, and then zeros.
  TUMBLE_INLINE static Float load_twice(const float* from, uint32_t count) {
    if (count == 8) return _mm512_broadcast_f32x8(_mm256_loadu_ps(from));
    return _mm512_broadcast_f32x8(_mm256_maskz_loadu_ps(__mmask8((1U << count) - 1), from));
  }
  TUMBLE_INLINE void store_first(float* to, uint32_t count) const {
    if (count == 8) return _mm256_storeu_ps(to, _mm512_castps512_ps256(v));
    _mm256_mask_storeu_ps(to, __mmask8((1U << count) - 1), _mm512_castps512_ps256(v));
  }
  [[nodiscard]] TUMBLE_INLINE Float halves_swapped() const { return _mm512_shuffle_f32x4(v, v, 0x4e); }

  TUMBLE_INLINE friend Float operator+(Float a, Float b) { return _mm512_add_ps(a.v, b.v); }
  TUMBLE_INLINE friend Float operator-(Float a, Float b) { return _mm512_sub_ps(a.v, b.v); }
  TUMBLE_INLINE friend Float operator*(Float a, Float b) { return _mm512_mul_ps(a.v, b.v); }
  TUMBLE_INLINE friend Float operator/(Float a, Float b) { return _mm512_div_ps(a.v, b.v); }
  TUMBLE_INLINE friend Float operator-(Float a) { return _mm512_xor_ps(a.v, _mm512_set1_ps(-0.0f)); }
  TUMBLE_INLINE friend Float abs(Float a) { return _mm512_andnot_ps(_mm512_set1_ps(-0.0f), a.v); }
  TUMBLE_INLINE friend Float sqrt(Float a) { return _mm512_sqrt_ps(a.v); }
  TUMBLE_INLINE friend Float min(Float a, Float b) { return _mm512_min_ps(a.v, b.v); }
  TUMBLE_INLINE friend Float max(Float a, Float b) { return _mm512_max_ps(a.v, b.v); }
  TUMBLE_INLINE friend Float select(Mask m, Float yes, Float no) { return _mm512_mask_blend_ps(m.set, no.v, yes.v); }
  TUMBLE_INLINE friend Mask operator<(Float a, Float b) { return {_mm512_cmp_ps_mask(a.v, b.v, _CMP_LT_OQ)}; }
  TUMBLE_INLINE friend Mask operator<=(Float a, Float b) { return {_mm512_cmp_ps_mask(a.v, b.v, _CMP_LE_OQ)}; }
  TUMBLE_INLINE friend Mask operator>(Float a, Float b) { return b < a; }
  TUMBLE_INLINE friend Mask operator>=(Float a, Float b) { return b <= a; }

  /// Transposes four registers, 128 bits at a time.
  TUMBLE_INLINE static void transpose(Float a, Float b, Float c, Float d, Float* out) {
    const __m512 ab_low = _mm512_unpacklo_ps(a.v, b.v), ab_high = _mm512_unpackhi_ps(a.v, b.v);
    const __m512 cd_low = _mm512_unpacklo_ps(c.v, d.v), cd_high = _mm512_unpackhi_ps(c.v, d.v);
    out[0] = _mm512_shuffle_ps(ab_low, cd_low, 0x44);
    out[1] = _mm512_shuffle_ps(ab_low, cd_low, 0xee);
    out[2] = _mm512_shuffle_ps(ab_high, cd_high, 0x44);
    out[3] = _mm512_shuffle_ps(ab_high, cd_high, 0xee);
  }
  template <class Row>
  TUMBLE_INLINE static Float load_rows(const Row& row, int first) {
    __m512 rows = _mm512_castps128_ps512(_mm_loadu_ps(row(first)));
    rows = _mm512_insertf32x4(rows, _mm_loadu_ps(row(first + 4)), 1);
    rows = _mm512_insertf32x4(rows, _mm_loadu_ps(row(first + 8)), 2);
    return _mm512_insertf32x4(rows, _mm_loadu_ps(row(first + 12)), 3);
  }
  template <class Row>
  TUMBLE_INLINE void store_rows(const Row& row, int first) const {
    _mm_storeu_ps(row(first), _mm512_castps512_ps128(v));
    _mm_storeu_ps(row(first + 4), _mm512_extractf32x4_ps(v, 1));
    _mm_storeu_ps(row(first + 8), _mm512_extractf32x4_ps(v, 2));
    _mm_storeu_ps(row(first + 12), _mm512_extractf32x4_ps(v, 3));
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

/// Lists `first` plus each lane that is in a set, and returns the end of that list. It writes sixteen numbers.
TUMBLE_INLINE uint32_t* list_lanes(uint32_t set, uint32_t first, uint32_t* to) {
  const __m512i all = _mm512_add_epi32(_mm512_set1_epi32(int(first)),
                                       _mm512_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15));
  _mm512_storeu_si512(to, _mm512_mask_compress_epi32(all, __mmask16(set), all));
  return to + _mm_popcnt_u32(set);
}

}  // namespace tumble::core::avx512
