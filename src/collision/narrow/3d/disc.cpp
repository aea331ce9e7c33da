// Where the round cap of a cylinder or a cone overlaps another feature.
#include "collision/narrow/3d/feature.hpp"

#include "base/tuning.hpp"

namespace tumble::core::in3d {
namespace {

/// Adds the corners of `other` that lie over a cap, and the places where its sides cross the rim. With `corners_only`,
/// it leaves the latter out.
void add_over_disc(const Feature& disc, const Feature& other, const Vec& direction, float tolerance, bool corners_only,
                   Polygon& over) {
  const Vec center = (disc.corners[0] + disc.corners[4]) * 0.5f,
            per_height = disc.normal * (1 / dot(disc.normal, direction));
  const auto flat = [&](const Vec& point) { return point - center - direction * dot(point - center, per_height); };
  const int count = other.corners.size();
  const float inside = square(disc.disc_radius + tolerance);
  for (int i = 0, last = count - 1; i < count && over.size() + 3 <= Polygon::capacity; last = i++) {
    const Vec from = flat(other.corners[last]), to = flat(other.corners[i]), side = to - from;
    const bool outside[2] = {length_squared(from) > inside, length_squared(to) > inside};
    const float per_length = reciprocal_or_zero(length_squared(side)), middle = -dot(from, side) * per_length;
    const float spare = (square(disc.disc_radius) - length_squared(from + side * middle)) * per_length;
    for (int end = 0; end < 2 && spare > 0 && !corners_only && (count > 2 || i > 0); ++end) {
      const float along = middle + sqrt(spare) * (end == 0 ? -1.0f : 1.0f);
      over.add_if(outside[end] && along > 0 && along < 1,
                  other.corners[last] + (other.corners[i] - other.corners[last]) * along);
    }
    over.add_if(!outside[1], other.corners[i]);
  }
}

/// Adds the places where the rims of two caps cross, on the first.
void add_rim_crossings(const Feature& own, const Feature& other, Polygon& over) {
  const Vec center = (own.corners[0] + own.corners[4]) * 0.5f;
  Vec apart = (other.corners[0] + other.corners[4]) * 0.5f - center;
  apart -= own.normal * dot(apart, own.normal);
  const float distance = length(apart), per_distance = reciprocal_or_zero(distance);
  const float along = (square(distance) + square(own.disc_radius) - square(other.disc_radius)) * per_distance / 2;
  if (distance < 0.01f * own.disc_radius || abs(along) >= own.disc_radius) return;
  const Vec across = cross(own.normal, apart) * (sqrt(square(own.disc_radius) - square(along)) * per_distance);
  for (const float sign : {-1.0f, 1.0f}) over.add(center + apart * (along * per_distance) + across * sign);
}

}  // namespace

void clip_with_discs(const Feature& face, const Feature& other, const Vec& direction, float tolerance, Polygon& over) {
  // Each feature gives the points that lie over the other one.
  const auto add_corners = [&](const Feature& window, const Feature& seen, const Vec& along, Polygon& into) {
    if (window.disc_radius > 0) return add_over_disc(window, seen, along, tolerance, seen.disc_radius > 0, into);
    for (const Vec& point : seen.corners.items()) {
      bool inside = true;
      for (int i = 0, last = window.corners.size() - 1; i < window.corners.size(); last = i++)
        inside &= dot(point - window.corners[last], cross(along, window.corners[i] - window.corners[last])) >= 0;
      into.add_if(inside, point);
    }
  };
  add_corners(face, other, direction, over);
  if (other.alignment < tuning::least_face_alignment) return;
  Polygon under;
  add_corners(other, face, -direction, under);
  const Vec per_height = other.normal * (1 / dot(other.normal, direction));
  for (int i = 0; i < under.size() && over.size() + 3 <= Polygon::capacity; ++i)
    over.add(under[i] + direction * dot(other.corners[0] - under[i], per_height));
  if (face.disc_radius > 0 && other.disc_radius > 0 && other.alignment > 0.99f) add_rim_crossings(other, face, over);
}

}  // namespace tumble::core::in3d
