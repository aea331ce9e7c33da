// Four floats in 64-bit NEON.
#pragma once

#include <arm_neon.h>

#include <cstdint>

#include "tumble/math.hpp"

namespace tumble::core::neon {

struct Mask {
  uint32x4_t set;

  TUMBLE_INLINE friend uint32_t bits(Mask m) {
    return vaddvq_u32(vandq_u32(m.set, vcombine_u32(vcreate_u32(0x200000001), vcreate_u32(0x800000004))));
  }
  TUMBLE_INLINE friend Mask operator&(Mask a, Mask b) { return {vandq_u32(a.set, b.set)}; }
  TUMBLE_INLINE friend Mask operator|(Mask a, Mask b) { return {vorrq_u32(a.set, b.set)}; }
  TUMBLE_INLINE friend Mask operator~(Mask m) { return {vmvnq_u32(m.set)}; }
};

struct Float {
  static constexpr int lanes = 4;
  float32x4_t v;

  Float() = default;
  TUMBLE_INLINE Float(float32x4_t value) : v(value) {}
  TUMBLE_INLINE Float(float value) : v(vdupq_n_f32(value)) {}
  TUMBLE_INLINE static Float load(const float* from) { return vld1q_f32(from); }
  TUMBLE_INLINE void store(float* to) const { vst1q_f32(to, v); }

  TUMBLE_INLINE friend Float operator+(Float a, Float b) { return vaddq_f32(a.v, b.v); }
  TUMBLE_INLINE friend Float operator-(Float a, Float b) { return vsubq_f32(a.v, b.v); }
  TUMBLE_INLINE friend Float operator*(Float a, Float b) { return vmulq_f32(a.v, b.v); }
  TUMBLE_INLINE friend Float operator/(Float a, Float b) { return vdivq_f32(a.v, b.v); }
  TUMBLE_INLINE friend Float operator-(Float a) { return vnegq_f32(a.v); }
  TUMBLE_INLINE friend Float abs(Float a) { return vabsq_f32(a.v); }
  TUMBLE_INLINE friend Float sqrt(Float a) { return vsqrtq_f32(a.v); }
  TUMBLE_INLINE friend Float min(Float a, Float b) { return vbslq_f32(vcltq_f32(a.v, b.v), a.v, b.v); }
  TUMBLE_INLINE friend Float max(Float a, Float b) { return vbslq_f32(vcgtq_f32(a.v, b.v), a.v, b.v); }
  TUMBLE_INLINE friend Float select(Mask m, Float yes, Float no) { return vbslq_f32(m.set, yes.v, no.v); }
  TUMBLE_INLINE friend Mask operator<(Float a, Float b) { return {vcltq_f32(a.v, b.v)}; }
  TUMBLE_INLINE friend Mask operator<=(Float a, Float b) { return {vcleq_f32(a.v, b.v)}; }
  TUMBLE_INLINE friend Mask operator>(Float a, Float b) { return b < a; }
  TUMBLE_INLINE friend Mask operator>=(Float a, Float b) { return b <= a; }

  TUMBLE_INLINE static void transpose(Float a, Float b, Float c, Float d, Float* out) {
    const float32x4_t ac_low = vzip1q_f32(a.v, c.v), ac_high = vzip2q_f32(a.v, c.v);
    const float32x4_t bd_low = vzip1q_f32(b.v, d.v), bd_high = vzip2q_f32(b.v, d.v);
    out[0] = vzip1q_f32(ac_low, bd_low);
    out[1] = vzip2q_f32(ac_low, bd_low);
    out[2] = vzip1q_f32(ac_high, bd_high);
    out[3] = vzip2q_f32(ac_high, bd_high);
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

}  // namespace tumble::core::neon
