#include "controllers/sensing/surroundings.hpp"
#include "base/sort.hpp"
#include "math/safe_turn.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

Touch to_touch(const Obstacle& obstacle, const Part& mover, const Gap& gap, float fraction) {
  return {&obstacle, gap.normal, gap.point - gap.normal * (gap.distance + mover.radius), gap.distance, fraction};
}

#if TUMBLE_DIMENSIONS == 3
/// From a triangle to a ball or a capsule in closed form, unless it is the capsule's side that is nearest. Terrain is
/// made of these, and a character asks about each several times in a step.
bool find_rounded_gap(const Part& triangle, const Part& mover, float limit, Gap& gap) {
  const Vec half = mover.core == Core::Segment ? mover.half : Vec{}, center = mover.origin - triangle.origin;
  const auto& corners = triangle.axes.column;
  const float radii = triangle.radius + mover.radius;
  const Vec front = dot(center - corners[0], triangle.half) < 0 ? -triangle.half : triangle.half;
  const Vec end = dot(half, front) > 0 ? center - half : center + half;
  const float height = dot(end - corners[0], front);
  gap = {front, height - radii, triangle.origin + end, height - radii <= limit};
  if (!gap.has_point) return true;

  float least = infinity;
  Vec away;
  for (int i = 0; i < 3; ++i) {
    const Vec edge = corners[i == 2 ? 0 : i + 1] - corners[i], from = end - corners[i];
    if (dot(cross(edge, from), triangle.half) >= 0) continue;
    const Vec offset = from - edge * clamp(dot(from, edge) * reciprocal_or_zero(length_squared(edge)), 0, 1);
    if (length_squared(offset) < least) least = length_squared(away = offset);
  }
  const float distance = least < infinity ? sqrt(least) : height;
  if (!(distance > 0.1f * mover.radius)) return false;
  if (least < infinity) gap.normal = away / distance;
  gap.distance = distance - radii;
  return dot(center - end, gap.normal) >= 0;
}
#endif

Gap gap_to(const Obstacle& obstacle, const Part& mover, const Vec& hint, float limit) {
#if TUMBLE_DIMENSIONS == 3
  const bool is_simple = obstacle.part.core == Core::Triangle && mover.core <= Core::Segment && mover.radius > 0;
  if (Gap gap; is_simple && find_rounded_gap(obstacle.part, mover, limit, gap)) {
    obstacle.away = gap.normal;
    obstacle.reach = dot(gap.point, gap.normal) - mover.radius - gap.distance;
    return gap;
  }
#endif
  return find_exact_gap(obstacle.part, mover, hint, limit);
}

}  // namespace

// The distance between convex parts is convex along a straight path, so Newton's steps never pass the first touch.
std::optional<Touch> cast_against(const Obstacle& obstacle, const Part& mover, const Vec& motion, float skin,
                                  float slack) {
  constexpr int max_steps = 24;
  const float range = length(motion) + skin;
  Gap gap = gap_to(obstacle, mover, {}, range);
  const float too_near = min(gap.distance, skin) - slack;
  std::optional<Touch> touch;
  float fraction = 0;
  for (int step = 0; step < max_steps; ++step) {
    if (!touch && gap.distance <= skin + slack / 8) touch = to_touch(obstacle, mover, gap, fraction);
    if (gap.distance <= too_near + slack / 8) return touch;
    const float closing = -dot(gap.normal, motion);
    if (!gap.has_point || gap.distance - too_near > closing * (1 - fraction)) return std::nullopt;
    fraction += (gap.distance - (touch ? too_near : skin)) / closing;
    gap = gap_to(obstacle, mover.moved(motion * fraction), gap.normal, range);
  }
  return touch ? touch : to_touch(obstacle, mover, gap, fraction);
}

std::optional<Touch> touch_within(const Obstacle& obstacle, const Part& mover, float limit) {
  const Gap gap = gap_to(obstacle, mover, {}, limit);
  if (!(gap.distance <= limit)) return std::nullopt;
  return to_touch(obstacle, mover, gap, 0);
}

std::span<const uint32_t> Surroundings::find_colliders(uint32_t body, const Position& origin, const Aabb& box,
                                                       bool soft) {
  const uint32_t own = space_.body(body).first_collider;
  colliders_.clear();
  last_touched_ = SIZE_MAX;
  for (int tree = 0; tree < BroadPhase::tree_count; ++tree) {
    space_.broad_phase().tree(tree).query(placed(box, origin), [&](uint32_t collider) {
      const ColliderRecord& record = space_.collider(collider);
      if (record.body != body && (soft ? record.blocks() : record.is_solid()) &&
          (own == none || space_.filters_allow(own, collider)) && !dynamics_.keeps_apart(body, record.body)) {
        colliders_.push_back(collider);
      }
      return true;
    });
  }
  sort_items(colliders_);
  return colliders_;
}

void Surroundings::add_parts(uint32_t collider, const Position& origin, const Aabb& box, const Vec& viewpoint,
                             float seconds) {
  const uint32_t body = space_.collider(collider).body;
  const Motion& motion = space_.motion(body);
  Pose pose = space_.collider_pose(collider);
  Vec shift;
  if (seconds > 0 && (motion.velocity != Vec{} || motion.spin != Angular{})) {
    const Position center = space_.center(body);
    const Rotation turn = safe_turn(motion.spin * seconds);
    pose = Pose{center + motion.velocity * seconds, turn * motion.at.rotation} * space_.collider(collider).from_center;
    shift = (motion.velocity + cross(motion.spin, (origin + viewpoint) - center)) * seconds;
  }
  const Placed at{&space_.geometry(collider), core::cast<double>(pose.position) - core::cast<double>(origin),
                  pose.rotation};
  search_parts(at, NearSearch{swept(box, shift)}, 0, [&](const FoundPart& found) {
    if (found.is_open_to(viewpoint + shift)) return 0.0f;
    const Aabb bounds = found.part.core == Core::Plane ? at.bounds() : bounds_of(found.part);
    obstacles.push_back({found.part, bounds, collider, body, shift, found.index});
    return 0.0f;
  });
}

}  // namespace tumble::core::TUMBLE_DIM
