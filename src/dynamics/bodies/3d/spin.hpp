// How a body turns in space.
#pragma once

#include "math/dimension.hpp"

namespace tumble::core::in3d {

/// A body's inertia, in its own frame. The middle moment is about Y.
template <class T>
struct SpinResponseOf {
  VecOf<T> root_inverse_moments = VecOf<T>::all(T(1.0f));
  RotationOf<T> axes;
  VecOf<T> root_factor = VecOf<T>::all(T(1.0f));  ///< Per world axis.

  [[nodiscard]] TUMBLE_INLINE auto is_uneven() const {
    return max_coordinate(root_inverse_moments) > min_coordinate(root_inverse_moments);
  }
  /// Its principal axes in the world. Any will do for an even body. A product of quaternions would round a motion out
  /// of its plane.
  [[nodiscard]] TUMBLE_INLINE Matrix<3, T> frame(const RotationOf<T>& rotation) const {
    const Matrix<3, T> body = to_matrix(select(is_uneven(), rotation, RotationOf<T>{})), own = to_matrix(axes);
    return {{body * own.column[0], body * own.column[1], body * own.column[2]}};
  }
};

inline SpinResponseOf<float> spin_response(const Inertia& inertia, const Vec& factor) {
  const PrincipalInertia<3> found = principal(inertia);
  // A needle's least moment is raised to what single precision can invert.
  Vec m = max(found.moments, Vec::all(max_coordinate(found.moments) * 1e-5f));
  // A nearly even body would only gather noise.
  const bool even = min_coordinate(m) >= 0.99999f * max_coordinate(m);
  if (even) m = Vec::all(m.y);
  SpinResponseOf<float> response{.axes = even ? Rotation{} : normalized(found.axes)};
  while (m.y < min(m.x, m.z) || m.y > max(m.x, m.z)) {
    m = {m.y, m.z, m.x};
    response.axes = response.axes * Rotation{0.5f, 0.5f, 0.5f, 0.5f};
  }
  for (int axis = 0; axis < 3; ++axis) {
    response.root_inverse_moments[axis] = sqrt(reciprocal_or_zero(m[axis]));
    response.root_factor[axis] = sqrt(factor[axis]);
  }
  return response;
}

/// A matrix S with S Sᵀ the inverse inertia in the world. The solver keeps spins as s = S⁻¹ ω and axes as Sᵀ a: one
/// vector then both measures a speed and applies an impulse, and no contact needs to carry an inertia.
///
/// S turns with the body, so the energy is s² / 2 throughout a step and a row made at its start can add none. Of all
/// such roots the symmetric one changes least: a wheel's does not change as it rolls.
template <class T>
struct InertiaRootOf {
  Matrix<3, T> rows{};

  TUMBLE_INLINE static InertiaRootOf identity() { return {to_matrix(RotationOf<T>{})}; }

  TUMBLE_INLINE static InertiaRootOf of(const SpinResponseOf<T>& response, const RotationOf<T>& rotation) {
    return in_frame(response, response.frame(rotation));
  }
  TUMBLE_INLINE static InertiaRootOf in_frame(const SpinResponseOf<T>& response, const Matrix<3, T>& frame) {
    const auto& [first, second, third] = frame.column;
    const VecOf<T>&moments = response.root_inverse_moments, &factor = response.root_factor;
    VecOf<T> x = VecOf<T>{first.x, second.x, third.x} * moments, y = VecOf<T>{first.y, second.y, third.y} * moments,
             z = VecOf<T>{first.z, second.z, third.z} * moments;
    if (any_zero(min_coordinate(factor))) {
      lock(factor.x, x, y, z);
      lock(factor.y, y, z, x);
      lock(factor.z, z, x, y);
    }
    return {{{frame * x * factor.x, frame * y * factor.y, frame * z * factor.z}}};
  }

  [[nodiscard]] TUMBLE_INLINE VecOf<T> spin(const VecOf<T>& scaled) const { return transposed_times(rows, scaled); }
  [[nodiscard]] TUMBLE_INLINE VecOf<T> scaled_axis(const VecOf<T>& axis) const { return rows * axis; }
  TUMBLE_INLINE void scale(T factor) {
    for (VecOf<T>& row : rows.column) row *= factor;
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

template <class T>
TUMBLE_INLINE VecOf<T> reciprocals(const VecOf<T>& v) {
  return {reciprocal_or_zero(v.x), reciprocal_or_zero(v.y), reciprocal_or_zero(v.z)};
}

/// `spin` has no part about a locked axis.
template <class T>
TUMBLE_INLINE VecOf<T> scaled_spin(const SpinResponseOf<T>& response, const RotationOf<T>& rotation,
                                   const VecOf<T>& spin) {
  const Matrix<3, T> frame = response.frame(rotation);
  return frame * (transposed_times(frame, spin * reciprocals(response.root_factor)) *
                  reciprocals(response.root_inverse_moments));
}

/// The spin with the same energy, for a body that is set from one rotation to another.
inline Vec turned_spin(const SpinResponseOf<float>& response, const Vec& spin, const Rotation& from,
                       const Rotation& to) {
  if (!response.is_uneven()) return spin;
  const Vec turned = to * (inverse(from) * spin) * response.root_factor * reciprocals(response.root_factor);
  const float before = length(scaled_spin(response, from, spin)), after = length(scaled_spin(response, to, turned));
  return turned * min(before * reciprocal_or_zero(after), 1.0f);
}

/// All that changes as a body turns.
template <class T>
struct AttitudeOf {
  RotationOf<T> rotation;
  InertiaRootOf<T> root;

  TUMBLE_INLINE static AttitudeOf of(const RotationOf<T>& rotation, const InertiaRootOf<T>& root) {
    return {rotation, root};
  }
  TUMBLE_INLINE void update(InertiaRootOf<T>& outdated) const { outdated = root; }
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
