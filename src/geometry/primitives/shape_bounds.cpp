// Boxes around turned shapes.
#include "geometry/primitives/shape_bounds.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

/// Beyond these counts, the turned box around the shape has to do.
constexpr size_t few_vertices = 32;
constexpr size_t few_children = 8;

Aabb plane_bounds(const Vec& normal) {
  Aabb box{Vec::all(-far_away), Vec::all(far_away)};
  for (int axis = 0; axis < dim; ++axis) {
    Vec across = normal;
    across[axis] = 0;
    if (across == Vec{}) (normal[axis] > 0 ? box.max : box.min)[axis] = 0;
  }
  return box;
}

Aabb core_bounds_at(const Convex& convex, const Matrix<dim>& axes) {
  switch (convex.kind) {
    case ConvexKind::Point: return {{}, {}};
    case ConvexKind::Segment: return {-abs(axes * convex.half), abs(axes * convex.half)};
    case ConvexKind::Box: return {-turned_extents(axes, convex.half), turned_extents(axes, convex.half)};
    case ConvexKind::Plane: return plane_bounds(convex.y_down ? -axes.column[1] : axes.column[1]);
    case ConvexKind::Hull: {
      Aabb box;
      for (const Vec& vertex : convex.hull->vertices) box = merged(box, axes * vertex);
      return box;
    }
    default: {
      const Vec top = axes.column[1] * convex.half.y;
      Vec rim;
      for (int axis = 0; axis < dim; ++axis) {
        rim[axis] = convex.half.x * sqrt(square(axes.column[0][axis]) + square(axes.column[dim - 1][axis]));
      }
      const Vec top_rim = convex.kind == ConvexKind::Cone ? Vec{} : rim;
      return merged({-top - rim, rim - top}, Aabb{top - top_rim, top + top_rim});
    }
  }
}

template <class BoundsAt>
Aabb children_bounds(const Geometry& geometry, const Rotation& rotation, const BoundsAt& child_bounds_at) {
  Aabb box;
  for (const auto& [child, pose] : geometry.children) {
    const Aabb own = child_bounds_at(*child, rotation * pose.rotation);
    const Vec offset = rotation * pose.position;
    box = merged(box, Aabb{own.min + offset, own.max + offset});
  }
  return box;
}

}  // namespace

Aabb bounds_at(const Geometry& geometry, const Rotation& rotation) {
  const Convex& convex = geometry.convex;
  if (geometry.form == Form::Convex &&
      (convex.kind != ConvexKind::Hull || convex.hull->vertices.size() <= few_vertices)) {
    return grown(core_bounds_at(convex, to_matrix(rotation)), convex.radius);
  }
  if (geometry.form == Form::Compound && geometry.children.size() <= few_children) {
    return children_bounds(geometry, rotation, bounds_at);
  }
  const Aabb box = grown(turned(geometry.core_bounds, rotation), geometry.rounding);
  const Vec center = rotation * geometry.core_bounds.center(), range = Vec::all(geometry.outer_radius);
  return {max(box.min, center - range), min(box.max, center + range)};
}

Aabb tight_bounds_at(const Geometry& geometry, const Rotation& rotation) {
  if (geometry.form == Form::Compound) return children_bounds(geometry, rotation, tight_bounds_at);
  const Matrix<dim> axes = to_matrix(rotation);
  if (geometry.form == Form::Convex) return grown(core_bounds_at(geometry.convex, axes), geometry.convex.radius);
  Aabb box;
  if (geometry.form == Form::Chunked) {
    if (rotation == Rotation{} || geometry.solid.mass == 0) return turned(geometry.core_bounds, rotation);
    geometry.chunks->query(geometry.core_bounds, [&](uint32_t index) {
      const Chunks::Part part = geometry.chunks->part(index);
      box = merged(box, placed(core_bounds_at(part.geometry->convex, axes),
                               to_position(cast<double>(rotation) * part.position)));
    });
    return box;
  }
  geometry.surface->nearest(geometry.core_bounds, far_away, [&](uint32_t /*index*/, const Vec* corners) {
    for (int i = 0; i < dim; ++i) box = merged(box, axes * corners[i]);
    return far_away;
  });
  // A liquid has no facets, nor has a heightfield that is all holes.
  return box.min.x <= box.max.x ? box : turned(geometry.core_bounds, rotation);
}

}  // namespace tumble::core::TUMBLE_DIM
