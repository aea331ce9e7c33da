// How a body turns in space.
#pragma once

#include "math/dimension.hpp"

namespace tumble::core::in3d {

/// A body's inertia, in its own frame.
template <class T>
struct SpinResponseOf {
  VecOf<T> root_inverse_moments = VecOf<T>::all(T(1.0f));
  RotationOf<T> axes;
  VecOf<T> root_factor = VecOf<T>::all(T(1.0f));  ///< Per world axis.
  VecOf<T> imbalance;                             ///< The coefficients of Euler's equations, each from -1 to 1.
};

inline SpinResponseOf<float> spin_response(const Inertia& inertia, const Vec& factor) {
  const PrincipalInertia<3> found = principal(inertia);
  // A needle's least moment is raised to what single precision can invert.
  const Vec m = max(found.moments, Vec::all(max_coordinate(found.moments) * 1e-5f));
  SpinResponseOf<float> response{.axes = found.axes};
  // Euler's equations do not hold for a body with a locked axis, and a nearly even one would only gather noise.
  const bool gyroscopic = factor == Vec::all(1) && min_coordinate(m) < 0.99999f * max_coordinate(m);
  for (int axis = 0; axis < 3; ++axis) {
    response.root_inverse_moments[axis] = sqrt(reciprocal_or_zero(m[axis]));
    response.root_factor[axis] = sqrt(factor[axis]);
    if (gyroscopic) response.imbalance[axis] = clamp((m[(axis + 1) % 3] - m[(axis + 2) % 3]) / m[axis], -1, 1);
  }
  return response;
}

/// The lower triangle L with L Lᵀ the inverse inertia in the world. The solver keeps spins as L⁻¹ ω and axes as Lᵀ a:
/// one vector then both measures a speed and applies an impulse, and no contact needs to carry an inertia.
template <class T>
struct InertiaRootOf {
  T xx{}, yx{}, yy{}, zx{}, zy{}, zz{};

  TUMBLE_INLINE static InertiaRootOf identity() { return {.xx = T(1.0f), .yy = T(1.0f), .zz = T(1.0f)}; }

  /// Gram-Schmidt on the rows of the inverse inertia's other root, which loses half as many digits as Cholesky.
  TUMBLE_INLINE static InertiaRootOf of(const SpinResponseOf<T>& response, const RotationOf<T>& rotation) {
    const Matrix<3, T> turned = to_matrix(inverse(rotation * response.axes));
    const VecOf<T>& moments = response.root_inverse_moments;
    VecOf<T> x = turned.column[0] * moments, y = turned.column[1] * moments, z = turned.column[2] * moments;
    if (any_zero(min_coordinate(response.root_factor))) {
      lock(response.root_factor.x, x, y, z);
      lock(response.root_factor.y, y, z, x);
      lock(response.root_factor.z, z, x, y);
    }
    x *= response.root_factor.x;
    y *= response.root_factor.y;
    z *= response.root_factor.z;
    InertiaRootOf root;
    root.xx = length(x);
    const VecOf<T> first = x * reciprocal_or_zero(root.xx);
    root.yx = dot(y, first);
    root.zx = dot(z, first);
    const VecOf<T> rest = y - first * root.yx;
    root.yy = length(rest);
    const VecOf<T> second = rest * reciprocal_or_zero(root.yy);
    root.zy = dot(z, second);
    root.zz = length(z - first * root.zx - second * root.zy);
    return root;
  }

  [[nodiscard]] TUMBLE_INLINE VecOf<T> spin(const VecOf<T>& scaled) const {
    return {xx * scaled.x, yx * scaled.x + yy * scaled.y, zx * scaled.x + zy * scaled.y + zz * scaled.z};
  }
  [[nodiscard]] TUMBLE_INLINE VecOf<T> scaled_spin(const VecOf<T>& spin) const {
    const T x = spin.x * reciprocal_or_zero(xx), y = (spin.y - yx * x) * reciprocal_or_zero(yy);
    return {x, y, (spin.z - zx * x - zy * y) * reciprocal_or_zero(zz)};
  }
  [[nodiscard]] TUMBLE_INLINE VecOf<T> scaled_axis(const VecOf<T>& axis) const {
    return {xx * axis.x + yx * axis.y + zx * axis.z, yy * axis.y + zy * axis.z, zz * axis.z};
  }

  TUMBLE_INLINE static bool any_zero(T factor) {
    if constexpr (Scalar<T>)
      return factor <= 0;
    else
      return bits(factor <= T(0.0f)) != 0;
  }
  /// A lock pushes back, so the other axes lose what they share with its row. Only dropping the row would leave a
  /// tilted body too easy to turn.
  TUMBLE_INLINE static void lock(T factor, const VecOf<T>& row, VecOf<T>& second, VecOf<T>& third) {
    const VecOf<T> unit = row * reciprocal_or_zero(length(row));
    second = select(factor <= T(0.0f), second - unit * dot(second, unit), second);
    third = select(factor <= T(0.0f), third - unit * dot(third, unit), third);
  }
};

/// Free rotation by the implicit midpoint rule in the body's frame, which keeps both angular momentum and energy.
template <class T>
struct GyroscopeOf {
  RotationOf<T> axes;
  VecOf<T> imbalance;

  TUMBLE_INLINE static GyroscopeOf of(const SpinResponseOf<T>& response) { return {response.axes, response.imbalance}; }
  [[nodiscard]] TUMBLE_INLINE bool acts() const { return bits(max_coordinate(abs(imbalance)) > T(0.0f)) != 0; }

  /// Advances `rotation` and returns the change of spin.
  TUMBLE_INLINE VecOf<T> turn(RotationOf<T>& rotation, const VecOf<T>& spin, T seconds) const {
    const T angle_squared = length_squared(spin) * (seconds * seconds);
    // The iteration below converges only while a substep turns the body by less than a radian.
    const auto active = (max_coordinate(abs(imbalance)) > T(0.0f)) & (angle_squared < T(0.5f));
    // The same stretch of time as small_turn's makes the two updates cancel in the world's angular momentum.
    const VecOf<T> rate = imbalance * select(active, seconds * (T(0.5f) + angle_squared * T(1.0f / 24)), T(0.0f));
    const Matrix<3, T> frame = to_matrix(rotation * axes);
    const VecOf<T> start = transposed_times(frame, spin);
    VecOf<T> half_change;
    TUMBLE_UNROLL
    for (int iteration = 0; iteration < 3; ++iteration) {
      const VecOf<T> middle = start + half_change;
      half_change = rate * VecOf<T>{middle.y * middle.z, middle.z * middle.x, middle.x * middle.y};
    }
    const VecOf<T> half = frame * half_change;
    const RotationOf<T> step = small_turn((spin + half) * seconds);
    rotation = step * rotation;
    return select(active, step * (spin + half + half) - spin, VecOf<T>{});
  }
};

/// Whether a contact resists turning about its normal.
inline constexpr bool has_twist = true;

template <class T>
TUMBLE_INLINE VecOf<T> twist_axis(const VecOf<T>& normal) {
  return normal;
}
template <class T>
TUMBLE_INLINE VecOf<T> rolling_axis(const VecOf<T>& tangent) {
  return tangent;
}
template <class T>
TUMBLE_INLINE void find_tangents(const VecOf<T>& normal, VecOf<T>* tangents) {
  tangents[0] = perpendicular(normal);
  tangents[1] = cross(normal, tangents[0]);
}

}  // namespace tumble::core::in3d
