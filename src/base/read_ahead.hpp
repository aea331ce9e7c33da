// Starts reading memory that will soon be needed, so that the waits for several records overlap.
#pragma once

#include <cstddef>

#include "math/algebra.hpp"

namespace tumble::core {

template <class Record>
TUMBLE_INLINE void read_ahead([[maybe_unused]] const Record& record) {
#if defined(__GNUC__) || defined(__clang__)
  constexpr size_t line = 64;
  const auto* bytes = reinterpret_cast<const char*>(&record);
  TUMBLE_UNROLL
  for (size_t offset = 0; offset < sizeof record; offset += line) __builtin_prefetch(bytes + offset);
  if constexpr (sizeof record > alignof(Record)) __builtin_prefetch(bytes + sizeof record - 1);
  // GCC takes a function that only prefetches for one with no effect, and drops the calls to it.
  asm volatile("");
#endif
}

}  // namespace tumble::core
