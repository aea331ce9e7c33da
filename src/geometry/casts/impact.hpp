// What a cast and a sweep share: keeping the earliest impact, and seeing it from the other shape.
#pragma once

#include "geometry/casts/cast.hpp"
#include "geometry/distance/gap.hpp"
#include "geometry/distance/part_search.hpp"

namespace tumble::core::TUMBLE_DIM {

class EarliestImpact {
 public:
  explicit EarliestImpact(float limit) : when_(limit) {}

  [[nodiscard]] float when() const { return when_; }
  [[nodiscard]] bool found() const { return found_; }

  /// `gap` is in the working frame, with b where it is at that moment.
  void consider(float when, const Gap& gap, const FoundPart& a, const FoundPart& b, bool at_start) {
    if (when > when_ || (found_ && when == when_ && std::pair(a.index, b.index) > std::pair(part_a_, part_b_))) return;
    when_ = when;
    gap_ = gap;
    on_a_ = gap.point - gap.normal * (gap.distance + b.part.radius);
    part_a_ = a.index;
    part_b_ = b.index;
    at_start_ = at_start;
    found_ = true;
  }

  /// `frame` is the working frame's pose in the world at that moment.
  [[nodiscard]] Impact result(const Pose& frame) const {
    return {when_, frame.rotation * gap_.normal, frame.world_point(on_a_), gap_.distance, part_a_, part_b_, at_start_};
  }

 private:
  float when_;
  Gap gap_;
  Vec on_a_;
  uint32_t part_a_ = 0, part_b_ = 0;
  bool at_start_ = false, found_ = false;
};

inline std::optional<Impact> reversed(std::optional<Impact> impact) {
  if (impact) {
    impact->point = impact->point + impact->normal * impact->separation;
    impact->normal = -impact->normal;
    std::swap(impact->part_a, impact->part_b);
  }
  return impact;
}

/// Whether a geometry has no bottom: a plane or a heightfield.
inline bool is_ground(const Geometry& geometry) {
  return geometry.form == Form::Surface ? geometry.surface->solid_behind : Placed{&geometry}.is_plane();
}

}  // namespace tumble::core::TUMBLE_DIM
