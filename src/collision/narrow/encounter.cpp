#include "collision/narrow/encounter.hpp"

#include "base/tuning.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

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

}  // namespace

Arrival Encounter::find_arrival(float slop) const {
  const float tolerance = tuning::arrival_tolerance * slop + 2e-6f * (a_.size + b_.size + gap_.distance);
  const bool head_on = is_own_ && gap_.has_point && sideways() <= tuning::head_on_drift * slop;
  if (is_in_contact() || head_on || gap_.distance <= tolerance) return {true, 0, gap_};
  return advance(a_, b_, gap_, input_.motion, tolerance);
}

bool Encounter::arrives_as_now() const {
  return arrival.time == 0 ||
         (is_own_ && sideways() <= input_.margin && dot(arrival.gap.normal, gap_.normal) > 0.999999f);
}

Meeting Encounter::follow_motion() {
  const float slop = graze_depth();
  arrival = find_arrival(slop);
  if (!arrival.hits) return is_own_ ? Meeting::Miss : Meeting::BesideFacet;
  if (is_own_ && arrival.gap.play <= corner_zone()) {
    graze = find_graze(a_, b_, gap_, input_.motion, slop, is_in_contact() ? input_.last_normal : Vec{}, borders_);
    if (graze.verdict == Graze::Verdict::Slide) return Meeting::Graze;
    if (graze.verdict == Graze::Verdict::Ignore) return Meeting::Corners;
  }
  return arrives_as_now() ? Meeting::Touch : Meeting::Impact;
}

}  // namespace tumble::core::TUMBLE_DIM
