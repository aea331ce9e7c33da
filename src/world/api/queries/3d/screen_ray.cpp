// The ray under a point of a camera's view.
#include "world/common/call.hpp"

namespace tumble::nd {

using namespace core;
using namespace core::TUMBLE_DIM;

namespace {

/// The points p where dot(normal, p) + offset = 0.
struct Plane {
  Vec<3, double> normal;
  double offset;
};

/// Where the matrix gives `value` for the coordinate `row`, after the division by w.
Plane plane_at(const std::array<double, 16>& matrix, int row, double value) {
  const auto entry = [&](int column) { return matrix[4 * column + row] - value * matrix[4 * column + 3]; };
  return {{entry(0), entry(1), entry(2)}, entry(3)};
}

}  // namespace

// The ray is where the planes of its x and y meet. That needs no inverse, and keeps its precision far from the origin.
template <int D>
Ray<D> Ray<D>::make_from_screen(const ScreenPoint& point, const std::array<double, 16>& matrix, DepthRange depths) {
  const Call call("Ray::from_screen");
  if (!call.finite("x", point.x) || !call.finite("y", point.y) || !call.positive("width", point.width) ||
      !call.positive("height", point.height) ||
      !call.require(depths <= DepthRange::OneToZero, "depths", "is not one of DepthRange")) {
    return {};
  }
  const bool reversed = depths == DepthRange::OneToZero;
  const Plane x = plane_at(matrix, 0, 2 * point.x / point.width - 1);
  const Plane y = plane_at(matrix, 1, 1 - 2 * point.y / point.height);
  const Plane start = plane_at(matrix, 2, reversed ? 1 : depths == DepthRange::ZeroToOne ? 0 : -1);
  const Plane end = plane_at(matrix, 2, reversed ? 0 : 1);

  const Vec<3, double> along = cross(x.normal, y.normal);
  const double volume = dot(along, start.normal);
  const Vec<3, double> origin =
      (cross(y.normal, start.normal) * x.offset + cross(start.normal, x.normal) * y.offset + along * start.offset) /
      -volume;
  if (!call.require(is_finite(origin), "the matrix", "is singular or not finite")) return {};
  const Vec<3, double> direction = normalized((volume > 0) != reversed ? along : -along);
  const double reach = -(dot(end.normal, origin) + end.offset) / dot(end.normal, direction);
  return {to_position(origin), cast<float>(direction), reach > 0 && reach < largest_value ? float(reach) : infinity};
}

template Ray<3> Ray<3>::make_from_screen(const ScreenPoint&, const std::array<double, 16>&, DepthRange);

}  // namespace tumble::nd
