// The heap, which lies above all parts. The first part to load that has it serves all the others.
#include <emscripten/emmalloc.h>

#include <algorithm>

#include "host.hpp"

namespace {

constexpr size_t page = 65536;
/// JavaScript takes addresses as signed.
constexpr size_t most_pages = 32767;

size_t heap_end = 0;

}  // namespace

/// Growing the memory is slow, so it grows by a quarter at least.
extern "C" void* sbrk(intptr_t increment) {
  const size_t pages = __builtin_wasm_memory_size(0);
  if (heap_end == 0) heap_end = pages * page;
  const uint64_t needed = (uint64_t(heap_end) + size_t(increment) + page - 1) / page;
  const auto grow_to = [&](size_t count) { return __builtin_wasm_memory_grow(0, count - pages) != SIZE_MAX; };
  const bool fits = needed <= pages ||
                    (needed <= most_pages &&
                     (grow_to(std::clamp(pages + pages / 4, size_t(needed), most_pages)) || grow_to(size_t(needed))));
  // NOLINTBEGIN(performance-no-int-to-ptr): addresses start here.
  if (!fits) return reinterpret_cast<void*>(-1);
  heap_end += size_t(increment);
  return reinterpret_cast<void*>(heap_end - size_t(increment));
  // NOLINTEND(performance-no-int-to-ptr)
}

[[clang::export_name("serve")]] void serve_heap() {
  tumble::web::Host& host = tumble::web::host();
  host.allocate = emmalloc_memalign;
  host.release = emmalloc_free;
  host.size_of = emmalloc_usable_size;
}
