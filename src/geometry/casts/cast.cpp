// A shape cast by conservative advancement: the distance between two convex parts is convex along a straight path, so
// Newton's steps never pass the first touch.
#include "geometry/casts/cast.hpp"

#include "geometry/casts/impact.hpp"
#include "geometry/distance/distance.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

/// Whether b, which has come to touch a, would only slide on along one of their sides, as over the seam of a floor.
bool slides_past(const Part& a, const Part& b, const Vec& direction, float target) {
  const float scale = min(a.inner_radius > 0 ? a.inner_radius : a.size, b.inner_radius > 0 ? b.inner_radius : b.size);
  const Gap gap = find_exact_gap(a, b.moved(direction * (0.1f * scale)), {}, infinity);
  return abs(dot(gap.normal, direction)) < 1e-4f && gap.distance > target - 0.004f * scale;
}

void cast_part(const FoundPart& a, const FoundPart& b, const Vec& direction, const CastInput& input,
               EarliestImpact& earliest) {
  if (a.is_open_to(b.part.center())) return;
  constexpr int max_steps = 32;
  const float range = input.target + earliest.when(), scale = 2e-6f * (a.part.size + b.part.size);
  Gap gap = find_exact_gap(a.part, b.part, {}, range);
  const bool at_start = gap.distance <= input.target + scale;
  if (at_start && input.start == StartRule::Skip) return;
  if (at_start && input.start == StartRule::HitIfClosing && dot(gap.normal, direction) > -1e-4f) return;

  float distance = 0;
  for (int step = 0; step < max_steps && gap.distance > input.target + scale + 5e-7f * distance; ++step) {
    const float closing = -dot(gap.normal, direction), left = gap.distance - input.target;
    if (left > closing * (earliest.when() - distance) * 1.00001f) return;
    distance += left / closing;
    gap = find_exact_gap(a.part, b.part.moved(direction * distance), gap.normal, range);
  }
  if (!gap.has_point || (b.surface != nullptr && b.surface->one_sided && dot(gap.normal, front_of(b.part)) > 0)) return;
  if (input.start == StartRule::HitIfClosing &&
      slides_past(a.part, b.part.moved(direction * distance), direction, input.target))
    return;
  earliest.consider(distance, gap, a, b, at_start);
}

}  // namespace

std::optional<Impact> cast_shape(const Geometry& a, const Pose& pose_a, const Geometry& b, const Pose& pose_b,
                                 const CastInput& input) {
  if (is_smaller(a, b)) {
    CastInput opposite = input;
    opposite.direction = -input.direction;
    std::optional<Impact> impact = reversed(cast_shape(b, pose_b, a, pose_a, opposite));
    if (impact) impact->point = impact->point + input.direction * impact->when;
    return impact;
  }
  if (is_ground(b) || !(input.limit >= 0)) return std::nullopt;
  const PairFrame frame(a, pose_a, b, pose_b);
  const Vec direction = inverse(pose_a.rotation) * input.direction;
  float limit = min(input.limit, far_away);
  if (!frame.a.is_plane()) {
    const float apart = length(frame.a.point(a.core_bounds.center()));
    limit = min(limit, 1.01f * (apart + a.outer_radius + b.outer_radius + abs(input.target)));
  }

  EarliestImpact earliest(limit);
  bool buried = false;
  for_each_part(frame.b, [&](const FoundPart& part_b) {
    buried |= is_buried(frame.a, part_b.part.center());
    const Aabb box = grown(bounds_of(part_b.part), max(input.target, 0.0f) + 1e-5f * part_b.part.size);
    search_parts(frame.a, SweptSearch{box, direction, limit}, earliest.when(), [&](const FoundPart& part_a) {
      cast_part(part_a, part_b, direction, input, earliest);
      return earliest.when() * 1.00001f;
    });
    return true;
  });
  if (buried && input.start != StartRule::Skip) {
    const std::optional<Closest> out = find_closest(a, pose_a, b, pose_b);
    if (out && (input.start == StartRule::Hit || dot(out->normal, input.direction) < -1e-4f)) {
      return Impact{0, out->normal, out->point_a, out->distance, out->part_a, out->part_b, true};
    }
  }
  if (!earliest.found()) return std::nullopt;
  return earliest.result(frame.pose);
}

}  // namespace tumble::core::TUMBLE_DIM
