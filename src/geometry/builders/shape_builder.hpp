// What the functions that make shapes share: limits, checks of input, and the filling in of derived figures.
#pragma once

#include <string_view>

#include "geometry/primitives/geometry.hpp"

namespace tumble::core::TUMBLE_DIM {

/// Between these sizes, inertia fits a float.
inline constexpr float min_shape_size = 1e-6f;
inline constexpr float max_shape_size = 1e7f;
/// Of the points, triangles, heights or parts of one shape.
inline constexpr size_t max_shape_items = 100'000'000;

std::string to_text(double number);
std::string to_text(const Vec& point);

// Each check returns the fault, or nothing.
std::string check_size(std::string_view name, float size, bool may_be_zero = false);
std::string check_count(std::string_view name, size_t count, size_t least, size_t most = max_shape_items);
std::string check_points(std::string_view name, std::span<const Vec> points);
std::string check_materials(size_t count, size_t wanted, std::string_view items);

inline Aabb bounds_of_points(std::span<const Vec> points) {
  Aabb box;
  for (const Vec& point : points) box = merged(box, point);
  return box;
}

/// Orders points by X, then Y, then Z.
inline bool comes_before(const Vec& a, const Vec& b) {
  return a.x != b.x ? a.x < b.x : a.y != b.y ? a.y < b.y : a[dim - 1] < b[dim - 1];
}

/// A shape that carries the error "`maker`: `fault`".
Shape failed_shape(ShapeType type, std::string_view maker, const std::string& fault);

std::shared_ptr<ShapeData> convex_data(ShapeType type, const Convex& convex);
std::shared_ptr<ShapeData> hull_data(Hull hull, float rounding = 0);
std::shared_ptr<ShapeData> compound_data(ShapeType type, Array<Geometry::Child> children);

/// Every geometry is made as part of a shape.
inline Shape shape_of(const Geometry::Child& child) {
  return ShapeData::wrap(std::static_pointer_cast<const ShapeData>(child.geometry));
}

/// The parts of terrain that reach into a box.
std::vector<nd::ShapePart<dim>> parts_within(const Chunks& chunks, const Aabb& box);

/// Whether it is a plane or a heightfield that is solid toward +Y.
bool is_y_down(const Geometry& geometry);
/// A plane or a heightfield that is solid below, as a world has that. Any other shape stays as it is.
Shape facing(const Shape& shape, bool y_down);

}  // namespace tumble::core::TUMBLE_DIM
