// How two convex parts meet in one step. A normal taken from where they are now would also stop a motion that passes
// by, so a gap that is about to close is followed along the motion first.
#pragma once

#include "collision/narrow/graze.hpp"

#include "base/tuning.hpp"
#include "collision/narrow/pair.hpp"

namespace tumble::core::TUMBLE_DIM {

enum class Meeting : uint8_t {
  Touch,        ///< The present gap has the right normal.
  Corners,      ///< Any normal would stop some push that really leads past, and so knock a bystander aside.
  BesideFacet,  ///< The nearest point belongs to a neighbouring facet.
  Miss,         ///< The motion leads past, along the normal of `arrival`.
  Graze,        ///< They slide along the flat side that is square to the axis of `graze`.
  Impact,       ///< They meet at `arrival`, with another normal than they have now.
};

/// Where a motion first brings two parts together.
struct Arrival {
  bool hits = true;
  float time = 0;
  /// At `time`. After a miss only its normal is set: an axis that may keep the parts apart throughout.
  Gap gap;
};

/// Two parts within range of each other. `borders` is a's if it is a facet, or null.
class Encounter {
 public:
  TUMBLE_INLINE Encounter(const Part& a, const Part& b, const Gap& gap, const PairInput& input, const Borders* borders)
      : a_(a), b_(b), gap_(gap), input_(input), borders_(borders), is_own_(owns(gap)) {}

  [[nodiscard]] TUMBLE_INLINE Meeting classify() {
    if (closes()) return is_settled() || lands_well_inside() ? Meeting::Touch : follow_motion();
    if (!is_own_ && gap_.distance > 0) return Meeting::BesideFacet;
    const bool leant_on = input_.shared ? is_settled() : input_.loaded;
    const bool at_corners = !leant_on && borders_ == nullptr && is_at_corners(a_, b_, gap_, graze_depth());
    return at_corners ? Meeting::Corners : Meeting::Touch;
  }

  /// Whether a gap's normal is one that a's surface really has. That of a facet's border may be its neighbour's.
  [[nodiscard]] TUMBLE_INLINE bool owns(const Gap& gap) const {
    if (borders_ == nullptr) return true;
    // The shortest way out of a deep overlap may lead through the surface.
    if (gap.distance < 0 && dot(gap.normal, borders_->side) < -0.7f) return false;
    return borders_->admit(gap.normal);
  }
  [[nodiscard]] bool is_own() const { return is_own_; }

  /// A step that ends at a touch but for rounding closes the gap too, since the solver may find that it does.
  [[nodiscard]] TUMBLE_INLINE bool closes() const {
    return closing() - max(gap_.distance, 0.0f) > (gap_.distance > input_.slop ? -0.01f : 4e-4f) * input_.slop;
  }

  // What `classify` has found out.
  Arrival arrival;
  Graze graze;

 private:
  [[nodiscard]] float closing() const { return -dot(gap_.normal, input_.motion); }
  /// How far b moves across the normal before the gap has closed.
  [[nodiscard]] float sideways() const {
    return length(input_.motion + gap_.normal * closing()) * (max(gap_.distance, 0.0f) / closing());
  }
  [[nodiscard]] bool is_settled() const { return input_.loaded && dot(gap_.normal, input_.last_normal) > same_normal; }
  /// A touch this far from the ends of the features is no graze.
  [[nodiscard]] float corner_zone() const { return 4 * input_.slop; }
  [[nodiscard]] bool lands_well_inside() const { return is_own_ && gap_.play > sideways() + corner_zone(); }

  /// The deepest overlap that is still a graze.
  [[nodiscard]] TUMBLE_INLINE float graze_depth() const {
    // A thin part would graze its way down a seam. A facet has no thickness, so its size stands in.
    const auto thickness = [](const Part& part) { return part.inner_radius > 0 ? part.inner_radius : part.size; };
    // A sliver among the parts of a polygon is backed by the others.
    const bool backed = input_.shared && a_.core == Core::Hull;
    return min(input_.slop, tuning::graze_share * min(backed ? infinity : thickness(a_), thickness(b_)));
  }

  [[nodiscard]] bool is_in_contact() const { return input_.loaded && !input_.shared; }
  [[nodiscard]] Arrival find_arrival(float slop) const;
  [[nodiscard]] bool arrives_as_now() const;
  Meeting follow_motion();

  const Part &a_, &b_;
  const Gap& gap_;
  const PairInput& input_;
  const Borders* borders_;
  bool is_own_;
};

}  // namespace tumble::core::TUMBLE_DIM
