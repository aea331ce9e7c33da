// What a walking character finds around it: obstacles, ground, walls and ceilings.
#include "controllers/character/walk.hpp"

namespace tumble::core::TUMBLE_DIM {

Part place_shape(const Geometry& geometry, const LocalPose& local_pose, const Rotation& rotation) {
  return place(geometry, cast<double>(rotation * local_pose.position), to_matrix(rotation * local_pose.rotation));
}

void Cone::add(const Vec& normal) {
  const auto same = [&](const Vec& known) { return length_squared(known - normal) < 1e-10f; };
  if (count_ < capacity && std::ranges::none_of(normals(), same)) normals_[count_++] = normal;
}

// The answer lies in the open, on one plane or in the crease of two: it is the longest of those that is allowed.
Vec Cone::clip(const Vec& motion) const {
  const float tolerance = 1e-5f * length(motion);
  Vec best;
  const auto consider = [&](const Vec& candidate) {
    const auto allows = [&](const Vec& normal) { return dot(candidate, normal) >= -tolerance; };
    if (length_squared(candidate) > length_squared(best) && std::ranges::all_of(normals(), allows)) best = candidate;
  };
  consider(motion);
  for (int i = 0; i < count_; ++i) {
    const Vec along = motion - normals_[i] * dot(motion, normals_[i]);
    consider(along);
    for (int j = 0; j < i; ++j) {
      const Vec across = normalized(normals_[j] - normals_[i] * dot(normals_[i], normals_[j]));
      consider(along - across * dot(along, across));
    }
  }
  return length(best) > tolerance ? best : Vec{};
}

/// A lighter body bounces off the character, and a heavier one moves it.
bool Walk::gives_way(uint32_t body) const { return body != ground_body_ && characters_.outweighs(character_, body); }

/// Whether the character must keep out of where the body is going, rather than where it is.
bool Walk::moves_first(uint32_t body) const {
  const uint32_t other = characters_.find(body);
  return looks_ahead_ && (other != none ? other < index_ : !gives_way(body));
}

Vec Walk::feet() const {
  const Part part = shape();
  return flat(part.center()) - up_ * extent_along(part, -up_);
}

bool Walk::lets_through(const Obstacle& obstacle) {
  if (!space_.collider(obstacle.collider).is_one_way()) return false;
  const std::optional<Touch> touch = touch_within(obstacle, shape_.moved(obstacle.shift), 2 * skin_);
  if (!touch) return false;
  if (touch->distance < -skin_) return true;
  still_dropping_ |= character_.dropping;
  return character_.dropping;
}

void Walk::look_at(const Aabb& box) {
  if (contains(seen_, box)) return;
  seen_ = grown(merged(seen_, box), 4 * skin_);
  around_.obstacles.clear();
  for (const uint32_t collider : around_.find_colliders(character_.body, origin_, seen_)) {
    const float seconds = moves_first(space_.collider(collider).body) ? seconds_ : 0;
    around_.add_parts(collider, origin_, seen_, shape_.center(), seconds);
  }
  around_.obstacles.erase_if([&](const Obstacle& obstacle) { return lets_through(obstacle); });
}

std::optional<Touch> Walk::cast(const Part& mover, const Vec& motion, float skin, uint32_t ignored_body) {
  if (motion == Vec{}) return std::nullopt;
  look_at(grown(swept(bounds_of(mover), motion), 2 * skin_));
  return around_.cast(mover, motion, skin, slack_,
                      [&](const Touch& touch) { return touch.obstacle->body != ignored_body; });
}

/// Two flat sides touch all over; this picks the point of them that is nearest to `target`.
Vec Walk::point_nearest(const Touch& touch, const Vec& target) const {
  const std::optional<Touch> nearest =
      touch_within(*touch.obstacle, Part{.size = skin_, .origin = target + touch.normal * skin_}, infinity);
  const bool same_side = nearest && abs(dot(nearest->point - touch.point, touch.normal)) < slack_;
  return (same_side ? nearest->point : touch.point) - touch.obstacle->shift;
}

// A steep contact holds the character if it is the edge of a step: there is walkable ground just behind it, within a
// step of the feet. A small ball feels for that, going in at the height of a step and then down.
std::optional<Walk::Footing> Walk::find_foothold(uint32_t collider, const Vec& point, const Vec& normal) {
  const float radius = skin_ / 4, level = dot(point, up_);
  const float room = dot(feet(), up_) + limits_.step_height + skin_ - level;
  if (room < skin_) return std::nullopt;
  const Vec inward = -normalized(flat(normal));
  const Part probe{.radius = radius, .size = radius, .inner_radius = radius, .origin = point + up_ * room};
  for (const float depth : {skin_, 0.25f * limits_.step_height, 0.6f * limits_.step_height, limits_.step_height}) {
    if (cast(probe.moved(inward * -skin_), inward * (depth + skin_), 0)) break;
    const std::optional<Touch> top = cast(probe.moved(inward * depth), up_ * -(room + skin_), 0);
    if (!top) break;
    if (is_walkable(top->normal))
      return Footing{collider, point, top->normal, max(dot(top->point, up_), level), true, top->obstacle->index};
  }
  return std::nullopt;
}

std::optional<Walk::Footing> Walk::find_footing() {
  look_at(grown(bounds_of(shape()), 2 * skin_));
  std::optional<Footing> best;
  Footing steep[Cone::capacity];
  int steep_count = 0;
  Cone cone;
  around_.for_touches(shape(), 1.25f * skin_, [&](const Touch& touch) {
    const float upward = dot(touch.normal, up_);
    Footing footing{touch.obstacle->collider, touch.point, touch.normal,
                    dot(touch.point, up_),    false,       touch.obstacle->index};
    cone.add(touch.normal);
    if (is_walkable(touch.normal)) {
      if (best && upward <= dot(best->normal, up_)) return;
      if (space_.body(touch.obstacle->body).type != BodyType::Static) footing.point = point_nearest(touch, feet());
      best = footing;
    } else if (upward > 0.02f && steep_count < Cone::capacity) {
      steep[steep_count++] = footing;
    }
  });
  if (best || steep_count == 0) return best;
  for (const Footing& edge : std::span(steep, size_t(steep_count))) {
    if (const std::optional<Footing> foothold = find_foothold(edge.collider, edge.point, edge.normal)) return foothold;
  }
  // Steep sides hold it together if the crease between them is gentle. It could never leave such a pit otherwise.
  const Vec normal = normalized(cone.clip(-up_) + up_);
  if (!is_walkable(normal)) return std::nullopt;
  return Footing{steep[0].collider, steep[0].point, normal, steep[0].level};
}

void Walk::record_hit(const Touch& touch) {
  if (!noting_) return;
  const uint32_t collider = touch.obstacle->collider;
  for (const CharacterTouch& hit : std::span(characters_.hits).subspan(character_.first_hit)) {
    if (hit.collider.index == collider && dot(hit.normal, touch.normal) > 0.99f) return;
  }
  const Vec point = space_.is_dynamic(touch.obstacle->body) ? point_nearest(touch, shape().center()) : touch.point;
  characters_.hits.push_back({ColliderRef::to(space_, collider), origin_ + point, touch.normal, touch.obstacle->index});
}

void Walk::record_side(const Vec& normal) {
  if (!is_walkable(normal)) (is_walkable(-normal) ? character_.at_ceiling : character_.at_wall) = true;
}

void Walk::record_neighbours(const std::optional<Footing>& footing) {
  character_.at_wall = character_.at_ceiling = character_.crushed = false;
  // A jump has left the ceiling again by the end of the step in which it hit.
  for (const CharacterTouch& hit : std::span(characters_.hits).subspan(character_.first_hit)) {
    if (is_walkable(-hit.normal)) record_side(hit.normal);
  }
  look_at(grown(bounds_of(shape()), 2 * skin_));
  around_.for_touches(shape(), 2 * skin_, [&](const Touch& touch) {
    const bool underfoot = footing && footing->on_edge && dot(touch.normal, up_) > 0.02f &&
                           abs(dot(touch.point, up_) - dot(footing->point, up_)) < skin_ / 2;
    if (!underfoot) record_side(touch.normal);
    const uint32_t body = touch.obstacle->body;
    character_.crushed |= touch.distance < -2 * skin_ && !gives_way(body) && characters_.find(body) == none;
  });
}

bool Walk::has_room_for(const Part& shape) {
  looks_ahead_ = false;
  look_at(grown(bounds_of(shape), skin_));
  bool room = true;
  around_.for_touches(shape, 0, [&](const Touch& touch) {
    if (space_.collider(touch.obstacle->collider).is_one_way()) return;
    // What overlaps it already does not stop it from making itself smaller.
    const std::optional<Touch> before = touch_within(*touch.obstacle, shape_, 0);
    room &= touch.distance >= (before ? before->distance : 0) - slack_;
  });
  return room;
}

}  // namespace tumble::core::TUMBLE_DIM
