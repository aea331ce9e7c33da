// A ray against any geometry, in the geometry's frame and in double, since a ray may start far from a small shape.
#include "geometry/casts/ray.hpp"

#include "geometry/casts/facet_ray.hpp"
#include "geometry/distance/gap.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

using Precise = VecOf<double>;

/// The stretch of a line within a convex solid, which is cut down by one bound after another.
struct Stretch {
  double enter = -double(infinity), leave = double(infinity);
  Precise normal;  ///< Where it enters; of any length.

  [[nodiscard]] bool empty() const { return enter > leave; }
  void clear() { *this = {1, -1, {}}; }
  void enter_at(double distance, const Precise& outward) {
    if (distance > enter) *this = {distance, leave, outward};
  }

  /// Keeps what lies behind a plane that the origin is `height` above.
  TUMBLE_INLINE void cut(const Line& line, const Precise& outward, double height) {
    const double rate = dot(outward, line.direction);
    if (rate < 0) {
      enter_at(-height / rate, outward);
    } else if (rate > 0) {
      leave = min(leave, -height / rate);
    } else if (height > 0) {
      clear();
    }
  }

  /// Keeps what lies within `radius` of the origin, measured in whichever coordinates are given.
  void cut_round(const Precise& origin, const Precise& direction, double radius) {
    const double rate = length_squared(direction), middle = rate > 1e-30 ? -dot(origin, direction) / rate : 0;
    const double spare = square(radius) - length_squared(origin + direction * middle);
    if (spare < 0) return clear();
    if (rate <= 1e-30) return;
    const double half = sqrt(spare / rate);
    enter_at(middle - half, origin + direction * (middle - half));
    leave = min(leave, middle + half);
  }
};

Stretch through_ball(const Line& line, const Precise& center, double radius) {
  Stretch stretch;
  stretch.cut_round(line.origin - center, line.direction, radius);
  return stretch;
}

Stretch through_cylinder(const Line& line, const Precise& half, double radius) {
  const double half_length = length(half);
  const Precise axis = normalized(half);
  const double height = dot(line.origin, axis);
  Stretch stretch;
  stretch.cut_round(line.origin - axis * height, line.direction - axis * dot(line.direction, axis), radius);
  stretch.cut(line, axis, height - half_length);
  stretch.cut(line, -axis, -height - half_length);
  return stretch;
}

Stretch through_capsule(const Line& line, const Precise& half, double radius) {
  Stretch whole{double(infinity), -double(infinity), {}};
  for (const Stretch& piece :
       {through_ball(line, half, radius), through_ball(line, -half, radius), through_cylinder(line, half, radius)}) {
    if (piece.empty()) continue;
    if (piece.enter < whole.enter) whole = {piece.enter, whole.leave, piece.normal};
    whole.leave = max(whole.leave, piece.leave);
  }
  return whole;
}

Stretch through_cone(const Line& line, double radius, double half) {
  const Precise up = cast<double>(unit_axis(1));
  Stretch stretch;
  stretch.cut(line, up, line.origin.y - half);
  stretch.cut(line, -up, -line.origin.y - half);
  // Measured from the tip, and from where the line is nearest to it, the double cone is where a t^2 + 2 b t + c <= 0.
  const double start = -dot(line.origin - up * half, line.direction), widening = 1 + square(radius / (2 * half));
  const Precise p = line.at(start) - up * half, d = line.direction;
  const auto form = [&](const Precise& u, const Precise& v) { return dot(u, v) - widening * u.y * v.y; };
  const double a = form(d, d), b = form(p, d), c = form(p, p), discriminant = b * b - a * c;
  if ((discriminant < 0 && a > 0) || (a == 0 && b == 0 && c > 0)) stretch.clear();
  if (stretch.empty() || (a == 0 && b == 0)) return stretch;
  const double q = -(b + std::copysign(sqrt(max(discriminant, 0.0)), b));
  const double first = q != 0 ? c / q : 0, second = a != 0 ? q / a : q * double(infinity);
  double enter = min(first, second), leave = max(first, second);
  if (a < 0) {
    // A steep line runs through both halves of the double cone, and only the lower one counts.
    const double upper_root = leave;
    leave = d.y < 0 ? double(infinity) : enter;
    enter = d.y < 0 ? upper_root : -double(infinity);
  }
  if (enter > -double(infinity)) {
    Precise outward = p + d * enter;
    outward.y *= 1 - widening;
    stretch.enter_at(start + enter, length(outward) > 1e-9 * radius ? outward : up);
  }
  stretch.leave = min(stretch.leave, start + leave);
  return stretch;
}

