// Very stiff rows between a few bodies, solved all at once.
//
// The unknowns are the changes of the bodies' velocities, scaled so that the mass matrix is the identity. Each row's
// impulse is a clamped linear function of its speed. Newton's method, started from the last answer's set of active
// rows, mostly finds the answer in one step. If it does not within a few, rows are only released until the impulses are
// allowed, and these are scaled back until they add no energy. Rows may repeat each other.
#pragma once

#include <array>

#include "base/skyline.hpp"
#include "math/dimension.hpp"

namespace tumble::core::TUMBLE_DIM {

/// A body's degrees of freedom: the linear ones first.
inline constexpr int freedoms = dim == 2 ? 3 : 6;
using Freedoms = std::array<double, freedoms>;

/// A 2D angular quantity is its own only component.
template <class T>
auto& component(T& angular, [[maybe_unused]] int axis) {
  if constexpr (Scalar<T>)
    return angular;
  else
    return angular[axis];
}

struct StiffRow {
  enum Shape : uint8_t {
    Interval,   ///< Its impulse lies between `low` and `high`.
    DiscFirst,  ///< Its impulse and the next row's lie in a disc of radius `high`.
    DiscSecond,
  };

  /// `none` for a body that cannot be moved.
  uint32_t body[2] = {none, none};
  Freedoms jacobian[2] = {};
  Shape shape = Interval;
  /// Before clamping, the impulse is `offset` - `weight` * (the change of the row's speed).
  double weight = 0;
  double offset = 0;
  double low = 0;
  double high = 0;
  /// The guess going in, and the answer coming out.
  double impulse = 0;
};

double row_speed(const StiffRow& row, const Array<Freedoms>& velocities);

class RowSystem {
 public:
  /// In so many steps rows may join the active set as well as leave it.
  static constexpr int free_steps = 8;

  Array<StiffRow> rows;
  /// By body: the answer.
  Array<Freedoms> changes;

  /// `first_neighbours` has for each body the lowest that shares a row with it, or itself.
  void reset(std::span<const uint32_t> first_neighbours);
  /// After a change to the rows' Jacobians, weights or number.
  void rows_changed() { factored_ = false; }

  /// Starts from the rows' impulses.
  void begin();
  /// One step of Newton's method. Returns whether it is done. The bounds may change between steps.
  bool improve();
  /// Makes an unfinished solve safe.
  void end();

 private:
  /// What a row does near the present guess.
  struct Local {
    double speed = 0;  ///< Its change so far.
    double rate = 0;   ///< The change of that along the step.
    double impulse = 0;
    double gain = 0;  ///< How fast the impulse falls as the speed rises; in a disc's rim, along the rim.
    double rim = 0;   ///< This row's part of the rim's direction; 0 for both rows inside the disc.
  };

  void linearize(Array<Local>& into) const;
  void guess_from_impulses();
  void hold_reversals();
  void release_overshoots();
  [[nodiscard]] double wanted(size_t index) const;
  void factor();
  void add_outer(const StiffRow& row, const Freedoms* jacobian, double gain);
  [[nodiscard]] double predicted_impulse(size_t index) const;

  SkylineSystem matrix_;
  bool factored_ = false;
  int steps_ = 0;
  bool exact_ = false;
  Array<Local> now_, after_, assembled_;
  Array<Freedoms> step_;
  Array<double> flat_;
};

}  // namespace tumble::core::TUMBLE_DIM
