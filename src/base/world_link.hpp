// What a handle points to. It outlives its world for as long as any handle does, so a stale handle is always safe.
#pragma once

#include <atomic>

#include "base/array.hpp"
#include "tumble/handle.hpp"

namespace tumble::detail {

struct WorldLink : core::OnHeap {
  std::atomic<uint32_t> users = 1;
  void* world = nullptr;  ///< Null once the world is gone.
};

struct HandleAccess {
  template <class Kind>
  static Kind make(WorldLink* link, Id id, uint64_t serial) {
    Kind handle;
    retain(link);
    handle.link_ = link;
    handle.id_ = id;
    handle.serial_ = serial;
    return handle;
  }
  /// Points a handle at another object. Within one world, that spares the count of users.
  template <class Kind>
  static void assign(Kind& handle, WorldLink* link, Id id, uint64_t serial) {
    if (handle.link_ != link) {
      retain(link);
      if (handle.link_ != nullptr) release(handle.link_);
      handle.link_ = link;
    }
    handle.id_ = id;
    handle.serial_ = serial;
  }
  static WorldLink* link(const Handle& handle) { return handle.link_; }
  static uint64_t serial(const Handle& handle) { return handle.serial_; }
};

}  // namespace tumble::detail
