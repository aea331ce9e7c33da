// A step's turn of a body that may spin at any speed.
#pragma once

#include "math/dimension.hpp"

namespace tumble::core::TUMBLE_DIM {

/// `small_turn`, or no turn where that overflows. A spin that the solver takes in substeps can do so in a whole step.
inline Rotation safe_turn(const Angular& angle) {
  const Rotation turn = small_turn(angle);
  return is_rotation(turn) ? turn : Rotation{};
}

}  // namespace tumble::core::TUMBLE_DIM
