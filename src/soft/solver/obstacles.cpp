#include "soft/solver/obstacles.hpp"

#include <numeric>

#include "soft/solver/contact.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

float radius_of(const SoftModel& model) { return model.type() == SoftType::Solid ? 0 : model.radius; }

SoftObstacle obstacle_of(const ClusterState& state, const Counterpart& counterpart) {
  const Part& part = counterpart.part;
  const float radius = radius_of(*state.members[counterpart.member].model);
  SoftObstacle obstacle{.center = part.origin,
                        .axes = part.core == Core::Point ? to_matrix(Rotation{}) : part.axes,
                        .half = part.core == Core::Box ? part.half : Vec{},
                        .endless = part.core == Core::Plane,
                        .radius = part.radius + radius,
                        .shift = counterpart.belt * state.substep,
                        .friction = counterpart.friction,
                        .push = tuning::soft_push_speed * state.meter * state.substep,
                        .touch = tuning::slop * state.meter / 2,
                        .leap = part.core == Core::Plane ? far_away : (part.inner_radius + radius) / 2};
  if (part.core == Core::Segment) obstacle.half = abs(transposed_times(part.axes, part.half));
  if (counterpart.proxy == none) return obstacle;
  const Proxy& proxy = state.proxies[counterpart.proxy];
  obstacle.turn = proxy.turn - proxy.last_turn;
  const Matrix<dim> turned = to_matrix(normalized(small_turn(obstacle.turn) * proxy.turned));
  const Vec arm = turned * (part.origin - counterpart.center);
  obstacle.center = counterpart.center + proxy.travel + arm;
  obstacle.shift += proxy.travel - proxy.last_travel + cross(obstacle.turn, arm);
  for (Vec& axis : obstacle.axes.column) axis = turned * axis;
  return obstacle;
}

/// Follows a particle along its path, and adds what it meets to the first lane. Returns how far that moved it.
float solve_leap(ClusterState& state, ObstacleRun& run, uint32_t row) {
  const SoftModel& model = *state.members[state.counterparts[run.counterpart].member].model;
  SoftContact contact{
      .row = {row}, .radius = max(radius_of(model), state.skin_of(model)), .counterpart = run.counterpart, .own = 1};
  ContactView<1, 0> view(state, contact);
  // By its inset, a corner could be left beyond the middle of a thin wall.
  const Vec inset = std::exchange(state.insets[row], {});
  view.measure(0);
  const bool meets = view.review();
  state.insets[row] = inset;
  if (!meets) return 0;
  run.sums.approach[0] =
      max(run.sums.approach[0], (view.separation<false>() - view.separation<true>()) / state.substep);
  const float depth = view.solve();
  run.sums.touching = true;
  run.sums.sum[ObstacleSums::Impulse][0] += contact.impulse;
  for (int axis = 0; axis < dim; ++axis) {
    run.sums.sum[ObstacleSums::Normal + axis][0] += contact.normal[axis] * contact.impulse;
    run.sums.sum[ObstacleSums::Point + axis][0] += state.at[row].value[axis] * contact.impulse;
    run.sums.sum[ObstacleSums::Friction + axis][0] += contact.friction[axis];
  }
  return depth;
}

}  // namespace

bool is_obstacle(const ClusterState& state, const Counterpart& counterpart) {
  const Core core = counterpart.part.core;
  return (core == Core::Point || core == Core::Segment || core == Core::Box || core == Core::Plane) &&
         counterpart.one_way == Vec{} && !state.members[counterpart.member].is_rope() &&
         (counterpart.proxy == none || !state.proxies[counterpart.proxy].yields);
}

float solve_obstacle(ClusterState& state, ObstacleRun& run, bool takes, Array<uint32_t>& unsure) {
  const Counterpart& counterpart = state.counterparts[run.counterpart];
  SoftObstacle obstacle = obstacle_of(state, counterpart);
  if (const SoftModel& model = *state.members[counterpart.member].model; model.type() == SoftType::Cloth) {
    obstacle.supports = state.supports.empty() ? nullptr : state.supports.data();
    obstacle.until = state.lapse();
    obstacle.bearing = tuning::soft_bearing * model.radius;
    obstacle.takes = takes ? square(state.substep) : 0;
  }
  const uint32_t count = state.kernels->obstruct(
      {.at = state.at.data(), .last = state.last.data(), .substep = state.substep}, obstacle,
      &state.obstructed[run.rows.begin], run.rows.size(), run.sums, at_least(unsure, run.rows.size()));
  float most = 0;
  for (uint32_t index = 0; index < count; ++index) most = max(solve_leap(state, run, unsure[index]), most);
  return most;
}

SoftTouch touch_of(const ClusterState& state, const ObstacleRun& run) {
  const auto total = [&](int which) {
    return std::accumulate(run.sums.sum[which], run.sums.sum[which] + block_lanes, 0.0f);
  };
  const Counterpart& counterpart = state.counterparts[run.counterpart];
  SoftTouch touch{.collider = counterpart.collider,
                  .touching = run.sums.touching,
                  .impulse = total(ObstacleSums::Impulse),
                  .approach_speed = std::ranges::max(run.sums.approach)};
  touch.weight = touch.impulse;
  for (int axis = 0; axis < dim; ++axis) {
    touch.normal[axis] = total(ObstacleSums::Normal + axis);
    touch.point[axis] = total(ObstacleSums::Point + axis);
    touch.friction[axis] = total(ObstacleSums::Friction + axis);
  }
  touch.point -= touch.normal * radius_of(*state.members[counterpart.member].model);
  return touch;
}

}  // namespace tumble::core::TUMBLE_DIM
