// The manifold of two convex parts, for each way in which they may meet.
#include "collision/narrow/encounter.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

/// The points of the present gap, held apart along another axis.
void slide(const Part& a, const Part& b, const Gap& gap, const Graze& graze, const PairInput& input,
           Manifold& manifold) {
  const float limit = input.limits(graze.axis).separation;
  // The overlap along the axis is not real until the parts overlap, so it pushes nothing out.
  const float separation = max(graze.separation, min(gap.distance, 0.0f));
  if (separation > limit) return;
  find_patch(a, b, gap, {gap.distance + input.margin, input.slop}, manifold);
  const Vec to_core = manifold.normal * (b.radius - manifold.radius);
  float lowest = infinity;
  for (int i = 0; i < manifold.count; ++i) lowest = min(lowest, dot(manifold.points[i].anchor, graze.axis));
  for (int i = 0; i < manifold.count; ++i) {
    Manifold::Point& point = manifold.points[i];
    point = {point.anchor + to_core, separation + (dot(point.anchor, graze.axis) - lowest)};
  }
  manifold.normal = graze.axis;
  manifold.radius = b.radius;
  manifold.on_face = false;
  manifold.predicted = true;
  hand_over({}, a.radius, input.flipped, manifold);
}

TUMBLE_INLINE void fill(const Part& a, const Part& b, const Gap& gap, bool is_own, const PatchLimits& limits,
                        const PairInput& input, const Borders* borders, Manifold& manifold) {
  if (is_own) {
    find_patch(a, b, gap, limits, manifold);
  } else {
    // The neighbour has the nearest point. What lies behind the face without reaching the facet is not its concern.
    const float floor = gap.distance > 0 ? -input.slop : borders->floor;
    find_patch_over(a, borders->side, b, input.limits(borders->side), floor, manifold);
  }
}

/// After a miss, keeps what contact does not hinder the motion, in case something else turns it aside.
void pass_by(const Part& a, const Part& b, const Gap& gap, const Vec& axis, const PairInput& input,
             Manifold& manifold) {
  const float separation = separation_along(a, b, axis);
  if (separation > 0 && separation + dot(axis, input.motion) > 0)
    slide(a, b, gap, {Graze::Verdict::Slide, axis, separation}, input, manifold);
}

void pass_over(const Part& facet, const Vec& side, const Part& b, const PairInput& input, Manifold& manifold) {
  // A point that would sink behind the facet's plane has left the facet by then.
  const float floor = max(-dot(side, input.motion), 0.0f) - 0.01f * input.slop;
  find_patch_over(facet, side, b, input.limits(side), floor, manifold);
  hand_over({}, facet.radius, input.flipped, manifold);
}

TUMBLE_INLINE void touch(const Part& a, const Part& b, const Gap& gap, const Encounter& encounter,
                         const PairInput& input, const Borders* borders, Manifold& manifold) {
  fill(a, b, gap, encounter.is_own(), input.limits(gap.normal), input, borders, manifold);
  // The patch may have traded a separating axis that the motion respects for a nearer one that it does not.
  const bool traded =
      !gap.has_point && gap.distance > 0 && !encounter.closes() && dot(manifold.normal, gap.normal) < same_normal;
  if (traded && -dot(manifold.normal, input.motion) > gap.distance) manifold.count = 0;
  if (input.flipped) hand_over({}, a.radius, true, manifold);
}

void strike(const Part& a, const Part& b, const Encounter& encounter, const PairInput& input, const Borders* borders,
            Manifold& manifold) {
  const Gap& gap = encounter.arrival.gap;
  const Vec shift = input.motion * encounter.arrival.time;
  const PatchLimits limits{input.limits(gap.normal).separation + max(gap.distance, 0.0f), input.slop};
  fill(a, b.moved(shift), gap, encounter.owns(gap), limits, input, borders, manifold);
  manifold.predicted = true;
  hand_over(shift, a.radius, input.flipped, manifold);
}

}  // namespace

float collide_with_plane(const Vec& normal, float offset, const Part& b, const PairInput& input, Manifold& manifold) {
  const float distance = find_patch_on_plane(normal, offset, b, input.limits(normal), manifold);
  if (input.flipped) hand_over({}, 0, true, manifold);
  return distance;
}

float collide_parts(const Part& a, const Part& b, const PairInput& input, const Borders* borders, Manifold& manifold) {
  if (b.core == Core::Plane) {
    return a.core == Core::Plane ? 0 : collide_parts(b, a, input.reversed(), nullptr, manifold);
  }
  if (a.core == Core::Plane) {
    return collide_with_plane(a.axes.column[1], dot(a.axes.column[1], a.origin), b, input, manifold);
  }
  const Vec hint = borders != nullptr ? borders->side : input.shared ? Vec{} : input.last_normal;
  return collide_at(a, b, find_gap(a, b, hint, input.range()), input, borders, manifold);
}

float collide_at(const Part& a, const Part& b, const Gap& gap, const PairInput& input, const Borders* borders,
                 Manifold& manifold) {
  if (!(gap.distance <= input.limits(gap.normal).separation)) return gap.distance;
  Encounter encounter(a, b, gap, input, borders);
  switch (encounter.classify()) {
    case Meeting::Touch: touch(a, b, gap, encounter, input, borders, manifold); break;
    case Meeting::Corners: break;
    case Meeting::BesideFacet: pass_over(a, borders->side, b, input, manifold); break;
    case Meeting::Miss: pass_by(a, b, gap, encounter.arrival.gap.normal, input, manifold); break;
    case Meeting::Graze: slide(a, b, gap, encounter.graze, input, manifold); break;
    case Meeting::Impact: strike(a, b, encounter, input, borders, manifold); break;
  }
  return gap.distance;
}

}  // namespace tumble::core::TUMBLE_DIM
