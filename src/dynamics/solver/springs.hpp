// How stiff the wide solver's constraints are. The survey judges from the same figures where that is not enough.
#pragma once

#include "dynamics/solver/kernels.hpp"

namespace tumble::core::TUMBLE_DIM {

struct ConstraintSpring {
  float period;  ///< How many substeps it takes to swing.
  float damping_ratio;

  /// For a unit of mass.
  [[nodiscard]] float stiffness(float substep) const { return square(frequency(substep)); }
  [[nodiscard]] SoftnessOf<float> softness(float substep) const {
    const float turn = substep * frequency(substep), damping = 2 * damping_ratio + turn, firmness = turn * damping;
    return {frequency(substep) / damping, firmness / (1 + firmness), 1 / (1 + firmness)};
  }

 private:
  [[nodiscard]] float frequency(float substep) const { return 2 * pi * (1 / (period * substep)); }
};

/// With shorter periods a pile would jitter.
inline constexpr ConstraintSpring contact_spring{8, 10}, anchored_spring{4, 10}, joint_spring{4, 2};
/// The contacts of an island that takes more substeps. A column can bear this, and so needs fewer of them. The four
/// points of a face in 3D begin to jitter sooner than the two in 2D.
inline constexpr ConstraintSpring column_spring{dim == 2 ? 4 : 5, 10};

}  // namespace tumble::core::TUMBLE_DIM