TUMBLE_INLINE Stretch through_box(const Line& line, const Vec& half) {
  Stretch stretch;
  int entered = -1;
  TUMBLE_UNROLL
  for (int axis = 0; axis < dim; ++axis) {
    if (line.direction[axis] == 0) {
      if (abs(line.origin[axis]) > half[axis]) return {1, -1, {}};
      continue;
    }
    const double slope = 1 / line.direction[axis], middle = -line.origin[axis] * slope,
                 padding = half[axis] * abs(slope);
    entered += (axis - entered) * int(middle - padding > stretch.enter);
    stretch.enter = max(middle - padding, stretch.enter);
    stretch.leave = min(middle + padding, stretch.leave);
  }
  // Arithmetic, because which face is hit cannot be predicted.
  TUMBLE_UNROLL
  for (int axis = 0; axis < dim; ++axis)
    stretch.normal[axis] = 0.0 - std::copysign(double(entered == axis), line.direction[axis]);
  return stretch;
}

/// Which way a face is crossed cannot be predicted, so the loop does not branch on it.
Stretch through_hull(const Line& line, const Hull& hull) {
#if TUMBLE_DIMENSIONS == 2
  const size_t count = hull.normals.size();
  const auto normal_of = [&](size_t i) { return cast<double>(hull.normals[i]); };
  const auto height_over = [&](size_t i) { return dot(normal_of(i), line.origin - cast<double>(hull.vertices[i])); };
#else
  const size_t count = hull.faces.size();
  const auto normal_of = [&](size_t i) { return cast<double>(hull.faces[i].normal); };
  const auto height_over = [&](size_t i) { return dot(normal_of(i), line.origin) - hull.faces[i].offset; };
#endif
  double enter = -double(infinity), leave = double(infinity);
  size_t entered = 0;
  for (size_t i = 0; i < count; ++i) {
    const double rate = dot(normal_of(i), line.direction), height = height_over(i);
    if (rate == 0) {
      if (height > 0) return {1, -1, {}};
      continue;
    }
    const double distance = -height / rate, side = std::copysign(double(infinity), -rate);
    const double entry = min(distance, side);
    entered += (i - entered) * size_t(entry > enter);
    enter = max(enter, entry);
    leave = min(leave, max(distance, side));
    if (i % 8 == 7 && enter > leave) break;
  }
  return {enter, leave, normal_of(entered)};
}

/// A rounded box or hull has no closed form, so a point is advanced from its bounds. Only the entry is found.
Stretch through_rounded(const Line& line, const Geometry& geometry) {
  const Stretch bounds = through_ball(line, cast<double>(geometry.core_bounds.center()), 1.01 * geometry.outer_radius);
  if (bounds.empty() || bounds.leave < 0) return bounds;
  double distance = max(bounds.enter, 0.0);
  Gap gap;
  for (int step = 0; step < 32 && distance <= bounds.leave; ++step) {
    gap = find_gap(place(geometry, -line.at(distance), to_matrix(Rotation{})), Part{}, gap.normal, infinity);
    if (distance == 0 && gap.distance < 0) return {-1, bounds.leave, {}};
    if (gap.distance <= 2e-6f * geometry.outer_radius) return {distance, bounds.leave, cast<double>(gap.normal)};
    const double closing = -dot(cast<double>(gap.normal), line.direction);
    if (closing <= 0) break;
    distance += gap.distance / closing;
  }
  return {1, -1, {}};
}

TUMBLE_INLINE Stretch through_convex(const Line& line, const Geometry& geometry) {
  const Convex& convex = geometry.convex;
  const Precise up = cast<double>(unit_axis(1));
  if (convex.kind == ConvexKind::Point) return through_ball(line, {}, convex.radius);
  if (convex.kind == ConvexKind::Segment) return through_capsule(line, cast<double>(convex.half), convex.radius);
  if (convex.radius > 0) return through_rounded(line, geometry);
  switch (convex.kind) {
    case ConvexKind::Box: return through_box(line, convex.half);
    case ConvexKind::Hull: return through_hull(line, *convex.hull);
    case ConvexKind::Cylinder: return through_cylinder(line, up * convex.half.y, convex.half.x);
    case ConvexKind::Cone: return through_cone(line, convex.half.x, convex.half.y);
    default: {
      Stretch stretch;
      const double sign = convex.y_down ? -1 : 1;
      stretch.cut(line, up * sign, line.origin.y * sign);
      return stretch;
    }
  }
}

