// The characters' side of the step: their momentum, and moving their bodies.
#include "controllers/character/characters.hpp"

#include "controllers/character/walk.hpp"
#include "math/safe_turn.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

/// The part of a spin that is about `up`. In the plane there is none.
[[maybe_unused]] float spin_about(float /*spin*/, const nd::Vec<2>& /*up*/) { return 0; }
[[maybe_unused]] nd::Vec<3> spin_about(const nd::Vec<3>& spin, const nd::Vec<3>& up) { return up * dot(spin, up); }

/// Absurd forces and masses must not take a velocity to where a walk would overflow.
Vec bounded(Vec velocity) {
  for (int axis = 0; axis < dim; ++axis) velocity[axis] = abs(velocity[axis]) < far_away ? velocity[axis] : 0;
  return velocity;
}

}  // namespace

Characters::Characters(Dynamics& dynamics)
    : dynamics_(dynamics), space_(dynamics.space), scratch_(std::make_unique<WalkScratch>(dynamics)) {}

Characters::~Characters() = default;

uint32_t Characters::add(const CharacterRecord& record) {
  const uint32_t index = space_.open_slot(pool, records, record);
  put(of_body, record.body, index + 1);
  return index;
}

void Characters::body_ending(uint32_t body) {
  const uint32_t index = find(body);
  if (index == none) return;
  leave_ground(records.edit(index));
  space_.close(records.edit(index).identity);
  pool.release(index);
  of_body.edit(body) = 0;
}

void Characters::body_teleported(uint32_t body) {
  if (find(body) == none) return;
  CharacterRecord& character = records.edit(find(body));
  character.rotation = space_.motion(body).at.rotation;
  leave_ground(character);
}

bool Characters::can_walk(const CharacterRecord& character) const {
  if (character.identity.serial == 0) return false;
  const BodyRecord& body = space_.body(character.body);
  if (!body.enabled || body.type != BodyType::Kinematic || body.first_collider == none) return false;
  const Geometry& geometry = space_.geometry(body.first_collider);
  return geometry.form == Form::Convex && geometry.type != ShapeType::Plane;
}

Vec Characters::ground_velocity(const CharacterRecord& character) const {
  const CharacterTouch& ground = character.ground;
  const uint32_t collider = ground.collider.find(space_);
  if (collider == none) return {};
  const Position feet = space_.body_pose(character.body).position + character.up * character.ground_level;
  return velocity_at(space_, space_.collider(collider).body, feet) + belt_velocity(space_, collider, ground.normal);
}

Vec Characters::own_velocity(const CharacterRecord& character) const {
  return character.air_velocity + (gravity_of(character) > 0 ? ground_velocity(character) : Vec{});
}

void Characters::set_own_velocity(CharacterRecord& character, const Vec& velocity) {
  const Vec relative = velocity - ground_velocity(character);
  const float rise = dot(relative, character.up);
  const bool stays =
      character.ground.collider.find(space_) != none && gravity_of(character) > 0 && rise <= 1e-4f * length(relative);
  if (!stays) leave_ground(character);
  character.air_velocity = bounded(stays ? relative - character.up * rise : velocity);
}

void Characters::apply_impulse(CharacterRecord& character, const Vec& impulse) {
  set_own_velocity(character, own_velocity(character) + impulse * reciprocal_or_zero(character.limits.mass));
}

// A light ground may rest on something, so it is kicked no faster than the character leaves.
void Characters::jump(CharacterRecord& character, const Vec& velocity) {
  const uint32_t body = space_.collider(character.ground.collider.index).body;
  character.air_velocity += ground_velocity(character) + velocity;
  if (space_.is_dynamic(body)) {
    dynamics_.update_masses();
    const Position& point = character.ground.point;
    const float mass = character.limits.mass;
    const Vec kick =
        velocity * (-mass / max(1.0f, mass * inverse_mass_at(dynamics_, body, point, normalized(velocity))));
    dynamics_.apply_impulse(body, kick, cross(point - space_.center(body), kick));
  }
  leave_ground(character);
}

void Characters::leave_ground(CharacterRecord& character) {
  character.carried = {};
  const uint32_t collider = std::exchange(character.ground, {}).collider.find(space_);
  if (collider != none && character.load > 0) dynamics_.wake(space_.collider(collider).body);
  character.load = 0;
}

