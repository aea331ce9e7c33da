// The submerged part of a convex part in the plane.
#include "geometry/immersion/immersion.hpp"

namespace tumble::core::in2d {
namespace {

Immersion cut_disc(double radius, const Vec& up, double level) {
  const double height = clamp(level, -radius, radius), half_chord = sqrt(square(radius) - square(height));
  const double area = square(radius) * exact::atan2(half_chord, -height) + height * half_chord;
  return {float(area), up * float(-2 * half_chord * square(half_chord) / 3)};
}

/// An arc of at most a quarter turn between two unit vectors, as chords.
void add_arc(Waterline& waterline, const Vec& center, float radius, const Vec& from, const Vec& to) {
  constexpr float flat_enough = 0.995f;  // The cosine of about 6 degrees.
  if (dot(from, to) > flat_enough) return waterline.add_facet({center + from * radius, center + to * radius});
  const Vec middle = normalized(from + to);
  add_arc(waterline, center, radius, from, middle);
  add_arc(waterline, center, radius, middle, to);
}

void add_outline(Waterline& waterline, std::span<const Vec> vertices, std::span<const Vec> normals, float radius) {
  for (size_t i = 0; i < vertices.size(); ++i) {
    const size_t next = (i + 1) % vertices.size();
    waterline.add_facet({vertices[i] + normals[i] * radius, vertices[next] + normals[i] * radius});
    if (radius == 0) continue;
    // This bisects the corner whether it is nearly flat or a whole half turn.
    const Vec middle = normalized(normals[i] + normals[next] + perpendicular(normals[i] - normals[next]));
    add_arc(waterline, vertices[next], radius, normals[i], middle);
    add_arc(waterline, vertices[next], radius, middle, normals[next]);
  }
}

}  // namespace

void Waterline::add_facet(const Vec (&corners)[2]) {
  Vec a = corners[0] - apex_, b = corners[1] - apex_;
  whole_ += cross(a, b) / 2;
  const float height_a = dot(up_, a), height_b = dot(up_, b);
  if (height_a >= 0 && height_b >= 0) return;
  if (height_a > 0 || height_b > 0) {
    const Vec crossing = a + (b - a) * (height_a / (height_a - height_b));
    (height_a > 0 ? a : b) = crossing;
  }
  const float area = cross(a, b) / 2;
  under_ += {area, (a + b) * (area / 3)};
}

Immersion cut_convex(const Geometry& geometry, const Vec& up, float level) {
  const Convex& convex = geometry.convex;
  Waterline waterline(up, level, geometry.solid.local_center_of_mass);
  if (convex.hull != nullptr) {
    add_outline(waterline, convex.hull->vertices, convex.hull->normals, convex.radius);
  } else {
    const Vec side = perpendicular(normalized(convex.half));
    if (side == Vec{}) return cut_disc(convex.radius, up, level);
    const Vec ends[] = {convex.half, -convex.half}, normals[] = {side, -side};
    add_outline(waterline, ends, normals, convex.radius);
  }
  return waterline.result(geometry.solid.mass);
}

}  // namespace tumble::core::in2d
