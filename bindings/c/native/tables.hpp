// What the keys of the C API stand for. A key is a place in a table and the generation of that place, so an old or
// made-up one finds nothing. Any thread may use these.
#pragma once

#include <atomic>
#include <memory>

#include "base/world_link.hpp"

namespace tumble::bindings::c {

/// Tells types apart by its address.
template <class T>
inline char kind_of = 0;

struct WorldSlot {
  std::atomic<uint64_t> state = 0;  ///< Its generation, which is odd while it is in use, over its count of calls.
  std::shared_ptr<void> world;      ///< As a `BasicWorld`.
  ::tumble::detail::WorldLink* link = nullptr;
  const void* kind = nullptr;
};

uint64_t add_world(std::shared_ptr<void> world, ::tumble::detail::WorldLink* link, const void* kind);
/// Keeps a world from being removed until it is left. Null if there is none.
WorldSlot* enter_world(uint64_t key);
inline void leave_world(WorldSlot& slot) { slot.state.fetch_sub(1, std::memory_order_release); }
/// False if it has been entered, or is gone.
bool remove_world(uint64_t key);
/// For a world that is gone, a key that finds nothing.
uint64_t key_of_world(const ::tumble::detail::WorldLink* link);

uint64_t add_value(std::shared_ptr<void> value, const void* kind);
std::shared_ptr<void> find_value(uint64_t key, const void* kind);
void remove_value(uint64_t key);

}  // namespace tumble::bindings::c
