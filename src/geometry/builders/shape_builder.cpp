// Checks of a shape's input, and the figures derived from its geometry.
#include "geometry/builders/shape_builder.hpp"

#include "base/platform.hpp"
#include "geometry/builders/hull_builder.hpp"
#include "geometry/primitives/mass.hpp"
#include "geometry/primitives/moments.hpp"
#include "geometry/primitives/shape_bounds.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

float inner_radius_of_core(const Convex& convex) {
  const float radius = convex.half.x, height = 2 * convex.half.y;
  switch (convex.kind) {
    case ConvexKind::Cylinder:
    case ConvexKind::Box: return min_coordinate(convex.half);
    case ConvexKind::Cone: return min(height / 2, radius * height / sqrt(square(radius) + square(height)));
    case ConvexKind::Hull: return half_thickness(*convex.hull);
    case ConvexKind::Plane: return far_away;
    default: return 0;
  }
}

/// A particle has no inertia; a segment has that of a thin tube.
void spread_over_wire(ShapeData& data) {
  const Convex& wire = data.convex;
  data.shell = {1, {}, point_inertia(wire.half) * (1.0f / 3)};
  data.shell_size = 2 * (length(wire.half) + wire.radius) * (dim == 2 ? 1 : 2 * pi * wire.radius);
  if (wire.kind == ConvexKind::Point) return;
  for (int axis = 0; axis < dim; ++axis) {
    Vec offset;
    offset[axis] = wire.radius;
    data.shell.inertia = data.shell.inertia + point_inertia(offset) * 0.5f;
  }
}

/// Adds halves to halves, so that the error grows with the logarithm of the count.
template <class MassOf>
MassProperties total_mass(std::span<const Geometry::Child> children, const MassOf& mass_of) {
  if (children.size() == 1) return transformed(mass_of(children[0]), children[0].pose);
  const size_t half = children.size() / 2;
  return combined(total_mass(children.first(half), mass_of), total_mass(children.subspan(half), mass_of));
}

}  // namespace

std::string to_text(double number) { return short_text(number); }

std::string to_text(const Vec& point) {
  std::string text = "(";
  for (int axis = 0; axis < dim; ++axis) text += to_text(point[axis]) + (axis + 1 < dim ? ", " : ")");
  return text;
}

std::string check_size(std::string_view name, float size, bool may_be_zero) {
  if (size <= max_shape_size && size >= (may_be_zero ? 0 : min_shape_size)) return {};
  std::string rule = "between " + to_text(may_be_zero ? 0 : min_shape_size) + " and " + to_text(max_shape_size);
  if (size <= 0) rule = may_be_zero ? "zero or positive" : "positive";
  return std::string(name) + " must be " + rule + ", not " + to_text(size);
}

std::string check_count(std::string_view name, size_t count, size_t least, size_t most) {
  if (count >= least && count <= most) return {};
  return std::string(count < least ? "too few " : "too many ") + std::string(name) + ": " + std::to_string(count) +
         (count < least ? ", and the least is " : ", and the limit is ") + std::to_string(count < least ? least : most);
}

std::string check_points(std::string_view name, std::span<const Vec> points) {
  for (size_t i = 0; i < points.size(); ++i) {
    if (is_finite(points[i]) && max_coordinate(abs(points[i])) <= max_shape_size) continue;
    return std::string(name) + "[" + std::to_string(i) + "] is " + to_text(points[i]) +
           ": coordinates must be finite and within " + to_text(max_shape_size) + " of zero";
  }
  return {};
}

std::string check_materials(size_t count, size_t wanted, std::string_view items) {
  if (count == 0 || count == wanted) return {};
  return "there are " + std::to_string(count) + " materials for " + std::to_string(wanted) + " " + std::string(items);
}

Shape failed_shape(ShapeType type, std::string_view maker, const std::string& fault) {
  auto data = share<ShapeData>();
  data->type = type;
  data->error = std::string(maker) + ": " + fault;
  return ShapeData::wrap(std::move(data));
}

