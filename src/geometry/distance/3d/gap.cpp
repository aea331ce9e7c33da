// The signed distance between two convex parts in 3D: closed forms where they exist, and GJK for the rest.
#include "geometry/distance/gap.hpp"

#include "geometry/distance/3d/gjk.hpp"

namespace tumble::core::in3d {
namespace {

Gap triangle_point_gap(const Part& triangle, const Part& b, const Vec& hint) {
  const Vec normal = triangle.half, point = b.origin - triangle.origin;
  const float radii = triangle.radius + b.radius, height = dot(point - triangle.axes.column[0], normal);
  Vec nearest;
  float least = infinity, play = infinity;
  for (int i = 0; i < 3; ++i) {
    const Vec from = triangle.axes.column[i], edge = triangle.axes.column[i == 2 ? 0 : i + 1] - from;
    const float inside = dot(cross(edge, point - from), normal);
    play = min(play, inside);
    if (inside > 0) continue;
    const Vec on_edge = from + edge * clamp(dot(point - from, edge) * reciprocal_or_zero(length_squared(edge)), 0, 1);
    if (length_squared(point - on_edge) >= least) continue;
    least = length_squared(point - on_edge);
    nearest = on_edge;
  }
  const Vec side = normal == Vec{} ? unit_axis(1) : normal * sign_of(height != 0 ? height : dot(hint, normal));
  if (least == infinity) return {side, abs(height) - radii, b.origin, true, play / (4 * triangle.size)};
  Gap gap = gap_between(nearest, point, radii, side);
  gap.point = b.origin;
  return gap;
}

/// A cylinder or a cone is a polygon in the plane through its axis and the point.
Gap round_point_gap(const Part& a, const Part& b) {
  using Flat = nd::Vec<2>;
  const Vec local = transposed_times(a.axes, b.origin - a.origin);
  const float across = sqrt(square(local.x) + square(local.z));
  const Vec outward = across > 1e-15f ? Vec{local.x / across, 0, local.z / across} : Vec{1, 0, 0};
  const float top = a.core == Core::Cone ? 0 : a.half.x;
  const Flat point{across, local.y};
  const Flat outline[4] = {{0, -a.half.y}, {a.half.x, -a.half.y}, {top, a.half.y}, {0, a.half.y}};
  Flat face, way;
  float beyond = -infinity, least = infinity;
  for (int i = 0; i < 3; ++i) {
    const Flat edge = outline[i + 1] - outline[i], offset = point - outline[i];
    if (edge == Flat{}) continue;
    const Flat normal = -perpendicular(normalized(edge));
    if (dot(offset, normal) > beyond) {
      beyond = dot(offset, normal);
      face = normal;
    }
    const Flat from_edge = offset - edge * clamp(dot(offset, edge) * reciprocal_or_zero(length_squared(edge)), 0, 1);
    if (length(from_edge) < least) {
      least = length(from_edge);
      way = from_edge;
    }
  }
  if (beyond > 0 && least > beyond + 1e-6f * a.size) {
    face = way / least;
    beyond = least;
  }
  return {a.axes * (outward * face.x + Vec{0, face.y, 0}), beyond - (a.radius + b.radius), b.origin};
}

/// A gap along a face of box a, with its point if b's deepest corner lies over that face.
TUMBLE_INLINE Gap with_corner(const Part& a, const Part& b, const Gap& gap) {
  const Vec corner = support(b, -gap.normal);
  const Vec inside = a.half - abs(transposed_times(a.axes, corner - a.origin));
  const float play =
      min_coordinate(inside + abs(transposed_times(a.axes, gap.normal)) * (2 * (a.size + b.size) + abs(gap.distance)));
  return {gap.normal, gap.distance, corner, play >= 0, max(play, 0.0f)};
}

/// A gap square to an edge of each box, with its point if those edges cross.
Gap with_crossing(const Part& a, int edge_a, const Part& b, int edge_b, const Gap& gap) {
  const Vec u = a.axes.column[edge_a], v = b.axes.column[edge_b];
  const auto middle = [](const Part& box, const Vec& edge, const Vec& direction) {
    const Vec corner = support(box, direction);
    return corner - edge * dot(corner - box.origin, edge);
  };
  const Vec on_b = middle(b, v, -gap.normal), offset = on_b - middle(a, u, gap.normal);
  const float sine = dot(cross(u, v), gap.normal);
  const float along_a = dot(cross(offset, v), gap.normal) / sine, along_b = dot(cross(offset, u), gap.normal) / sine;
  const float play = min(a.half[edge_a] - abs(along_a), b.half[edge_b] - abs(along_b)) * abs(sine);
  return {gap.normal, gap.distance, on_b + v * along_b, play >= 0, max(play, 0.0f)};
}

/// The best of the fifteen separating axes of two sharp boxes. A face wins a near tie, and a's before b's.
Gap box_box_gap(const Part& a, const Part& b, float limit) {
  const Vec offset = transposed_times(a.axes, b.origin - a.origin);
  const Matrix<3> axes{{transposed_times(a.axes, b.axes.column[0]), transposed_times(a.axes, b.axes.column[1]),
                        transposed_times(a.axes, b.axes.column[2])}};
  const Matrix<3> sizes{{abs(axes.column[0]), abs(axes.column[1]), abs(axes.column[2])}};
  const auto largest = [](const Vec& v) { return v.z > max(v.x, v.y) ? 2 : int(v.y >= v.x); };

  const Vec beyond_a = abs(offset) - a.half - sizes * b.half;
  const int face_a = largest(beyond_a);
  Gap gap{a.axes.column[face_a] * sign_of(offset[face_a]), max_coordinate(beyond_a), {}, false};
  if (gap.distance > limit) return gap;

  const float tie = 1e-4f * min(a.size, b.size);
  const Vec offset_in_b = transposed_times(axes, offset);
  const Vec beyond_b = abs(offset_in_b) - b.half - transposed_times(sizes, a.half);
  const bool face_is_b = max_coordinate(beyond_b) > gap.distance + tie;
  if (face_is_b) {
    const int face_b = largest(beyond_b);
    gap = {b.axes.column[face_b] * sign_of(offset_in_b[face_b]), max_coordinate(beyond_b), {}, false};
    if (gap.distance > limit) return gap;
  }

  // Lane j crosses an edge of a with edge j of b.
  const auto lanes = [](float x, float y, float z) {
    const float values[4] = {x, y, z, z};
    return Float4::load(values);
  };
  const auto& [u, v, w] = axes.column;
  const auto& [size_u, size_v, size_w] = sizes.column;
  const Float4 rows[3] = {lanes(u.x, v.x, w.x), lanes(u.y, v.y, w.y), lanes(u.z, v.z, w.z)};
  int edge_a = -1, edge_b = 0;
  float best = gap.distance + tie;
  const auto try_edge = [&](int i, int j, int k) {
    const Float4 extent_b =
        lanes(b.half.y * size_w[i] + b.half.z * size_v[i], b.half.z * size_u[i] + b.half.x * size_w[i],
              b.half.x * size_v[i] + b.half.y * size_u[i]);
    const Float4 extent_a = abs(rows[k]) * a.half[j] + abs(rows[j]) * a.half[k];
    const Float4 squared = rows[j] * rows[j] + rows[k] * rows[k];
    const Float4 beyond =
        (abs(rows[j] * offset[k] - rows[k] * offset[j]) - extent_a - extent_b) / sqrt(max(squared, 1e-4f));
    float values[4];
    beyond.store(values);
    for (uint32_t better = bits((beyond > best) & (squared > 1e-4f)) & 7; better != 0; better &= better - 1) {
      const int lane = std::countr_zero(better);
      if (values[lane] <= best) continue;
      best = values[lane];
      edge_a = i;
      edge_b = lane;
    }
  };
  try_edge(0, 1, 2);
  try_edge(1, 2, 0);
  try_edge(2, 0, 1);
  if (edge_a < 0) return face_is_b ? reversed(with_corner(b, a, reversed(gap, 0)), 0) : with_corner(a, b, gap);
  const Vec normal = normalized(cross(a.axes.column[edge_a], b.axes.column[edge_b]));
  gap = {normal * sign_of(dot(normal, b.origin - a.origin)), best, {}, false};
  return best > limit ? gap : with_crossing(a, edge_a, b, edge_b, gap);
}

/// Calls `visit(normal)` for the outward normal of each flat face.
template <class Visit>
void for_faces(const Part& part, const Visit& visit) {
  if (part.core == Core::Hull) {
    for (const Hull::Face& face : part.hull->faces) visit(part.axes * face.normal);
  } else if (part.core == Core::Box || part.core == Core::Cylinder || part.core == Core::Cone) {
    for (const Vec& axis : part.axes.column) {
      visit(axis);
      visit(-axis);
    }
  }
}

/// A deep overlap has several ways out that are each the shortest nearby, so look again from the best face.
Gap deep_gap(const Part& a, const Part& b, const Gap& first) {
  Vec axis = separating_axis(a, b, -first.normal);
  float best = separation_along(a, b, axis);
  const auto consider = [&](const Vec& normal) {
    const float separation = separation_along(a, b, normal);
    axis = select(separation > best, normal, axis);
    best = max(separation, best);
  };
  for_faces(a, consider);
  for_faces(b, [&](const Vec& normal) { consider(-normal); });
  if (a.core == Core::Triangle && a.half != Vec{}) consider(a.half * sign_of(dot(a.half, b.center() - a.center())));
  if (b.core == Core::Triangle) {
    // Two triangles have few axes, and no inside to tell which side they are on.
    const auto both_ways = [&](const Vec& way) {
      if (normalized(way) == Vec{}) return;
      consider(normalized(way));
      consider(-normalized(way));
    };
    const auto edge = [](const Part& part, int i) { return part.axes.column[(i + 1) % 3] - part.axes.column[i]; };
    both_ways(a.half);
    both_ways(b.half);
    for (int i = 0; i < 9; ++i) both_ways(cross(edge(a, i / 3), edge(b, i % 3)));
  }
  const Gap second = gjk(a, b, axis, infinity);
  return second.distance > first.distance ? second : first;
}

}  // namespace

Gap gap_to_solid(const Part& a, const Part& b, const Vec& hint, float limit) {
  const float radii = a.radius + b.radius;
  if (b.core == Core::Point && a.core == Core::Triangle) return triangle_point_gap(a, b, hint);
  if (b.core == Core::Point && a.core != Core::Hull) return round_point_gap(a, b);
  if (b.core == Core::Box && a.core == Core::Box && radii == 0) {
    const Gap gap = box_box_gap(a, b, limit);
    if (gap.has_point || gap.distance > limit) return gap;
    // Clipping finds the points of faces that overlap or lie flat. With no limit the caller wants one from here.
    const auto is_flat = [&](const Part& box) {
      return max_coordinate(abs(transposed_times(box.axes, gap.normal))) > 0.9999f;
    };
    return limit < infinity && (gap.distance <= 0 || (is_flat(a) && is_flat(b))) ? gap : gjk(a, b, gap.normal, limit);
  }
  Vec axis = hint;
  if (axis == Vec{}) {
    const Vec between = b.center() - a.center();
    axis = a.core == Core::Triangle ? a.half * sign_of(dot(a.half, between)) : normalized(between);
    if (!(abs(length_squared(axis) - 1) < 0.01f)) axis = unit_axis(1);
  }
  const Gap gap = gjk(a, b, axis, limit);
  const float thickness = a.core == Core::Triangle ? b.inner_radius : min(a.inner_radius, b.inner_radius);
  return gap.distance < -max(radii, 0.1f * thickness) ? deep_gap(a, b, gap) : gap;
}

Gap gap_of_crossing(const Part& a, const Part& b, const Vec& hint, const Vec& point) {
  const Vec along = normalized(a.half);
  Vec normal = b.core == Core::Segment ? cross(along, normalized(b.half)) : Vec{};
  if (length_squared(normal) < 1e-8f) normal = hint - along * dot(hint, along);
  if (length_squared(normal) < 1e-8f) normal = perpendicular(along);
  return {normalized(dot(normal, hint) < 0 ? -normal : normal), -(a.radius + b.radius), point};
}

}  // namespace tumble::core::in3d
