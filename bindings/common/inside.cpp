// What the bindings read straight from the engine's tables. It is compiled once for each dimension, as those are.
#include "base/float_mode.hpp"
#include "common/kinds.hpp"
#include "world/step/simulated_world.hpp"

namespace tumble::bindings {

using core::TUMBLE_DIM::SimulatedWorld;

template <int D>
WorldLink* link_of(const BasicWorld<D>& world) {
  return HandleAccess::link(::tumble::detail::WorldData<D>::of(world).template handle<Body<D>>({1, 1}));
}
template WorldLink* link_of(const BasicWorld<TUMBLE_DIMENSIONS>& world);

template <int D>
std::vector<BodyPose<D>> detail::poses_of(const BasicWorld<D>& basic, bool moved_only, bool interpolated) {
  const core::StandardFloatMode mode;
  const core::TUMBLE_DIM::WorldBase& world = ::tumble::detail::WorldData<D>::of(basic);
  const auto* simulated = world.dynamics != nullptr ? static_cast<const SimulatedWorld*>(&world) : nullptr;
  std::vector<BodyPose<D>> poses;
  const auto add = [&](uint32_t body) {
    const auto& record = world.space.body(body);
    if (record.identity.serial == 0 || record.hidden) return;
    BodyPose<D>& row = poses.emplace_back();
    world.assign(row.body, body, record.identity);
    row.user_data = record.identity.user_data;
    row.pose = interpolated && simulated != nullptr
                   ? simulated->state.pose_history.pose_at(world.space, body, simulated->state.clock.fraction())
                   : world.space.body_pose(body);
  };
  if (moved_only && simulated != nullptr) {
    const core::Array<uint32_t> moved = simulated->moved_bodies();
    poses.reserve(moved.size());
    for (const uint32_t body : moved) add(body);
  } else {
    poses.reserve(world.space.bodies().size());
    for (uint32_t body = 0; body < world.space.bodies().size(); ++body) add(body);
  }
  return poses;
}
template std::vector<BodyPose<TUMBLE_DIMENSIONS>> detail::poses_of(const BasicWorld<TUMBLE_DIMENSIONS>&, bool, bool);

}  // namespace tumble::bindings
