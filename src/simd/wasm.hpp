// Four floats in WebAssembly SIMD.
#pragma once

#include <wasm_simd128.h>

#include <cstdint>

#include "tumble/math.hpp"

namespace tumble::core::wasm {

struct Mask {
  v128_t set;

  TUMBLE_INLINE friend uint32_t bits(Mask m) { return wasm_i32x4_bitmask(m.set); }
  TUMBLE_INLINE friend Mask operator&(Mask a, Mask b) { return {wasm_v128_and(a.set, b.set)}; }
  TUMBLE_INLINE friend Mask operator|(Mask a, Mask b) { return {wasm_v128_or(a.set, b.set)}; }
  TUMBLE_INLINE friend Mask operator~(Mask m) { return {wasm_v128_not(m.set)}; }
};

struct Float {
  static constexpr int lanes = 4;
  v128_t v;

  Float() = default;
  TUMBLE_INLINE Float(v128_t value) : v(value) {}
  TUMBLE_INLINE Float(float value) : v(wasm_f32x4_splat(value)) {}
  TUMBLE_INLINE static Float load(const float* from) { return wasm_v128_load(from); }
  TUMBLE_INLINE void store(float* to) const { wasm_v128_store(to, v); }

  TUMBLE_INLINE friend Float operator+(Float a, Float b) { return wasm_f32x4_add(a.v, b.v); }
  TUMBLE_INLINE friend Float operator-(Float a, Float b) { return wasm_f32x4_sub(a.v, b.v); }
  TUMBLE_INLINE friend Float operator*(Float a, Float b) { return wasm_f32x4_mul(a.v, b.v); }
  TUMBLE_INLINE friend Float operator/(Float a, Float b) { return wasm_f32x4_div(a.v, b.v); }
  TUMBLE_INLINE friend Float operator-(Float a) { return wasm_f32x4_neg(a.v); }
  TUMBLE_INLINE friend Float abs(Float a) { return wasm_f32x4_abs(a.v); }
  TUMBLE_INLINE friend Float sqrt(Float a) { return wasm_f32x4_sqrt(a.v); }
  TUMBLE_INLINE friend Float min(Float a, Float b) { return wasm_f32x4_pmin(b.v, a.v); }
  TUMBLE_INLINE friend Float max(Float a, Float b) { return wasm_f32x4_pmax(b.v, a.v); }
  TUMBLE_INLINE friend Float select(Mask m, Float yes, Float no) { return wasm_v128_bitselect(yes.v, no.v, m.set); }
  TUMBLE_INLINE friend Mask operator<(Float a, Float b) { return {wasm_f32x4_lt(a.v, b.v)}; }
  TUMBLE_INLINE friend Mask operator<=(Float a, Float b) { return {wasm_f32x4_le(a.v, b.v)}; }
  TUMBLE_INLINE friend Mask operator>(Float a, Float b) { return b < a; }
  TUMBLE_INLINE friend Mask operator>=(Float a, Float b) { return b <= a; }

  TUMBLE_INLINE static void transpose(Float a, Float b, Float c, Float d, Float* out) {
    const v128_t ac_low = wasm_i32x4_shuffle(a.v, c.v, 0, 4, 1, 5), ac_high = wasm_i32x4_shuffle(a.v, c.v, 2, 6, 3, 7);
    const v128_t bd_low = wasm_i32x4_shuffle(b.v, d.v, 0, 4, 1, 5), bd_high = wasm_i32x4_shuffle(b.v, d.v, 2, 6, 3, 7);
    out[0] = wasm_i32x4_shuffle(ac_low, bd_low, 0, 4, 1, 5);
    out[1] = wasm_i32x4_shuffle(ac_low, bd_low, 2, 6, 3, 7);
    out[2] = wasm_i32x4_shuffle(ac_high, bd_high, 0, 4, 1, 5);
    out[3] = wasm_i32x4_shuffle(ac_high, bd_high, 2, 6, 3, 7);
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

}  // namespace tumble::core::wasm
