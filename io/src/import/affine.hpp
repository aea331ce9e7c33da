// Affine maps in double precision: the transforms that level files hold, which may stretch, shear and mirror.
#pragma once

#include <array>

#include "tumble/math.hpp"

namespace tumble::io {

template <int D>
using Point = nd::Vec<D, double>;

template <int D>
struct Affine {
  std::array<Point<D>, D> axes = scaling(Point<D>::all(1)).axes;
  Point<D> origin{};

  static Affine scaling(const Point<D>& factors) {
    std::array<Point<D>, D> scaled{};
    for (int axis = 0; axis < D; ++axis) scaled[axis][axis] = factors[axis];
    return {scaled, {}};
  }
  static Affine shift(const Point<D>& offset) { return {.origin = offset}; }

  [[nodiscard]] Point<D> vector(const Point<D>& local) const {
    Point<D> sum{};
    for (int axis = 0; axis < D; ++axis) sum += axes[axis] * local[axis];
    return sum;
  }
  Point<D> operator()(const Point<D>& local) const { return origin + vector(local); }

  /// The map that applies `inner` first.
  Affine operator*(const Affine& inner) const {
    Affine both = shift((*this)(inner.origin));
    for (int axis = 0; axis < D; ++axis) both.axes[axis] = vector(inner.axes[axis]);
    return both;
  }
};

/// A map that flattens space has none, and gives the identity.
inline Affine<3> inverse(const Affine<3>& map) {
  const auto& [x, y, z] = map.axes;
  const double volume = dot(cross(x, y), z);
  if (volume == 0) return {};
  const Point<3> rows[3] = {cross(y, z) / volume, cross(z, x) / volume, cross(x, y) / volume};
  Affine<3> back;
  for (int axis = 0; axis < 3; ++axis) back.axes[axis] = {rows[0][axis], rows[1][axis], rows[2][axis]};
  back.origin = -back.vector(map.origin);
  return back;
}

/// Rounds to floats, without -0. What is too large becomes infinite, which every shape refuses.
template <int D>
nd::Vec<D> narrowed(const Point<D>& point) {
  nd::Vec<D> result;
  for (int axis = 0; axis < D; ++axis) result[axis] = std::abs(point[axis]) < 1e38 ? float(point[axis]) + 0 : infinity;
  return result;
}

}  // namespace tumble::io
