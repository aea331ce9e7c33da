// Containers and objects whose memory comes from the game's allocator.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <new>

namespace tumble::core {

void* allocate(size_t size, size_t alignment);
void deallocate(void* block, size_t alignment);

/// The allocator of the standard containers.
template <class T>
struct Heap {
  using value_type = T;

  Heap() = default;
  template <class Other>
  Heap(const Heap<Other>& /*other*/) {}

  // NOLINTNEXTLINE(bugprone-sizeof-expression): T may well be a pointer.
  T* allocate(size_t count) { return static_cast<T*>(core::allocate(count * sizeof(T), alignof(T))); }
  void deallocate(T* block, size_t /*count*/) { core::deallocate(static_cast<void*>(block), alignof(T)); }
  bool operator==(const Heap& /*other*/) const { return true; }
};

template <class Key, class Value>
using Map = std::map<Key, Value, std::less<>, Heap<std::pair<const Key, Value>>>;

template <class T, class... Arguments>
std::shared_ptr<T> share(Arguments&&... arguments) {
  return std::allocate_shared<std::remove_const_t<T>>(Heap<std::remove_const_t<T>>(),
                                                      std::forward<Arguments>(arguments)...);
}

/// A base for classes that are made with `new`.
struct OnHeap {
  static void* operator new(size_t size) { return allocate(size, alignof(std::max_align_t)); }
  static void* operator new(size_t size, std::align_val_t alignment) { return allocate(size, size_t(alignment)); }
  static void operator delete(void* block) { deallocate(block, alignof(std::max_align_t)); }
  static void operator delete(void* block, std::align_val_t alignment) { deallocate(block, size_t(alignment)); }
};

}  // namespace tumble::core