/// Looks along the line, where each corner has one image whichever facet it is part of (Woop et al. 2013).
class FacetTest {
 public:
  explicit FacetTest(const Line& line) : line_(line), across_(perpendicular(line.direction)) {}

  [[nodiscard]] const Precise& direction() const { return line_.direction; }

  /// The distance along the line, or a negative one; and the facet's front, of any length.
  TUMBLE_INLINE double distance(const Vec* corners, Precise& front) const {
    const Precise a = cast<double>(corners[0]) - line_.origin, b = cast<double>(corners[1]) - line_.origin;
#if TUMBLE_DIMENSIONS == 2
    const double first = dot(a, across_), second = dot(b, across_);
    if (min(first, second) > 0 || max(first, second) < 0 || first == second) return -1;
    front = perpendicular(b - a);
    return dot(b * first - a * second, line_.direction) / (first - second);
#else
    const Precise c = cast<double>(corners[2]) - line_.origin;
    const auto image = [&](const Precise& p) { return nd::Vec<2, double>{dot(p, across_), dot(p, upward_)}; };
    const Precise weights{cross(image(b), image(c)), cross(image(c), image(a)), cross(image(a), image(b))};
    const double total = weights.x + weights.y + weights.z;
    if ((min_coordinate(weights) < 0 && max_coordinate(weights) > 0) || total == 0) return -1;
    front = cross(b - a, c - a);
    return dot(a * weights.x + b * weights.y + c * weights.z, line_.direction) / total;
#endif
  }

 private:
  const Line& line_;
  Precise across_;
#if TUMBLE_DIMENSIONS == 3
  Precise upward_ = cross(line_.direction, across_);
#endif
};

/// The nearest hit so far, in the frame of the whole geometry.
class Search {
 public:
  explicit Search(const RayInput& ray) : ray_(ray) { best_.distance = min(ray.limit, far_away); }

  /// `child` is `none` for the whole geometry. Returns the limit, as `Tree::cast` wants it.
  float visit(const Geometry& geometry, const Line& line, const Rotation& rotation, uint32_t child) {
    if (geometry.form == Form::Convex) {
      const Stretch stretch = through_convex(line, geometry);
      if (stretch.empty() || stretch.leave <= 0) return limit();
      const uint32_t part = child == none ? 0 : child;
      return stretch.enter < 0 ? hit_inside(part) : hit(stretch.enter, stretch.normal, rotation, part, none);
    }
    const Surface& surface = *geometry.surface;
    const Vec origin = cast<float>(line.origin);
    if (geometry.buries(origin)) return hit_inside(0);
    const FacetTest test(line);
    return surface.cast(origin, cast<float>(line.direction), {}, limit(), [&](uint32_t facet, const Vec* corners) {
      return visit_facet(surface, test, rotation, child, facet, corners);
    });
  }

  TUMBLE_INLINE float visit_facet(const Surface& surface, const FacetTest& test, const Rotation& rotation,
                                  uint32_t child, uint32_t facet, const Vec* corners) {
    Precise front;
    const double distance = test.distance(corners, front);
    if (distance < 0) return limit();
    const bool two_sided = !surface.one_sided && !surface.solid_behind;
    const bool backs = ray_.back_faces == BackFaces::Always || (ray_.back_faces == BackFaces::IfTwoSided && two_sided);
    const bool from_behind = dot(front, test.direction()) > 0;
    if (from_behind && !backs) return limit();
    return hit(distance, from_behind ? -front : front, rotation, child == none ? facet : child, facet);
  }

  /// A search for the nearest goes a little past it, so that rounding never hides the first of equal hits.
  [[nodiscard]] float limit() const {
    if (best_.inside && ray_.skip_inside) return -1;
    if (found_ && ray_.any) return ray_.skip_inside ? 0.0f : -1.0f;
    return best_.distance * 1.00001f;
  }

