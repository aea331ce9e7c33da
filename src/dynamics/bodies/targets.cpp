#include "dynamics/bodies/targets.hpp"

namespace tumble::core::TUMBLE_DIM {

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

}  // namespace tumble::core::TUMBLE_DIM
