// Arithmetic beyond the public header's, written over a number type that is a float, a double or a wide float.
// Minimum and maximum are compare-and-select everywhere, because instruction sets disagree on zeros and NaNs.
#pragma once

#include <cmath>
#include <cstdint>
#include <type_traits>

#include "tumble/math.hpp"

// A short loop over the fields of a wide record must be unrolled for them to stay in registers. What is rare is kept
// out of line, so that the web package can load it apart.
#if defined(__GNUC__) || defined(__clang__)
#define TUMBLE_UNROLL _Pragma("GCC unroll 32")
#define TUMBLE_OUT_OF_LINE [[gnu::noinline]] inline
#else
#define TUMBLE_UNROLL
#define TUMBLE_OUT_OF_LINE inline
#endif

// What a kernel does once in a step, beside its many passes: in a download, its size counts for more than its speed.
#ifdef __wasm__
#define TUMBLE_COMPACT [[clang::minsize, clang::noinline]]
#else
#define TUMBLE_COMPACT
#endif

// A record over a number type T that kernels move between rows and lanes: as floats it fills whole groups of four.
#define TUMBLE_ROW(T) alignas(alignof(T) > 16 ? alignof(T) : 16)

namespace tumble::core {

template <class T>
concept Scalar = std::is_arithmetic_v<T>;

/// A scalar, or a wide float: in 2D also an angular quantity and an inertia.
template <class T>
concept Number = Scalar<T> || requires { T::lanes; };

template <Scalar T>
TUMBLE_INLINE constexpr T min(T a, T b) {
  return a < b ? a : b;
}
template <Scalar T>
TUMBLE_INLINE constexpr T max(T a, T b) {
  return a > b ? a : b;
}
template <Scalar T>
TUMBLE_INLINE constexpr T select(bool condition, T yes, T no) {
  return condition ? yes : no;
}
using std::abs;
using std::sqrt;

template <Number T>
TUMBLE_INLINE constexpr T clamp(T value, std::type_identity_t<T> low, std::type_identity_t<T> high) {
  return min(max(value, low), high);
}
template <Number T>
TUMBLE_INLINE constexpr T square(T value) {
  return value * value;
}
/// 1 / value, or 0 where the value is not positive: an infinite mass takes no impulse.
template <Number T>
TUMBLE_INLINE T reciprocal_or_zero(T value) {
  return select(value > T(1e-30f), T(1.0f) / value, T(0.0f));
}

// A 2D angular quantity is a plain number; these let one formula serve both dimensions.
template <Number T>
TUMBLE_INLINE constexpr T dot(T a, T b) {
  return a * b;
}
template <Number T>
TUMBLE_INLINE constexpr T length_squared(T value) {
  return value * value;
}
template <Number T>
TUMBLE_INLINE T length(T value) {
  return abs(value);
}
template <Number T>
TUMBLE_INLINE constexpr T rotate_angular(const nd::Rotation<2, T>& /*rotation*/, T value) {
  return value;
}
template <class T>
TUMBLE_INLINE constexpr nd::Vec<3, T> rotate_angular(const nd::Rotation<3, T>& rotation, const nd::Vec<3, T>& value) {
  return rotation * value;
}

template <int D, class T>
TUMBLE_INLINE constexpr nd::Vec<D, T> min(const nd::Vec<D, T>& a, const nd::Vec<D, T>& b) {
  if constexpr (D == 2)
    return {min(a.x, b.x), min(a.y, b.y)};
  else
    return {min(a.x, b.x), min(a.y, b.y), min(a.z, b.z)};
}
template <int D, class T>
TUMBLE_INLINE constexpr nd::Vec<D, T> max(const nd::Vec<D, T>& a, const nd::Vec<D, T>& b) {
  if constexpr (D == 2)
    return {max(a.x, b.x), max(a.y, b.y)};
  else
    return {max(a.x, b.x), max(a.y, b.y), max(a.z, b.z)};
}
template <int D, class T>
TUMBLE_INLINE nd::Vec<D, T> abs(const nd::Vec<D, T>& v) {
  if constexpr (D == 2)
    return {abs(v.x), abs(v.y)};
  else
    return {abs(v.x), abs(v.y), abs(v.z)};
}
template <class Condition, int D, class T>
TUMBLE_INLINE constexpr nd::Vec<D, T> select(Condition condition, const nd::Vec<D, T>& yes, const nd::Vec<D, T>& no) {
  if constexpr (D == 2)
    return {select(condition, yes.x, no.x), select(condition, yes.y, no.y)};
  else
    return {select(condition, yes.x, no.x), select(condition, yes.y, no.y), select(condition, yes.z, no.z)};
}
template <class Condition, int D, class T>
TUMBLE_INLINE constexpr nd::Rotation<D, T> select(Condition condition, const nd::Rotation<D, T>& yes,
                                                  const nd::Rotation<D, T>& no) {
  if constexpr (D == 2) {
    return {select(condition, yes.cos, no.cos), select(condition, yes.sin, no.sin)};
  } else {
    return {select(condition, yes.x, no.x), select(condition, yes.y, no.y), select(condition, yes.z, no.z),
            select(condition, yes.w, no.w)};
  }
}
template <int D, class T>
TUMBLE_INLINE constexpr T min_coordinate(const nd::Vec<D, T>& v) {
  if constexpr (D == 2)
    return min(v.x, v.y);
  else
    return min(min(v.x, v.y), v.z);
}
template <int D, class T>
TUMBLE_INLINE constexpr T max_coordinate(const nd::Vec<D, T>& v) {
  if constexpr (D == 2)
    return max(v.x, v.y);
  else
    return max(max(v.x, v.y), v.z);
}

/// Changes the number type: float to double and back, or float to every lane of a wide float.
template <class To, int D, class From>
TUMBLE_INLINE constexpr nd::Vec<D, To> cast(const nd::Vec<D, From>& v) {
  if constexpr (D == 2)
    return {To(v.x), To(v.y)};
  else
    return {To(v.x), To(v.y), To(v.z)};
}
template <class To, int D>
TUMBLE_INLINE constexpr nd::Vec<D, To> cast(const nd::Position<D>& p) {
  if constexpr (D == 2)
    return {To(p.x), To(p.y)};
  else
    return {To(p.x), To(p.y), To(p.z)};
}
template <class To, int D, class From>
TUMBLE_INLINE constexpr nd::Rotation<D, To> cast(const nd::Rotation<D, From>& r) {
  if constexpr (D == 2)
    return {To(r.cos), To(r.sin)};
  else
    return {To(r.x), To(r.y), To(r.z), To(r.w)};
}
template <int D, class T>
TUMBLE_INLINE constexpr nd::Position<D> to_position(const nd::Vec<D, T>& v) {
  if constexpr (D == 2)
    return {v.x, v.y};
  else
    return {v.x, v.y, v.z};
}

/// `v` turned a quarter turn counter-clockwise.
template <class T>
TUMBLE_INLINE constexpr nd::Vec<2, T> perpendicular(const nd::Vec<2, T>& v) {
  return {-v.y, v.x};
}

/// Some unit vector at a right angle to the unit vector `v` (Duff et al. 2017).
template <class T>
TUMBLE_INLINE nd::Vec<3, T> perpendicular(const nd::Vec<3, T>& v) {
  const T sign = select(v.z < T(0.0f), T(-1.0f), T(1.0f));
  const T scaled_x = v.x / (sign + v.z);
  return {T(1.0f) - sign * v.x * scaled_x, -(sign * v.y * scaled_x), -(sign * v.x)};
}

template <class T>
TUMBLE_INLINE constexpr nd::Vec<3, T> vector_part(const nd::Rotation<3, T>& q) {
  return {q.x, q.y, q.z};
}

template <int D, class T>
TUMBLE_INLINE constexpr T length_squared(const nd::Rotation<D, T>& r) {
  if constexpr (D == 2)
    return r.cos * r.cos + r.sin * r.sin;
  else
    return (r.x * r.x + r.y * r.y) + (r.z * r.z + r.w * r.w);
}
template <int D, class T>
TUMBLE_INLINE nd::Rotation<D, T> normalized(const nd::Rotation<D, T>& r) {
  const T scale = T(1.0f) / sqrt(length_squared(r));
  if constexpr (D == 2)
    return {r.cos * scale, r.sin * scale};
  else
    return {r.x * scale, r.y * scale, r.z * scale, r.w * scale};
}

/// A turn by `angle` with no trigonometry, from a Padé form of the half angle's tangent. It is exact to the sixth
/// power, and within 1% up to half a turn.
template <Number T>
TUMBLE_INLINE nd::Rotation<2, T> small_turn(T angle) {
  const T squared = angle * angle;
  const T sin = angle * (T(0.5f) - squared * T(1.0f / 120)), cos = T(1.0f) - squared * T(0.1f);
  const T scale = T(1.0f) / (cos * cos + sin * sin);
  return {(cos * cos - sin * sin) * scale, (sin + sin) * cos * scale};
}
template <class T>
TUMBLE_INLINE nd::Rotation<3, T> small_turn(const nd::Vec<3, T>& angle) {
  const T squared = dot(angle, angle);
  const nd::Vec<3, T> sin = angle * (T(0.5f) - squared * T(1.0f / 120));
  return normalized(nd::Rotation<3, T>{sin.x, sin.y, sin.z, T(1.0f) - squared * T(0.1f)});
}

/// How far the turn moves a point at distance 1 from its axis.
template <int D, class T>
TUMBLE_INLINE T chord(const nd::Rotation<D, T>& r) {
  if constexpr (D == 2)
    return sqrt(square(T(1.0f) - r.cos) + square(r.sin));
  else
    return T(2.0f) * length(vector_part(r));
}

/// A square matrix, by columns. Quicker than a quaternion for turning several vectors.
template <int D, class T = float>
struct Matrix {
  nd::Vec<D, T> column[D];
};

template <int D, class T>
TUMBLE_INLINE constexpr Matrix<D, T> to_matrix(const nd::Rotation<D, T>& r) {
  if constexpr (D == 2) {
    return {{{r.cos, r.sin}, {-r.sin, r.cos}}};
  } else {
    const T x = r.x + r.x, y = r.y + r.y, z = r.z + r.z, one(1.0f);
    return {{{one - (r.y * y + r.z * z), r.x * y + r.w * z, r.x * z - r.w * y},
             {r.x * y - r.w * z, one - (r.x * x + r.z * z), r.y * z + r.w * x},
             {r.x * z + r.w * y, r.y * z - r.w * x, one - (r.x * x + r.y * y)}}};
  }
}
template <int D, class T>
TUMBLE_INLINE constexpr nd::Vec<D, T> operator*(const Matrix<D, T>& m, const nd::Vec<D, T>& v) {
  if constexpr (D == 2)
    return m.column[0] * v.x + m.column[1] * v.y;
  else
    return m.column[0] * v.x + m.column[1] * v.y + m.column[2] * v.z;
}
template <int D, class T>
TUMBLE_INLINE constexpr nd::Vec<D, T> transposed_times(const Matrix<D, T>& m, const nd::Vec<D, T>& v) {
  if constexpr (D == 2)
    return {dot(m.column[0], v), dot(m.column[1], v)};
  else
    return {dot(m.column[0], v), dot(m.column[1], v), dot(m.column[2], v)};
}
/// The half extents, along the outer axes, of a box with half extents `half` that is turned by `m`.
template <int D, class T>
TUMBLE_INLINE nd::Vec<D, T> turned_extents(const Matrix<D, T>& m, const nd::Vec<D, T>& half) {
  if constexpr (D == 2)
    return abs(m.column[0]) * half.x + abs(m.column[1]) * half.y;
  else
    return abs(m.column[0]) * half.x + abs(m.column[1]) * half.y + abs(m.column[2]) * half.z;
}

/// A point given in `frame`, in the frame that holds it.
template <int D>
TUMBLE_INLINE constexpr nd::Vec<D> operator*(const nd::LocalPose<D>& frame, const nd::Vec<D>& point) {
  return frame.position + frame.rotation * point;
}
template <int D>
TUMBLE_INLINE constexpr nd::LocalPose<D> operator*(const nd::LocalPose<D>& outer, const nd::LocalPose<D>& inner) {
  return {outer * inner.position, outer.rotation * inner.rotation};
}
template <int D>
TUMBLE_INLINE constexpr nd::LocalPose<D> inverse(const nd::LocalPose<D>& frame) {
  return {inverse(frame.rotation) * -frame.position, inverse(frame.rotation)};
}
/// The pose of `b` in the frame of `a`, keeping double precision.
template <int D>
TUMBLE_INLINE constexpr nd::Pose<D> relative_pose(const nd::Pose<D>& a, const nd::Pose<D>& b) {
  const nd::Vec<D, double> offset = cast<double>(b.position) - cast<double>(a.position);
  return {to_position(cast<double>(inverse(a.rotation)) * offset), inverse(a.rotation) * b.rotation};
}

/// Whether a value is a number that still fits a float after a few multiplications by lengths.
TUMBLE_INLINE bool is_finite(double value) { return abs(value) <= 1e30; }
template <int D, class T>
TUMBLE_INLINE bool is_finite(const nd::Vec<D, T>& v) {
  return is_finite(v.x) && is_finite(v.y) && is_finite(v[D - 1]);
}
template <int D>
TUMBLE_INLINE bool is_finite(const nd::Position<D>& p) {
  return is_finite(cast<double>(p));
}
/// Whether the numbers can be normalised to a rotation.
template <int D>
TUMBLE_INLINE bool is_rotation(const nd::Rotation<D>& r) {
  return is_finite(length_squared(r)) && length_squared(r) > 1e-30f;
}

}  // namespace tumble::core
