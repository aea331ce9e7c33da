// Inertia tensors and their 2D counterparts, which are plain numbers.
#pragma once

#include "math/algebra.hpp"

namespace tumble::nd {

template <class T>
TUMBLE_INLINE constexpr Tensor<T> operator+(const Tensor<T>& a, const Tensor<T>& b) {
  return {a.xx + b.xx, a.yy + b.yy, a.zz + b.zz, a.xy + b.xy, a.xz + b.xz, a.yz + b.yz};
}
template <class T>
TUMBLE_INLINE constexpr Tensor<T> operator*(const Tensor<T>& m, std::type_identity_t<T> scale) {
  return {m.xx * scale, m.yy * scale, m.zz * scale, m.xy * scale, m.xz * scale, m.yz * scale};
}

}  // namespace tumble::nd

namespace tumble::core {

/// `v` times its own transpose.
template <class T>
TUMBLE_INLINE constexpr nd::Tensor<T> outer_square(const nd::Vec<3, T>& v) {
  return {v.x * v.x, v.y * v.y, v.z * v.z, v.x * v.y, v.x * v.z, v.y * v.z};
}

/// The inertia of a unit mass at `offset` from the centre.
template <int D, class T>
TUMBLE_INLINE constexpr nd::Inertia<D, T> point_inertia(const nd::Vec<D, T>& offset) {
  if constexpr (D == 2) {
    return dot(offset, offset);
  } else {
    const nd::Tensor<T> m = outer_square(offset);
    return {m.yy + m.zz, m.xx + m.zz, m.xx + m.yy, -m.xy, -m.xz, -m.yz};
  }
}

/// The inertia of a body after it is turned.
template <int D, class T>
TUMBLE_INLINE constexpr nd::Inertia<D, T> rotate_inertia(const nd::Rotation<D, T>& rotation,
                                                         const nd::Inertia<D, T>& inertia) {
  if constexpr (D == 2) {
    return inertia;
  } else {
    const Matrix<3, T> rows = to_matrix(inverse(rotation));
    const auto& [x, y, z] = rows.column;
    const nd::Vec<3, T> along_x = inertia * x, along_y = inertia * y;
    return {dot(x, along_x), dot(y, along_y), dot(z, inertia * z), dot(y, along_x), dot(z, along_x), dot(z, along_y)};
  }
}

/// An inertia as its moments about the axes along which it is diagonal.
template <int D>
struct PrincipalInertia {
  nd::Angular<D> moments{};
  nd::Rotation<D> axes{};
};

inline PrincipalInertia<2> principal(float inertia) { return {inertia, {}}; }
PrincipalInertia<3> principal(const nd::Tensor<float>& inertia);

}  // namespace tumble::core
