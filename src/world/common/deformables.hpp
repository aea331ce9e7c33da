// All that a world knows of soft bodies and liquids. It has none of this until the first is added, so other games link
// none.
#pragma once

#include <functional>

#include "collision/space/is_liquid.hpp"
#include "tumble/force.hpp"
#include "world/common/watches.hpp"

namespace tumble::core::TUMBLE_DIM {

class Deformables : public OnHeap {
 public:
  /// What the points have beyond their bodies' own motion.
  struct Totals {
    double kinetic_energy = 0;
    AngularOf<double> angular_momentum{};
  };

  Deformables() = default;
  Deformables(const Deformables&) = delete;
  Deformables& operator=(const Deformables&) = delete;
  virtual ~Deformables() = default;

  // In the order of the step.
  virtual void before_controllers() = 0;
  virtual void before_solve() = 0;
  virtual void after_solve(bool interpolated) = 0;
  virtual void after_sleep() = 0;

  /// For any pair, which may have no soft side.
  virtual void pair_changed(uint32_t pair, bool ending) = 0;
  /// These two return false if the pair is not one of theirs.
  virtual bool judge(Watch& watch) = 0;
  virtual bool describe(uint32_t pair, ContactEvent& event) = 0;

  /// Pushes the particles of a liquid, and returns whether there were any. `reach_of(offset)` gives the share of the
  /// blast that comes so far from its centre.
  virtual bool explode(uint32_t /*body*/, const nd::Explosion<dim>& /*blast*/,
                       const std::function<float(const Vec&)>& /*reach_of*/) {
    return false;
  }

  [[nodiscard]] virtual uint64_t hash(uint64_t so_far) const = 0;
  [[nodiscard]] virtual Totals totals() const = 0;
  /// The worst give of those that are awake, over the tolerance.
  [[nodiscard]] virtual float error() const = 0;
};

}  // namespace tumble::core::TUMBLE_DIM
