// Where a rope is pinched, Newton's method may wander and never settle, and its last iterate could fling the load. So
// such a solve ends where its step was the smallest.
#include <numeric>

#include "soft/solver/rope_system.hpp"

namespace tumble::core::TUMBLE_DIM {

void RopeSystem::keep_if_best() {
  const double step = std::inner_product(step_.begin(), step_.end(), step_.begin(), 0.0);
  if (!(step < best_.step)) return;
  best_.step = step;
  best_.moved = moved_;
  best_.tensions = state_.tensions;
  best_.touches = touches_;
  best_.ties = ties_;
  best_.contacts.clear();
  for (const Touch& touch : touches_) best_.contacts.push_back(state_.contacts[touch.contact]);
}

void RopeSystem::go_back_to_best() {
  if (best_.step == infinity) return;
  for (size_t i = 0; i < step_.size(); ++i) step_[i] = best_.moved[i] - moved_[i];
  move_nodes(1);
  state_.tensions = best_.tensions;
  touches_ = best_.touches;
  ties_ = best_.ties;
  for (size_t i = 0; i < touches_.size(); ++i) state_.contacts[touches_[i].contact] = best_.contacts[i];
}

}  // namespace tumble::core::TUMBLE_DIM
