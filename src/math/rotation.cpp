// The parts of rotations and poses that need trigonometry.
#include "math/algebra.hpp"

namespace tumble::nd {

template <class T>
Rotation<2, T> Rotation<2, T>::from_angle(double angle) {
  return {T(exact::cos(angle)), T(exact::sin(angle))};
}

template <class T>
T Rotation<2, T>::angle() const {
  return T(exact::atan2(sin, cos));
}

template <class T>
Rotation<3, T> Rotation<3, T>::from_axis_angle(const Vec<3, T>& axis, double angle) {
  if (axis == Vec<3, T>{}) return {};
  const Vec<3, double> v = normalized(core::cast<double>(axis)) * exact::sin(angle / 2);
  return {T(v.x), T(v.y), T(v.z), T(exact::cos(angle / 2))};
}

template <class T>
Rotation<3, T> Rotation<3, T>::from_angle(const Vec<3, T>& angle) {
  return from_axis_angle(angle, length(core::cast<double>(angle)));
}

template <class T>
Vec<3, T> Rotation<3, T>::angle() const {
  const Vec<3, double> v = core::cast<double>(core::vector_part(*this));
  const double turned = 2 * exact::atan2(length(v), std::abs(w));
  return core::cast<T>(normalized(v) * (w < 0 ? -turned : turned));
}

template <int D>
Rotation<D> rotation_between(const Vec<D>& from, const Vec<D>& to) {
  const Vec<D, double> a = normalized(core::cast<double>(from)), b = normalized(core::cast<double>(to));
  if (a == Vec<D, double>{} || b == Vec<D, double>{}) return {};
  if constexpr (D == 2) {
    return {float(dot(a, b)), float(cross(a, b))};
  } else {
    const bool opposite = dot(a, b) < -1 + 1e-14;
    const Vec<3, double> axis = opposite ? core::perpendicular(a) : cross(a, b);
    return core::cast<float>(core::normalized(Rotation<3, double>{axis.x, axis.y, axis.z, 1 + dot(a, b)}));
  }
}

template <int D>
Pose<D> interpolate(const Pose<D>& from, const Pose<D>& to, float fraction) {
  const Vec<D, double> start = core::cast<double>(from.position), end = core::cast<double>(to.position);
  const Angular<D> turn = (to.rotation * inverse(from.rotation)).angle();
  return {core::to_position(start + (end - start) * fraction),
          Rotation<D>::from_angle(turn * fraction) * from.rotation};
}

template struct Rotation<2>;
template struct Rotation<3>;
template Rotation<2> rotation_between(const Vec<2>&, const Vec<2>&);
template Rotation<3> rotation_between(const Vec<3>&, const Vec<3>&);
template Pose<2> interpolate(const Pose<2>&, const Pose<2>&, float);
template Pose<3> interpolate(const Pose<3>&, const Pose<3>&, float);

}  // namespace tumble::nd
