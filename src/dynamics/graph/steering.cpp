// Turns target poses into velocities.
#include "dynamics/graph/dynamics.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

/// What to give `small_turn` for it to turn by exactly `angle`, which is at most half a turn.
Angular undo_small_turn(const Angular& angle) {
  const double size = min(length(angle), 3.14f);
  if (size < 0.01) return angle;
  const double sine = exact::sin(size / 2), cosine = exact::cos(size / 2);
  double given = size;
  for (int round = 0; round < 6; ++round) {
    const double squared = square(given), miss = given * (0.5 - squared / 120) * cosine - (1 - squared / 10) * sine;
    given -= miss / ((0.5 - squared / 40) * cosine + given / 5 * sine);
  }
  return angle * float(given / size);
}

void steer_one(Dynamics& dynamics, const Targets::Target& target) {
  const Space& space = dynamics.space;
  const auto substeps = float(dynamics.settings().substeps), steps = float(target.steps_left);
  const Vec offset = target.pose.world_point(space.body(target.body).local_center) - space.center(target.body);
  const Angular turn = (target.pose.rotation * inverse(space.motion(target.body).at.rotation)).angle();
  // What is left is rounding, and chasing it would keep the body and its load awake for good.
  Vec velocity = length(offset) > 1e-6f * space.units_per_meter() ? offset / (steps * space.time_step()) : Vec{};
  const Angular spin =
      length(turn) > 1e-6f ? undo_small_turn(turn / (steps * substeps)) * (substeps / space.time_step()) : Angular{};
  if (space.is_dynamic(target.body)) {
    const Vec gravity = dynamics.settings().gravity * dynamics.bodies.response(target.body).gravity_scale;
    velocity -= gravity * (space.time_step() * (substeps + 1) / (2 * substeps));
    const float max_speed = dynamics.bodies.settings(target.body).max_speed;
    if (length(velocity) > max_speed) velocity *= max_speed / length(velocity);
  } else if (velocity == Vec{} && spin == Angular{} && !space.body(target.body).awake) {
    return;
  }
  dynamics.set_velocity(target.body, velocity, spin);
}

}  // namespace

void Dynamics::steer_to_targets() {
  targets.advance([&](const Targets::Target& target) {
    if (target.steps_left > 0)
      steer_one(*this, target);
    else if (!space.is_dynamic(target.body) && space.body(target.body).awake)
      set_velocity(target.body, {}, {});
  });
}

void Dynamics::drop_target(uint32_t body) {
  if (targets.cancel(body) && !space.is_dynamic(body)) set_velocity(body, {}, {});
}

}  // namespace tumble::core::TUMBLE_DIM
