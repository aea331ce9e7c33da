// A step's turn of a body that may spin at any speed.
#pragma once

#include "math/dimension.hpp"

namespace tumble::core::TUMBLE_DIM {

/// `small_turn`, or no turn where that overflows. A spin that the solver takes in substeps can do so in a whole step.
inline Rotation safe_turn(const Angular& angle) {
  const Rotation turn = small_turn(angle);
  return is_rotation(turn) ? turn : Rotation{};
}

/// `Rotation::from_angle` but for rounding. Up to a radian or two, a short series is several times quicker.
inline Rotation quick_turn(const Angular& angle) {
  const Angular part = angle * (dim == 2 ? 1.0f : 0.5f);
  const float x = length_squared(part);
  if (!(x <= 1)) return Rotation::from_angle(angle);
  const float cosine =
      1 - x * (1.0f / 2 - x * (1.0f / 24 - x * (1.0f / 720 - x * (1.0f / 40320 - x * (1.0f / 3628800)))));
  const Angular sine = part * (1 - x * (1.0f / 6 - x * (1.0f / 120 - x * (1.0f / 5040 - x * (1.0f / 362880)))));
#if TUMBLE_DIMENSIONS == 2
  return {cosine, sine};
#else
  return {sine.x, sine.y, sine.z, cosine};
#endif
}

}  // namespace tumble::core::TUMBLE_DIM
