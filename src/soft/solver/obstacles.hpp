// Particles against rigid parts that are simple and do not yield, which is most of what cloth ever touches.
#pragma once

#include "soft/solver/cluster_state.hpp"

namespace tumble::core::TUMBLE_DIM {

[[nodiscard]] bool is_obstacle(const ClusterState& state, const Counterpart& counterpart);
/// With `takes`, it takes its particles' burdens. `unsure` is scratch.
/// Returns how far it moved any particle that could have leapt through.
float solve_obstacle(ClusterState& state, ObstacleRun& run, bool takes, Array<uint32_t>& unsure);
/// All that it has met since the last search.
[[nodiscard]] SoftTouch touch_of(const ClusterState& state, const ObstacleRun& run);

}  // namespace tumble::core::TUMBLE_DIM
