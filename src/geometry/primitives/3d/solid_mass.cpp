// The mass of convex parts in space.
#include "geometry/primitives/moments.hpp"

namespace tumble::core::in3d {
namespace {

/// The part of a ball about `apex` that fills a solid angle, leaving out the terms that `add_edge` gives.
void add_corner(Moments& moments, const Vec64& apex, double radius, double solid_angle) {
  const double mass = solid_angle * radius * square(radius) / 3;
  moments.add_point(mass, apex);
  for (const Vec64& axis : {Vec64{1, 0, 0}, Vec64{0, 1, 0}, Vec64{0, 0, 1}}) {
    moments.add_spread(mass * square(radius) / 5, axis);
  }
}

/// The wedge of a cylinder between two faces. By the divergence theorem, the moments of the parts of balls at its ends
/// are sums over the flat sides that they share with such wedges.
void add_edge(Moments& moments, const Vec64& a, const Vec64& b, double radius, const Vec64& from, const Vec64& to) {
  const double wedge = moments.add_sector(length(b - a), (a + b) / 2, radius, from, to);
  moments.add_spread(wedge / 12, b - a);
  const double fourth = square(square(radius));
  const Vec64 shift = normalized(b - a) * (Moments::angle_between(from, to) * fourth / 8);
  moments.add_spread(2, b - a, shift);
}

/// A fan of tetrahedra, with a prism on each face, a wedge on each edge and part of a ball on each vertex if it is
/// rounded.
MassProperties hull_mass(const Hull& hull, double radius) {
  const Vec64 origin = cast<double>(hull.vertices[0]);
  const auto vertex = [&](uint16_t index) { return cast<double>(hull.vertices[index]) - origin; };
  Moments moments;
  for (const Hull::Face& face : hull.faces) {
    const int count = face.corner_count;
    const auto corner = [&](int i) { return vertex(hull.corners[face.first_corner + i % count]); };
    const Vec64 out = cast<double>(face.normal) * radius;
    for (int i = 2; i < count; ++i) {
      const Vec64 a = corner(0), b = corner(i - 1), c = corner(i);
      moments.add_simplex(dot(a, cross(b, c)) / 6, {{}, a, b, c});
      if (radius == 0) continue;
      const double prism = dot(cross(b - a, c - a), out) / 2;
      moments.add_simplex(prism, {a + out / 2, b + out / 2, c + out / 2});
      moments.add_spread(prism / 12, out);
    }
    for (int i = 1; i <= count && radius > 0; ++i) {
      const Vec64 apex = corner(i);
      add_corner(moments, apex, radius, -Moments::angle_between(corner(i - 1) - apex, corner(i + 1) - apex));
    }
  }
  if (radius == 0) return moments.result(origin);
  // The solid angle at a vertex is what the angles of its faces lack of a full turn.
  const double full_turn = 2 * exact::atan2(0, -1);
  for (const Vec& apex : hull.vertices) add_corner(moments, cast<double>(apex) - origin, radius, full_turn);
  for (const Hull::Edge& edge : hull.edges) {
    add_edge(moments, vertex(edge.vertex[0]), vertex(edge.vertex[1]), radius,
             cast<double>(hull.faces[edge.face[0]].normal), cast<double>(hull.faces[edge.face[1]].normal));
  }
  return moments.result(origin);
}

MassProperties box_mass(const Convex& box) {
  if (box.radius > 0) {
    const MassProperties rounded = hull_mass(*box.hull, box.radius);
    return {rounded.mass, {}, {rounded.inertia.xx, rounded.inertia.yy, rounded.inertia.zz}};
  }
  const float mass = 8 * box.half.x * box.half.y * box.half.z;
  const Vec spread = box.half * box.half * mass / 3;
  return {mass, {}, {spread.y + spread.z, spread.x + spread.z, spread.x + spread.y}};
}

/// Of something that is symmetric about Y.
MassProperties turned_mass(float mass, float center, float along, float across) {
  return {mass, {0, center, 0}, {across, along, across}};
}

}  // namespace

MassProperties solid_mass(const Convex& convex) {
  const float half = convex.half.y, base = square(convex.half.x);
  switch (convex.kind) {
    case ConvexKind::Plane: return {};
    case ConvexKind::Hull: return hull_mass(*convex.hull, convex.radius);
    case ConvexKind::Box: return box_mass(convex);
    case ConvexKind::Cylinder: {
      const float mass = 2 * pi * base * half;
      return turned_mass(mass, 0, mass * base / 2, mass * (base / 4 + square(half) / 3));
    }
    case ConvexKind::Cone: {
      const float mass = 2 * pi * base * half / 3;
      return turned_mass(mass, -half / 2, 0.3f * mass * base, 0.15f * mass * (base + square(half)));
    }
    default: {
      const float radius = convex.radius, disc = square(radius);
      const float caps = 4 * pi * disc * radius / 3, middle = 2 * pi * disc * half;
      return turned_mass(
          caps + middle, 0, caps * (0.4f * disc) + middle * disc / 2,
          caps * (0.4f * disc + square(half) + 0.75f * half * radius) + middle * (disc / 4 + square(half) / 3));
    }
  }
}

}  // namespace tumble::core::in3d
