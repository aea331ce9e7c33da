#include "dynamics/bodies/targets.hpp"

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
  const auto substeps = float(dynamics.settings.substeps), steps = float(target.steps_left);
  const Vec offset = target.pose.world_point(space.bodies[target.body].local_center) - space.center(target.body);
  const Angular turn = (target.pose.rotation * inverse(space.motions[target.body].at.rotation)).angle();
  // What is left is rounding, and chasing it would keep the body and its load awake for good.
  Vec velocity = length(offset) > 1e-6f * space.units_per_meter ? offset / (steps * space.time_step) : Vec{};
  const Angular spin =
      length(turn) > 1e-6f ? undo_small_turn(turn / (steps * substeps)) * (substeps / space.time_step) : Angular{};
  if (space.is_dynamic(target.body)) {
    const Vec gravity = dynamics.settings.gravity * dynamics.responses[target.body].gravity_scale;
    velocity -= gravity * (space.time_step * (substeps + 1) / (2 * substeps));
    const float max_speed = dynamics.traits[target.body].max_speed;
    if (length(velocity) > max_speed) velocity *= max_speed / length(velocity);
  } else if (velocity == Vec{} && spin == Angular{} && !space.bodies[target.body].awake) {
    return;
  }
  dynamics.set_velocity(target.body, velocity, spin);
}

}  // namespace

const Pose* Targets::find(uint32_t body) const {
  const uint32_t place = place_of(body);
  return place != none && targets_[place].steps_left != 0 ? &targets_[place].pose : nullptr;
}

void Targets::set(uint32_t body, const Pose& pose) {
  if (body >= places_.size()) places_.resize(body + 1, none);
  if (places_[body] == none) places_.edit(body) = uint32_t(targets_.size());
  put(targets_, places_[body], {body, pose, unscheduled});
}

bool Targets::cancel(uint32_t body) {
  const uint32_t place = place_of(body);
  if (place == none) return false;
  targets_.edit(place) = targets_.back();
  places_.edit(targets_.back().body) = place;
  places_.edit(body) = none;
  targets_.pop_back();
  return true;
}

void Targets::spread_over(int steps) {
  for (Target& target : targets_.edit_all()) {
    if (target.steps_left == unscheduled) target.steps_left = steps;
  }
}

void Targets::steer(Dynamics& dynamics) {
  for (size_t place = targets_.size(); place-- > 0;) {
    Target& target = targets_.edit(place);
    const uint32_t body = target.body;
    if (target.steps_left == 0) {
      if (!dynamics.space.is_dynamic(body) && dynamics.space.bodies[body].awake) dynamics.set_velocity(body, {}, {});
      cancel(body);
      continue;
    }
    target.steps_left = max(target.steps_left, 1);
    steer_one(dynamics, target);
    --target.steps_left;
  }
}

}  // namespace tumble::core::TUMBLE_DIM
