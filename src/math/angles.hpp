// Angles from rotations, in arithmetic that gives the same bits for a float and for each lane of a wide one.
#pragma once

#include "math/algebra.hpp"

namespace tumble::core {

/// For values below 2^22: the sum has no bits left for a fraction.
template <class T>
TUMBLE_INLINE T rounded(T value) {
  return (value + T(12582912.0f)) - T(12582912.0f);
}

template <class T>
TUMBLE_INLINE T rounded_down(T value) {
  const T nearest = rounded(value);
  return select(nearest > value, nearest - T(1.0f), nearest);
}

/// `size`, negated where `sign` is negative.
template <class T>
TUMBLE_INLINE T signed_as(T size, T sign) {
  return select(sign < T(0.0f), -size, size);
}

/// The angle of the point (x, y), from -pi to pi.
template <class T>
T arc_tangent(T y, T x) {
  const T small = min(abs(x), abs(y)), large = max(abs(x), abs(y));
  // Measured from the nearest multiple of an eighth turn, eight terms of the series reach single precision.
  const auto diagonal = small > large * T(0.41421356f);
  const T tangent = select(diagonal, small - large, small) * reciprocal_or_zero(select(diagonal, small + large, large));
  // In pairs, so that few of them wait for each other (Estrin's scheme).
  const T second = tangent * tangent, fourth = second * second;
  const auto pair = [&](float n) { return T(1 / n) - second * T(1 / (n + 2)); };
  const T sum = (pair(1) + fourth * pair(5)) + (fourth * fourth) * (pair(9) + fourth * pair(13));
  T angle = tangent * sum + select(diagonal, T(pi / 4), T(0.0f));
  angle = select(abs(y) > abs(x), T(pi / 2) - angle, angle);
  return signed_as(select(x < T(0.0f), T(pi) - angle, angle), y);
}

/// `angle`, plus the whole turns that bring it nearest to `hint`.
template <class T>
TUMBLE_INLINE T unwrapped(T angle, T hint) {
  return angle + rounded((hint - angle) * T(0.5f / pi)) * T(2 * pi);
}

/// An angle that has been added up, with its drift taken out by no trigonometry. It is right to a third of a radian,
/// which is enough to count turns. In space there is nothing to count.
template <int D, class T>
TUMBLE_INLINE T recounted(T rough_angle, const nd::Rotation<D, T>& turn) {
  if constexpr (D == 2)
    return unwrapped(signed_as((T(1.0f) - turn.cos) * T(pi / 2), turn.sin), rough_angle);
  else
    return rough_angle;
}

/// How far `to` is turned from `from` about their X axes, give or take whole turns.
template <int D, class T>
T twist_between(const nd::Rotation<D, T>& from, const nd::Rotation<D, T>& to) {
  const nd::Rotation<D, T> turn = inverse(from) * to;
  if constexpr (D == 2)
    return arc_tangent(turn.sin, turn.cos);
  else
    return T(2.0f) * arc_tangent(signed_as(turn.x, turn.w), abs(turn.w));
}

}  // namespace tumble::core
