#include "base/array.hpp"

#include <cstring>

namespace tumble::core {

void RawArray::reallocate(size_t new_capacity, Layout layout) {
  void* block = new_capacity > 0 ? allocate(new_capacity * layout.size, layout.alignment) : nullptr;
  if (block != nullptr && count > 0) std::memcpy(block, items, count * layout.size);
  deallocate(std::exchange(items, block), layout.alignment);
  capacity = new_capacity;
}

void RawArray::make_room(size_t added, Layout layout) {
  if (count + added > capacity) reallocate(count + std::max(count, added), layout);
}

void RawArray::assign(const void* from, size_t new_count, Layout layout) {
  count = 0;
  make_room(new_count, layout);
  if (new_count > 0) std::memmove(items, from, new_count * layout.size);
  count = new_count;
}

void RawArray::insert(size_t index, const void* from, size_t added, Layout layout) {
  TUMBLE_ASSERT(index <= count);
  if (added == 0) return;
  make_room(added, layout);
  char* hole = static_cast<char*>(items) + index * layout.size;
  if (index < count) std::memmove(hole + added * layout.size, hole, (count - index) * layout.size);
  std::memcpy(hole, from, added * layout.size);
  count += added;
}

void RawArray::resize(size_t new_count, const void* item, Layout layout) {
  if (new_count <= count) return void(count = new_count);
  const uintptr_t offset = reinterpret_cast<uintptr_t>(item) - reinterpret_cast<uintptr_t>(items);
  make_room(new_count - count, layout);
  if (offset < count * layout.size) item = static_cast<char*>(items) + offset;
  char* start = static_cast<char*>(items) + count * layout.size;
  const size_t bytes = (new_count - count) * layout.size;
  std::memcpy(start, item, layout.size);
  // What has been filled is copied on, in stretches that double while they fit the nearest cache.
  for (size_t done = layout.size, stretch = done; done < bytes; done += stretch) {
    if (done <= 4096) stretch = done;
    std::memcpy(start + done, start, std::min(stretch, bytes - done));
  }
  count = new_count;
}

}  // namespace tumble::core
