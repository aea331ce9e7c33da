#pragma once

#include <malloc.h>

namespace tumble::bench {

/// What glibc has handed out.
inline double heap_bytes() {
  const struct mallinfo2 heap = mallinfo2();
  return double(heap.uordblks + heap.hblkhd);
}

}  // namespace tumble::bench
