// The part of a snapshot that every kind of world has.
#pragma once

#include "world/common/world_base.hpp"

template <>
struct tumble::detail::SnapshotData<TUMBLE_DIMENSIONS> {
  using WorldBase = core::TUMBLE_DIM::WorldBase;
  using Snapshot = nd::Snapshot<TUMBLE_DIMENSIONS>;

  /// If not, this is the base of a SimulatedSnapshot.
  bool collision_only = false;
  core::TUMBLE_DIM::SpaceState space;
  core::TUMBLE_DIM::WatchState watches;
  uint64_t last_serial = 0;
  std::shared_ptr<core::TUMBLE_DIM::SnapshotToken> token;
  /// Set in one that was read from bytes: it gives a copy whose serials are those of a world. It is a pointer so that
  /// only the programs that read bytes link it.
  Snapshot (*adopt)(const SnapshotData& data, const WorldBase& world) = nullptr;

  /// Null for an empty snapshot.
  static const SnapshotData* of(const Snapshot& snapshot) { return snapshot.data_.get(); }
  static Snapshot wrap(std::shared_ptr<SnapshotData> data) {
    Snapshot snapshot;
    snapshot.data_ = std::move(data);
    return snapshot;
  }

  /// What the world is to restore, or why it cannot.
  static Result<Snapshot> ready_for(const WorldBase& world, const Snapshot& snapshot) {
    const SnapshotData* data = of(snapshot);
    if (data == nullptr) return Error{"the snapshot is empty"};
    if (world.stepping) return Error{"the world cannot be changed from inside its step"};
    if (world.asking != 0) return Error{"the world cannot be changed during a query"};
    if (data->collision_only != world.space.collision_only) {
      return Error{data->collision_only ? "the snapshot is of a collision world"
                                        : "the snapshot is of a world with dynamics"};
    }
    return data->adopt != nullptr ? data->adopt(*data, world) : snapshot;
  }

  void take(WorldBase& world) {
    adopt = nullptr;
    collision_only = world.space.collision_only;
    space = world.space.state();
    watches = world.watches;
    last_serial = world.space.last_serial();
    world.events.listeners.renew(token, last_serial);
  }

  void restore(WorldBase& world) const {
    using namespace core::TUMBLE_DIM;
    world.space.restore(space, last_serial);
    static_cast<WatchState&>(world.watches) = watches;
    world.events.interrupt();
    Listeners& listeners = world.events.listeners;
    if (listeners.predates_orphans(token)) listeners.revive(world.listener_is_needed());
    world.watches.offer_to_newer(token);
  }
};

namespace tumble::core::TUMBLE_DIM {

using SnapshotData = detail::SnapshotData<dim>;

}  // namespace tumble::core::TUMBLE_DIM
