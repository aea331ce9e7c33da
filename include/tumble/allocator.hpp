// Where the engine gets its memory.
#pragma once

#include <cstddef>

namespace tumble {

/// A game's own source of memory. Any thread may call it at any time.
class Allocator {
 public:
  virtual ~Allocator() = default;

  /// A block of `size` bytes at a multiple of `alignment`, which is a power of two. With null the program is aborted.
  virtual void* allocate(size_t size, size_t alignment) = 0;
  /// Takes back a block, with the size and the alignment that it was asked for with.
  virtual void deallocate(void* block, size_t size, size_t alignment) = 0;
};

/// From now on worlds, shapes and snapshots take their memory from `allocator`, or with null from `operator new`. It is
/// one for the program, since shapes and snapshots pass between worlds. A block always returns to the allocator that
/// gave it, which must last until then.
void set_allocator(Allocator* allocator);

}  // namespace tumble
