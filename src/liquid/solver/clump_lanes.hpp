// A clump in the lanes of a register, and sums over its candidates.
//
// Sixteen lanes hold a clump twice, and meet two candidates at once. So on every machine the even and the odd
// candidates are summed apart.
#pragma once

#include "liquid/solver/kernels.hpp"
#include "simd/wide.hpp"

namespace tumble::core::TUMBLE_DIM::TUMBLE_SET {

inline constexpr bool has_twins = lanes > int{clump_size};
inline constexpr uint32_t own_lanes = has_twins ? clump_size : uint32_t{lanes};

/// One candidate in all lanes, or one in each half.
struct Other {
  const LiquidPass& pass;
  const uint32_t* row;

  [[nodiscard]] TUMBLE_INLINE Wide load(const float* from) const {
#if defined(TUMBLE_KERNELS_AVX512)
    return Wide::halves(from + row[0], from + row[1]);
#else
    return from[*row];
#endif
  }
  [[nodiscard]] TUMBLE_INLINE Wide get(int which) const { return load(pass.channels[which]); }
  [[nodiscard]] TUMBLE_INLINE WideVec vec(int which) const {
    WideVec found;
    TUMBLE_UNROLL
    for (int axis = 0; axis < dim; ++axis) found[axis] = get(which + axis);
    return found;
  }
};

template <int Count>
struct Sums {
  Wide of[Count];

  TUMBLE_INLINE void add(int first, const WideVec& values) {
    TUMBLE_UNROLL
    for (int axis = 0; axis < dim; ++axis) of[first + axis] = of[first + axis] + values[axis];
  }
  TUMBLE_INLINE void add(int which, Wide value) { of[which] = of[which] + value; }
  [[nodiscard]] TUMBLE_INLINE WideVec vec(int first) const {
    WideVec found;
    TUMBLE_UNROLL
    for (int axis = 0; axis < dim; ++axis) found[axis] = of[first + axis];
    return found;
  }
};

/// The part of a clump that fills a register. It touches no other rows, which other threads may be writing.
struct Own {
  const LiquidPass& pass;
  uint32_t first;
  uint32_t count;
  bool walled;
  const uint32_t* begin;
  const uint32_t* end;

  [[nodiscard]] TUMBLE_INLINE Wide load(const float* from) const {
#if defined(TUMBLE_KERNELS_AVX512)
    return Wide::load_twice(from + first, count);
#else
    if (count == own_lanes) return Wide::load(from + first);
    float each[own_lanes];
    for (uint32_t lane = 0; lane < own_lanes; ++lane) each[lane] = from[first + lane_item(int(lane), count)];
    return Wide::load(each);
#endif
  }
  TUMBLE_INLINE void store(float* to, Wide values) const {
    values = cleaned(values);
#if defined(TUMBLE_KERNELS_AVX512)
    values.store_first(to + first, count);
#else
    if (count == own_lanes) return values.store(to + first);
    float each[own_lanes];
    values.store(each);
    for (uint32_t lane = 0; lane < count; ++lane) to[first + lane] = each[lane];
#endif
  }
  [[nodiscard]] TUMBLE_INLINE Wide get(int which) const { return load(pass.channels[which]); }
  TUMBLE_INLINE void set(int which, Wide values) const { store(pass.channels[which], values); }
  [[nodiscard]] TUMBLE_INLINE WideVec vec(int which) const {
    WideVec found;
    TUMBLE_UNROLL
    for (int axis = 0; axis < dim; ++axis) found[axis] = get(which + axis);
    return found;
  }
  TUMBLE_INLINE void set(int which, const WideVec& values) const {
    TUMBLE_UNROLL
    for (int axis = 0; axis < dim; ++axis) set(which + axis, values[axis]);
  }
  /// Of a channel that a pool may lack.
  [[nodiscard]] TUMBLE_INLINE Wide trait(int which) const {
    return pass.channels[which] == nullptr ? Wide(pass.constants[which]) : get(which);
  }

  /// Calls `add(other, sums)` for each candidate.
  template <int Count, class Add>
  [[nodiscard]] TUMBLE_INLINE Sums<Count> sum(const Add& add) const {
    Sums<Count> even, odd;
    TUMBLE_UNROLL
    for (int i = 0; i < Count; ++i) even.of[i] = odd.of[i] = 0.0f;
    for (const uint32_t* row = begin; row != end; row += 2) {
      add(Other{pass, row}, even);
      if constexpr (!has_twins) add(Other{pass, row + 1}, odd);
    }
    TUMBLE_UNROLL
    for (int i = 0; i < Count; ++i) {
#if defined(TUMBLE_KERNELS_AVX512)
      odd.of[i] = even.of[i].halves_swapped();
#endif
      even.add(i, odd.of[i]);
    }
    return even;
  }
};

template <class Visit>
TUMBLE_INLINE void for_own(const LiquidPass& given, const ClumpRun& run, const Visit& visit) {
  const LiquidPass pass = given;
  const uint32_t* begin = run.candidates;
  for (const Clump* clump = run.clumps; clump != run.clumps + run.count; ++clump) {
    const uint32_t* end = run.candidates + clump->candidates_end;
    for (uint32_t part = 0; part < clump->count; part += own_lanes)
      visit(Own{pass, clump->first + part, min(clump->count - part, own_lanes), clump->walled, begin, end});
    begin = end;
  }
}

}  // namespace tumble::core::TUMBLE_DIM::TUMBLE_SET
