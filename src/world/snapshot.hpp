// The part of a snapshot that every kind of world has.
#pragma once

#include "world/world_base.hpp"

template <>
struct tumble::detail::SnapshotData<TUMBLE_DIMENSIONS> {
  using WorldBase = core::TUMBLE_DIM::WorldBase;

  /// If not, this is the base of a SimulatedSnapshot.
  bool collision_only = false;
  core::TUMBLE_DIM::SpaceState space;
  core::TUMBLE_DIM::WatchState watches;
  uint64_t last_serial = 0;
  std::shared_ptr<core::TUMBLE_DIM::Keepsake> keepsake;

  void take(WorldBase& world) {
    collision_only = world.space.collision_only;
    space = world.space;
    watches = world.watches;
    last_serial = world.space.last_serial;
    world.events.listeners.renew(keepsake, last_serial);
  }

  void restore(WorldBase& world) const {
    using namespace core::TUMBLE_DIM;
    static_cast<SpaceState&>(world.space) = space;
    static_cast<WatchState&>(world.watches) = watches;
    world.space.last_serial = std::max(world.space.last_serial, last_serial);
    world.events.interrupt();
    world.events.listeners.forget_orphans();
    // Some of the listeners may be newer than the snapshot.
    if (world.events.listeners.any(Topic::ContactBegin, Topic::ContactEnd)) world.watches.offer_all();
  }
};
