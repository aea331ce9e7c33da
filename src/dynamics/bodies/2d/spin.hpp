// How a body turns in the plane. See 3d/spin.hpp for what each piece is for.
#pragma once

#include "math/dimension.hpp"

namespace tumble::core::in2d {

template <class T>
struct SpinResponseOf {
  T root_inverse_inertia{1.0f};
};

inline SpinResponseOf<float> spin_response(float inertia, float factor) {
  return {sqrt(factor * reciprocal_or_zero(inertia))};
}

template <class T>
struct InertiaRootOf {
  T value{};

  TUMBLE_INLINE static InertiaRootOf identity() { return {T(1.0f)}; }
  TUMBLE_INLINE static InertiaRootOf of(const SpinResponseOf<T>& response, const RotationOf<T>& /*rotation*/) {
    return {response.root_inverse_inertia};
  }
  [[nodiscard]] TUMBLE_INLINE T spin(T scaled) const { return value * scaled; }
  [[nodiscard]] TUMBLE_INLINE T scaled_axis(T axis) const { return value * axis; }
  TUMBLE_INLINE void scale(T factor) { value = value * factor; }
};

template <class T>
TUMBLE_INLINE T scaled_spin(const SpinResponseOf<T>& response, const RotationOf<T>& /*rotation*/, T spin) {
  return spin * reciprocal_or_zero(response.root_inverse_inertia);
}

template <class T>
struct AttitudeOf {
  RotationOf<T> rotation;

  TUMBLE_INLINE static AttitudeOf of(const RotationOf<T>& rotation, const InertiaRootOf<T>& /*root*/) {
    return {rotation};
  }
  TUMBLE_INLINE void update(InertiaRootOf<T>& /*outdated*/) const {}
};

inline constexpr bool has_twist = false;

template <class T>
TUMBLE_INLINE T twist_axis(const VecOf<T>& /*normal*/) {
  return T(0.0f);
}
template <class T>
TUMBLE_INLINE T rolling_axis(const VecOf<T>& /*tangent*/) {
  return T(1.0f);
}
template <class T>
TUMBLE_INLINE void find_tangents(const VecOf<T>& normal, VecOf<T>* tangents) {
  tangents[0] = perpendicular(normal);
}

inline float turned_spin(const SpinResponseOf<float>& /*response*/, float spin, const Rotation& /*from*/,
                         const Rotation& /*to*/) {
  return spin;
}

}  // namespace tumble::core::in2d
