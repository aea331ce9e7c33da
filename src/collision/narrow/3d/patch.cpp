// Contact points in 3D: one part's feature clipped by the other's, looking along the normal.
#include "collision/narrow/patch.hpp"

#include "base/tuning.hpp"

#include "collision/narrow/3d/feature.hpp"

namespace tumble::core::in3d {
namespace {

using Points = SmallList<Manifold::Point, Polygon::capacity + 2>;

/// Cuts `polygon` to what lies over `face`, looking along `direction`. The result is in `polygon` or in `spare`.
TUMBLE_INLINE const Polygon& clipped(Polygon& polygon, Polygon& spare, const Polygon& face, const Vec& direction,
                                     float tolerance) {
  Polygon *in = &polygon, *out = &spare;
  const bool closed = polygon.size() > 2;
  for (int side = 0, before = face.size() - 1; side < face.size() && in->size() > 0; before = side++) {
    const Vec start = face[before], inward = cross(direction, face[side] - start);
    const int count = in->size();
    float depth[Polygon::capacity], least = infinity;
    for (int i = 0; i < count; ++i) {
      depth[i] = dot((*in)[i] - start, inward);
      least = min(least, depth[i]);
    }
    // Corners that are barely outside stay, so that equal faces keep their corners and gain no doubles.
    const float outside = -tolerance * (abs(inward.x) + abs(inward.y) + abs(inward.z));
    if (least >= outside) continue;
    out->shrink_to(0);
    for (int i = 0, last = count - 1; i < count && out->size() + 2 <= Polygon::capacity; last = i++) {
      const bool crosses = min(depth[i], depth[last]) < outside && max(depth[i], depth[last]) > 0;
      if (crosses && (closed || i > 0)) {
        out->add((*in)[last] + ((*in)[i] - (*in)[last]) * (depth[last] / (depth[last] - depth[i])));
      }
      out->add_if(depth[i] >= outside, (*in)[i]);
    }
    std::swap(in, out);
  }
  return *in;
}

/// Adds the points of `other` that lie over `face`. `direction` leads from the face to them.
TUMBLE_INLINE void add_over_face(const Feature& face, bool face_is_b, Feature& other, const Vec& direction, float radii,
                                 float floor, float limit, float tolerance, Points& points) {
  Polygon spare;
  // Over a triangle eight corners do, since its neighbours have the rest.
  const bool round = face.disc_radius > 0 || (other.disc_radius > 0 && face.corners.size() != 3);
  if (round) clip_with_discs(face, other, direction, tolerance, spare);
  const Polygon& over = round ? spare : clipped(other.corners, spare, face.corners, direction, tolerance);
  const Vec per_height = face.normal * (1 / dot(face.normal, direction)), to_b = face_is_b ? -direction : Vec{};
  for (const Vec& point : over.items()) {
    const float height = dot(point - face.corners[0], per_height), separation = height - radii;
    points.add_if((separation <= limit) & (separation >= floor), {point + to_b * height, separation});
  }
}

/// Adds the ends of the stretch along which two lines lie side by side.
void add_along_lines(const Feature& a, const Feature& b, const Vec& normal, float radii, float limit, Points& points) {
  const Vec line = a.corners[1] - a.corners[0], other = b.corners[1] - b.corners[0];
  const float per_length = reciprocal_or_zero(length_squared(line));
  const float first = dot(b.corners[0] - a.corners[0], line) * per_length, run = dot(other, line) * per_length;
  if (abs(run) < 1e-4f) return;
  const float curve = radii + a.curve_radius + b.curve_radius;
  const float widest = a.rolls || b.rolls ? 0.005f * curve : 0.1f * radii + 0.03f * curve;
  for (const float end : {first, first + run}) {
    const float along = clamp(end, 0, 1), along_other = (along - first) / run;
    if (along_other < -1e-4f || along_other > 1.0001f) continue;
    const Vec anchor = b.corners[0] + other * along_other, between = anchor - (a.corners[0] + line * along);
    const float height = dot(between, normal), aside = length_squared(between - normal * height);
    // Off the crest, the curved sides fall away from each other.
    const float separation = height - radii + 0.5f * aside * reciprocal_or_zero(curve);
    points.add_if(aside <= square(widest) && separation <= limit, {anchor, separation});
  }
}

TUMBLE_INLINE void finish(const Points& points, const Part& b, const Feature& of_b, float slop, Manifold& manifold) {
  if (points.size() <= max_points) {
    for (const Manifold::Point& point : points.items()) manifold.points[manifold.count++] = point;
  } else {
    choose_points(points.items(), slop, manifold);
  }
  manifold.radius = b.radius;
  manifold.predicted = manifold.rolls = of_b.rolls;
  if (of_b.curve_radius > 0 && !of_b.rolls) {
    // Anchors on a cylinder's axis stay right while it rolls.
    manifold.radius += of_b.curve_radius;
    for (int i = 0; i < manifold.count; ++i) manifold.points[i].anchor += manifold.normal * of_b.curve_radius;
  }
}

bool is_face_normal(const Part& part, const Vec& normal) {
  constexpr float exactly = 0.999999f;
  switch (part.core) {
    case Core::Triangle: return abs(dot(part.half, normal)) > exactly;
    case Core::Box: return max_coordinate(abs(transposed_times(part.axes, normal))) > exactly;
    case Core::Hull: {
      const Vec local = transposed_times(part.axes, normal);
      return dot(part.hull->faces[size_t(farthest(part.hull->wide_normals, local))].normal, local) > exactly;
    }
    default: return false;
  }
}

TUMBLE_INLINE bool is_round(const Part& part) { return part.core == Core::Cylinder || part.core == Core::Cone; }

void find_again(const Part& part, const Vec& direction, Feature& feature) {
  feature.corners.shrink_to(0);
  feature.alignment = -1;
  feature.curve_radius = feature.disc_radius = 0;
  find_feature(part, direction, nullptr, feature);
}

}  // namespace

void find_patch(const Part& a, const Part& b, const Gap& gap, const PatchLimits& limits, Manifold& manifold) {
  manifold.normal = gap.normal;
  if (b.core == Core::Point || a.core == Core::Point) {
    manifold.radius = b.radius;
    manifold.points[manifold.count++] = {b.core == Core::Point ? b.origin : gap.point, gap.distance};
    manifold.on_face = manifold.flat[0] = is_face_normal(a, gap.normal);
    return;
  }
  const float radii = a.radius + b.radius, tolerance = 5e-4f * min(a.size, b.size);
  const Vec on_a = gap.point - gap.normal * (gap.distance + radii);
  Feature of_a, of_b;
  find_feature(a, gap.normal, gap.has_point ? &on_a : nullptr, of_a);
  find_feature(b, -gap.normal, gap.has_point ? &gap.point : nullptr, of_b);
  const bool face_is_b = of_a.alignment <= same_normal && of_b.alignment > of_a.alignment;
  Feature &face = face_is_b ? of_b : of_a, &other = face_is_b ? of_a : of_b;
  manifold.flat[0] = of_a.alignment > same_normal;
  manifold.flat[1] = of_b.alignment > same_normal;
  manifold.on_face = face.alignment > same_normal;
  if (manifold.on_face) {
    manifold.normal = face_is_b ? -face.normal : face.normal;
    // Where a round part touches depends on the last bits of the normal.
    if (const Part& part = face_is_b ? a : b; is_round(part)) find_again(part, -face.normal, other);
  }

  Points points;
  if (face.alignment > tuning::least_face_alignment) {
    add_over_face(face, face_is_b, other, face_is_b ? -manifold.normal : manifold.normal, radii, -infinity,
                  limits.separation, tolerance, points);
  } else if (of_a.corners.size() == 2 && of_b.corners.size() == 2) {
    add_along_lines(of_a, of_b, gap.normal, radii, limits.separation, points);
  }

  float deepest = infinity;
  for (int i = 0; i < points.size(); ++i) {
    if (!manifold.on_face) points[i].separation = max(points[i].separation, gap.distance);
    deepest = min(deepest, points[i].separation);
  }
  if (deepest > gap.distance + tuning::arrival_tolerance * limits.slop + 0.1f * tolerance) {
    if (!gap.has_point) {
      // The axis was not the way between the nearest points.
      const Gap exact = find_gap(a, b, gap.normal, infinity);
      if (exact.has_point && exact.distance <= limits.separation) find_patch(a, b, exact, limits, manifold);
      return;
    }
    int kept = 0;
    for (int i = 0; i < points.size(); ++i) {
      points[kept] = points[i];
      kept += int(length_squared(points[i].anchor - gap.point) > square(20 * tolerance));
    }
    points.shrink_to(kept);
    points.add({gap.point, gap.distance});
  }
  finish(points, b, of_b, limits.slop, manifold);
  manifold.rolls |= of_a.rolls;
  manifold.predicted = manifold.rolls;
}

void find_patch_over(const Part& facet, const Vec& normal, const Part& b, const PatchLimits& limits, float floor,
                     Manifold& manifold) {
  manifold.normal = normal;
  manifold.on_face = manifold.flat[0] = true;
  Feature face, of_b;
  find_feature(facet, normal, nullptr, face);
  const Vec lowest = support(b, -normal);
  find_feature(b, -normal, &lowest, of_b);
  Points points;
  add_over_face(face, false, of_b, normal, facet.radius + b.radius, floor, limits.separation,
                5e-4f * min(facet.size, b.size), points);
  finish(points, b, of_b, limits.slop, manifold);
}

float find_patch_on_plane(const Vec& normal, float offset, const Part& b, const PatchLimits& limits,
                          Manifold& manifold) {
  manifold.normal = normal;
  manifold.on_face = manifold.flat[0] = true;
  const Vec lowest = support(b, -normal);
  const float level = offset + b.radius, distance = dot(lowest, normal) - level;
  if (distance > limits.separation) return distance;
  Feature of_b;
  find_feature(b, -normal, &lowest, of_b);
  Points points;
  float deepest = infinity;
  for (const Vec& corner : of_b.corners.items()) {
    const float separation = dot(corner, normal) - level;
    points.add_if(separation <= limits.separation, {corner, separation});
    deepest = min(deepest, separation);
  }
  if (points.size() == 0 || deepest > distance + 2e-4f * b.size) points.add({lowest, distance});
  finish(points, b, of_b, limits.slop, manifold);
  return distance;
}

}  // namespace tumble::core::in3d
