// Gives the objects of a snapshot that was read from bytes the serials of the world that is to restore it.
#include "world/portable/form.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

class Adoption {
 public:
  explicit Adoption(const WorldBase& world) : first_(world.space.last_serial()), last_(first_) {}

  /// The serial that an id has in the world, or else a new one.
  template <class Record>
  uint64_t serial_of(Id id, const Table<Record>& own) {
    const uint32_t index = index_of(own, id);
    return index != none && own[index].identity.serial != hidden_serial ? own[index].identity.serial : ++last_;
  }

  template <class Record>
  void rename(Table<Record>& records, const Table<Record>& own) {
    for (uint32_t index = 0; index < records.size(); ++index) {
      Identity& identity = records.edit(index).identity;
      if (identity.serial != 0) identity.serial = serial_of(make_id(index, identity), own);
    }
  }

  /// They come first. New ones keep the order of their ages, which their serials are until now.
  void rename_joints(Table<JointRecord>& joints, const Table<JointRecord>& own) {
    for (uint32_t index = 0; index < joints.size(); ++index) {
      Identity& identity = joints.edit(index).identity;
      if (identity.serial == 0) continue;
      const bool kept = index_of(own, make_id(index, identity)) != none;
      identity.serial = kept ? own[index].identity.serial : first_ + identity.serial;
    }
    last_ += joints.size();
  }

  /// `records` have been renamed, but what the mark names may be gone from them.
  template <class Record>
  void rename(Mark& mark, const Table<Record>& records, const Table<Record>& own) {
    if (mark.serial != 0) mark.serial = serial_of(mark.id, index_of(records, mark.id) != none ? records : own);
  }

  [[nodiscard]] uint64_t last_serial() const { return last_; }

 private:
  uint64_t first_;
  uint64_t last_;
};

template <class Entry>
void follow_bodies(const SpaceState& space, Table<Entry>& entries) {
  for (Entry& entry : entries.edit_all()) entry.serial = space.bodies[entry.body].identity.serial;
}

void follow_bodies(const SpaceState& space, WorldState& state) {
  auto [pose_history] = StateAccess::members<1>(state.pose_history);
  for (uint32_t body = 0; body < pose_history.size(); ++body) {
    if (pose_history[body].serial != 0) pose_history.edit(body).serial = space.bodies[body].identity.serial;
  }
  auto [held, leftovers] = StateAccess::members<2>(state.held_forces);
  follow_bodies(space, held);
  follow_bodies(space, leftovers);
}

void rename_simulated(Adoption& adoption, SimulatedSnapshot& data, const SimulatedWorld& world) {
  adoption.rename_joints(StateAccess::rows(data.dynamics.joints).records, world.graph.joints.records());
  adoption.rename(data.dynamics.generators.records, world.graph.generators.records);
  adoption.rename(data.controllers.characters.records, world.controllers.characters.records);
  adoption.rename(data.controllers.vehicles.records, world.controllers.vehicles.records);
}

}  // namespace

std::shared_ptr<SnapshotData> copy_of(const SnapshotData& data) {
  if (const SimulatedSnapshot* simulated = simulated_part(data)) return share<SimulatedSnapshot>(*simulated);
  return share<SnapshotData>(data);
}

nd::Snapshot<dim> adopt_serials(const SnapshotData& data, const WorldBase& world) {
  const std::shared_ptr<SnapshotData> copy = copy_of(data);
  auto* simulated = data.collision_only ? nullptr : static_cast<SimulatedSnapshot*>(copy.get());
  SpaceState& space = copy->space;
  Adoption adoption(world);
  if (simulated != nullptr) rename_simulated(adoption, *simulated, static_cast<const SimulatedWorld&>(world));
  adoption.rename(space.bodies, world.space.bodies());
  adoption.rename(space.colliders, world.space.colliders());
  for (BodyRecord& body : space.bodies.edit_all()) {
    if (body.hidden) body.identity.serial = hidden_serial;
  }
  for (Ending& ending : copy->watches.endings.edit_all()) {
    for (Party& party : ending.parties) {
      adoption.rename(party.collider, space.colliders, world.space.colliders());
      adoption.rename(party.body, space.bodies, world.space.bodies());
    }
  }
  if (simulated != nullptr) follow_bodies(space, simulated->world);
  copy->last_serial = adoption.last_serial();
  return SnapshotData::wrap(copy);
}

}  // namespace tumble::core::TUMBLE_DIM
