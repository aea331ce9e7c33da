// Characters and soft bodies. A character's walk does not see them, or a curtain would be a wall. In their substeps it
// is a free body that does not turn, and what they do to it is then added to its step.
#include "world/soft/soft_world.hpp"

namespace tumble::core::TUMBLE_DIM {

// One that wears the soft body is not held back by it.
void SoftWorld::describe_walker(const SoftEntry& entry, SoftLink& link) const {
  const Characters& characters = world_.controllers.characters;
  const uint32_t body = space_.collider(link.collider).body, index = characters.find(body);
  if (index == none || space_.body(body).type != BodyType::Kinematic || !entry.shape->model->recipe.skin.empty() ||
      std::ranges::any_of(entry.next->soft.setup.pins, [&](const Pin& pin) { return pin.body.index == body; }))
    return;
  const CharacterRecord& character = characters.records[index];
  const float mass = character.limits.mass, speed = length(character.wanted_velocity),
              gravity = characters.gravity_of(character);
  const bool stands = gravity > 0 && character.ground.collider.index != none;
  // Its walk is renewed in each step, so with this mass it pushes no harder than it may.
  const float pushing =
      speed > 0 ? clamp(character.limits.max_push_force * space_.time_step() / speed, 1e-3f * mass, mass) : mass;
  const Vec upright = gravity > 0 ? character.up * character.up : Vec{};
  link.inverse_mass =
      (Vec::all(1) - upright) * reciprocal_or_zero(pushing) + upright * (stands ? 0 : reciprocal_or_zero(mass));
  link.slick = speed > 0;
  link.falling = stands ? Vec{} : character.up * -gravity;
}

void SoftWorld::move_walkers(const SoftEntry& entry) {
  Characters& characters = world_.controllers.characters;
  for (const SoftLink& link : entry.links) {
    if (link.inverse_mass == Vec{}) continue;
    const uint32_t body = space_.collider(link.collider).body;
    CharacterRecord& character = characters.records.edit(characters.find(body));
    const Vec& up = character.up;
    const bool falls = link.falling != Vec{};
    if (link.gain != Vec{} && length(link.shift) + length(link.gain) < 1e9f) {
      Motion& motion = space_.write_motions().edit(body);
      shift_by(motion.at, link.shift);
      motion.velocity += link.shift / space_.time_step();
      world_.graph.wake(body);
      moved_.push_back(body);
      // What only holds back its walk is no momentum.
      character.air_velocity += link.slick ? (falls ? up * dot(link.gain, up) : Vec{}) : link.gain;
    }
    const SoftTouch* touch = std::ranges::lower_bound(entry.touches, link.collider, {}, &SoftTouch::collider);
    if (!falls || touch == entry.touches.end() || touch->collider != link.collider || !touch->touching) continue;
    const Vec normal = -normalized(touch->normal / touch->weight);
    if (dot(normal, up) < character.limits.slope_cosine || character.ground.collider.index != none) continue;
    character.ground = {ColliderRef::to(space_, entry.collider), entry.origin + touch->point / touch->weight, normal};
    character.ground_level = dot(character.ground.point - space_.body_pose(body).position, up);
    character.air_velocity = up * dot(character.air_velocity - entry.velocity, up);
  }
}

}  // namespace tumble::core::TUMBLE_DIM
