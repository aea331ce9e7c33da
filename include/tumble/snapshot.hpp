// The state of a world at one moment, for rollback.
#pragma once

#include <memory>

namespace tumble {

namespace detail {
template <int D>
struct SnapshotData;
}

namespace nd {

template <int D>
class World;
template <int D>
class CollisionWorld;

/// Everything that decides a world's future. Geometry is shared, not copied. It is not a storage format.
template <int D>
class Snapshot {
 public:
  /// Whether it holds nothing yet.
  [[nodiscard]] bool empty() const { return data_ == nullptr; }

 private:
  friend class World<D>;
  friend class CollisionWorld<D>;
  friend struct detail::SnapshotData<D>;

  std::shared_ptr<detail::SnapshotData<D>> data_;
};

}  // namespace nd
}  // namespace tumble
