// Frames of any length on top of fixed steps: how many steps are due, and the poses between the last two.
#pragma once

#include "dynamics/graph/dynamics.hpp"

namespace tumble::core::TUMBLE_DIM {

struct FrameClock {
  double time_scale = 1;
  int max_catch_up_steps = 8;
  bool paused = false;
  /// The time that has passed and not been simulated, in steps: less than one.
  double owed = 0;

  /// Lets a frame pass, and gives the number of steps to run for it.
  int steps_due(double frame_seconds, double time_step);
  [[nodiscard]] float fraction() const { return float(clamp(owed, 0, 1)); }
};

/// Where the bodies were before and after the last step of an `advance`.
class PoseHistory {
 public:
  /// Around the part of a step that moves the bodies.
  void start(const Dynamics& dynamics);
  void finish(const Dynamics& dynamics);
  /// A body's pose a fraction of the way through the last step, or its present pose if that step kept none.
  [[nodiscard]] Pose pose_at(const Space& space, uint32_t body, float fraction) const;

 private:
  friend StateAccess;

  struct Interval {
    uint64_t serial = 0;
    uint64_t step = 0;  ///< The count of steps at its end.
    Pose from;
    Pose to;
  };

  Table<Interval> intervals_;  ///< By body, and empty until the first `advance`.
};

/// The forces that the game applied before a call. Each step of the call feels them, while a force that a listener
/// applies acts in one step only.
class HeldForces {
 public:
  void take(Dynamics& dynamics);
  void apply(Dynamics& dynamics) const;
  /// At the end of a call: what has gathered by now belongs to the next step, however many frames away that is.
  void keep_leftovers(const Dynamics& dynamics);

 private:
  friend StateAccess;

  struct Entry {
    uint32_t body;
    uint64_t serial;
    Vec force;
    Angular torque;
  };

  static void copy_gathered(const Dynamics& dynamics, Table<Entry>& entries);

  Table<Entry> held_;
  Table<Entry> leftovers_;
};

}  // namespace tumble::core::TUMBLE_DIM
