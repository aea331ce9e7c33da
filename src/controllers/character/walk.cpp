// How a character moves in one step.
#include "controllers/character/walk.hpp"

#include "geometry/distance/distance.hpp"
#include "math/safe_turn.hpp"

namespace tumble::core::TUMBLE_DIM {

Walk::Walk(Characters& characters, uint32_t index, const Dynamics& dynamics, WalkScratch& scratch)
    : characters_(characters),
      index_(index),
      character_(characters.records.edit(index)),
      limits_(character_.limits),
      dynamics_(dynamics),
      space_(dynamics.space),
      scratch_(scratch),
      around_(scratch.surroundings),
      seconds_(space_.time_step()),
      up_(character_.up),
      skin_(limits_.skin),
      slack_(0.02f * skin_),
      origin_(space_.body_pose(character_.body).position),
      gravity_(characters.gravity_of(character_)) {
  const uint32_t own = space_.body(character_.body).first_collider, ground = character_.ground.collider.find(space_);
  const ColliderRecord& collider = space_.collider(own);
  shape_ =
      place_shape(space_.geometry(own), {collider.local_position, collider.from_center.rotation}, character_.rotation);
  if (ground != none) ground_body_ = space_.collider(ground).body;
}

/// Moves along whatever is in the way, and returns the planes met. With `landed`, it stops on walkable ground.
Cone Walk::slide(const Vec& motion, uint32_t ignored_body, bool* landed) {
  Cone cone;
  float left = 1;
  for (int turn = 0; turn < Cone::capacity; ++turn) {
    const Vec leg = cone.clip(motion * left);
    const std::optional<Touch> touch = cast(shape(), leg, skin_, ignored_body);
    at_ += touch ? leg * touch->fraction : leg;
    if (!touch) break;
    record_hit(*touch);
    if (landed != nullptr && is_walkable(touch->normal)) {
      *landed = true;
      break;
    }
    left *= 1 - touch->fraction;
    cone.add(touch->normal);
  }
  return cone;
}

/// Moves by `motion` across `up`, rising and sinking with walkable ground only. Gives the first wall in the way.
std::optional<Vec> Walk::stride(const Vec& motion, Vec ground_normal) {
  Cone walls;
  float left = 1;
  for (int turn = 0; turn < Cone::capacity; ++turn) {
    const Vec slope = flat(ground_normal) / dot(ground_normal, up_);
    // Seen from above, each wall is the line along which it meets the ground.
    Cone lines;
    for (const Vec& wall : walls.normals()) lines.add(normalized(flat(wall) - slope * dot(wall, up_)));
    const Vec across = flat(lines.clip(motion * left)), leg = across - up_ * dot(across, slope);
    const std::optional<Touch> touch = cast(shape(), leg, skin_);
    at_ += touch ? leg * touch->fraction : leg;
    if (!touch) break;
    record_hit(*touch);
    left *= 1 - touch->fraction;
    if (is_walkable(touch->normal))
      ground_normal = touch->normal;
    else
      walls.add(touch->normal);
  }
  return walls.normals().empty() ? std::nullopt : std::optional(walls.normals()[0]);
}

/// Sinks by up to `depth` onto ground. If there is none, it stays where it is.
std::optional<Walk::Footing> Walk::settle(float depth) {
  const Vec from = at_;
  Cone cone;
  for (int turn = 0; turn < dim + 1; ++turn) {
    const Vec leg = cone.clip(up_ * -depth);
    const std::optional<Touch> touch = cast(shape(), leg, skin_);
    if (!touch) break;
    at_ += leg * touch->fraction;
    depth *= 1 - touch->fraction;
    cone.add(touch->normal);
    if (const std::optional<Footing> footing = find_footing()) return footing;
  }
  at_ = from;
  return std::nullopt;
}

void Walk::ride() {
  const Motion& motion = space_.motion(ground_body_);
  if (motion.velocity == Vec{} && motion.spin == Angular{}) return;
  const Vec arm = (origin_ + feet()) - space_.center(ground_body_);
  slide(motion.velocity * seconds_ + (safe_turn(motion.spin * seconds_) * arm - arm), ground_body_);
}

/// Gets out of the way of whatever moves so fast that its overlap would not tell which way is out.
void Walk::dodge() {
  Vec longest;
  uint32_t pusher = none;
  for (const Obstacle& obstacle : around_.obstacles) {
    if (obstacle.body == ground_body_ || length(obstacle.shift) < shape_.inner_radius / 2) continue;
    const Vec motion = at_ - obstacle.shift;
    const std::optional<Touch> touch = cast_against(obstacle, shape_.moved(obstacle.shift), motion, skin_, slack_);
    if (!touch || !around_.blocks(*touch)) continue;
    record_hit(*touch);
    const Vec push = touch->normal * (-dot(touch->normal, motion) * (1 - touch->fraction));
    if (length_squared(push) <= length_squared(longest)) continue;
    longest = push;
    pusher = obstacle.body;
  }
  slide(longest, pusher);
}

/// Under a heightfield there is no facet to touch, yet it is inside.
bool Walk::unbury() {
  const Position center = origin_ + shape_.center();
  for (const uint32_t collider : around_.find_colliders(character_.body, origin_, bounds_of(shape_))) {
    const Geometry& geometry = space_.geometry(collider);
    if (geometry.type != ShapeType::Heightfield) continue;
    const Pose pose = space_.collider_pose(collider);
    const Vec local = pose.local_point(center), out = pose.rotation * unit_axis(1, geometry.surface->rising());
    const float depth = geometry.surface->depth_of(local);
    if (depth > 0) at_ += out * (depth + extent_along(shape_, -out) + dot(shape_.center(), out) + skin_);
  }
  return at_ != Vec{};
}

/// Takes the shortest way out of all overlaps.
void Walk::recover() {
  Array<WalkScratch::Plane>& planes = scratch_.planes;
  for (int round = 0; round < 4; ++round) {
    planes.clear();
    float deepest = 0;
    look_at(grown(bounds_of(shape()), 2 * skin_));
    around_.for_touches(shape(), 2 * skin_, [&](const Touch& touch) {
      const Obstacle& obstacle = *touch.obstacle;
      if (gives_way(obstacle.body)) return;
      // The solver lets a body lean right on the character, which must not back away from it for ever.
      const bool leans = space_.is_dynamic(obstacle.body) && obstacle.body != ground_body_ &&
                         dot(obstacle.shift, touch.normal) < skin_ / 4;
      const float depth = (leans ? -skin_ : skin_) - touch.distance;
      if (depth > skin_ / 4 && obstacle.body != ground_body_) record_hit(touch);
      planes.push_back({touch.normal, depth, 0});
      deepest = max(deepest, depth);
    });
    if (deepest < slack_ / 2) return;

    Vec push;
    for (int sweep = 0; sweep < 16; ++sweep) {
      for (WalkScratch::Plane& plane : planes) {
        const float total = max(plane.push + plane.depth - dot(push, plane.normal), 0.0f);
        push += plane.normal * (total - std::exchange(plane.push, total));
      }
    }
    // Between planes that leave no room the sweeps run away, and the cast keeps it out of what it has not yet entered.
    push *= min(1.0f, 3 * deepest * reciprocal_or_zero(length(push)));
    look_at(grown(swept(bounds_of(shape()), push), 2 * skin_));
    const std::optional<Touch> touch = around_.cast(shape(), push, skin_, slack_, [&](const Touch& met) {
      return met.distance >= 0 && !gives_way(met.obstacle->body);
    });
    at_ += touch ? push * touch->fraction : push;
  }
}

/// Makes `motion` from `from`, a step higher, and comes down. It must get on beyond `to_pass`, if there is that.
std::optional<Walk::Footing> Walk::step_over(const Vec& from, const Vec& motion, const std::optional<Vec>& to_pass) {
  const Vec lift = up_ * limits_.step_height;
  at_ = from;
  const std::optional<Touch> ceiling = cast(shape(), lift, skin_);
  at_ += ceiling ? lift * ceiling->fraction : lift;
  noting_ = false;
  stride(motion, up_);
  noting_ = true;
  const auto has_gained = [&] {
    return !to_pass || dot(at_ - *to_pass, normalized(motion)) > slack_ + 0.01f * length(motion);
  };
  const std::optional<Footing> footing = has_gained() ? settle(dot(at_ - from, up_) + skin_) : std::nullopt;
  if (!footing || !has_gained()) return std::nullopt;
  // On a ramp, the ground at the foot of a ledge is higher than that under the character.
  const Vec& normal = character_.ground.normal;
  const float ramp = max(-dot(flat(normal), footing->point - (character_.ground.point - origin_)), 0.0f);
  const float rise = footing->level - dot(from, up_) - character_.ground_level - ramp / dot(normal, up_);
  return rise <= limits_.step_height + skin_ / 4 ? footing : std::nullopt;
}

/// Climbs what has stopped its stride from `from`, or else stays where it is.
std::optional<Walk::Footing> Walk::step_up(const Vec& from, const Vec& motion, std::optional<Vec> wall) {
  const Vec blocked_at = at_;
  const float distance = length(motion), reach = skin_ / 2;
  if (wall) {
    if (const std::optional<Footing> footing = step_over(from, motion, blocked_at)) return footing;
  } else if (distance > 0 && distance < reach) {
    // So short a stride may fit within the slack, and meet nothing.
    const std::optional<Touch> touch = cast(shape_.moved(from), motion * (reach / distance), skin_);
    if (touch && !is_walkable(touch->normal) && touch->fraction * reach <= distance) wall = touch->normal;
  }
  // If there is too little to gain for that to show, rising or being on the edge shows it. A flat side needs a start
  // for that.
  const Vec inward = wall ? -normalized(flat(*wall)) : Vec{};
  const float gain = square(dot(motion, inward)) * reciprocal_or_zero(distance) - 0.01f * distance;
  for (int start = 0; start < 2 && gain > 0 && gain < 3 * slack_; ++start) {
    const std::optional<Footing> footing = step_over(from, motion + inward * (3 * slack_ * float(start)), std::nullopt);
    if (footing && (footing->on_edge || dot(at_ - from, up_) > slack_ / 4)) return footing;
  }
  at_ = blocked_at;
  return std::nullopt;
}

std::optional<Walk::Footing> Walk::walk(const Vec& motion) {
  const Vec from = at_;
  const auto first_hit = std::ptrdiff_t(characters_.hits.size());
  const std::optional<Vec> wall = stride(motion, character_.ground.normal);
  if (limits_.step_height > 0) {
    if (const std::optional<Footing> footing = step_up(from, motion, wall)) {
      // A step that it has climbed is no hit, but a loose thing still gets its kick.
      Table<CharacterTouch>& hits = characters_.hits;
      const auto is_fixed = [&](const CharacterTouch& hit) {
        return !space_.is_dynamic(space_.collider(hit.collider.index).body);
      };
      hits.resize(hits.size() - std::ranges::remove_if(hits.edit_all().subspan(first_hit), is_fixed).size());
      return footing;
    }
  }
  if (limits_.snap_distance == 0) return settle(skin_);
  const float steepest = sqrt(1 - square(limits_.slope_cosine)) / max(limits_.slope_cosine, 0.5f);
  return settle(max(limits_.snap_distance, length(motion) * steepest) + max(dot(at_ - from, up_), 0.0f) + skin_ / 4);
}

void Walk::stop_at_walls(Vec& velocity, size_t first_hit) const {
  for (const CharacterTouch& hit : std::span(characters_.hits).subspan(first_hit)) {
    const Vec wall = normalized(flat(hit.normal));
    if (!is_walkable(hit.normal)) velocity -= wall * min(dot(velocity, wall), 0.0f);
  }
}

std::optional<Walk::Footing> Walk::fall(const Vec& motion, const Vec& acceleration) {
  Vec& velocity = character_.air_velocity;
  const Vec kick = (acceleration - up_ * gravity_) * seconds_, flight = (velocity + kick / 2) * seconds_;
  bool landed = false;
  // Only the way along `up` follows steep slopes, so neither running nor a sideways throw climbs them.
  const size_t first_hit = characters_.hits.size();
  stride(motion + flat(flight), up_);
  unhindered_ = velocity += kick;
  stop_at_walls(velocity, first_hit);
  const Vec from = at_;
  const float rise = dot(flight, up_);
  const Cone cone = slide(up_ * rise, none, &landed);
  if (!cone.normals().empty()) {
    // A ceiling ends a jump. A steep slope only slows the fall, by the slide; a pit ends it.
    const bool stopped = rise > 0 ? is_walkable(-cone.normals().back()) : dot(from - at_, up_) < slack_;
    if (stopped) velocity = flat(velocity);
  }
  // Only now, or a jump would get the rise of the lift that it leaves twice.
  dodge();
  recover();
  const Vec airborne_at = at_;
  const std::optional<Footing> footing = landed ? find_footing() : settle(skin_ / 4);
  if (!footing || landed) return footing;
  const Vec ground = velocity_at(space_, space_.collider(footing->collider).body, origin_ + footing->point);
  if (dot(velocity - ground, up_) <= 0) return footing;
  at_ = airborne_at;
  return std::nullopt;
}

std::optional<Walk::Footing> Walk::fly(const Vec& motion, const Vec& acceleration) {
  Vec& velocity = character_.air_velocity;
  unhindered_ = velocity + acceleration * seconds_;
  velocity = slide(motion + (velocity + unhindered_) * (seconds_ / 2)).clip(unhindered_);
  dodge();
  recover();
  return find_footing();
}

Vec Walk::run(const Vec& walking, const Vec& acceleration) {
  const Vec ground_velocity = characters_.ground_velocity(character_);
  const uint32_t old_ground = character_.ground.collider.index;
  Vec motion = walking * seconds_;
  character_.first_hit = uint32_t(characters_.hits.size());

  if (unbury()) {
    character_.ground = {};
    character_.air_velocity = character_.carried = {};
    return at_;
  }
  const bool grounded = ground_body_ != none && gravity_ > 0 && !is_thrown(ground_velocity, acceleration);
  const Vec drift = (character_.air_velocity + (grounded ? ground_velocity : Vec{})) * seconds_;
  look_at(grown(swept(swept(bounds_of(shape_), motion + drift), up_ * -limits_.snap_distance), 3 * skin_));

  std::optional<Footing> footing;
  if (grounded) {
    ride();
    motion += flat(belt_velocity(space_, character_.ground.collider.index, character_.ground.normal)) * seconds_;
    dodge();
    recover();
    motion += skid(ground_velocity, acceleration);
    unhindered_ = ground_velocity + character_.air_velocity;
    footing = walk(motion);
    stop_at_walls(character_.air_velocity, character_.first_hit);
    if (!footing) character_.air_velocity += ground_velocity;
  } else {
    footing = gravity_ > 0 ? fall(motion, acceleration) : fly(motion, acceleration);
  }

  stand_on(footing);
  if (footing && gravity_ > 0 && !grounded) land(characters_.ground_velocity(character_));
  // Walking off a platform or a belt is no stop of it.
  if (!footing || (grounded && footing->collider != old_ground)) character_.carried = {};
  return at_;
}

Vec Walk::run_now(const Vec& motion) {
  looks_ahead_ = false;
  character_.first_hit = uint32_t(characters_.hits.size());
  const bool buried = unbury();
  recover();
  const float rise = dot(motion, up_);
  std::optional<Footing> footing;
  const auto note_hit = [&](const Vec& direction) {
    if (const std::optional<Touch> touch = cast(shape(), direction * skin_, skin_)) record_hit(*touch);
  };
  if (ground_body_ != none && rise <= 0 && !buried) {
    const Vec goal = at_ + motion;
    footing = walk(flat(motion));
    // What it meets beyond a step that it has climbed is not among the hits yet.
    if (length(flat(goal - at_)) > skin_) note_hit(normalized(flat(motion)));
  } else {
    if (rise > 0) slide(up_ * rise);
    stride(flat(motion), up_);
  }
  // On its feet it does not slide, since a round shape would roll off the edge of a step.
  if (bool landed = false; rise < 0 && !footing) slide(up_ * rise, none, &landed);
  if (rise < 0 && footing) note_hit(-up_);
  stand_on(footing ? footing : find_footing());
  return at_;
}

void Walk::stand_on(const std::optional<Footing>& footing) {
  character_.ground = {};
  if (footing) {
    character_.ground = {ColliderRef::to(space_, footing->collider), origin_ + footing->point, footing->normal,
                         footing->part};
    character_.ground_level = footing->level - dot(at_, up_);
  }
  character_.dropping = still_dropping_ && !footing;
  character_.hit_count = uint32_t(characters_.hits.size()) - character_.first_hit;
  record_neighbours(footing);
}

}  // namespace tumble::core::TUMBLE_DIM
