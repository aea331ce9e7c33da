// Turns changes of sleep state into events, by comparing each body with what was last told of it.
#pragma once

#include "dynamics/graph/dynamics.hpp"
#include "world/common/world_base.hpp"

namespace tumble::core::TUMBLE_DIM {

/// Part of the world's state. While nothing asks for sleep events, it is empty and costs nothing.
class SleepWatch {
 public:
  /// The world's own wish for the events, apart from its listeners'.
  bool asked = false;

  /// Starts or stops following the bodies, as `asked` and the listeners require.
  void update(const WorldBase& world);
  /// Takes a body's present state as told.
  void assume_told(const Dynamics& dynamics, uint32_t body);
  /// After a step.
  void report(WorldBase& world);

 private:
  friend StateAccess;

  bool following_ = false;
  Table<SleepState> told_;  ///< By body.
  /// Those last told as awake or sleepy, which are all that can have fallen asleep.
  Table<uint32_t> restless_;
};

}  // namespace tumble::core::TUMBLE_DIM
