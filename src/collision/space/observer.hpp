// How the layers above follow the changes to a space.
#pragma once

#include "math/dimension.hpp"

namespace tumble::core::TUMBLE_DIM {

/// Arguments are indices.
class SpaceObserver {
 public:
  virtual ~SpaceObserver() = default;

  virtual void body_added(uint32_t /*body*/) {}
  /// Before it and its colliders go.
  virtual void body_ending(uint32_t /*body*/) {}
  /// Before and after a change of type or of `enabled`. It has no pairs in between.
  virtual void body_leaving(uint32_t /*body*/) {}
  virtual void body_joined(uint32_t /*body*/) {}
  virtual void body_teleported(uint32_t /*body*/) {}
  /// One of its colliders was added, removed, moved or reshaped, or changed its density.
  virtual void mass_changed(uint32_t /*body*/) {}
  /// How its colliders touch may no longer be as it was.
  virtual void pair_disturbed(uint32_t /*pair*/) {}
  /// Asked on any thread.
  virtual bool allows_pair(uint32_t /*collider*/, uint32_t /*other*/) { return true; }
  /// Asked on the caller's thread before a sweep stops a collider, if either has hooks. `normal` leaves the obstacle.
  virtual bool allows_impact(uint32_t /*obstacle*/, uint32_t /*collider*/, const Vec& /*normal*/,
                             const Position& /*point*/) {
    return true;
  }
  /// Asked on any thread: whether `pair_added` is to be called for these two.
  virtual bool minds_pair(uint32_t /*collider*/, uint32_t /*other*/) { return true; }
  /// So many colliders lie inside each other that not all their pairs are made.
  virtual void pile_formed(uint32_t /*collider*/) {}
  virtual void pair_added(uint32_t /*pair*/) {}
  /// Within a step, for a hit that the sweep has found. Its bodies are back where they began.
  virtual void contacts_added(uint32_t /*pair*/) {}
  virtual void pair_ending(uint32_t /*pair*/) {}
};

}  // namespace tumble::core::TUMBLE_DIM
