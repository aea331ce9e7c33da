// What the bodies that were deflected have hit on their way.
#include "dynamics/sweep/sweep.hpp"

#include "base/tuning.hpp"

#include "geometry/casts/cast.hpp"
#include "math/safe_turn.hpp"

namespace tumble::core::TUMBLE_DIM {

/// Whether the obstacle may be a wall that turns around the body.
bool Sweeper::spins_around(uint32_t obstacle, uint32_t body) const {
  return space_.has_many_parts(obstacle) &&
         space_.extent(obstacle).radius > dynamics_.bodies.response(body).max_extent &&
         std::ranges::binary_search(near_spinners_, body);
}

/// Whether the obstacle is a floor or a wall to the body, even if it is loose.
bool Sweeper::dwarfs(uint32_t obstacle, uint32_t body) const {
  const Response& response = dynamics_.bodies.response(body);
  return space_.extent(obstacle).radius > 4 * max(response.max_extent, response.sweep_distance) ||
         spins_around(obstacle, body);
}

bool Sweeper::may_block(uint32_t obstacle, uint32_t collider) const {
  const ColliderRecord &a = space_.collider(obstacle), &b = space_.collider(collider);
  if (!a.is_solid() || !space_.filters_allow(collider, obstacle) || dynamics_.keeps_apart(b.body, a.body)) return false;
  const bool ruled = a.hooks || b.hooks || a.is_one_way() || b.is_one_way();
  const bool yields = space_.is_dynamic(a.body) && !dynamics_.bodies.settings(b.body).bullet;
  if (!ruled && !yields) return true;
  if (std::ranges::find(vetoed_, std::pair(obstacle, collider)) != vetoed_.end()) return false;
  const uint32_t pair = space_.find_pair(obstacle, collider);
  if (pair == none) return true;
  bool blocks = space_.pair(pair).first_contact == none && !space_.pair(pair).overlap_only, bore = false;
  dynamics_.for_contacts(pair, [&](uint32_t contact) {
    blocks |= dynamics_.contacts.entry(contact).disabled == 0;
    bore |= dynamics_.contacts.impulses(contact).total_normal > 0;
  });
  // Between two loose bodies, an overlap is then the give of their contact.
  return blocks && !(yields && bore && !dwarfs(obstacle, b.body));
}

bool Sweeper::may_reach(uint32_t obstacle, uint32_t collider, const Tube& other, const Tube& own) const {
  if (!own.meets(other)) return false;
  if (!space_.is_dynamic(space_.collider(obstacle).body) ||
      dynamics_.bodies.settings(space_.collider(collider).body).bullet)
    return true;
  // Two loose bodies that cannot get halfway through each other are left to the next step.
  return 2 * (length(own.travel - other.travel) + other.swing + own.swing) >
         space_.geometry(obstacle).inner_radius + space_.geometry(collider).inner_radius;
}

// Of two loose bodies that pass through each other unforeseen, one was deflected by more than its own half thickness.
bool Sweeper::may_pass_loose_bodies(uint32_t body) const {
  const Motion &before = solver_.start_of(body).motion, &after = space_.motion(body);
  const Response& response = dynamics_.bodies.response(body);
  const Rotation foreseen = safe_turn(before.spin * space_.time_step()) * before.at.rotation;
  const float aside = length(offset_between(before.at, after.at) - before.velocity * space_.time_step());
  return dynamics_.bodies.settings(body).bullet ||
         aside + chord(after.at.rotation * inverse(foreseen)) * response.max_extent > 2 * response.sweep_distance;
}

/// Makes the impact the hit, unless that is earlier or a one-way collider lets it pass.
bool Sweeper::take(const uint32_t* colliders, const Impact& impact, float time, Hit& hit) const {
  if (std::pair(time, colliders[0]) >= std::pair(hit.time, hit.collider[0])) return false;
  if (!space_.blocks_from(colliders[0], impact.normal) || !space_.blocks_from(colliders[1], -impact.normal))
    return false;
  const float depth = clamp(-impact.separation, 0, space_.geometry(colliders[1]).inner_radius / 4);
  hit = {time, {colliders[0], colliders[1]}, impact.normal, impact.point, {}, {}, depth, true};
  for (int side = 0; side < 2; ++side) {
    const uint32_t body = space_.collider(colliders[side]).body;
    hit.start[side] = start_of(body);
    hit.then[side] = space_.motion(body);
    if (space_.body(body).awake) hit.may_rewind &= solver_.start_of(body).may_rewind;
  }
  return true;
}

bool Sweeper::is_carried(uint32_t body, uint32_t carrier) const {
  if (!std::ranges::binary_search(near_spinners_, body)) return false;
  bool bears = false;
  space_.for_body_pairs(body, [&](uint32_t pair, int side) {
    if (side == 0 || space_.pair_entry(pair).body[0] != carrier) return;
    dynamics_.for_contacts(pair,
                           [&](uint32_t contact) { bears |= dynamics_.contacts.impulses(contact).total_normal > 0; });
  });
  return bears;
}

// What a turning body carries goes straight as that body sees it, and not as the world does.
void Sweeper::sweep_within(uint32_t obstacle, uint32_t collider, Hit& hit) const {
  if (!may_block(obstacle, collider)) return;
  const uint32_t colliders[2] = {obstacle, collider};
  const uint32_t carrier = space_.collider(obstacle).body, body = space_.collider(collider).body;
  const Pose start = center_pose(start_of(carrier)), end = center_pose(space_.motion(carrier).at);
  const Leg leg{0,  1,   moved_with(center_pose(start_of(body)), start, end), center_pose(space_.motion(body).at),
                {}, true};
  const Sweep path = path_of(collider, leg);
  std::optional<Impact> impact =
      time_of_impact(space_.geometry(obstacle), {space_.collider_pose(obstacle)}, space_.geometry(collider), path);
  if (!impact) return;
  const Pose then = interpolate(start, end, impact->when);
  const Rotation back = then.rotation * inverse(end.rotation);
  impact->normal = back * impact->normal;
  impact->point = moved_with({impact->point, {}}, end, then).position;
  if (!take(colliders, *impact, impact->when, hit)) return;
  const Pose own = moved_with(path.pose_at(impact->when) * inverse(space_.collider(collider).from_center), end, then);
  const Motion& carrying = space_.motion(carrier);
  const Vec carried = carrying.velocity + cross(carrying.spin, own.position - then.position);
  hit.then[0].at = placement_of(then);
  hit.then[1] = {carried + back * path.translation / space_.time_step(),
                 carrying.spin + rotate_angular(back, path.turn) / space_.time_step(), placement_of(own)};
}

void Sweeper::sweep_against(uint32_t obstacle, uint32_t collider, const Leg& leg, const Tube& tube, Hit& hit) const {
  const uint32_t colliders[2] = {obstacle, collider};
  const uint32_t bodies[2] = {space_.collider(obstacle).body, space_.collider(collider).body};
  if (bodies[0] == bodies[1]) return;
  const Pose start = center_pose(start_of(bodies[0])), end = center_pose(space_.motion(bodies[0]).at);
  if (!leg.is_free && chord(end.rotation * inverse(start.rotation)) > tuning::least_carrying_turn &&
      is_carried(bodies[1], bodies[0]))
    return sweep_within(obstacle, collider, hit);
  // Most are far off however they turn, and finding that out takes no trigonometry.
  const Extent& extent = space_.extent(obstacle);
  const Vec travel = end.position - start.position;
  const Tube rough{start.position + travel * leg.begin, travel * (leg.end - leg.begin),
                   length(extent.center) + extent.radius, 0};
  if (!tube.meets(rough)) return;
  Leg legs[2] = {{leg.begin, leg.end, start, end}, leg};
  if (space_.body(bodies[0]).awake && leg.begin > 0) legs[0].from = interpolate(start, end, leg.begin);
  if (space_.body(bodies[0]).awake && leg.end < 1) legs[0].to = interpolate(start, end, leg.end);
  if (!may_reach(obstacle, collider, tube_of(obstacle, legs[0]), tube) || !may_block(obstacle, collider)) return;

  const Sweep paths[2] = {path_of(obstacle, legs[0]), path_of(collider, legs[1])};
  const std::optional<Impact> impact =
      time_of_impact(space_.geometry(obstacle), paths[0], space_.geometry(collider), paths[1],
                     {.target = -leniency_ * space_.geometry(collider).inner_radius});
  if (!impact) return;
  const float time = leg.begin + (leg.end - leg.begin) * impact->when;
  if (!take(colliders, *impact, time, hit)) return;
  const float rate = 1 / ((leg.end - leg.begin) * space_.time_step());
  for (int side = 0; side < 2; ++side) {
    if (!space_.body(bodies[side]).awake) continue;
    hit.then[side] = {
        paths[side].translation * rate, paths[side].turn * rate,
        placement_of(paths[side].pose_at(impact->when) * inverse(space_.collider(colliders[side]).from_center))};
  }
}

void Sweeper::sweep_leg(uint32_t body, const Leg& leg, BodyType loosest, Hit& hit, uint32_t ignored) const {
  space_.for_colliders(body, [&](uint32_t collider) {
    if (!space_.collider(collider).is_solid()) return;
    const Tube tube = tube_of(collider, leg);
    const Aabb box = placed(TUMBLE_DIM::swept({Vec::all(-tube.radius), Vec::all(tube.radius)}, tube.travel), tube.from);
    const auto visit = [&](uint32_t obstacle) {
      if (space_.collider(obstacle).body == ignored) return true;
      if (space_.body(space_.collider(obstacle).body).type <= loosest ||
          (leg.is_free ? dwarfs(obstacle, body) : spins_around(obstacle, body)))
        sweep_against(obstacle, collider, leg, tube, hit);
      return true;
    };
    space_.broad_phase().tree(BroadPhase::Still).query(box, visit);
    if (loosest == BodyType::Static && !std::ranges::binary_search(near_spinners_, body)) return;
    space_.broad_phase().tree(BroadPhase::Moving).query(box, visit);
    // The trees hold where things are going, and a fast one may have been here on its way.
    space_.for_pairs(collider, [&](uint32_t pair, int side) {
      const uint32_t obstacle = space_.pair(pair).collider[1 - side];
      if (!overlap(box, {space_.fat_bounds(obstacle).min, space_.fat_bounds(obstacle).max})) visit(obstacle);
    });
  });
}

Sweeper::Hit Sweeper::sweep(uint32_t body) const {
  using enum BodyType;
  const BodyType loosest = may_pass_loose_bodies(body) ? Dynamic : space_.kinematic_count() > 0 ? Kinematic : Static;
  Leg legs[2];
  Hit hit;
  for (int i = 0, count = find_legs(body, legs); i < count && hit.collider[0] == none; ++i)
    sweep_leg(body, legs[i], loosest, hit);
  return hit;
}

void Sweeper::find_hits(Workers& workers) {
  const std::span<const uint32_t> deflected = due_;
  hits_.resize(deflected.size());
  workers.for_pieces(uint32_t(deflected.size()), 16, [&](uint32_t begin, uint32_t end, int /*worker*/) {
    for (uint32_t i = begin; i < end; ++i) hits_[i] = sweep(deflected[i]);
  });
  for (size_t i = 0; i < deflected.size(); ++i) {
    Hit& hit = hits_[i];
    while (hit.collider[0] != none &&
           (space_.collider(hit.collider[0]).hooks || space_.collider(hit.collider[1]).hooks) &&
           !space_.observer->allows_impact(hit.collider[0], hit.collider[1], hit.normal, hit.point)) {
      vetoed_.emplace_back(hit.collider[0], hit.collider[1]);
      hit = sweep(deflected[i]);
    }
    vetoed_.clear();
  }
  hits_.erase_if([](const Hit& hit) { return hit.collider[0] == none; });
}

}  // namespace tumble::core::TUMBLE_DIM
