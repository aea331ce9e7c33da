#include "geometry/exposure/exposure.hpp"

#include "geometry/distance/part_search.hpp"
#include "math/angles.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

class Exposer {
 public:
  Exposer(const Vec& flow, const Visitor<const Exposure&>& visit) : flow_(flow), visit_(visit) {}

  void add(const Part& part) const {
    if (part.core == Core::Plane) return;
    if (part.core == Core::Cylinder || part.core == Core::Cone) return add_round(part);
    if (part.core == Core::Triangle) {
      const auto& corner = part.axes.column;
      const float area = length(cross(corner[1] - corner[0], corner[dim - 1] - corner[0])) / 2;
      face(part.center(), part.half, area);
      return face(part.center(), -part.half, area);
    }
    if (part.hull != nullptr) add_hull(part, *part.hull);
    if (part.core == Core::Segment) add_side(part.origin, part.half, dim == 2 ? 1 : 2 * part.radius);
    face(part.center(), -flow_, dim == 2 ? 2 * part.radius : pi * square(part.radius));
  }

 private:
  void face(const Vec& center, const Vec& normal, float area) const {
    if (area > 0) visit_({center, normal, area});
  }

  /// The side of a rod acts as a strip that is turned to the flow.
  void add_side(const Vec& center, const Vec& half, float width) const {
    const Vec axis = normalized(half);
    face(center, normalized(axis * dot(flow_, axis) - flow_), 2 * length(half) * width);
  }

  void add_round(const Part& part) const {
    const Vec axis = part.axes.column[1], end = axis * part.half.y;
    const float radius = part.half.x, disc = pi * square(radius), along = dot(flow_, axis);
    if (part.core == Core::Cylinder) {
      add_side(part.origin, end, 2 * radius);
      return face(part.origin - end * sign_of(along), axis * -sign_of(along), disc);
    }
    // A cone's outline is its base's ellipse, and the tangents to that from its tip if that lies outside.
    const float minor = radius * abs(along), tip = 2 * part.half.y * sqrt(max(1 - square(along), 0.0f));
    const float tangent = sqrt(max(square(tip) - square(minor), 0.0f));
    const float shown = disc * abs(along) + radius * (tangent - minor * arc_tangent(tangent, minor));
    face(part.origin - end / 3, -flow_, shown);
  }

  void add_hull(const Part& part, const Hull& hull) const {
#if TUMBLE_DIMENSIONS == 2
    for (size_t i = 0; i < hull.vertices.size(); ++i) {
      const Vec &from = hull.vertices[i], &to = hull.vertices[(i + 1) % hull.vertices.size()];
      face(part.origin + part.axes * ((from + to) / 2), part.axes * hull.normals[i], length(to - from));
    }
#else
    for (const Hull::Face& own : hull.faces) {
      const auto corner = [&](int i) { return hull.vertices[hull.corners[own.first_corner + i % own.corner_count]]; };
      Vec moment;
      float area = 0, rim = 0;
      for (int i = 0; i < own.corner_count; ++i) {
        const float fan = length(cross(corner(i) - corner(0), corner(i + 1) - corner(0))) / 2;
        moment += (corner(0) + corner(i) + corner(i + 1)) * (fan / 3);
        area += fan;
        rim += length(corner(i + 1) - corner(i));
      }
      face(part.origin + part.axes * moment * reciprocal_or_zero(area), part.axes * own.normal,
           area + rim * part.radius);
    }
#endif
  }

  Vec flow_;
  const Visitor<const Exposure&>& visit_;
};

}  // namespace

void for_exposures(const Geometry& geometry, const LocalPose& pose, const Vec& flow,
                   const Visitor<const Exposure&>& visit) {
  const Placed placed{&geometry, cast<double>(pose.position), pose.rotation};
  const Exposer exposer(flow, visit);
  if (geometry.form == Form::Convex) return exposer.add(placed.part());
  for_each_part(placed, [&](const FoundPart& found) {
    exposer.add(found.part);
    return true;
  });
}

}  // namespace tumble::core::TUMBLE_DIM
