#include "base/memory.hpp"

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <cstdlib>

#include "tumble/allocator.hpp"

namespace tumble {
namespace {

std::atomic<Allocator*> current_allocator = nullptr;

/// It lies just before each block.
struct alignas(16) Origin {
  Allocator* allocator;
  size_t size;
};

/// A long array starts on a cache line, so that its rows of 64 bytes do not take two each.
size_t header_size(size_t size, size_t alignment) { return std::max(alignment, size >= 2048 ? 64 : sizeof(Origin)); }

}  // namespace

void set_allocator(Allocator* allocator) { current_allocator.store(allocator, std::memory_order_release); }

void* core::allocate(size_t size, size_t alignment) {
  Allocator* allocator = current_allocator.load(std::memory_order_acquire);
  const size_t header = header_size(size, alignment), total = header + size;
  void* start =
      allocator != nullptr ? allocator->allocate(total, header) : ::operator new(total, std::align_val_t(header));
  if (start == nullptr) {
    std::fputs("tumble: the allocator is out of memory\n", stderr);
    std::abort();
  }
  char* block = static_cast<char*>(start) + header;
  new (block - sizeof(Origin)) Origin{allocator, size};
  return block;
}

void core::deallocate(void* block, size_t alignment) {
  if (block == nullptr) return;
  const Origin origin = *(static_cast<const Origin*>(block) - 1);
  const size_t header = header_size(origin.size, alignment);
  void* start = static_cast<char*>(block) - header;
  if (origin.allocator != nullptr)
    origin.allocator->deallocate(start, header + origin.size, header);
  else
    ::operator delete(start, std::align_val_t(header));
}

}  // namespace tumble
