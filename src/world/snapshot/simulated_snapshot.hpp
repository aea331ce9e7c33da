// What the snapshot of a world with dynamics holds.
#pragma once

#include "world/snapshot/snapshot.hpp"
#include "world/step/simulated_world.hpp"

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
