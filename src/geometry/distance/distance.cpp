// The distance between any two geometries: the least over their pairs of parts.
#include "geometry/distance/distance.hpp"

#include "geometry/distance/gap.hpp"
#include "geometry/distance/part_search.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

/// The search for the nearest pair of parts, in a working frame.
class NearestSearch {
 public:
  /// With `any`, the first pair within the limit will do.
  NearestSearch(const Placed& a, float limit, bool any) : a_(a), any_(any) { gap_.distance = min(limit, far_away); }

  /// Returns the distance within which parts still matter, or a negative one when none does.
  float visit(const FoundPart& b) {
    if (b.part.core == Core::Plane || (b.surface != nullptr && b.surface->solid_behind)) return -1;
    if (is_buried(a_, b.part.center())) return visit_buried(b);
    return search_parts(a_, NearSearch{bounds_of(b.part)}, range(), [&](const FoundPart& a) {
      consider(find_exact_gap(a.part, b.part, {}, gap_.distance), a, b);
      return range();
    });
  }

  [[nodiscard]] float range() const { return any_ && found_ ? -1 : max(gap_.distance, 0.0f); }

  [[nodiscard]] std::optional<Closest> result(const Pose& frame) const {
    if (!found_) return std::nullopt;
    const Vec on_b = gap_.point - gap_.normal * radius_b_;
    return Closest{gap_.distance,
                   frame.rotation * gap_.normal,
                   frame.world_point(on_b - gap_.normal * gap_.distance),
                   frame.world_point(on_b),
                   part_a_,
                   part_b_};
  }

 private:
  /// Under a heightfield, the way out is towards the nearest point of its surface.
  float visit_buried(const FoundPart& b) {
    const Part center{.origin = b.part.center()};
    Gap out{.distance = far_away};
    FoundPart facet;
    search_parts(a_, NearSearch{{center.origin, center.origin}}, far_away, [&](const FoundPart& a) {
      const Gap gap = find_gap(a.part, center, -front_of(a.part), infinity);
      if (gap.distance < out.distance || (gap.distance == out.distance && a.index < facet.index)) {
        out = gap;
        facet = a;
      }
      return max(out.distance, 0.0f);
    });
    const Vec point = support(b.part, out.normal);
    consider({-out.normal, -out.distance - dot(point - center.origin, out.normal) - b.part.radius, point}, facet, b);
    return range();
  }

  void consider(const Gap& gap, const FoundPart& a, const FoundPart& b) {
    if (!(gap.distance <= gap_.distance)) return;
    if (found_ && gap.distance == gap_.distance && std::pair(a.index, b.index) > std::pair(part_a_, part_b_)) return;
    gap_ = gap;
    radius_b_ = b.part.radius;
    part_a_ = a.index;
    part_b_ = b.index;
    found_ = true;
  }

  const Placed& a_;
  bool any_;
  bool found_ = false;
  Gap gap_;
  float radius_b_ = 0;
  uint32_t part_a_ = 0, part_b_ = 0;
};

std::optional<Closest> search(const Geometry& a, const Pose& pose_a, const Geometry& b, const Pose& pose_b, float limit,
                              bool any) {
  if (is_smaller(a, b)) {
    const std::optional<Closest> seen = search(b, pose_b, a, pose_a, limit, any);
    if (!seen) return seen;
    return Closest{seen->distance, -seen->normal, seen->point_b, seen->point_a, seen->part_b, seen->part_a};
  }
  const PairFrame frame(a, pose_a, b, pose_b);
  NearestSearch nearest(frame.a, limit, any);
  const auto visit = [&](const FoundPart& part) { return nearest.visit(part); };
  if (b.form == Form::Convex) {
    visit({frame.b.part()});
  } else {
    const bool unbounded = frame.a.is_plane() || (a.form == Form::Surface && a.surface->solid_behind);
    search_parts(frame.b, NearSearch{unbounded ? frame.b.bounds() : frame.a.bounds()}, nearest.range(), visit);
  }
  return nearest.result(frame.pose);
}

}  // namespace

std::optional<Closest> find_closest(const Geometry& a, const Pose& pose_a, const Geometry& b, const Pose& pose_b,
                                    float limit) {
  return search(a, pose_a, b, pose_b, limit, false);
}

std::optional<Closest> find_closest(const Geometry& a, const Pose& pose_a, const Position& point, float limit) {
  const Placed placed{&a, -cast<double>(relative_pose(pose_a, Pose{point}).position), {}};
  NearestSearch nearest(placed, limit, false);
  nearest.visit({});
  return nearest.result({point, pose_a.rotation});
}

bool overlaps(const Geometry& a, const Pose& pose_a, const Geometry& b, const Pose& pose_b, float tolerance) {
  return search(a, pose_a, b, pose_b, tolerance, true).has_value();
}

}  // namespace tumble::core::TUMBLE_DIM
