// Snapshots: the state is a few structs of flat tables, so taking one is a copy.
#include "world/snapshot.hpp"

#include "world/call.hpp"
#include "world/simulated_world.hpp"

namespace tumble::nd {

using namespace core;
using namespace core::TUMBLE_DIM;

namespace {

struct SimulatedSnapshot : detail::SnapshotData<dim> {
  WorldState world;
  DynamicsState dynamics;
  ControllersState controllers;
};

}  // namespace

template <int D>
Snapshot<D> World<D>::snapshot() const {
  Snapshot<D> taken;
  snapshot(taken);
  return taken;
}

template <int D>
void World<D>::snapshot(Snapshot<D>& into) const {
  SimulatedWorld& world = SimulatedWorld::of(*this);
  if (!read(world, "World::snapshot").require(!world.stepping, "a snapshot cannot be taken inside a step")) return;
  if (into.data_.use_count() != 1 || into.data_->collision_only) into.data_ = share<SimulatedSnapshot>();
  auto& data = static_cast<SimulatedSnapshot&>(*into.data_);
  data.take(world);
  data.world = world.state;
  data.dynamics = world.graph;
  world.controllers.save(data.controllers);
}

template <int D>
Result<> World<D>::restore(const Snapshot<D>& snapshot) {
  SimulatedWorld& world = SimulatedWorld::of(*this);
  if (snapshot.empty()) return Error{"the snapshot is empty"};
  if (world.stepping) return Error{"the world cannot be changed from inside its step"};
  if (snapshot.data_->collision_only) return Error{"the snapshot is of a collision world"};
  const auto& data = static_cast<const SimulatedSnapshot&>(*snapshot.data_);
  data.restore(world);
  world.state = data.world;
  static_cast<DynamicsState&>(world.graph) = data.dynamics;
  world.controllers.restore(data.controllers);
  world.state.sleep_watch.update(world);
  world.graph.graph_changed = world.graph.joints_changed = true;
  return {};
}

template class World<dim>;

}  // namespace tumble::nd
