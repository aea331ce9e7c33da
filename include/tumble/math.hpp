// Vectors, positions, rotations and poses, and elementary functions that give the same bits on every machine.
#pragma once

#include <cmath>
#include <limits>
#include <optional>
#include <type_traits>

// Always inlined, so that the linker can never hand the engine a copy compiled with a user's floating-point flags.
// The web package, where all code has the same flags, leaves it to the compiler. The macros are not part of the API.
#if defined(TUMBLE_SAME_FLAGS) && !defined(TUMBLE_KERNELS_SCALAR)
#define TUMBLE_INLINE inline
#elif defined(_MSC_VER)
#define TUMBLE_INLINE __forceinline
#else
#define TUMBLE_INLINE [[gnu::always_inline]] inline
#endif

namespace tumble {

/// Half a turn, in radians.
inline constexpr float pi = 3.14159265358979323846f;
/// No limit, wherever a distance, speed or force may be unlimited.
inline constexpr float infinity = std::numeric_limits<float>::infinity();

/// Functions for game logic that must agree between machines, which those of `<cmath>` do not.
namespace exact {
/// The sine of an angle in radians.
double sin(double angle);
/// The cosine of an angle in radians.
double cos(double angle);
/// The angle of the point (x, y), from -pi to pi.
double atan2(double y, double x);
/// e to the power of x.
double exp(double x);
}  // namespace exact

/// The API over a dimension parameter `D`, for code that serves both. `tumble::d2` and `tumble::d3` name its instances.
namespace nd {

/// A direction or a relative quantity: an offset, a velocity, a force.
template <int D, class T = float>
struct Vec;

/// A vector in the plane.
template <class T>
struct Vec<2, T> {
  T x{};  ///< Along the X axis.
  T y{};  ///< Along the Y axis.

  /// The coordinate along axis 0 or 1.
  TUMBLE_INLINE constexpr T& operator[](int axis) { return axis == 0 ? x : y; }
  /// The coordinate along axis 0 or 1.
  TUMBLE_INLINE constexpr const T& operator[](int axis) const { return axis == 0 ? x : y; }
  /// The vector with every coordinate equal to `value`.
  TUMBLE_INLINE static constexpr Vec all(T value) { return {value, value}; }
};

/// A vector in space.
template <class T>
struct Vec<3, T> {
  T x{};  ///< Along the X axis.
  T y{};  ///< Along the Y axis.
  T z{};  ///< Along the Z axis.