bool Characters::try_shape(uint32_t index, const Shape& shape) {
  const CharacterRecord& character = records[index];
  const uint32_t collider = space_.body(character.body).first_collider;
  LocalPose pose{space_.collider(collider).local_position, space_.collider(collider).from_center.rotation};
  const auto depth = [&](const Geometry& geometry) {
    return extent_along(place_shape(geometry, pose, character.rotation), -character.up);
  };
  const Geometry& geometry = *ShapeData::of(shape);
  pose.position += inverse(character.rotation) * character.up * (depth(geometry) - depth(space_.geometry(collider)));
  Walk walk(*this, index, dynamics_, *scratch_);
  if (!walk.has_room_for(place_shape(geometry, pose, character.rotation))) return false;
  space_.reshape(collider, shape, pose);
  return true;
}

Vec Characters::move_now(uint32_t index, const Vec& motion) {
  if (hits.size() > 64 * records.size()) drop_old_hits();
  const Vec shift = Walk(*this, index, dynamics_, *scratch_).run_now(motion);
  const CharacterRecord moved = records[index];
  if (shift == Vec{}) return shift;
  const Pose pose = space_.body_pose(moved.body);
  space_.teleport(moved.body, {pose.position + shift, pose.rotation});
  // A teleport takes away its ground and its turn to come.
  records.edit(index) = moved;
  return shift;
}

// Only a step clears the hits, and a game may go on moving while it is paused.
void Characters::drop_old_hits() {
  const size_t old_count = hits.size();
  for (CharacterRecord& character : records.edit_all()) {
    const uint32_t first = std::exchange(character.first_hit, uint32_t(hits.size() - old_count));
    for (uint32_t i = 0; i < character.hit_count; ++i) hits.push_back(CharacterTouch(hits[first + i]));
  }
  std::ranges::copy(std::span(hits).subspan(old_count), hits.edit_all().begin());
  hits.resize(hits.size() - old_count);
}

void Characters::step(ForceField& forces, const Vec& world_up) {
  hits.clear();
  Array<Drifter>& drifters = scratch_->drifters;
  drifters.clear();
  for (CharacterRecord& character : records.edit_all()) {
    character.hit_count = 0;
    if (!can_walk(character)) continue;
    drifters.push_back({.body = character.body,
                        .mass = character.limits.mass,
                        .velocity = own_velocity(character),
                        .gravity = character.up * -gravity_of(character),
                        .falls = character.ground.collider.find(space_) == none});
  }
  if (dynamics_.generators.pool.count() > 0) forces.find_pushes(drifters, world_up);
  for (const Drifter& drifter : drifters) move(find(drifter.body), drifter.acceleration);
}

Vec Characters::walking_of(const CharacterRecord& character) const {
  const Vec walking = character.wanted_velocity + character.shove;
  return gravity_of(character) > 0 ? walking - character.up * dot(walking, character.up) : walking;
}

void Characters::move(uint32_t index, const Vec& acceleration) {
  CharacterRecord& character = records.edit(index);
  const float seconds = space_.time_step();
  const uint32_t old_ground = character.ground.collider.find(space_);
  const uint32_t carrier = old_ground != none ? space_.collider(old_ground).body : none;
  const bool has_weight = gravity_of(character) > 0;
  if (carrier != none && has_weight && find(carrier) == none) {
    const Angular turn = spin_about(space_.motion(carrier).spin, character.up) * seconds;
    if (turn != Angular{}) character.rotation = normalized(safe_turn(turn) * character.rotation);
  }
  character.shove = bounded(character.shove) / (1 + seconds / tuning::shove_time);
  if (length(character.shove) < character.limits.skin) character.shove = {};
  const Vec walking = walking_of(character);

  Walk walk(*this, index, dynamics_, *scratch_);
  Vec shift = walk.run(walking, bounded(acceleration));
  character.air_velocity = bounded(character.air_velocity);
  character.carried = bounded(character.carried);

  const uint32_t ground = character.ground.collider.index;
  if (character.load > 0 && (ground == none || space_.collider(ground).body != carrier)) {
    if (carrier != none) dynamics_.wake(carrier);
    character.load = 0;
  }
  // Following the last tremor of a dynamic ground would keep both awake for ever.
  if (character.load > 0 && walking == Vec{} && length(shift) < 1e-3f * character.limits.skin) shift = {};
  collide(character, walk.unhindered(), walking, carrier != none && has_weight);
  weigh(character);
  push(character, walking);
  shove(character);

  const Motion& motion = space_.motion(character.body);
  const Rotation turn = character.rotation * inverse(motion.at.rotation);
  const Angular spin = chord(turn) > 1e-5f ? turn.angle() / seconds : Angular{};
  const Vec velocity = shift / seconds;
  if (velocity != Vec{} || spin != Angular{} || motion.velocity != Vec{} || motion.spin != Angular{})
    dynamics_.set_velocity(character.body, velocity, spin);
}

}  // namespace tumble::core::TUMBLE_DIM
