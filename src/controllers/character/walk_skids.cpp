// A character's momentum on the ground. Its feet take up any speed that the ground gains, as a player expects of a
// platform. What it has beyond that, only friction and gravity take away.
#include "controllers/character/walk.hpp"
#include "dynamics/collide/contact_rules.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

/// How far `velocity` lies from those between rest and `ground`.
Vec beyond(const Vec& velocity, const Vec& ground) {
  const Vec excess =
      velocity - ground * clamp(dot(velocity, ground) * reciprocal_or_zero(length_squared(ground)), 0, 1);
  return length_squared(excess) > 1e-10f * length_squared(ground) ? excess : Vec{};
}

}  // namespace

/// Whether its ground has stopped rising, or a force lifts it, by enough for a hop higher than its skin.
bool Walk::is_thrown(const Vec& ground_velocity, const Vec& acceleration) {
  Vec& carried = character_.carried;
  const float rise = dot(carried, up_), ground_rise = max(dot(ground_velocity, up_), 0.0f);
  const float lift = dot(acceleration, up_) - gravity_;
  if (lift > 0 || rise - ground_rise > sqrt(2 * gravity_ * skin_)) {
    character_.air_velocity += flat(carried) + up_ * max(rise, dot(ground_velocity, up_));
    return true;
  }
  carried = flat(carried) + up_ * max(rise + lift * seconds_, ground_rise);
  return false;
}

/// Gives how far it slides over its ground.
Vec Walk::skid(const Vec& ground_velocity, const Vec& acceleration) {
  Vec &velocity = character_.air_velocity, &carried = character_.carried;
  const Vec start = flat(velocity);
  const Vec free = start + beyond(flat(carried), flat(ground_velocity)) + flat(acceleration) * seconds_;
  carried += flat(ground_velocity - carried);
  velocity = {};
  if (free == Vec{}) return {};
  const std::optional<Footing> footing = find_footing();
  const uint32_t colliders[2] = {space_.body(character_.body).first_collider,
                                 footing ? footing->collider : character_.ground.collider.index};
  const uint32_t parts[2] = {0, footing ? footing->part : character_.ground.part};
  const float braking = find_rules(space_, colliders, parts).friction * (gravity_ - dot(acceleration, up_)) * seconds_;
  if (length(free) <= braking) return start * (min(length(start) / braking, 1.0f) * seconds_ / 2);
  velocity = free * (1 - braking / length(free));
  return (start + velocity) * (seconds_ / 2);
}

void Walk::land(const Vec& ground_velocity) {
  character_.air_velocity = beyond(flat(character_.air_velocity), flat(ground_velocity));
  character_.carried = flat(ground_velocity);
}

}  // namespace tumble::core::TUMBLE_DIM
