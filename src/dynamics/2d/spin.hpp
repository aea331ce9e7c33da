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
  [[nodiscard]] TUMBLE_INLINE T scaled_spin(T spin) const { return spin * reciprocal_or_zero(value); }
  [[nodiscard]] TUMBLE_INLINE T scaled_axis(T axis) const { return value * axis; }
};

template <class T>
struct GyroscopeOf {
  TUMBLE_INLINE static GyroscopeOf of(const SpinResponseOf<T>& /*response*/) { return {}; }
  [[nodiscard]] TUMBLE_INLINE bool acts() const { return false; }
  TUMBLE_INLINE T turn(RotationOf<T>& /*rotation*/, T /*spin*/, T /*seconds*/) const { return T(0.0f); }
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

}  // namespace tumble::core::in2d