  /// The coordinate along axis 0, 1 or 2.
  TUMBLE_INLINE constexpr T& operator[](int axis) { return axis == 0 ? x : axis == 1 ? y : z; }
  /// The coordinate along axis 0, 1 or 2.
  TUMBLE_INLINE constexpr const T& operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
  /// The vector with every coordinate equal to `value`.
  TUMBLE_INLINE static constexpr Vec all(T value) { return {value, value, value}; }
};

/// An angular velocity, torque or angular impulse: a number in 2D, a vector along the axis in 3D.
template <int D, class T = float>
using Angular = std::conditional_t<D == 2, T, Vec<3, T>>;

/// The sum of two vectors.
template <int D, class T>
TUMBLE_INLINE constexpr Vec<D, T> operator+(const Vec<D, T>& a, const Vec<D, T>& b) {
  if constexpr (D == 2)
    return {a.x + b.x, a.y + b.y};
  else
    return {a.x + b.x, a.y + b.y, a.z + b.z};
}
/// The difference of two vectors.
template <int D, class T>
TUMBLE_INLINE constexpr Vec<D, T> operator-(const Vec<D, T>& a, const Vec<D, T>& b) {
  if constexpr (D == 2)
    return {a.x - b.x, a.y - b.y};
  else
    return {a.x - b.x, a.y - b.y, a.z - b.z};
}
/// The product axis by axis.
template <int D, class T>
TUMBLE_INLINE constexpr Vec<D, T> operator*(const Vec<D, T>& a, const Vec<D, T>& b) {
  if constexpr (D == 2)
    return {a.x * b.x, a.y * b.y};
  else
    return {a.x * b.x, a.y * b.y, a.z * b.z};
}
/// The opposite vector.
template <int D, class T>
TUMBLE_INLINE constexpr Vec<D, T> operator-(const Vec<D, T>& v) {
  if constexpr (D == 2)
    return {-v.x, -v.y};
  else
    return {-v.x, -v.y, -v.z};
}
/// A vector times a number.
template <int D, class T>
TUMBLE_INLINE constexpr Vec<D, T> operator*(const Vec<D, T>& v, std::type_identity_t<T> scale) {
  return v * Vec<D, T>::all(scale);
}
/// A number times a vector.
template <int D, class T>
TUMBLE_INLINE constexpr Vec<D, T> operator*(std::type_identity_t<T> scale, const Vec<D, T>& v) {
  return v * Vec<D, T>::all(scale);
}
/// A vector divided by a number.
template <int D, class T>
TUMBLE_INLINE constexpr Vec<D, T> operator/(const Vec<D, T>& v, std::type_identity_t<T> divisor) {
  if constexpr (D == 2)
    return {v.x / divisor, v.y / divisor};
  else
    return {v.x / divisor, v.y / divisor, v.z / divisor};
}
/// Adds `b` to `a`.
template <int D, class T>
TUMBLE_INLINE constexpr Vec<D, T>& operator+=(Vec<D, T>& a, const Vec<D, T>& b) {
  return a = a + b;
}
/// Subtracts `b` from `a`.
template <int D, class T>
TUMBLE_INLINE constexpr Vec<D, T>& operator-=(Vec<D, T>& a, const Vec<D, T>& b) {
  return a = a - b;
}
/// Scales `v`.
template <int D, class T>
TUMBLE_INLINE constexpr Vec<D, T>& operator*=(Vec<D, T>& v, std::type_identity_t<T> scale) {
  return v = v * scale;
}
/// Whether all coordinates are equal.
template <int D, class T>
TUMBLE_INLINE constexpr bool operator==(const Vec<D, T>& a, const Vec<D, T>& b) {
  if constexpr (D == 2)
    return a.x == b.x && a.y == b.y;
  else
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

/// The dot product.
template <int D, class T>
TUMBLE_INLINE constexpr T dot(const Vec<D, T>& a, const Vec<D, T>& b) {
  if constexpr (D == 2)
    return a.x * b.x + a.y * b.y;
  else
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
/// The cross product: a number in 2D.
template <int D, class T>
TUMBLE_INLINE constexpr Angular<D, T> cross(const Vec<D, T>& a, const Vec<D, T>& b) {
  if constexpr (D == 2)
    return a.x * b.y - a.y * b.x;
  else
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
/// The velocity at `offset` from the centre of something that turns at `spin`.
template <class T>
TUMBLE_INLINE constexpr Vec<2, T> cross(std::type_identity_t<T> spin, const Vec<2, T>& offset) {
  return {-(spin * offset.y), spin * offset.x};
}
/// The square of the length.
template <int D, class T>
TUMBLE_INLINE constexpr T length_squared(const Vec<D, T>& v) {
  return dot(v, v);
}
/// The length.
template <int D, class T>
TUMBLE_INLINE T length(const Vec<D, T>& v) {
  using std::sqrt;
  return sqrt(dot(v, v));
}
/// The vector of length 1 in the same direction. Zero stays zero.
template <int D, class T>
TUMBLE_INLINE Vec<D, T> normalized(const Vec<D, T>& v) {
  const T size = length(v);
  return size > 0 ? v / size : Vec<D, T>{};
}

/// A place in the world. It has double precision, so a scene far from the origin behaves as one near it.
template <int D>
struct Position;

/// A place in the plane.
template <>
struct Position<2> {
  double x = 0;  ///< Along the X axis.
  double y = 0;  ///< Along the Y axis.

  /// The coordinate along axis 0 or 1.
  TUMBLE_INLINE constexpr double& operator[](int axis) { return axis == 0 ? x : y; }
  /// The coordinate along axis 0 or 1.
  TUMBLE_INLINE constexpr double operator[](int axis) const { return axis == 0 ? x : y; }
  /// Whether all coordinates are equal.
  constexpr bool operator==(const Position&) const = default;
};

/// A place in space.
template <>
struct Position<3> {
  double x = 0;  ///< Along the X axis.
  double y = 0;  ///< Along the Y axis.
  double z = 0;  ///< Along the Z axis.

  /// The coordinate along axis 0, 1 or 2.
  TUMBLE_INLINE constexpr double& operator[](int axis) { return axis == 0 ? x : axis == 1 ? y : z; }
  /// The coordinate along axis 0, 1 or 2.
  TUMBLE_INLINE constexpr double operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
  /// Whether all coordinates are equal.
  constexpr bool operator==(const Position&) const = default;
};

/// The place at `offset` from `from`.
template <int D>
TUMBLE_INLINE constexpr Position<D> operator+(const Position<D>& from, const Vec<D>& offset) {
  if constexpr (D == 2)
    return {from.x + offset.x, from.y + offset.y};
  else
    return {from.x + offset.x, from.y + offset.y, from.z + offset.z};
}
/// The place from which `to` lies at `offset`.
template <int D>
TUMBLE_INLINE constexpr Position<D> operator-(const Position<D>& to, const Vec<D>& offset) {
  return to + -offset;
}
/// The offset from `from` to `to`.
template <int D>
TUMBLE_INLINE constexpr Vec<D> operator-(const Position<D>& to, const Position<D>& from) {
  if constexpr (D == 2)
    return {float(to.x - from.x), float(to.y - from.y)};
  else
    return {float(to.x - from.x), float(to.y - from.y), float(to.z - from.z)};
}

/// A `std::optional` of a `Vec` or a `Position` that can also be given as bare coordinates: `.gravity = {0, -10}`.
/// Empty braces leave it empty, so zero is `{0, 0}`.
template <class Vector>
struct OptionalVector : std::optional<Vector> {
  using std::optional<Vector>::optional;
  /// Empty.
  constexpr OptionalVector() = default;
  /// The same value, or none.
  constexpr OptionalVector(const std::optional<Vector>& other) : std::optional<Vector>(other) {}
  /// The vector with these coordinates, of which there must be one for each axis.
  template <class... Numbers>
    requires((std::is_arithmetic_v<Numbers> && ...) && sizeof...(Numbers) * sizeof(Vector::x) == sizeof(Vector))
  constexpr OptionalVector(Numbers... coordinates)
      : std::optional<Vector>(Vector{static_cast<decltype(Vector::x)>(coordinates)...}) {}

  // Those of `std::optional` would take this for a value, and so never find two empty ones equal.

  /// Whether both are empty or both hold the same.
  constexpr bool operator==(const OptionalVector& other) const { return other ? *this == *other : !*this; }
  /// Whether both are empty or both hold the same.
  constexpr bool operator==(const std::optional<Vector>& other) const { return other ? *this == *other : !*this; }
  /// Whether it holds that vector.
  constexpr bool operator==(const Vector& other) const { return *this && **this == other; }
  /// Whether it is empty.
  constexpr bool operator==(std::nullopt_t /*none*/) const { return !*this; }
};

/// An orientation. `a * b` turns by `b` and then by `a`; `rotation * vector` turns a vector.
template <int D, class T = float>
struct Rotation;

/// An orientation in the plane, as the cosine and sine of its angle.
template <class T>
struct Rotation<2, T> {
  T cos{1.0f};  ///< The cosine of the angle.
  T sin{};      ///< The sine of the angle.

  /// A counter-clockwise turn by `angle` radians.
  static Rotation from_angle(double angle);
  /// The angle, from -pi to pi.
  [[nodiscard]] T angle() const;
  /// Whether both numbers are equal.
  constexpr bool operator==(const Rotation&) const = default;
};

/// An orientation in space, as a quaternion. The engine normalises what it is given.
template <class T>
struct Rotation<3, T> {
  T x{};      ///< The axis's X, times the sine of half the angle.
  T y{};      ///< The axis's Y, times the sine of half the angle.
  T z{};      ///< The axis's Z, times the sine of half the angle.
  T w{1.0f};  ///< The cosine of half the angle.

  /// A turn about the direction of `angle`, by its length in radians.
  static Rotation from_angle(const Vec<3, T>& angle);
  /// A right-handed turn about `axis` by `angle` radians.
  static Rotation from_axis_angle(const Vec<3, T>& axis, double angle);
  /// The axis, scaled to the angle from 0 to pi.
  [[nodiscard]] Vec<3, T> angle() const;
  /// Whether all four numbers are equal.
  constexpr bool operator==(const Rotation&) const = default;
};

/// The turn by `b` and then by `a`.
template <int D, class T>
TUMBLE_INLINE constexpr Rotation<D, T> operator*(const Rotation<D, T>& a, const Rotation<D, T>& b) {
  if constexpr (D == 2) {
    return {a.cos * b.cos - a.sin * b.sin, a.sin * b.cos + a.cos * b.sin};
  } else {
    return {(a.w * b.x + a.x * b.w) + (a.y * b.z - a.z * b.y), (a.w * b.y + a.y * b.w) + (a.z * b.x - a.x * b.z),
            (a.w * b.z + a.z * b.w) + (a.x * b.y - a.y * b.x), (a.w * b.w - a.x * b.x) - (a.y * b.y + a.z * b.z)};
  }
}
/// The vector `v`, turned.
template <int D, class T>
TUMBLE_INLINE constexpr Vec<D, T> operator*(const Rotation<D, T>& rotation, const Vec<D, T>& v) {
  if constexpr (D == 2) {
    return {rotation.cos * v.x - rotation.sin * v.y, rotation.sin * v.x + rotation.cos * v.y};
  } else {
    const Vec<3, T> axis{rotation.x, rotation.y, rotation.z};
    const Vec<3, T> half = cross(axis, v);
    const Vec<3, T> twice = half + half;
    return v + twice * rotation.w + cross(axis, twice);
  }
}
/// The turn that undoes `rotation`.
template <int D, class T>
TUMBLE_INLINE constexpr Rotation<D, T> inverse(const Rotation<D, T>& rotation) {
  if constexpr (D == 2)
    return {rotation.cos, -rotation.sin};
  else
    return {-rotation.x, -rotation.y, -rotation.z, rotation.w};
}

/// The shortest turn that takes the direction of `from` to that of `to`.
template <int D>
Rotation<D> rotation_between(const Vec<D>& from, const Vec<D>& to);

/// Where something is in the world, and how it is turned.
template <int D>
struct Pose {
  Position<D> position{};  ///< Of its origin.
  Rotation<D> rotation{};  ///< About its origin.

  /// A point given in this frame, in the world's.
  [[nodiscard]] TUMBLE_INLINE constexpr Position<D> world_point(const Vec<D>& local) const {
    return position + rotation * local;
  }
  /// A point given in the world's frame, in this one.
  [[nodiscard]] TUMBLE_INLINE constexpr Vec<D> local_point(const Position<D>& world) const {
    return inverse(rotation) * (world - position);
  }
  /// A direction given in this frame, in the world's.
  [[nodiscard]] TUMBLE_INLINE constexpr Vec<D> world_vector(const Vec<D>& local) const { return rotation * local; }
  /// A direction given in the world's frame, in this one.
  [[nodiscard]] TUMBLE_INLINE constexpr Vec<D> local_vector(const Vec<D>& world) const {
    return inverse(rotation) * world;
  }
  /// Whether position and rotation are equal.
  constexpr bool operator==(const Pose&) const = default;
};

/// Where something is within a body or a shape, and how it is turned.
template <int D>
struct LocalPose {
  Vec<D> position{};       ///< Of its origin.
  Rotation<D> rotation{};  ///< About its origin.

  /// Whether position and rotation are equal.
  constexpr bool operator==(const LocalPose&) const = default;
};

/// The world pose of what lies at `local` within `outer`.
template <int D>
TUMBLE_INLINE constexpr Pose<D> operator*(const Pose<D>& outer, const LocalPose<D>& local) {
  return {outer.world_point(local.position), outer.rotation * local.rotation};
}

/// The pose a `fraction` of the way from `from` to `to`, turning the short way at a steady rate.
template <int D>
Pose<D> interpolate(const Pose<D>& from, const Pose<D>& to, float fraction);

/// A box along the world's axes.
template <int D>
struct Bounds {
  Position<D> min{};  ///< The lowest corner.
  Position<D> max{};  ///< The highest corner.
};

/// A symmetric 3 by 3 matrix: the inertia tensor.
template <class T = float>
struct Tensor {
  T xx{};  ///< Row X, column X.
  T yy{};  ///< Row Y, column Y.
  T zz{};  ///< Row Z, column Z.
  T xy{};  ///< Row X, column Y.
  T xz{};  ///< Row X, column Z.
  T yz{};  ///< Row Y, column Z.

  /// Whether all six numbers are equal.
  constexpr bool operator==(const Tensor&) const = default;
};

/// The product of a tensor and a vector.
template <class T>
TUMBLE_INLINE constexpr Vec<3, T> operator*(const Tensor<T>& m, const Vec<3, T>& v) {
  return {m.xx * v.x + m.xy * v.y + m.xz * v.z, m.xy * v.x + m.yy * v.y + m.yz * v.z,
          m.xz * v.x + m.yz * v.y + m.zz * v.z};
}

/// Rotational inertia: a number in 2D, a tensor in 3D.
template <int D, class T = float>
using Inertia = std::conditional_t<D == 2, T, Tensor<T>>;

/// How mass is spread over a shape, a collider or a body.
template <int D>
struct MassProperties {
  float mass = 0;                 ///< The total.
  Vec<D> local_center_of_mass{};  ///< The centre of mass, in the owner's frame.
  Inertia<D> inertia{};           ///< About the centre of mass, along the owner's axes.
};

}  // namespace nd
}  // namespace tumble
