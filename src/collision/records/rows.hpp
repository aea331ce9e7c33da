// The hot records of the collision layer, over a number type: floats in the world's tables, wide floats in a kernel.
#pragma once

#include "math/angles.hpp"
#include "math/dimension.hpp"

namespace tumble::core::TUMBLE_DIM {

/// Where a body's centre of mass is. The position is the sum of two floats, which gives kernels 48 bits of it.
template <class T>
struct PlacementOf {
  VecOf<T> high;
  VecOf<T> low;
  RotationOf<T> rotation;
};

template <class T>
struct TUMBLE_ROW(T) MotionOf {
  VecOf<T> velocity;
  AngularOf<T> spin{};
  PlacementOf<T> at;
#if TUMBLE_DIMENSIONS == 2
  T rough_angle{};  ///< With whole turns.
#endif

  /// Counts its turns on from `before`, since when it has turned by about `angle`.
  TUMBLE_INLINE void count_turns([[maybe_unused]] const MotionOf& before, [[maybe_unused]] T angle) {
#if TUMBLE_DIMENSIONS == 2
    rough_angle = recounted(before.rough_angle + angle, at.rotation);
#endif
  }
  void stop() {
    velocity = {};
    spin = {};
  }
};

template <class T>
TUMBLE_INLINE VecOf<T> offset_between(const PlacementOf<T>& from, const PlacementOf<T>& to) {
  return (to.high - from.high) + (to.low - from.low);
}

/// Adds `shift` to the position. What the high part rounds away goes to the low part (Knuth's two-sum).
template <class T>
TUMBLE_INLINE void shift_by(PlacementOf<T>& at, const VecOf<T>& shift) {
  const VecOf<T> added = at.low + shift, sum = at.high + added, taken = sum - at.high;
  at.low = (at.high - (sum - taken)) + (added - taken);
  at.high = sum;
}

/// The room that a collider takes, along its body's axes and from its centre of mass.
template <class T>
struct TUMBLE_ROW(T) ExtentOf {
  VecOf<T> center;
  VecOf<T> half;  ///< Of the box around its core.
  T rounding{};
  T radius{};      ///< Of the ball about `center` that holds it.
  T max_extent{};  ///< The farthest that its core lies from the centre of mass.
  T margin{};      ///< Within which it makes contacts before it touches.
};

/// A collider's box in the broad phase: all that it can reach in the next step, and some more.
template <class T>
struct TUMBLE_ROW(T) FatBoundsOf {
  VecOf<T> min;
  VecOf<T> max;
};

/// How two colliders' bodies lay when the pair was last looked at, and how far they may move before the next look.
template <class T>
struct PairCacheOf {
  VecOf<T> offset;         ///< Of b's centre in a's frame.
  RotationOf<T> rotation;  ///< Of b in a's frame.
  T allowance{-1.0f};      ///< Negative forces a look.
  T max_extent{};          ///< Of b's collider.
  T radial{};              ///< 1 if both are balls about their centres of mass, so that only distance matters.
};

using Placement = PlacementOf<float>;
using Motion = MotionOf<float>;
using Extent = ExtentOf<float>;
using FatBounds = FatBoundsOf<float>;
using PairCache = PairCacheOf<float>;

/// What the step reads of every awake pair.
struct alignas(64) PairEntry {
  PairCache cache;
  uint32_t body[2];
  uint32_t collider[2];
  uint32_t id;
};
static_assert(sizeof(PairEntry) == 64);

}  // namespace tumble::core::TUMBLE_DIM
