// Very stiff rows between a few bodies, solved all at once.
//
// The unknowns are the changes of the bodies' velocities, scaled so that the mass matrix is the identity. Each row's
// impulse is a clamped linear function of its speed, so the answer is the least of a convex cost (Castro, Permenter and
// Han, 2022). Newton's method, started from the last answer's set of rows that hold, mostly finds it in one step. A
// line search makes every step lower the cost, so an unfinished solve is near it too. Rows may repeat each other.
#pragma once

#include <array>
#include <utility>

#include "base/skyline.hpp"
#include "dynamics/solver/kernels.hpp"

namespace tumble::core::TUMBLE_DIM {

using Freedoms = std::array<double, freedoms>;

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
  double free_speed = 0;  ///< With no impulse on any row.
  double low = 0;
  double high = 0;
  /// The guess going in, and the answer coming out.
  double impulse = 0;
};

double row_speed(const StiffRow& row, const Array<Freedoms>& velocities);

class RowSystem {
 public:
  Array<StiffRow> rows;
  /// By body: the answer.
  Array<Freedoms> changes;

  /// `first_neighbours` has for each body the lowest that shares a row with it, or itself.
  void reset(std::span<const uint32_t> first_neighbours);

  /// Starts from the rows' impulses.
  void begin();
  /// One step of Newton's method. Returns whether it is done.
  bool improve();
  /// Sees that an unfinished solve adds no energy.
  void end(bool done);

 private:
  /// What a row does near the present guess.
  struct Local {
    double impulse = 0;
    double gain = 0;  ///< How fast the impulse falls as the speed rises; in a disc's rim, along the rim.
    double rim = 0;   ///< This row's part of the rim's direction; 0 for both rows inside the disc.
  };

  [[nodiscard]] Local holding(size_t index) const;
  std::pair<double, double> linearize(double share, Array<Local>& into) const;
  void bound_impulses();
  double apply_impulses();
  void sweep();
  void find_step();
  [[nodiscard]] bool model_holds() const;
  double search_line(std::pair<double, double> at_end);
  void factor();
  void add_outer(const StiffRow& row, const Freedoms* jacobian, double gain);
  [[nodiscard]] double predicted_impulse(size_t index) const;

  SkylineSystem matrix_;
  bool factored_ = false;
  Array<double> guess_;
  double guess_cost_ = 0;
  Array<double> speeds_;  ///< Their changes so far.
  Array<double> rates_;   ///< And along the step.
  Array<Local> model_, trial_, assembled_;
  Array<Freedoms> step_;
  Array<double> flat_;
};

}  // namespace tumble::core::TUMBLE_DIM
