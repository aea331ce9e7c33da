// Target poses: each is turned into a velocity before every step, so that contacts and joints see ordinary motion.
#pragma once

#include "base/table.hpp"
#include "math/dimension.hpp"

namespace tumble::core::TUMBLE_DIM {

class Targets {
 public:
  struct Target {
    uint32_t body = none;
    Pose pose;
    /// 0 once it has arrived, and `unscheduled` until the number of steps is known.
    int steps_left = 0;
  };
  static constexpr int unscheduled = -1;

  /// The pose that a body has yet to reach, or null.
  [[nodiscard]] const Pose* find(uint32_t body) const;
  /// Unless `spread_over` comes first, the body arrives in the next step.
  void set(uint32_t body, const Pose& pose);
  /// Forgets a body's target and leaves its velocity alone. Returns whether it had one.
  bool cancel(uint32_t body);
  /// Gives the new targets this many steps.
  void spread_over(int steps);
  /// Counts a step off each target, and calls `steer(target)` first. One that has arrived is then forgotten.
  template <class Steer>
  void advance(const Steer& steer) {
    for (size_t place = targets_.size(); place-- > 0;) {
      Target& target = targets_.edit(place);
      if (target.steps_left == unscheduled) target.steps_left = 1;
      steer(std::as_const(target));
      if (target.steps_left-- == 0) cancel(target.body);
    }
  }

 private:
  friend StateAccess;

  [[nodiscard]] uint32_t place_of(uint32_t body) const { return body < places_.size() ? places_[body] : none; }

  Table<Target> targets_;
  Table<uint32_t> places_;  ///< By body, and only as long as needed.
};

}  // namespace tumble::core::TUMBLE_DIM
