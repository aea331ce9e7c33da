// Reading and choosing the ids that a world gives out. An id is a slot and a generation, so this arranges free lists.
#include "base/sort.hpp"
#include "tumble/detail/progress.hpp"
#include "world/common/call.hpp"
#include "world/step/simulated_world.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

/// Slots may be skipped, as in a file that was edited by hand, but not so many that they exhaust memory.
constexpr size_t most_skipped_slots = size_t{1} << 20;

/// Calls `visit(list, kind, pool, records)` for each kind of object whose table the world edits itself.
template <class Lists, class Visit>
void for_plain_kinds(WorldBase& world, Lists& lists, const Visit& visit) {
  if (world.dynamics == nullptr) return;
  Controllers& controllers = static_cast<SimulatedWorld&>(world).controllers;
  visit(lists.forces, "force", world.dynamics->generators.pool, world.dynamics->generators.records);
  visit(lists.characters, "character", controllers.characters.pool, controllers.characters.records);
  visit(lists.vehicles, "vehicle", controllers.vehicles.pool, controllers.vehicles.records);
}

/// The same for every kind that the world can hold, to read.
template <class Lists, class Visit>
void for_kinds(WorldBase& world, Lists& lists, const Visit& visit) {
  const SpaceState& space = world.space.state();
  visit(lists.bodies, "body", space.body_pool, space.bodies);
  visit(lists.colliders, "collider", space.collider_pool, space.colliders);
  if (world.dynamics != nullptr)
    visit(lists.joints, "joint", world.dynamics->joints.pool(), world.dynamics->joints.records());
  for_plain_kinds(world, lists, visit);
}

std::vector<uint32_t> oldest_first(const Table<JointRecord>& joints) {
  std::vector<uint32_t> order;
  for (uint32_t joint = 0; joint < joints.size(); ++joint) {
    if (joints[joint].identity.serial != 0) order.push_back(joint);
  }
  sort_by(order, [&](uint32_t joint) { return joints[joint].identity.serial; });
  return order;
}

/// Gives each 0 a slot, and appends the slots that were skipped. Returns the fault, if there is one.
std::string complete(std::vector<Id>& ids, const char* kind) {
  std::vector<bool> taken(ids.size());
  for (const Id id : ids) {
    if (id == 0) continue;
    const auto slot = uint32_t(id);
    const auto fault = [&](const char* what) {
      return std::string("the ") + kind + " id " + std::to_string(id) + what;
    };
    if (id == slot || slot >= ids.size() + most_skipped_slots) return fault(" is not one that a world gives");
    if (slot >= taken.size()) taken.resize(size_t{slot} + 1);
    if (taken[slot]) return fault(" clashes with an earlier one");
    taken[slot] = true;
  }
  ids.resize(taken.size());
  uint32_t slot = 0;
  for (Id& id : ids) {
    if (id != 0) continue;
    while (taken[slot]) ++slot;
    id = make_id(slot++, {.generation = 1});
  }
  return {};
}

}  // namespace
}  // namespace tumble::core::TUMBLE_DIM

namespace tumble::detail {

using namespace core;
using namespace core::TUMBLE_DIM;

template <int D>
std::vector<nd::Joint<D>> joints_by_age(const nd::World<D>& world) {
  const WorldBase& data = WorldData<D>::of(world);
  std::vector<nd::Joint<D>> found;
  for (const uint32_t joint : oldest_first(data.dynamics->joints.records()))
    found.push_back(data.handle<nd::Joint<D>>(joint, data.dynamics->joints.record(joint).identity));
  return found;
}

template <int D>
IdLists spare_ids(const nd::BasicWorld<D>& world) {
  WorldBase& data = WorldData<D>::of(world);
  IdLists spare;
  if (data.dynamics != nullptr) {
    for (const uint32_t joint : oldest_first(data.dynamics->joints.records())) {
      const uint32_t body = data.dynamics->joints.record(joint).body[0];
      if (data.space.body(body).hidden) spare.bodies.push_back(make_id(body, data.space.body(body).identity));
    }
  }
  for_kinds(data, spare, [](std::vector<Id>& ids, const char* /*kind*/, IndexPool pool, const auto& records) {
    while (pool.count() < pool.end()) {
      const uint32_t slot = pool.take();
      ids.push_back(make_id(slot, {.generation = max(records[slot].identity.generation + 1, 1U)}));
    }
  });
  return spare;
}

template <int D>
Result<> plan_ids(nd::BasicWorld<D>& world, const IdLists& ids) {
  WorldBase& data = WorldData<D>::of(world);
  IdLists plan = ids;
  std::string fault;
  for_kinds(data, plan, [&](std::vector<Id>& list, const char* kind, const IndexPool& pool, const auto& /*records*/) {
    if (pool.end() > 0) fault = "ids can be planned only for a world that has never had objects";
    if (fault.empty()) fault = complete(list, kind);
  });
  if (!fault.empty()) return Error{fault};

  data.space.plan_ids(plan.bodies, plan.colliders);
  if (data.dynamics != nullptr) data.dynamics->joints.plan_ids(plan.joints);
  for_plain_kinds(data, plan, [](const std::vector<Id>& list, const char* /*kind*/, IndexPool& pool, auto& records) {
    plan_slots(pool, records, list);
  });
  return {};
}

template std::vector<nd::Joint<dim>> joints_by_age(const nd::World<dim>&);
template IdLists spare_ids(const nd::BasicWorld<dim>&);
template Result<> plan_ids(nd::BasicWorld<dim>&, const IdLists&);

}  // namespace tumble::detail
