// The manifold of two convex parts over one step. A normal taken from where the parts are now would also stop a motion
// that passes by, so a gap that is about to close is followed along the motion first.
#include "collision/narrow/pair.hpp"

#include "collision/narrow/graze.hpp"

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

struct Arrival {
  bool hits;
  float time;
  /// At `time`. After a miss only its normal is set: an axis that may keep the parts apart throughout.
  Gap gap;
};

/// Conservative advancement: the distance is convex in time, so Newton's steps never pass the first touch.
Arrival advance(const Part& a, const Part& b, Gap gap, const Vec& motion, float tolerance) {
  constexpr int max_steps = 16;
  float time = 0;
  const float limit = gap.distance + length(motion);
  for (int step = 0; step < max_steps && gap.distance > tolerance; ++step) {
    const float closing = -dot(gap.normal, motion);
    if (gap.distance - tolerance >= closing * (1 - time)) return {false, time, gap};
    time += (gap.distance - 0.5f * tolerance) / closing;
    const Vec before = gap.normal;
    gap = find_gap(a, b.moved(motion * time), before, limit);
    if (const float opening = dot(gap.normal, motion); opening > 0 && gap.distance > tolerance) {
      gap.normal = normalized(before * opening + gap.normal * closing);
      return {false, time, gap};
    }
  }
  return {true, time, gap};
}

TUMBLE_INLINE void fill(const Part& a, const Part& b, const Gap& gap, bool admitted, const PatchLimits& limits,
                        const PairInput& input, const Borders* borders, Manifold& manifold) {
  if (admitted) {
    find_patch(a, b, gap, limits, manifold);
  } else {
    // The neighbour has the nearest point. What lies behind the face without reaching the facet is not its concern.
    const float floor = gap.distance > 0 ? -input.slop : -infinity;
    find_patch_over(a, borders->side, b, input.limits(borders->side), floor, manifold);
  }
}

TUMBLE_INLINE bool admits(const Borders* borders, const Gap& gap) {
  if (borders == nullptr) return true;
  // The shortest way out of a deep overlap may lead through the surface.
  if (gap.distance < 0 && dot(gap.normal, borders->side) < -0.7f) return false;
  return borders->admit(gap.normal);
}

/// After a miss, keeps what contact does not hinder the motion, in case something else turns it aside.
void pass_by(const Part& a, const Part& b, const Gap& gap, const Vec& axis, bool admitted, const PairInput& input,
             const Borders* borders, Manifold& manifold) {
  if (!admitted) {
    // A point that would sink behind the facet's plane has left the facet by then.
    const float floor = max(-dot(borders->side, input.motion), 0.0f) - 0.01f * input.slop;
    find_patch_over(a, borders->side, b, input.limits(borders->side), floor, manifold);
    hand_over({}, a.radius, input.flipped, manifold);
    return;
  }
  const float separation = separation_along(a, b, axis);
  if (separation > 0 && separation + dot(axis, input.motion) > 0) {
    slide(a, b, gap, {Graze::Verdict::Slide, axis, separation}, input, manifold);
  }
}

/// The deepest overlap that is still a graze.
TUMBLE_INLINE float graze_depth(const Part& a, const Part& b, const PairInput& input) {
  // A thin part would graze its way down a seam. A facet has no thickness, so its size stands in.
  const auto thickness = [](const Part& part) { return part.inner_radius > 0 ? part.inner_radius : part.size; };
  // A sliver among the parts of a polygon is backed by the others.
  const bool backed = input.shared && a.core == Core::Hull;
  return min(input.slop, 0.25f * min(backed ? infinity : thickness(a), thickness(b)));
}

/// Deals with a gap that the motion closes. It returns false if the present gap is the right one after all.
bool predict(const Part& a, const Part& b, const Gap& gap, bool admitted, const PairInput& input,
             const Borders* borders, Manifold& manifold) {
  // A touch this far from the ends of the features is no graze.
  const float clear_of_corners = 4 * input.slop;
  const float closing = -dot(gap.normal, input.motion);
  const float sideways = length(input.motion + gap.normal * closing) * (max(gap.distance, 0.0f) / closing);
  if (admitted && gap.play > sideways + clear_of_corners) return false;

  const float slop = graze_depth(a, b, input);
  const float tolerance = 0.02f * slop + 2e-6f * (a.size + b.size + gap.distance);
  const bool in_contact = input.loaded && !input.shared;
  const bool head_on = admitted && gap.has_point && sideways <= 0.1f * slop;
  const bool follows = !in_contact && !head_on && gap.distance > tolerance;
  const Arrival arrival = follows ? advance(a, b, gap, input.motion, tolerance) : Arrival{true, 0, gap};
  if (!arrival.hits) {
    pass_by(a, b, gap, arrival.gap.normal, admitted, input, borders, manifold);
    return true;
  }

  if (admitted && arrival.gap.play <= clear_of_corners) {
    const Graze graze = find_graze(a, b, gap, input.motion, slop, in_contact ? input.last_normal : Vec{}, borders);
    if (graze.verdict == Graze::Verdict::Slide) slide(a, b, gap, graze, input, manifold);
    if (graze.verdict != Graze::Verdict::Hit) return true;
  }
  if (!follows) return false;
  if (admitted && sideways <= input.margin && dot(arrival.gap.normal, gap.normal) > 0.999999f) return false;

  const Vec shift = input.motion * arrival.time;
  const PatchLimits limits{input.limits(arrival.gap.normal).separation + max(arrival.gap.distance, 0.0f), input.slop};
  fill(a, b.moved(shift), arrival.gap, admits(borders, arrival.gap), limits, input, borders, manifold);
  manifold.predicted = true;
  hand_over(shift, a.radius, input.flipped, manifold);
  return true;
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
  return collide_at(a, b, find_gap(a, b, hint, input.reach()), input, borders, manifold);
}

float collide_at(const Part& a, const Part& b, const Gap& gap, const PairInput& input, const Borders* borders,
                 Manifold& manifold) {
  const PatchLimits limits = input.limits(gap.normal);
  if (!(gap.distance <= limits.separation)) return gap.distance;

  const bool admitted = admits(borders, gap);
  // A step that ends at a touch but for rounding closes the gap too, since the solver may find that it does.
  const float excess = -dot(gap.normal, input.motion) - max(gap.distance, 0.0f);
  const bool closes = excess > (gap.distance > input.slop ? -0.01f : 4e-4f) * input.slop;
  const bool settled = input.loaded && dot(gap.normal, input.last_normal) > same_normal;
  if (closes && !settled && predict(a, b, gap, admitted, input, borders, manifold)) return gap.distance;
  if (!admitted && !closes && gap.distance > 0) {
    pass_by(a, b, gap, gap.normal, false, input, borders, manifold);
    return gap.distance;
  }
  // Between corners, any normal would stop some push that really leads past, and so knock a bystander aside.
  const bool leant_on = input.shared ? settled : input.loaded;
  if (!closes && !leant_on && borders == nullptr && is_at_corners(a, b, gap, graze_depth(a, b, input)))
    return gap.distance;
  fill(a, b, gap, admitted, limits, input, borders, manifold);
  // The patch may have traded a separating axis that the motion respects for a nearer one that it does not.
  const bool traded = !closes && !gap.has_point && gap.distance > 0 && dot(manifold.normal, gap.normal) < same_normal;
  if (traded && -dot(manifold.normal, input.motion) > gap.distance) manifold.count = 0;
  if (input.flipped) hand_over({}, a.radius, true, manifold);
  return gap.distance;
}

}  // namespace tumble::core::TUMBLE_DIM
