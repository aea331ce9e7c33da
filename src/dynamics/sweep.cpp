// What the bodies that strayed have hit on their way.
#include "dynamics/sweep.hpp"

#include "geometry/cast.hpp"
#include "math/safe_turn.hpp"

namespace tumble::core::TUMBLE_DIM {

namespace {

/// Radians. Two whole turns show every side of a body, and more would only take longer to search.
constexpr float longest_short_turn = 2.5f, longest_turn = 4 * pi;
/// Below this, the arc of what a body carries lies within 0.1% of its radius of the chord.
constexpr float least_carrying_turn = 0.09f;

}  // namespace

const Placement& Sweeper::start_of(uint32_t body) const {
  return space_.bodies[body].awake ? solver_.start_of(body).motion.at : space_.motions[body].at;
}

// One sudden change of velocity explains most strays, and the two velocities and the shift tell when it came.
int Sweeper::find_legs(uint32_t body, Leg* legs) const {
  const Motion &before = solver_.start_of(body).motion, &after = space_.motions[body];
  const Pose from = center_pose(before.at), to = center_pose(after.at);
  legs[0] = {0, 1, from, to};
  const Vec shift = offset_between(before.at, after.at), first = before.velocity * space_.time_step;
  const Vec last = after.velocity * space_.time_step, change = first - last;
  const float time = dot(shift - last, change) * reciprocal_or_zero(length_squared(change));
  const auto finish = [&](int count) {
    follow_long_turns(body, {legs, size_t(count)}, time < 0.5f);
    return count;
  };
  if (time < 0.01f || time > 0.99f) return finish(1);
  const Vec bend = first * time;
  const Vec aside = bend - shift * clamp(dot(bend, shift) * reciprocal_or_zero(length_squared(shift)), 0, 1);
  if (length(aside) <= dynamics_.responses[body].sweep_distance) return finish(1);
  const Pose middle{from.position + bend, interpolate(from, to, time).rotation};
  legs[0] = {0, time, from, middle};
  legs[1] = {time, 1, middle, to};
  return finish(2);
}

// Poses tell only the short way round, so a leg that turns further goes by the spin that the body had then.
void Sweeper::follow_long_turns(uint32_t body, std::span<Leg> legs, bool turned_early) const {
  const Angular spins[2] = {solver_.start_of(body).motion.spin, space_.motions[body].spin};
  Angular turns[2];
  bool any_long = false;
  for (size_t i = 0; i < legs.size(); ++i) {
    const float seconds = (legs[i].end - legs[i].begin) * space_.time_step;
    turns[i] = spins[legs.size() == 1 ? size_t(turned_early) : i] * seconds;
    any_long |= length(turns[i]) > longest_short_turn;
  }
  for (size_t i = 0; i < legs.size() && any_long; ++i) {
    if (i > 0) legs[i].from = legs[i - 1].to;
    legs[i].turn = turns[i] * min(longest_turn * reciprocal_or_zero(length(turns[i])), 1.0f);
    legs[i].to.rotation = normalized(quick_turn(legs[i].turn) * legs[i].from.rotation);
  }
}

/// Whether the obstacle may be a wall that turns around the body.
bool Sweeper::whirls(uint32_t obstacle, uint32_t body) const {
  return space_.has_many_parts(obstacle) && space_.extents[obstacle].radius > dynamics_.responses[body].lever &&
         std::ranges::binary_search(whirled_, body);
}

bool Sweeper::may_block(uint32_t obstacle, uint32_t collider) const {
  const ColliderRecord &a = space_.colliders[obstacle], &b = space_.colliders[collider];
  if (!a.is_solid() || !space_.filters_allow(collider, obstacle) || dynamics_.keeps_apart(b.body, a.body)) return false;
  const bool ruled = a.hooks || b.hooks || a.is_one_way() || b.is_one_way();
  const bool yields = space_.is_dynamic(a.body) && !dynamics_.traits[b.body].bullet;
  if (!ruled && !yields) return true;
  if (std::ranges::find(vetoed_, std::pair(obstacle, collider)) != vetoed_.end()) return false;
  const uint32_t pair = space_.find_pair(obstacle, collider);
  if (pair == none) return true;
  bool blocks = space_.pairs[pair].first_contact == none && !space_.pairs[pair].ghost, bore = false;
  dynamics_.for_contacts(pair, [&](uint32_t contact) {
    blocks |= dynamics_.contact_entries[contact].disabled == 0;
    bore |= dynamics_.contact_impulses[contact].total_normal > 0;
  });
  // Between two loose bodies, an overlap is then the give of their contact. A far larger one is a floor like any other.
  const bool is_floor = space_.extents[obstacle].radius > 4 * dynamics_.responses[b.body].lever;
  return blocks && !(yields && bore && !is_floor && !whirls(obstacle, b.body));
}

/// A ball that holds the collider throughout, and goes straight.
Sweeper::Tube Sweeper::tube_of(uint32_t collider, const Leg& leg) const {
  const Extent& extent = space_.extents[collider];
  const float turn = extent.lever == 0       ? 0
                     : leg.turn != Angular{} ? min(length(leg.turn), 3.0f)
                                             : chord(leg.to.rotation * inverse(leg.from.rotation));
  const Position from = leg.from.world_point(extent.center);
  return {from, leg.to.world_point(extent.center) - from, extent.radius + length(extent.center) * square(turn) / 4,
          turn * length(extent.half)};
}

bool Sweeper::Tube::meets(const Tube& other) const {
  const Vec apart = from - other.from, passing = travel - other.travel;
  const float nearest = clamp(-dot(apart, passing) * reciprocal_or_zero(length_squared(passing)), 0, 1);
  return length_squared(apart + passing * nearest) <= square(other.radius + radius);
}

bool Sweeper::may_reach(uint32_t obstacle, uint32_t collider, const Tube& other, const Tube& own) const {
  if (!own.meets(other)) return false;
  if (!space_.is_dynamic(space_.colliders[obstacle].body) || dynamics_.traits[space_.colliders[collider].body].bullet)
    return true;
  // Two loose bodies that cannot get halfway through each other are left to the next step.
  return 2 * (length(own.travel - other.travel) + other.swing + own.swing) >
         space_.geometry(obstacle).inner_radius + space_.geometry(collider).inner_radius;
}

// Of two loose bodies that pass through each other unforeseen, one has strayed by more than its own half thickness.
bool Sweeper::may_pass_loose_bodies(uint32_t body) const {
  const Motion &before = solver_.start_of(body).motion, &after = space_.motions[body];
  const Response& response = dynamics_.responses[body];
  const Rotation foreseen = safe_turn(before.spin * space_.time_step) * before.at.rotation;
  const float aside = length(offset_between(before.at, after.at) - before.velocity * space_.time_step);
  return dynamics_.traits[body].bullet ||
         aside + chord(after.at.rotation * inverse(foreseen)) * response.lever > 2 * response.sweep_distance;
}

Sweep Sweeper::path_of(uint32_t collider, const Leg& leg) const {
  const LocalPose& from_center = space_.colliders[collider].from_center;
  // The spin of a ball moves none of its surface.
  const bool turns = space_.extents[collider].lever > 0;
  const Pose from = leg.from * from_center,
             to = Pose{leg.to.position, (turns ? leg.to : leg.from).rotation} * from_center;
  Sweep path = Sweep::between(from, to, inverse(from_center).position);
  if (turns && leg.turn != Angular{}) path.turn = leg.turn;
#if TUMBLE_DIMENSIONS == 3
  // Nor does that of a round shape about its axis, which can be so fast as to hide how the axis swings.
  const ShapeType type = space_.geometry(collider).type;
  const bool round = type == ShapeType::Capsule || type == ShapeType::Cylinder || type == ShapeType::Cone;
  const float off_axis = square(path.local_center.x) + square(path.local_center.z);
  if (!round || leg.is_free || off_axis > square(space_.extents[collider].margin / 16)) return path;
  const Vec spin = space_.motions[space_.colliders[collider].body].spin;
  const Vec last_axis = space_.collider_pose(collider).rotation * Vec{0, 1, 0};
  if (length(cross(spin, last_axis)) * space_.time_step > longest_short_turn) return path;
  const Vec first_axis = start_of(space_.colliders[collider].body).rotation * (from_center.rotation * Vec{0, 1, 0});
  const Vec whole = rotation_between(first_axis, last_axis).angle();
  path.start.rotation =
      quick_turn(whole * leg.begin) * start_of(space_.colliders[collider].body).rotation * from_center.rotation;
  path.start.position = leg.from.position - path.start.rotation * path.local_center;
  path.turn = whole * (leg.end - leg.begin);
#endif
  return path;
}

/// Makes the impact the hit, unless that is earlier or a one-way collider lets it pass.
bool Sweeper::take(const uint32_t* colliders, const Impact& impact, float time, Hit& hit) const {
  if (std::pair(time, colliders[0]) >= std::pair(hit.time, hit.collider[0])) return false;
  if (!space_.blocks_from(colliders[0], impact.normal) || !space_.blocks_from(colliders[1], -impact.normal))
    return false;
  const float depth = clamp(-impact.separation, 0, space_.geometry(colliders[1]).inner_radius / 4);
  hit = {time, {colliders[0], colliders[1]}, impact.normal, impact.point, {}, {}, depth, true};
  for (int side = 0; side < 2; ++side) {
    const uint32_t body = space_.colliders[colliders[side]].body;
    hit.start[side] = start_of(body);
    hit.then[side] = space_.motions[body];
    if (space_.bodies[body].awake) hit.may_rewind &= solver_.start_of(body).may_rewind;
  }
  return true;
}

bool Sweeper::is_carried(uint32_t body, uint32_t carrier) const {
  if (!std::ranges::binary_search(whirled_, body)) return false;
  bool bears = false;
  space_.for_body_pairs(body, [&](uint32_t pair, int side) {
    if (side == 0 || space_.pair_entries[pair].body[0] != carrier) return;
    dynamics_.for_contacts(pair,
                           [&](uint32_t contact) { bears |= dynamics_.contact_impulses[contact].total_normal > 0; });
  });
  return bears;
}

// What a turning body carries goes straight as that body sees it, and not as the world does.
void Sweeper::sweep_within(uint32_t obstacle, uint32_t collider, Hit& hit) const {
  if (!may_block(obstacle, collider)) return;
  const uint32_t colliders[2] = {obstacle, collider};
  const uint32_t carrier = space_.colliders[obstacle].body, body = space_.colliders[collider].body;
  const Pose start = center_pose(start_of(carrier)), end = center_pose(space_.motions[carrier].at);
  const Leg leg{0,  1,   moved_with(center_pose(start_of(body)), start, end), center_pose(space_.motions[body].at),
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
  const Pose own = moved_with(path.pose_at(impact->when) * inverse(space_.colliders[collider].from_center), end, then);
  const Motion& carrying = space_.motions[carrier];
  const Vec carried = carrying.velocity + cross(carrying.spin, own.position - then.position);
  hit.then[0].at = placement_of(then);
  hit.then[1] = {carried + back * path.translation / space_.time_step,
                 carrying.spin + rotate_angular(back, path.turn) / space_.time_step, placement_of(own)};
}

void Sweeper::sweep_against(uint32_t obstacle, uint32_t collider, const Leg& leg, const Tube& tube, Hit& hit) const {
  const uint32_t colliders[2] = {obstacle, collider};
  const uint32_t bodies[2] = {space_.colliders[obstacle].body, space_.colliders[collider].body};
  if (bodies[0] == bodies[1]) return;
  const Pose start = center_pose(start_of(bodies[0])), end = center_pose(space_.motions[bodies[0]].at);
  if (!leg.is_free && chord(end.rotation * inverse(start.rotation)) > least_carrying_turn &&
      is_carried(bodies[1], bodies[0]))
    return sweep_within(obstacle, collider, hit);
  // Most are far off however they turn, and finding that out takes no trigonometry.
  const Extent& extent = space_.extents[obstacle];
  const Vec travel = end.position - start.position;
  const Tube rough{start.position + travel * leg.begin, travel * (leg.end - leg.begin),
                   length(extent.center) + extent.radius, 0};
  if (!tube.meets(rough)) return;
  Leg legs[2] = {{leg.begin, leg.end, start, end}, leg};
  if (space_.bodies[bodies[0]].awake && leg.begin > 0) legs[0].from = interpolate(start, end, leg.begin);
  if (space_.bodies[bodies[0]].awake && leg.end < 1) legs[0].to = interpolate(start, end, leg.end);
  if (!may_reach(obstacle, collider, tube_of(obstacle, legs[0]), tube) || !may_block(obstacle, collider)) return;

  const Sweep paths[2] = {path_of(obstacle, legs[0]), path_of(collider, legs[1])};
  const std::optional<Impact> impact =
      time_of_impact(space_.geometry(obstacle), paths[0], space_.geometry(collider), paths[1]);
  if (!impact) return;
  const float time = leg.begin + (leg.end - leg.begin) * impact->when;
  if (!take(colliders, *impact, time, hit)) return;
  const float rate = 1 / ((leg.end - leg.begin) * space_.time_step);
  for (int side = 0; side < 2; ++side) {
    if (!space_.bodies[bodies[side]].awake) continue;
    hit.then[side] = {
        paths[side].translation * rate, paths[side].turn * rate,
        placement_of(paths[side].pose_at(impact->when) * inverse(space_.colliders[colliders[side]].from_center))};
  }
}

void Sweeper::sweep_leg(uint32_t body, const Leg& leg, BodyType loosest, Hit& hit, uint32_t ignored) const {
  space_.for_colliders(body, [&](uint32_t collider) {
    if (!space_.colliders[collider].is_solid()) return;
    const Tube tube = tube_of(collider, leg);
    const Aabb box = placed(TUMBLE_DIM::swept({Vec::all(-tube.radius), Vec::all(tube.radius)}, tube.travel), tube.from);
    const auto visit = [&](uint32_t obstacle) {
      if (space_.colliders[obstacle].body == ignored) return true;
      if (space_.bodies[space_.colliders[obstacle].body].type <= loosest || whirls(obstacle, body))
        sweep_against(obstacle, collider, leg, tube, hit);
      return true;
    };
    space_.broad_phase.tree(BroadPhase::Still).query(box, visit);
    if (loosest == BodyType::Static && !std::ranges::binary_search(whirled_, body)) return;
    space_.broad_phase.tree(BroadPhase::Moving).query(box, visit);
    // The trees hold where things are going, and a fast one may have been here on its way.
    space_.for_pairs(collider, [&](uint32_t pair, int side) {
      const uint32_t obstacle = space_.pairs[pair].collider[1 - side];
      if (!overlap(box, {space_.reaches[obstacle].min, space_.reaches[obstacle].max})) visit(obstacle);
    });
  });
}

Sweeper::Hit Sweeper::sweep(uint32_t body) const {
  using enum BodyType;
  const BodyType loosest = may_pass_loose_bodies(body) ? Dynamic : space_.kinematic_count > 0 ? Kinematic : Static;
  Leg legs[2];
  Hit hit;
  for (int i = 0, count = find_legs(body, legs); i < count && hit.collider[0] == none; ++i)
    sweep_leg(body, legs[i], loosest, hit);
  return hit;
}

void Sweeper::find_hits(Workers& workers) {
  const std::span<const uint32_t> strays = due_;
  hits_.resize(strays.size());
  workers.for_pieces(uint32_t(strays.size()), 16, [&](uint32_t begin, uint32_t end, int /*worker*/) {
    for (uint32_t i = begin; i < end; ++i) hits_[i] = sweep(strays[i]);
  });
  for (size_t i = 0; i < strays.size(); ++i) {
    Hit& hit = hits_[i];
    while (hit.collider[0] != none &&
           (space_.colliders[hit.collider[0]].hooks || space_.colliders[hit.collider[1]].hooks) &&
           !space_.observer->allows_impact(hit.collider[0], hit.collider[1], hit.normal, hit.point)) {
      vetoed_.emplace_back(hit.collider[0], hit.collider[1]);
      hit = sweep(strays[i]);
    }
    vetoed_.clear();
  }
  std::erase_if(hits_, [](const Hit& hit) { return hit.collider[0] == none; });
}

}  // namespace tumble::core::TUMBLE_DIM
