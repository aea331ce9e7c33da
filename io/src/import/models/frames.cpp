// The frames of a model's parts.
#include <algorithm>

#include "import/models/model.hpp"

namespace tumble::io {

Affine<3> model_to_scene(const Job& job) {
  const Affine<3> scaled = Affine<3>::scaling(Point<3>::all(job.unit_size()));
  return job.options.z_up ? scaled * Affine<3>{{{{1, 0, 0}, {0, 0, -1}, {0, 1, 0}}}} : scaled;
}

Rigid Rigid::of(const Affine<3>& map) {
  const Point<3> normal = cross(map.axes[0], map.axes[1]);
  if (!(length(normal) > 0 && length(normal) < 1e100)) return {map.origin};
  const Point<3> x = map.axes[0] / length(map.axes[0]), z = normal / length(normal), y = cross(z, x);
  // Each row is the quaternion times four of its own components. The largest is the soundest (Shepperd, 1978).
  const std::array<double, 4> rows[4] = {{1 + x.x - y.y - z.z, x.y + y.x, z.x + x.z, y.z - z.y},
                                         {x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z},
                                         {z.x + x.z, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x},
                                         {y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z}};
  size_t best = 3;
  for (size_t i = 0; i < 3; ++i) best = rows[i][i] > rows[best][best] ? i : best;
  const auto [a, b, c, d] = rows[best];
  const double size = 2 * std::sqrt(rows[best][best]);
  return {map.origin, {a / size, b / size, c / size, d / size}};
}

Affine<3> Rigid::map() const {
  Affine<3> result = Affine<3>::shift(position);
  for (Point<3>& axis : result.axes) axis = rotation * axis;
  return result;
}

Rigid Rigid::inverse() const {
  const nd::Rotation<3, double> back{-rotation.x, -rotation.y, -rotation.z, rotation.w};
  return {back * -position, back};
}

Rigid Rigid::operator*(const Rigid& inner) const {
  return {position + rotation * inner.position, rotation * inner.rotation};
}

void Rigid::write_rotation(Keys& keys) const {
  const auto [x, y, z] = narrowed<3>({rotation.x, rotation.y, rotation.z});
  if (std::abs(x) + std::abs(y) + std::abs(z) > 1e-8f) keys.add("rotation", std::array{x, y, z, float(rotation.w)});
}

Point<3> origin_near(std::span<const Piece> pieces, const Affine<3>& frame) {
  Point<3> low = Point<3>::all(infinity), high = -low;
  for (const auto& [mesh, place] : pieces) {
    const Affine<3> map = frame * place;
    for (const Triangle& triangle : mesh->triangles) {
      for (const uint32_t corner : triangle) {
        const Point<3> point = map(mesh->vertices[corner]);
        for (int axis = 0; axis < 3; ++axis) {
          low[axis] = std::min(low[axis], point[axis]);
          high[axis] = std::max(high[axis], point[axis]);
        }
      }
    }
  }
  if (!(low.x <= high.x && length(high - low) < 1e30)) return {};
  // Beyond these, floats are off by a hundred-thousandth of its size, or by a ten-thousandth of a unit.
  const Point<3> middle = (low + high) / 2;
  return length(middle) > 256 * length(high - low) || length(middle) > std::max(length(high - low), 1e3) ? middle
                                                                                                         : Point<3>{};
}

}  // namespace tumble::io
