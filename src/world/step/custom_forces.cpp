#include "world/step/custom_forces.hpp"

#include <numeric>

#include "dynamics/graph/dynamics.hpp"
#include "world/common/call.hpp"

namespace tumble::core::TUMBLE_DIM {

void CustomForces::run(WorldBase& world) {
  const Space& space = world.space;
  const Call call = read(world, "ForceOptions::function");
  for (uint32_t index = 0; index < generators.records.size(); ++index) {
    const Generator& generator = generators.records[index];
    if (generator.identity.serial == 0 || !generator.enabled) continue;
    if (generator.has_bodies) {
      candidates_.clear();
    } else if (generator.wakes) {
      candidates_.resize(space.bodies().size());
      std::iota(candidates_.begin(), candidates_.end(), 0U);
    } else {
      candidates_.assign(world.dynamics->awake.dynamic().begin(), world.dynamics->awake.dynamic().end());
    }
    generators.for_bodies(space, generator, candidates_, [&](uint32_t body) {
      if ((!space.body(body).awake && !generator.wakes) || !generator.covers(space.center(body))) return;
      const auto [force, torque] = functions[index](world.body_handle(body));
      if (!call.finite("force", force) || !call.finite("torque", torque)) return;
      const float idle_time = world.dynamics->awake.idle_time(body);
      world.dynamics->apply_force(body, force, torque);
      if (!generator.wakes) world.dynamics->awake.write_idle_times().edit(body) = idle_time;
    });
  }
}

}  // namespace tumble::core::TUMBLE_DIM
