// Snapshots: the state is a few structs of flat tables, so taking one is a copy.
#include "world/common/call.hpp"
#include "world/snapshot/simulated_snapshot.hpp"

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
  const Result<Snapshot<D>> ready = SnapshotData::ready_for(world, snapshot);
  if (!ready) return Error{ready.error()};
  const auto& data = static_cast<const SimulatedSnapshot&>(*ready->data_);
  data.restore(world);
  world.state = data.world;
  for (const auto equip : world.state.equip) {
    if (equip != nullptr) equip(world);
  }
  world.graph.restore(data.dynamics);
  world.controllers.restore(data.controllers);
  world.state.sleep_watch.update(world);
  return {};
}

TUMBLE_INSTANTIATE(World)

}  // namespace tumble::nd
