#include "dynamics/sweep.hpp"

#include "geometry/cast.hpp"
#include "math/safe_turn.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

Pose center_pose(const Placement& at) { return {to_position(at.high) + at.low, at.rotation}; }

}  // namespace

/// Where a body's centre of mass began the step. One that did not stray kept close to its velocity.
Pose Sweeper::start_of(uint32_t body) const {
  const auto stray = std::ranges::lower_bound(strays_, body, {}, &Stray::body);
  if (stray != strays_.end() && stray->body == body) return center_pose(stray->start);
  const Motion& motion = space_.motions[body];
  const Pose end = center_pose(motion.at);
  return {end.position - motion.velocity * space_.time_step, safe_turn(motion.spin * -space_.time_step) * end.rotation};
}

bool Sweeper::may_block(uint32_t obstacle, uint32_t collider) const {
  const uint32_t body = space_.colliders[collider].body, other = space_.colliders[obstacle].body;
  if (other == body || (space_.is_dynamic(other) && !dynamics_.traits[body].bullet)) return false;
  const ColliderRecord &a = space_.colliders[obstacle], &b = space_.colliders[collider];
  if (!a.is_solid() || !b.is_solid() || !space_.filters_allow(collider, obstacle) || dynamics_.keeps_apart(body, other))
    return false;
  if (!a.hooks && !b.hooks && !a.is_one_way() && !b.is_one_way()) return true;
  if (std::ranges::find(vetoed_, std::pair(obstacle, collider)) != vetoed_.end()) return false;
  const uint32_t pair = space_.find_pair(obstacle, collider);
  if (pair == none) return true;
  bool blocks = space_.pairs[pair].first_contact == none && !space_.pairs[pair].ghost;
  dynamics_.for_contacts(pair, [&](uint32_t contact) { blocks |= dynamics_.contact_entries[contact].disabled == 0; });
  return blocks;
}

void Sweeper::sweep_against(uint32_t obstacle, uint32_t collider, const Pose& start, Stop& stop) const {
  const ColliderRecord& record = space_.colliders[collider];
  const uint32_t other = space_.colliders[obstacle].body;
  const Pose end = center_pose(space_.motions[record.body].at);
  // Seen from an obstacle that has moved, so that the body ends beside it and is not left behind in its path.
  Pose from = start;
  if (space_.bodies[other].awake) {
    const Pose relative = relative_pose(start_of(other), start);
    from = center_pose(space_.motions[other].at) * LocalPose{cast<float>(relative.position), relative.rotation};
  }
  const Sweep path =
      Sweep::between(from * record.from_center, end * record.from_center, inverse(record.from_center).position);
  const std::optional<Impact> impact =
      time_of_impact(space_.geometry(obstacle), {space_.collider_pose(obstacle)}, space_.geometry(collider), path);
  if (!impact || std::pair(impact->when, obstacle) >= std::pair(stop.fraction, stop.obstacle)) return;
  if (!space_.blocks_from(obstacle, impact->normal) || !space_.blocks_from(collider, -impact->normal)) return;
  stop = {impact->when, obstacle, interpolate(from, end, impact->when), collider, impact->normal, impact->point};
}

Sweeper::Stop Sweeper::sweep(const Stray& stray) const {
  const Pose start = center_pose(stray.start), end = center_pose(space_.motions[stray.body].at);
  const bool meets_moving = dynamics_.traits[stray.body].bullet || space_.kinematic_count > 0;
  Stop stop;
  space_.for_colliders(stray.body, [&](uint32_t collider) {
    const Extent& extent = space_.extents[collider];
    const float radius = length(extent.center) + extent.radius;
    const Aabb box =
        placed(swept({Vec::all(-radius), Vec::all(radius)}, end.position - start.position), start.position);
    const auto visit = [&](uint32_t obstacle) {
      if (may_block(obstacle, collider)) sweep_against(obstacle, collider, start, stop);
      return true;
    };
    space_.broad_phase.tree(BroadPhase::Still).query(box, visit);
    if (meets_moving) space_.broad_phase.tree(BroadPhase::Moving).query(box, visit);
  });
  return stop;
}

void Sweeper::ask_hooks(const Stray& stray, Stop& stop) {
  while (stop.obstacle != none && (space_.colliders[stop.obstacle].hooks || space_.colliders[stop.collider].hooks) &&
         !space_.observer->allows_impact(stop.obstacle, stop.collider, stop.normal, stop.point)) {
    vetoed_.emplace_back(stop.obstacle, stop.collider);
    stop = sweep(stray);
  }
  vetoed_.clear();
}

void Sweeper::run(std::span<const Stray> strays, Workers& workers) {
  if (strays.empty()) return;
  strays_ = strays;
  Stop* stops = at_least(stops_, strays.size());
  workers.for_pieces(uint32_t(strays.size()), 16, [&](uint32_t begin, uint32_t end, int /*worker*/) {
    for (uint32_t i = begin; i < end; ++i) stops[i] = sweep(strays[i]);
  });
  for (size_t i = 0; i < strays.size(); ++i) ask_hooks(strays[i], stops[i]);
  stopped_.clear();
  for (size_t i = 0; i < strays.size(); ++i) {
    if (stops[i].obstacle == none) continue;
    const Pose& center = stops[i].center;
    const Vec high = cast<float>(center.position);
    space_.motions.edit(strays[i].body).at = {high, center.position - to_position(high), normalized(center.rotation)};
    stopped_.push_back(strays[i].body);
  }
  space_.update_reaches(stopped_, renewed_);
  space_.commit_reaches(renewed_);
  space_.broad_phase.refit();
}

}  // namespace tumble::core::TUMBLE_DIM
