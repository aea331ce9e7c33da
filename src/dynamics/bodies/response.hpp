// The hot record of a body, over a number type: floats in the world's tables, wide floats in a kernel.
#pragma once

#include "collision/records/rows.hpp"

#if TUMBLE_DIMENSIONS == 2
#include "dynamics/bodies/2d/spin.hpp"
#else
#include "dynamics/bodies/3d/spin.hpp"
#endif

namespace tumble::core::TUMBLE_DIM {

/// How a body answers to forces. The default is that of a kinematic body.
template <class T>
struct TUMBLE_ROW(T) ResponseOf {
  VecOf<T> inverse_mass;   ///< Per world axis, with the linear factor.
  VecOf<T> gravity_scale;  ///< Likewise.
  VecOf<T> force;
  AngularOf<T> torque{};
  SpinResponseOf<T> spin;
  T linear_damping{};
  T angular_damping{};
  T max_speed{infinity};
  T max_extent{};   ///< The farthest that any point lies from the centre of mass.
  T sleep_speed{};  ///< It is idle while no point of it is faster. Negative if it may not sleep.
  /// It is swept if it deviates farther than this from the motion that its contacts were made for.
  T sweep_distance{infinity};
  T length_scale{};  ///< The length that the solver's tolerance is a share of.
};

using Response = ResponseOf<float>;

}  // namespace tumble::core::TUMBLE_DIM
