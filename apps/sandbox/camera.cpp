// The camera's geometry.
#include "camera.hpp"

#include <algorithm>

namespace tumble::sandbox {
namespace {

/// As multiples of the distance to the target.
constexpr float nearest = 0.02f, farthest = 12;

}  // namespace

Matrix orthographic(const Rotation3& rotation, const Vec3& half) {
  Matrix matrix{};
  for (int row = 0; row < 3; ++row) {
    Vec3 axis;
    axis[row] = (row == 2 ? -1.0f : 1.0f) / half[row];
    axis = rotation * axis;
    for (int column = 0; column < 3; ++column) matrix[4 * column + row] = axis[column];
  }
  matrix[15] = 1;
  return matrix;
}

Rotation3 Camera::local_rotation() const {
  return flat ? Rotation3() : Rotation3::from_angle({0, yaw, 0}) * Rotation3::from_angle({-pitch, 0, 0});
}

Position3 Camera::eye() const { return target + upright * local_rotation() * Vec3{0, 0, distance()}; }

Matrix Camera::view_projection() const {
  Matrix matrix = orthographic(local_rotation(), {reach * aspect, reach, flat ? 1 : distance()});
  if (flat) return matrix;
  // W is the depth over the target's.
  matrix[14] = 1;
  for (int column = 0; column < 4; ++column) {
    matrix[4 * column + 3] = matrix[4 * column + 2];
    matrix[4 * column + 2] *= (farthest + nearest) / (farthest - nearest);
  }
  matrix[14] -= 2 * farthest * nearest / (farthest - nearest);
  return matrix;
}

Position3 Camera::under(const Spot& spot, const Position3& like) const {
  const Rotation3 rotation = upright * local_rotation();
  const float z = flat ? 0 : (inverse(rotation) * (like - target)).z, half = reach * (1 - z / distance());
  return target + rotation * Vec3{spot.x * aspect * half, spot.y * half, z};
}

nd::Bounds<3> Camera::seen() const {
  const Vec3 half = flat ? Vec3{reach * aspect, reach, 0} : Vec3::all(farthest * distance());
  return {target - half, target + half};
}

void Camera::frame(const nd::Bounds<3>& box) {
  const Vec3 half = (box.max - box.min) / 2;
  target = box.min + half;
  reach = 0;
  for (int bits = 0; bits < 8; ++bits) {
    const Vec3 signs{bits & 1 ? 1.0f : -1.0f, bits & 2 ? 1.0f : -1.0f, bits & 4 ? 1.0f : -1.0f};
    const Vec3 corner = inverse(upright * local_rotation()) * (half * signs);
    reach = std::max(reach, std::max(std::abs(corner.x) / aspect, std::abs(corner.y)) + corner.z / 2.75f);
  }
  reach = std::clamp(reach * (flat ? 1.12f : 1.02f), 1e-3f, 1e7f);
}

void Camera::pan(const Spot& from, const Spot& to) { target = target + (under(from, target) - under(to, target)); }

void Camera::orbit(const Spot& from, const Spot& to) {
  if (flat) return pan(from, to);
  yaw -= 2 * (to.x - from.x);
  pitch = std::clamp(pitch - 1.5f * (to.y - from.y), -1.5f, 1.5f);
}

void Camera::zoom(const Spot& about, float factor) {
  const Position3 before = under(about, target);
  reach = std::clamp(reach * factor, 1e-3f, 1e7f);
  target = target + (before - under(about, target));
}

}  // namespace tumble::sandbox