  [[nodiscard]] std::optional<RayResult> result(const Rotation& rotation) const {
    if (!found_ || (best_.inside && ray_.skip_inside)) return std::nullopt;
    return RayResult{best_.distance, best_.inside ? -ray_.direction : rotation * best_.normal, best_.part, best_.facet,
                     best_.inside};
  }

 private:
  float hit(double distance, const Precise& normal, const Rotation& rotation, uint32_t part, uint32_t facet) {
    const auto rounded = float(distance);
    const bool wins_tie = !found_ || (!best_.inside && std::pair(part, facet) < std::pair(best_.part, best_.facet));
    if (rounded < best_.distance || (rounded == best_.distance && wins_tie)) {
      best_ = {rounded, rotation * cast<float>(normalized(normal)), part, facet, false};
      found_ = true;
    }
    return limit();
  }

  float hit_inside(uint32_t part) {
    if (!best_.inside || part < best_.part) best_ = {0, {}, part, none, true};
    found_ = true;
    return limit();
  }

  const RayInput& ray_;
  RayResult best_;
  bool found_ = false;
};

/// The commonest case, which needs none of a search's bookkeeping.
TUMBLE_INLINE std::optional<RayResult> cast_at_convex(const Geometry& geometry, const Line& line,
                                                      const Rotation& rotation, const RayInput& ray) {
  const Stretch stretch = through_convex(line, geometry);
  const auto distance = float(stretch.enter);
  if (stretch.empty() || stretch.leave <= 0 || !(distance <= min(ray.limit, far_away))) return std::nullopt;
  if (stretch.enter >= 0) {
    const bool is_unit = geometry.convex.kind == ConvexKind::Box && geometry.convex.radius == 0;
    return RayResult{distance, rotation * cast<float>(is_unit ? stretch.normal : normalized(stretch.normal))};
  }
  if (ray.skip_inside) return std::nullopt;
  return RayResult{0, -ray.direction, 0, none, true};
}

TUMBLE_INLINE Line seen_from(const Precise& position, const Rotation& rotation, const Line& line) {
  if (rotation == Rotation{}) return {line.origin - position, line.direction};
  const Matrix<dim, double> back = to_matrix(normalized(cast<double>(inverse(rotation))));
  return {back * (line.origin - position), back * line.direction};
}

}  // namespace

Line line_in(const Pose& pose, const RayInput& ray) {
  return seen_from(cast<double>(pose.position), pose.rotation, {cast<double>(ray.origin), cast<double>(ray.direction)});
}

std::optional<RayResult> cast_ray_at_facet(const Surface& surface, const Rotation& rotation, const RayInput& ray,
                                           const Line& line, uint32_t facet, const Vec* corners) {
  Search search(ray);
  search.visit_facet(surface, FacetTest(line), {}, none, facet, corners);
  return search.result(rotation);
}

std::optional<RayResult> cast_at_composite(const Geometry& geometry, const Line& line, const Rotation& rotation,
                                           const RayInput& ray) {
  Search search(ray);
  if (geometry.form == Form::Compound) {
    const TreeRay tree_ray(cast<float>(line.origin), cast<float>(line.direction));
    geometry.child_tree.cast(tree_ray, search.limit(), [&](uint32_t index) {
      const auto& [child, at] = geometry.children[index];
      return search.visit(*child, seen_from(cast<double>(at.position), at.rotation, line), at.rotation, index);
    });
  } else if (geometry.form == Form::Chunked) {
    geometry.chunks->cast(
        cast<float>(line.origin), cast<float>(line.direction), {}, search.limit(), [&](uint32_t index) {
          const Chunks::Part part = geometry.chunks->part(index);
          return search.visit(*part.geometry, {line.origin - part.position, line.direction}, {}, index);
        });
  } else {
    search.visit(geometry, line, {}, none);
  }
  return search.result(rotation);
}

std::optional<RayResult> cast_ray(const Geometry& geometry, const Pose& pose, const RayInput& ray) {
  if (!(ray.limit > 0) || !(length_squared(ray.direction) > 0)) return std::nullopt;
  const Line line = line_in(pose, ray);
  if (geometry.form == Form::Convex) return cast_at_convex(geometry, line, pose.rotation, ray);
  return cast_at_composite(geometry, line, pose.rotation, ray);
}

}  // namespace tumble::core::TUMBLE_DIM
