// A body's count of whole turns, which it has only in the plane.
#pragma once

#include "math/angles.hpp"
#include "math/dimension.hpp"

namespace tumble::core::TUMBLE_DIM {

template <class AnyMotion>
int turns_of(const AnyMotion& motion) {
  if constexpr (dim == 2)
    return int(clamp(rounded((motion.rough_angle - motion.at.rotation.angle()) / (2 * pi)), -1e6f, 1e6f));
  else
    return 0;
}

inline constexpr double full_turn = 6.283185307179586;

}  // namespace tumble::core::TUMBLE_DIM
