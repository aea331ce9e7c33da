// What the snapshot of a world with dynamics holds.
#pragma once

#include "world/simulated_world.hpp"
#include "world/snapshot.hpp"

namespace tumble::core::TUMBLE_DIM {

struct SimulatedSnapshot : SnapshotData {
  WorldState world;
  DynamicsState dynamics;
  ControllersState controllers;
};

/// Null if the snapshot is of a collision world.
inline const SimulatedSnapshot* simulated_part(const SnapshotData& data) {
  return data.collision_only ? nullptr : static_cast<const SimulatedSnapshot*>(&data);
}

}  // namespace tumble::core::TUMBLE_DIM
