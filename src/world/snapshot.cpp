// Snapshots: the state is a few structs of flat tables, so taking one is a copy.
#include "world/call.hpp"
#include "world/simulated_world.hpp"

template <>
struct tumble::detail::SnapshotData<TUMBLE_DIMENSIONS> {
  core::TUMBLE_DIM::WorldState world;
  core::TUMBLE_DIM::SpaceState space;
  core::TUMBLE_DIM::DynamicsState dynamics;
  core::TUMBLE_DIM::ControllersState controllers;
  uint64_t last_serial = 0;
};

namespace tumble::nd {

using namespace core;
using namespace core::TUMBLE_DIM;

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
  if (into.data_.use_count() != 1) into.data_ = std::make_shared<detail::SnapshotData<D>>();
  detail::SnapshotData<D>& data = *into.data_;
  data.world = world.state;
  data.space = world.space;
  data.dynamics = world.graph;
  world.controllers.save(data.controllers);
  data.last_serial = world.space.last_serial;
}

template <int D>
Result<> World<D>::restore(const Snapshot<D>& snapshot) {
  SimulatedWorld& world = SimulatedWorld::of(*this);
  if (snapshot.empty()) return Error{"the snapshot is empty"};
  if (world.stepping) return Error{"the world cannot be changed from inside its step"};
  const detail::SnapshotData<D>& data = *snapshot.data_;
  world.state = data.world;
  static_cast<SpaceState&>(world.space) = data.space;
  static_cast<DynamicsState&>(world.graph) = data.dynamics;
  world.controllers.restore(data.controllers);
  world.space.last_serial = max(world.space.last_serial, data.last_serial);
  world.graph.graph_changed = world.graph.joints_changed = true;
  return {};
}

template class World<dim>;

}  // namespace tumble::nd
