// The mass of convex parts in the plane.
#include "geometry/primitives/moments.hpp"

namespace tumble::core::in2d {
namespace {

/// A fan of triangles, with a strip on each edge and a sector on each vertex if it is rounded.
MassProperties polygon_mass(const Hull& hull, double radius) {
  const Vec64 origin = cast<double>(hull.vertices[0]);
  Moments moments;
  for (size_t i = 0; i < hull.vertices.size(); ++i) {
    const size_t next = (i + 1) % hull.vertices.size();
    const Vec64 a = cast<double>(hull.vertices[i]) - origin, b = cast<double>(hull.vertices[next]) - origin;
    moments.add_simplex(cross(a, b) / 2, {{}, a, b});
    if (radius == 0) continue;
    const Vec64 normal = cast<double>(hull.normals[i]), out = normal * radius;
    const double strip = length(b - a) * radius;
    moments.add_simplex(strip, {a + out / 2, b + out / 2});
    moments.add_spread(strip / 12, out);
    moments.add_sector(1, b, radius, normal, cast<double>(hull.normals[next]));
  }
  return moments.result(origin);
}

}  // namespace

MassProperties solid_mass(const Convex& convex) {
  if (convex.kind == ConvexKind::Plane) return {};
  if (convex.kind == ConvexKind::Hull) return polygon_mass(*convex.hull, convex.radius);
  if (convex.kind == ConvexKind::Box) {
    if (convex.radius == 0) {
      const float area = 4 * convex.half.x * convex.half.y;
      return {area, {}, area * length_squared(convex.half) / 3};
    }
    const MassProperties rounded = polygon_mass(*convex.hull, convex.radius);
    return {rounded.mass, {}, rounded.inertia};
  }
  const float radius = convex.radius, half = length(convex.half);
  const float caps = pi * square(radius), middle = 4 * radius * half;
  return {caps + middle,
          {},
          caps * (square(radius) / 2 + square(half) + 8 * radius * half / (3 * pi)) +
              middle * (square(radius) + square(half)) / 3};
}

}  // namespace tumble::core::in2d
