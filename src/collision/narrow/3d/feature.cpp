// The face, line or point with which a convex part meets a direction.
#include "collision/narrow/3d/feature.hpp"

namespace tumble::core::in3d {
namespace {

void box_feature(const Part& box, const Vec& direction, Feature& feature) {
  const Vec local = transposed_times(box.axes, direction), sizes = abs(local);
  const float along[3] = {local.x, local.y, local.z}, half[3] = {box.half.x, box.half.y, box.half.z};
  constexpr int after[4] = {1, 2, 0, 1};
  const int i = sizes.z > max(sizes.x, sizes.y) ? 2 : int(sizes.y > sizes.x), j = after[i], k = after[i + 1];
  const float sign = sign_of(along[i]);
  feature.normal = box.axes.column[i] * sign;
  feature.alignment = abs(along[i]);
  const Vec center = box.origin + feature.normal * half[i];
  const Vec u = box.axes.column[j] * (half[j] * sign), v = box.axes.column[k] * half[k];
  feature.corners.add(center + u + v);
  feature.corners.add(center - u + v);
  feature.corners.add(center - u - v);
  feature.corners.add(center + u - v);
}

void hull_feature(const Part& part, const Vec& direction, const Vec* point, Feature& feature) {
  const Hull& hull = *part.hull;
  const Vec local = transposed_times(part.axes, direction);
  const Hull::Face* face = &hull.faces[size_t(farthest(hull.wide_normals, local))];
  if (point != nullptr) {
    // The best aligned face need not hold the farthest point; one that does is the one about to touch.
    const Vec at = transposed_times(part.axes, *point - part.origin);
    const auto holds = [&](const Hull::Face& each) { return dot(each.normal, at) - each.offset > -2e-3f * part.size; };
    if (!holds(*face)) {
      float best = 0;
      for (const Hull::Face& each : hull.faces) {
        const float alignment = holds(each) ? dot(each.normal, local) : 0;
        face = alignment > best ? &each : face;
        best = max(alignment, best);
      }
    }
  }
  feature.normal = part.axes * face->normal;
  feature.alignment = dot(face->normal, local);
  const uint16_t* corners = &hull.corners[face->first_corner];
  const int count = face->corner_count;
  for (int i = 0; i < min(count, max_feature_corners); ++i) {
    const int corner = count <= max_feature_corners ? i : i * count / max_feature_corners;
    feature.corners.add(part.origin + part.axes * hull.vertices[corners[corner]]);
  }
}

void round_feature(const Part& part, const Vec& direction, Feature& feature) {
  const Vec axis = part.axes.column[1], local = transposed_times(part.axes, direction);
  const float radius = part.half.x, half = part.half.y, tilt = sqrt(square(local.x) + square(local.z));
  // An upright cap keeps its corners where they are; following the noise in its tilt would make it walk.
  const bool tilted = tilt > 2e-3f;
  const Vec outward = tilted ? part.axes * Vec{local.x / tilt, 0, local.z / tilt} : part.axes.column[0];
  const bool is_cone = part.core == Core::Cone;
  const float side_alignment =
      is_cone ? (tilt * 2 * half + local.y * radius) / sqrt(square(2 * half) + square(radius)) : tilt;
  const float cap = is_cone ? -1 : sign_of(local.y);
  if (side_alignment > local.y * cap) {
    feature.corners.add(part.origin - axis * half + outward * radius);
    feature.corners.add(part.origin + axis * half + outward * (is_cone ? 0 : radius));
    feature.curve_radius = radius;
    feature.rolls = is_cone || abs(local.y) > 0.02f;
    return;
  }
  feature.normal = axis * cap;
  feature.alignment = local.y * cap;
  feature.rolls = tilted;
  feature.disc_radius = radius;
  constexpr float diagonal = 0.70710678f;
  constexpr float cosines[10] = {0, diagonal, 1, diagonal, 0, -diagonal, -1, -diagonal, 0, diagonal};
  const Vec center = part.origin + feature.normal * half, u = outward * radius, v = cross(feature.normal, u);
  for (int i = 0; i < 8; ++i) feature.corners.add(center + u * cosines[i + 2] + v * cosines[i]);
}

}  // namespace

void find_feature(const Part& part, const Vec& direction, const Vec* point, Feature& feature) {
  switch (part.core) {
    case Core::Box: box_feature(part, direction, feature); break;
    case Core::Hull: hull_feature(part, direction, point, feature); break;
    case Core::Cylinder:
    case Core::Cone: round_feature(part, direction, feature); break;
    case Core::Triangle: {
      const float alignment = dot(part.half, direction);
      feature.normal = part.half * sign_of(alignment);
      feature.alignment = abs(alignment);
      const int second = std::signbit(alignment) ? 2 : 1;
      for (const int i : {0, second, 3 - second}) feature.corners.add(part.origin + part.axes.column[i]);
      break;
    }
    case Core::Segment:
      feature.corners.add(part.origin - part.half);
      feature.corners.add(part.origin + part.half);
      break;
    default: feature.corners.add(part.origin); break;
  }
}

}  // namespace tumble::core::in3d
