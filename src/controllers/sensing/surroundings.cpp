#include "controllers/sensing/surroundings.hpp"
#include "base/sort.hpp"
#include "math/safe_turn.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

Touch to_touch(const Obstacle& obstacle, const Part& mover, const Gap& gap, float fraction) {
  return {&obstacle, gap.normal, gap.point - gap.normal * (gap.distance + mover.radius), gap.distance, fraction};
}

}  // namespace

// The distance between convex parts is convex along a straight path, so Newton's steps never pass the first touch.
std::optional<Touch> cast_against(const Obstacle& obstacle, const Part& mover, const Vec& motion, float skin,
                                  float slack) {
  constexpr int max_steps = 24;
  const float range = length(motion) + skin;
  Gap gap = find_exact_gap(obstacle.part, mover, {}, range);
  const float too_near = min(gap.distance, skin) - slack;
  std::optional<Touch> touch;
  float fraction = 0;
  for (int step = 0; step < max_steps; ++step) {
    if (!touch && gap.distance <= skin + slack / 8) touch = to_touch(obstacle, mover, gap, fraction);
    if (gap.distance <= too_near + slack / 8) return touch;
    const float closing = -dot(gap.normal, motion);
    if (!gap.has_point || gap.distance - too_near > closing * (1 - fraction)) return std::nullopt;
    fraction += (gap.distance - (touch ? too_near : skin)) / closing;
    gap = find_exact_gap(obstacle.part, mover.moved(motion * fraction), gap.normal, range);
  }
  return touch ? touch : to_touch(obstacle, mover, gap, fraction);
}

std::optional<Touch> touch_within(const Obstacle& obstacle, const Part& mover, float limit) {
  const Gap gap = find_exact_gap(obstacle.part, mover, {}, limit);
  if (!(gap.distance <= limit)) return std::nullopt;
  return to_touch(obstacle, mover, gap, 0);
}

std::span<const uint32_t> Surroundings::find_colliders(uint32_t body, const Position& origin, const Aabb& box) {
  const uint32_t own = space_.body(body).first_collider;
  colliders_.clear();
  for (int tree = 0; tree < BroadPhase::tree_count; ++tree) {
    space_.broad_phase().tree(tree).query(placed(box, origin), [&](uint32_t collider) {
      const ColliderRecord& record = space_.collider(collider);
      if (record.body != body && record.is_solid() && (own == none || space_.filters_allow(own, collider)) &&
          !dynamics_.keeps_apart(body, record.body)) {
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
