// What bodies, colliders and joints have in common: they are small references to objects that a world owns.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <type_traits>
#include <utility>

namespace tumble {

namespace detail {
struct WorldLink;
struct HandleAccess;
void retain(WorldLink* link);
void release(WorldLink* link);
}  // namespace detail

/// Names a body, a collider or a joint within its world, the same on every machine and after a restore. Never 0.
using Id = uint64_t;

/// A reference to an object in a world: copyable, comparable, hashable and null by default.
///
/// It goes stale when its object is removed or undone by a restore, or its world is destroyed. A call on a stale or
/// null handle changes nothing, returns a default value and is reported to the error handler.
class Handle {
 public:
  /// The object's id, even after it is gone; 0 for a null handle.
  [[nodiscard]] Id id() const { return id_; }

 protected:
  Handle() = default;
  Handle(const Handle& other) : link_(other.link_), id_(other.id_), serial_(other.serial_) {
    if (link_ != nullptr) detail::retain(link_);
  }
  Handle(Handle&& other) noexcept { swap(other); }
  Handle& operator=(const Handle& other) { return *this = Handle(other); }
  Handle& operator=(Handle&& other) noexcept {
    swap(other);
    return *this;
  }
  ~Handle() {
    if (link_ != nullptr) detail::release(link_);
  }

  [[nodiscard]] std::strong_ordering compare(const Handle& other) const {
    if (id_ != other.id_) return id_ <=> other.id_;
    return serial_ != other.serial_ ? serial_ <=> other.serial_ : std::compare_three_way()(link_, other.link_);
  }

 private:
  friend struct detail::HandleAccess;
  template <class>
  friend struct std::hash;

  void swap(Handle& other) noexcept {
    std::swap(link_, other.link_);
    std::swap(id_, other.id_);
    std::swap(serial_, other.serial_);
  }

  detail::WorldLink* link_ = nullptr;
  Id id_ = 0;
  uint64_t serial_ = 0;
};

namespace nd {
template <int D>
class Body;
template <int D>
class Collider;
template <int D>
class Joint;
}  // namespace nd

}  // namespace tumble

/// Lets any handle be the key of an unordered container.
template <class T>
  requires std::is_base_of_v<tumble::Handle, T>
struct std::hash<T> {
  /// The handle's hash.
  size_t operator()(const T& handle) const { return size_t(handle.serial_ * 0x9e3779b97f4a7c15ULL); }
};
