// The API of time: frames, interpolated poses and target poses.
#include "world/common/call.hpp"
#include "world/step/simulated_world.hpp"

namespace tumble::nd {

using namespace core;
using namespace core::TUMBLE_DIM;

template <int D>
int World<D>::advance(double frame_seconds) {
  SimulatedWorld& world = SimulatedWorld::of(*this);
  const Call call = edit(world, "World::advance");
  if (!call || !call.not_negative("frame_seconds", frame_seconds) || !world.begin_steps("World::advance")) return 0;
  const int steps = world.state.clock.steps_due(frame_seconds, world.state.time_step);
  world.run(steps, float(world.state.time_step), true);
  return steps;
}

template <int D>
float World<D>::interpolation_fraction() const {
  return SimulatedWorld::of(*this).state.clock.fraction();
}

template <int D>
double World<D>::time_scale() const {
  return SimulatedWorld::of(*this).state.clock.time_scale;
}

template <int D>
void World<D>::set_time_scale(double scale) {
  const Call call = edit(WorldData::of(*this), "World::set_time_scale");
  if (call && call.not_negative("time_scale", scale)) SimulatedWorld::of(*this).state.clock.time_scale = scale;
}

template <int D>
bool World<D>::paused() const {
  return SimulatedWorld::of(*this).state.clock.paused;
}

template <int D>
void World<D>::set_paused(bool paused) {
  if (edit(WorldData::of(*this), "World::set_paused")) SimulatedWorld::of(*this).state.clock.paused = paused;
}

template <int D>
Pose<D> Body<D>::interpolated_pose() const {
  const Call call = read(*this, "Body::interpolated_pose");
  if (!call) return {};
  if (call.world().dynamics == nullptr) return pose();
  const WorldState& state = static_cast<const SimulatedWorld&>(call.world()).state;
  return state.pose_history.pose_at(call.space(), call.index(), state.clock.fraction());
}

template <int D>
void Body<D>::set_target_pose(const Pose<D>& pose) const {
  const Call call = edit_dynamics(*this, "Body::set_target_pose");
  const bool accepted = call && call.finite("position", pose.position) && call.rotation("rotation", pose.rotation) &&
                        call.require(call.body().type != BodyType::Static, "a static body can only be teleported");
  if (accepted && call.body().enabled)
    call.dynamics().targets.set(call.index(), {pose.position, renormalized(pose.rotation)});
}

template <int D>
std::optional<Pose<D>> Body<D>::target_pose() const {
  const Call call = read_dynamics(*this, "Body::target_pose");
  const Pose<D>* target = call ? call.dynamics().targets.find(call.index()) : nullptr;
  return target != nullptr ? std::optional(*target) : std::nullopt;
}

TUMBLE_INSTANTIATE(World)
TUMBLE_INSTANTIATE(Body)

}  // namespace tumble::nd
