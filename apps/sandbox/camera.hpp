// The camera, which in 2D looks straight at the plane z = 0.
#pragma once

#include <array>

#include "tumble/math.hpp"

namespace tumble::sandbox {

using Vec3 = nd::Vec<3>;
using Position3 = nd::Position<3>;
using Rotation3 = nd::Rotation<3>;
/// Column by column.
using Matrix = std::array<float, 16>;

template <int D>
Vec3 in_space(const nd::Vec<D>& v) {
  return {v.x, v.y, D == 3 ? v[D - 1] : 0};
}
template <int D>
Position3 in_space(const nd::Position<D>& p) {
  return {p.x, p.y, D == 3 ? p[D - 1] : 0};
}
inline Rotation3 in_space(const Rotation3& rotation) { return rotation; }
inline Rotation3 in_space(const nd::Rotation<2>& rotation) {
  const float cos = std::sqrt(std::fmax(0.0f, 1 + rotation.cos) / 2),
              sin = std::sqrt(std::fmax(0.0f, 1 - rotation.cos) / 2);
  if (cos > sin) return {0, 0, rotation.sin / (2 * cos), cos};
  return {0, 0, sin, rotation.sin / (2 * sin)};
}

/// Drops Z for 2D.
template <int D, template <int, class...> class Point, class... Scalar>
Point<D, Scalar...> flattened(const Point<3, Scalar...>& point) {
  Point<D, Scalar...> result;
  for (int axis = 0; axis < D; ++axis) result[axis] = point[axis];
  return result;
}

/// A place in the picture: -1 to 1 from left to right and from bottom to top.
using Spot = nd::Vec<2>;

struct Camera {
  bool flat = true;
  Position3 target{};
  Rotation3 upright{};  ///< Turns Y to the world's up.
  float reach = 10;     ///< Half the height of what is seen at the target.
  float yaw = 0.5f;
  float pitch = 0.42f;
  float aspect = 1.6f;

  /// Pictures are made about the target with Y up, so floats serve however far it is from the origin.
  [[nodiscard]] Vec3 to_local(const Position3& point) const { return inverse(upright) * (point - target); }
  [[nodiscard]] Rotation3 local_rotation() const;
  [[nodiscard]] float distance() const { return reach * 2.75f; }
  [[nodiscard]] Position3 eye() const;
  /// From the local frame to clip space.
  [[nodiscard]] Matrix view_projection() const;
  /// The point under a spot that is as far ahead as `like`.
  [[nodiscard]] Position3 under(const Spot& spot, const Position3& like) const;
  /// A box around all that can be seen or can cast a shadow on it.
  [[nodiscard]] nd::Bounds<3> seen() const;

  void frame(const nd::Bounds<3>& box);
  /// What was under `from` comes under `to`.
  void pan(const Spot& from, const Spot& to);
  void orbit(const Spot& from, const Spot& to);
  /// What is under `about` stays there.
  void zoom(const Spot& about, float factor);
};

/// Looks along -Z of `rotation` at a box of these half extents about the origin.
Matrix orthographic(const Rotation3& rotation, const Vec3& half);

}  // namespace tumble::sandbox
