// The submerged part of a convex part in space.
#include "geometry/immersion/immersion.hpp"

namespace tumble::core::in3d {
namespace {

/// Round shapes are cut as facets that each span 15 degrees.
constexpr int quarter = 6;
constexpr float sines[quarter + 1] = {0, 0.25881905f, 0.5f, 0.70710678f, 0.8660254f, 0.96592583f, 1};

/// A circle about the Y axis.
struct Ring {
  float radius;
  float y;
};

Immersion cut_ball(float radius, const Vec& up, float level) {
  const float depth = clamp(level + radius, 0, 2 * radius);
  return {pi * square(depth) * (radius - depth / 3), up * (-pi / 4 * square(depth * (2 * radius - depth)))};
}

/// The surface through rings from the bottom up. Its facets lie evenly about `up`, so they give a log no false roll.
void add_turned(Waterline& waterline, std::span<const Ring> rings, const Vec& up) {
  const Vec lean{up.x, 0, up.z};
  Vec first = length_squared(lean) > 1e-12f ? normalized(lean) : Vec{1, 0, 0};
  for (int quadrant = 0; quadrant < 4; ++quadrant) {
    const Vec second = cross(Vec{0, 1, 0}, first);
    for (int side = 0; side < quarter; ++side) {
      const auto corner = [&](const Ring& ring, int at) {
        return (first * sines[quarter - at] + second * sines[at]) * ring.radius + Vec{0, ring.y, 0};
      };
      for (size_t i = 1; i < rings.size(); ++i) {
        const Ring &low = rings[i - 1], &high = rings[i];
        if (low.radius > 0) waterline.add_facet({corner(low, side), corner(low, side + 1), corner(high, side + 1)});
        if (high.radius > 0) waterline.add_facet({corner(low, side), corner(high, side + 1), corner(high, side)});
      }
    }
    first = second;
  }
}

void add_capsule(Waterline& waterline, float radius, float half_length, const Vec& up) {
  Ring rings[2 * quarter + 2];
  for (int i = 0; i <= quarter; ++i) {
    rings[i] = {radius * sines[i], -half_length - radius * sines[quarter - i]};
    rings[2 * quarter + 1 - i] = {rings[i].radius, -rings[i].y};
  }
  add_turned(waterline, rings, up);
}

/// A rounded hull is taken as its core, stretched to the same bounds.
void add_hull(Waterline& waterline, const Geometry& geometry) {
  const Hull& hull = *geometry.convex.hull;
  const Vec center = geometry.core_bounds.center(), half = geometry.core_bounds.half();
  Vec growth;
  for (int axis = 0; axis < 3; ++axis) growth[axis] = geometry.convex.radius * reciprocal_or_zero(half[axis]);
  for (const Hull::Face& face : hull.faces) {
    const auto corner = [&](size_t i) {
      const Vec& vertex = hull.vertices[hull.corners[face.first_corner + i]];
      return vertex + (vertex - center) * growth;
    };
    for (size_t i = 2; i < face.corner_count; ++i) waterline.add_facet({corner(0), corner(i - 1), corner(i)});
  }
}

}  // namespace

void Waterline::add_facet(const Vec (&corners)[3]) {
  const Vec whole[] = {corners[0] - apex_, corners[1] - apex_, corners[2] - apex_};
  whole_ += dot(whole[0], cross(whole[1], whole[2])) / 6;
  const float heights[] = {dot(up_, whole[0]), dot(up_, whole[1]), dot(up_, whole[2])};
  Vec wet[4];
  int count = 0;
  for (int from = 2, to = 0; to < 3; from = to++) {
    if ((heights[from] < 0) != (heights[to] < 0))
      wet[count++] = whole[from] + (whole[to] - whole[from]) * (heights[from] / (heights[from] - heights[to]));
    if (heights[to] < 0) wet[count++] = whole[to];
  }
  for (int i = 2; i < count; ++i) {
    const float volume = dot(wet[0], cross(wet[i - 1], wet[i])) / 6;
    under_ += {volume, (wet[0] + wet[i - 1] + wet[i]) * (volume / 4)};
  }
}

Immersion cut_convex(const Geometry& geometry, const Vec& up, float level) {
  const Convex& convex = geometry.convex;
  const float radius = convex.half.x, half = convex.half.y;
  const Ring cylinder[] = {{0, -half}, {radius, -half}, {radius, half}, {0, half}};
  const Ring cone[] = {{0, -half}, {radius, -half}, {0, half}};
  Waterline waterline(up, level, geometry.solid.local_center_of_mass);
  switch (convex.kind) {
    case ConvexKind::Point: return cut_ball(convex.radius, up, level);
    case ConvexKind::Segment: add_capsule(waterline, convex.radius, half, up); break;
    case ConvexKind::Cylinder: add_turned(waterline, cylinder, up); break;
    case ConvexKind::Cone: add_turned(waterline, cone, up); break;
    case ConvexKind::Hull:
    case ConvexKind::Box: add_hull(waterline, geometry); break;
    case ConvexKind::Plane: break;
  }
  return waterline.result(geometry.solid.mass);
}

}  // namespace tumble::core::in3d
