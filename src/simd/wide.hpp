// The wide float of the instruction set that this kernel file is being compiled for, and moves between rows and lanes.
//
// Kernel code lives in the namespace TUMBLE_SET and calls only what is always inlined or is declared there. Any other
// inline function, std:: ones included, could be compiled here for a wider set and then chosen by the linker for all.
#pragma once

#include <cstdint>
#include <cstring>

#if defined(TUMBLE_KERNELS_AVX512)
#include "simd/avx512.hpp"
// After it, for the warnings that it turns off.
#include "simd/avx2.hpp"
#include "simd/sse.hpp"
#define TUMBLE_SET for_avx512
#define TUMBLE_LANES avx512
#elif defined(TUMBLE_KERNELS_AVX2)
#include "simd/avx2.hpp"
#include "simd/sse.hpp"
#define TUMBLE_SET for_avx2
#define TUMBLE_LANES avx2
#elif defined(TUMBLE_KERNELS_SSE)
#include "simd/sse.hpp"
#define TUMBLE_SET for_sse
#define TUMBLE_LANES sse
#elif defined(TUMBLE_KERNELS_NEON)
#include "simd/neon.hpp"
#define TUMBLE_SET for_neon
#define TUMBLE_LANES neon
#elif defined(TUMBLE_KERNELS_WASM)
#include "simd/wasm.hpp"
#define TUMBLE_SET for_wasm
#define TUMBLE_LANES wasm
#else
#include "simd/scalar.hpp"
#define TUMBLE_SET for_scalar
#define TUMBLE_LANES scalar
#endif

#include "math/dimension.hpp"

#if defined(_MSC_VER) && !defined(__clang__)
#define TUMBLE_INLINE_LAMBDA
#else
#define TUMBLE_INLINE_LAMBDA __attribute__((always_inline))
#endif

namespace tumble::core::TUMBLE_DIM::TUMBLE_SET {

using Wide = TUMBLE_LANES::Float;
using Mask = TUMBLE_LANES::Mask;
using WideVec = VecOf<Wide>;
using WideAngular = AngularOf<Wide>;
using WideRotation = RotationOf<Wide>;

/// The widest float of at most eight lanes, for rows of eight.
#if defined(TUMBLE_KERNELS_AVX512)
using UpToEight = avx2::Float;
#else
using UpToEight = Wide;
#endif

inline constexpr int lanes = Wide::lanes;

TUMBLE_INLINE bool any(Mask mask) { return bits(mask) != 0; }

/// Which of `count` things a lane takes. Spare lanes repeat the last one, so they compute and store the same again.
TUMBLE_INLINE uint32_t lane_item(int lane, uint32_t count) { return min(uint32_t(lane), count - 1); }

/// Room for a value whose constructor would clear it first.
template <class T>
union Uncleared {
  TUMBLE_INLINE Uncleared() {}  // NOLINT(modernize-use-equals-default): that one is deleted.
  T value;
};

/// One register at a time: for a long record GCC would use a string instruction, which is slow to start.
template <int Count>
TUMBLE_INLINE void copy_fields(void* to, const void* from) {
  TUMBLE_UNROLL
  for (size_t at = 0; at < Count * sizeof(Wide); at += sizeof(Wide))
    std::memcpy(static_cast<char*>(to) + at, static_cast<const char*>(from) + at, sizeof(Wide));
}

/// Reads a record of floats for each lane. `row(lane)` points to it; it is read in whole groups of four floats.
template <class WideRecord, class Row>
TUMBLE_INLINE void gather_into(WideRecord& record, const Row& row) {
  constexpr int groups = (sizeof(WideRecord) / sizeof(Wide) + 3) / 4;
  Wide fields[groups * 4];
  TUMBLE_UNROLL
  for (int group = 0; group < groups; ++group) {
    Wide::gather4([&](int lane) { return reinterpret_cast<const float*>(row(lane)) + 4 * group; }, fields + 4 * group);
  }
  copy_fields<sizeof record / sizeof(Wide)>(&record, fields);
}

template <class WideRecord, class Row>
TUMBLE_INLINE WideRecord gather(const Row& row) {
  WideRecord record;
  gather_into(record, row);
  return record;
}

/// The reverse of `gather`. The padding up to a whole group is zeroed.
template <class WideRecord, class Row>
TUMBLE_INLINE void scatter(const Row& row, const WideRecord& record) {
  constexpr int used = sizeof(WideRecord) / sizeof(Wide), groups = (used + 3) / 4;
  static_assert(sizeof(*row(0)) == groups * 4 * sizeof(float));
  // A row of one lane has its padding within it, which GCC warns of when it is copied float by float.
  if constexpr (sizeof record == sizeof(*row(0))) {
    std::memcpy(static_cast<void*>(row(0)), &record, sizeof record);
    return;
  }
  Wide fields[groups * 4];
  copy_fields<sizeof record / sizeof(Wide)>(fields, &record);
  for (int field = used; field < groups * 4; ++field) fields[field] = 0.0f;
  TUMBLE_UNROLL
  for (int group = 0; group < groups; ++group) {
    Wide::scatter4([&](int lane) { return reinterpret_cast<float*>(row(lane)) + 4 * group; }, fields + 4 * group);
  }
}

template <template <class> class Record>
TUMBLE_INLINE Record<Wide> gather(const Record<float>* rows, const uint32_t* index) {
  return gather<Record<Wide>>([&](int lane) { return rows + index[lane]; });
}

template <template <class> class Record>
TUMBLE_INLINE void scatter(Record<float>* rows, const uint32_t* index, const Record<Wide>& record) {
  scatter([&](int lane) { return rows + index[lane]; }, record);
}

/// Zeroes what is too small to matter. Denormals are slow, and the sign of a zero depends on which other things shared
/// its batch, so nothing is stored in the world's state without this.
TUMBLE_INLINE Wide cleaned(Wide value) { return select(abs(value) < Wide(1e-17f), Wide(0.0f), value); }

template <class WideRecord>
TUMBLE_INLINE WideRecord cleaned(WideRecord record) {
  Wide fields[sizeof(WideRecord) / sizeof(Wide)];
  copy_fields<sizeof record / sizeof(Wide)>(fields, &record);
  TUMBLE_UNROLL
  for (Wide& field : fields) field = cleaned(field);
  copy_fields<sizeof record / sizeof(Wide)>(&record, fields);
  return record;
}

}  // namespace tumble::core::TUMBLE_DIM::TUMBLE_SET