std::shared_ptr<ShapeData> convex_data(ShapeType type, const Convex& convex) {
  auto data = share<ShapeData>();
  data->type = type;
  data->convex = convex;
  data->rounding = convex.radius;
  data->inner_radius = inner_radius_of_core(convex) + convex.radius;
  data->core_bounds = {-abs(convex.half), abs(convex.half)};
  float range = length(convex.half);
  if (convex.kind == ConvexKind::Plane) {
    data->core_bounds = bounds_at(*data, {});
    range = 2 * far_away;
  } else if (convex.kind == ConvexKind::Cylinder || convex.kind == ConvexKind::Cone) {
    range = sqrt(square(convex.half.x) + square(convex.half.y));
  } else if (convex.kind == ConvexKind::Hull) {
    data->core_bounds = bounds_of_points(convex.hull->vertices);
    for (const Vec& vertex : convex.hull->vertices) range = max(range, length(vertex - data->core_bounds.center()));
  }
  data->outer_radius = range + convex.radius;
  if (type == ShapeType::Particle || type == ShapeType::Segment) {
    spread_over_wire(*data);
  } else {
    data->solid = solid_mass(convex);
  }
  return data;
}

std::shared_ptr<ShapeData> hull_data(Hull hull, float rounding) {
  auto owned = share<const Hull>(std::move(hull));
  auto data = convex_data(ShapeType::Convex, {.kind = ConvexKind::Hull, .radius = rounding, .hull = owned.get()});
  data->hull = std::move(owned);
  return data;
}

std::shared_ptr<ShapeData> compound_data(ShapeType type, Array<Geometry::Child> children) {
  auto data = share<ShapeData>();
  data->form = Form::Compound;
  data->type = type;
  data->inner_radius = far_away;
  Array<Aabb> boxes;
  for (const auto& [geometry, pose] : children) {
    boxes.push_back(placed(tight_bounds_at(*geometry, pose.rotation), to_position(pose.position)));
    data->core_bounds = merged(data->core_bounds, boxes.back());
    data->inner_radius = min(data->inner_radius, geometry->inner_radius);
  }
  data->child_tree.build(boxes);
  for (const auto& [geometry, pose] : children) {
    const float apart = length(pose * geometry->core_bounds.center() - data->core_bounds.center());
    data->outer_radius = max(data->outer_radius, apart + geometry->outer_radius);
  }
  data->outer_radius = min(data->outer_radius, length(data->core_bounds.half()));
  data->solid = total_mass(children, [](const Geometry::Child& child) { return child.geometry->solid; });
  if (data->solid.mass == 0) {
    const MassProperties shell = total_mass(children, [](const Geometry::Child& child) {
      return scaled(child.geometry->shell, child.geometry->shell_size);
    });
    data->solid = {};
    data->shell_size = shell.mass;
    data->shell = {1, shell.local_center_of_mass, shell.inertia * (1 / shell.mass)};
  }
  data->children = std::move(children);
  return data;
}

std::vector<nd::ShapePart<dim>> parts_within(const Chunks& chunks, const Aabb& box) {
  std::vector<nd::ShapePart<dim>> parts;
  chunks.query(box, [&](uint32_t index) {
    const Chunks::Part part = chunks.part(index);
    parts.push_back({shape_of({part.geometry}), {cast<float>(part.position)}});
  });
  return parts;
}

bool is_y_down(const Geometry& geometry) {
  return geometry.type == ShapeType::Heightfield ? geometry.surface->y_down : geometry.convex.y_down;
}

Shape facing(const Shape& shape, bool y_down) {
  const ShapeData& data = *ShapeData::of(shape);
  if (is_y_down(data) == y_down) return shape;
  if (data.type == ShapeType::Plane)
    return ShapeData::wrap(convex_data(ShapeType::Plane, {.kind = ConvexKind::Plane, .y_down = y_down}));
  return data.type == ShapeType::Heightfield
             ? ShapeData::wrap(std::static_pointer_cast<const ShapeData>(data.surface->turned_over()))
             : shape;
}

}  // namespace tumble::core::TUMBLE_DIM
