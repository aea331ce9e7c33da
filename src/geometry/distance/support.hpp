// A convex part placed in a working frame, and its farthest point along a direction.
#pragma once

#include <bit>
#include <span>

#include "geometry/primitives/geometry.hpp"
#include "simd/baseline.hpp"

namespace tumble::core::TUMBLE_DIM {

/// Ordered by how much it takes to describe, which halves the table of pairs.
enum class Core : uint8_t { Point, Segment, Cylinder, Cone, Hull, Box, Triangle, Plane };

/// All points within `radius` of a core. The working frame has its origin near the contact, so floats are enough.
struct Part {
  Core core = Core::Point;
  float radius = 0;
  /// About its outer radius: the scale of tolerances.
  float size = 0;
  /// Half its least thickness.
  float inner_radius = 0;
  Vec origin;
  /// From `origin` to a point inside.
  Vec to_center;
  /// As `Convex::half`, but a segment's is already turned, and a triangle keeps its unit normal here.
  Vec half;
  /// A triangle keeps its corners here, measured from `origin`.
  Matrix<dim> axes;
  const Hull* hull = nullptr;

  [[nodiscard]] Vec center() const { return origin + to_center; }
  [[nodiscard]] Part moved(const Vec& offset) const {
    Part result = *this;
    result.origin += offset;
    return result;
  }
};

TUMBLE_INLINE Vec unit_axis(int axis, float sign = 1) {
  Vec v;
  v[axis] = sign;
  return v;
}

TUMBLE_INLINE float sign_of(float value) { return std::copysign(1.0f, value); }

/// A convex geometry with its origin at `origin`.
TUMBLE_INLINE Part place(const Geometry& geometry, const VecOf<double>& origin, const Matrix<dim>& axes) {
  constexpr Core cores[] = {Core::Point, Core::Segment, Core::Cylinder, Core::Cone, Core::Hull, Core::Box, Core::Plane};
  const Convex& convex = geometry.convex;
  Part part{cores[int(convex.kind)],
            convex.radius,
            geometry.outer_radius,
            geometry.inner_radius,
            cast<float>(origin),
            Vec{},
            convex.half,
            axes,
            convex.hull};
  if (part.core == Core::Segment) part.half = axes * convex.half;
  if (part.core == Core::Hull) part.to_center = axes * geometry.solid.local_center_of_mass;
  if (part.core == Core::Plane) {
    for (int axis = 0; axis < 2 && convex.y_down; ++axis) part.axes.column[axis] = -axes.column[axis];
    part.origin = axes.column[1] * float(dot(cast<double>(axes.column[1]), origin));
    part.size = 0;
  }
  return part;
}

/// The part after its working frame is placed at `frame`.
Part placed_at(const LocalPose& frame, const Part& part);

/// A facet with its corners in the working frame. In 3D its normal is zero if it has no area.
Part place(const Vec (&corners)[dim]);

/// The unit normal on the front of a placed facet.
TUMBLE_INLINE Vec front_of(const Part& facet) {
#if TUMBLE_DIMENSIONS == 2
  return normalized(perpendicular(facet.half));
#else
  return facet.half;
#endif
}

#if TUMBLE_DIMENSIONS == 3

/// The index of the first of `vectors` that reaches farthest along `direction`.
TUMBLE_INLINE int farthest(std::span<const FourVecs> vectors, const Vec& direction) {
  const Float4 x = direction.x, y = direction.y, z = direction.z;
  const auto projection = [&](size_t block) {
    const FourVecs& four = vectors[block];
    return Float4::load(four.x) * x + Float4::load(four.y) * y + Float4::load(four.z) * z;
  };
  Float4 best = projection(0), first = 0.0f, at = 0.0f;
  for (size_t block = 1; block < vectors.size(); ++block) {
    const Float4 next = projection(block);
    at = at + 4.0f;
    first = max(first, select(next > best, at, Float4(0.0f)));
    best = max(best, next);
  }
  float lanes[4], firsts[4];
  best.store(lanes);
  first.store(firsts);
  const int lane = std::countr_zero(bits(best >= max(max(lanes[0], lanes[1]), max(lanes[2], lanes[3]))) | 16U) & 3;
  return int(firsts[lane]) + lane;
}

/// The point of a cylinder's or a cone's core farthest along `direction`, both in its own frame.
Vec round_support(const Part& part, const Vec& direction);

#endif

/// A point of the core that lies farthest along `direction`. Not for a plane.
TUMBLE_INLINE Vec support(const Part& part, const Vec& direction) {
  switch (part.core) {
    case Core::Segment: return part.origin + part.half * sign_of(dot(part.half, direction));
    case Core::Box: {
      Vec corner = transposed_times(part.axes, direction);
      for (int axis = 0; axis < dim; ++axis) corner[axis] = std::copysign(part.half[axis], corner[axis]);
      return part.origin + part.axes * corner;
    }
#if TUMBLE_DIMENSIONS == 2
    case Core::Hull: {
      const Vec local = transposed_times(part.axes, direction);
      const Vec* best = part.hull->vertices.data();
      float projection = -infinity;
      for (const Vec& vertex : part.hull->vertices) {
        best = dot(vertex, local) > projection ? &vertex : best;
        projection = max(dot(vertex, local), projection);
      }
      return part.origin + part.axes * *best;
    }
#else
    case Core::Hull: {
      const int index = farthest(part.hull->wide_vertices, transposed_times(part.axes, direction));
      return part.origin + part.axes * part.hull->vertices[size_t(index)];
    }
    case Core::Triangle: {
      const Vec projection = transposed_times(part.axes, direction);
      const int first = int(projection.y > projection.x);
      return part.origin + part.axes.column[projection.z > max(projection.x, projection.y) ? 2 : first];
    }
    case Core::Cylinder:
    case Core::Cone: return part.origin + part.axes * round_support(part, transposed_times(part.axes, direction));
#endif
    default: return part.origin;
  }
}

/// How far the surface of b lies beyond that of a along the unit `axis`. Neither is a plane.
float separation_along(const Part& a, const Part& b, const Vec& axis);

/// A box around the part, its radius included.
Aabb bounds_of(const Part& part);

}  // namespace tumble::core::TUMBLE_DIM
