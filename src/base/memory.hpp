// Containers and objects whose memory comes from the game's allocator.
#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <new>
#include <vector>

namespace tumble::core {

void* allocate(size_t size, size_t alignment);
void deallocate(void* block, size_t alignment);

/// The allocator of the standard containers.
template <class T>
struct Heap {
  using value_type = T;
  /// Without it libc++ cannot move a container of atomics.
  using propagate_on_container_move_assignment = std::true_type;

  Heap() = default;
  template <class Other>
  Heap(const Heap<Other>& /*other*/) {}

  // NOLINTNEXTLINE(bugprone-sizeof-expression): T may well be a pointer.
  T* allocate(size_t count) { return static_cast<T*>(core::allocate(count * sizeof(T), alignof(T))); }
  void deallocate(T* block, size_t /*count*/) { core::deallocate(static_cast<void*>(block), alignof(T)); }
  bool operator==(const Heap& /*other*/) const { return true; }
};

template <class T>
using Array = std::vector<T, Heap<T>>;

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

/// Makes scratch space at least `size` long, with room to spare so that a slowly growing scene rarely allocates.
template <class T>
T* at_least(Array<T>& scratch, size_t size) {
  if (scratch.size() < size) scratch.resize(size + size / 4 + 16);
  return scratch.data();
}

}  // namespace tumble::core
