// The characters' side of the step: moving their bodies, and what they do to dynamic ones.
#include "controllers/character/characters.hpp"

#include "controllers/character/walk.hpp"
#include "math/safe_turn.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

/// The part of a spin that is about `up`. In the plane there is none.
[[maybe_unused]] float spin_about(float /*spin*/, const nd::Vec<2>& /*up*/) { return 0; }
[[maybe_unused]] nd::Vec<3> spin_about(const nd::Vec<3>& spin, const nd::Vec<3>& up) { return up * dot(spin, up); }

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

void Characters::leave_ground(CharacterRecord& character) {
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

// The load is its mass times what is left of gravity once the ground has given way. Solving that for the load to come
// keeps it stable however light the ground is.
void Characters::weigh(CharacterRecord& character) {
  const uint32_t collider = character.ground.collider.find(space_);
  if (collider == none || !space_.is_dynamic(space_.collider(collider).body)) return;
  const uint32_t body = space_.collider(collider).body;
  const Position& point = character.ground.point;
  const float rise = dot(velocity_at(space_, body, point), character.up);
  const float before = std::exchange(character.ground_rise, rise), mass = character.limits.mass;
  const float gravity = length(dynamics_.settings().gravity) * character.gravity_scale;
  if (gravity == 0) return;
  const float felt = gravity + (character.load > 0 ? (rise - before) / space_.time_step() : 0);
  const float ratio = mass * inverse_mass_at(dynamics_, body, point, character.up);
  const float load = clamp((mass * felt + ratio * character.load) / (1 + ratio), 1e-6f * mass * gravity,
                           bearable_load(dynamics_, body));
  if (abs(load - character.load) > 0.01f * load || character.wanted_velocity != Vec{}) dynamics_.wake(body);
  character.load = load;
  lean_on(dynamics_, body, character.up * -load, point);
}

// Each body gets the force that would bring it to the character's speed in one step, within its share of the limit.
void Characters::push(const CharacterRecord& character, const Vec& velocity) {
  const uint32_t ground = character.ground.collider.index;
  const auto is_pushed = [&](const CharacterTouch& hit) {
    const uint32_t body = space_.collider(hit.collider.index).body;
    return space_.is_dynamic(body) && (ground == none || space_.collider(ground).body != body);
  };
  const std::span own_hits = std::span(hits).subspan(character.first_hit, character.hit_count);
  const auto count = float(std::ranges::count_if(own_hits, is_pushed));
  for (const CharacterTouch& hit : own_hits) {
    if (!is_pushed(hit)) continue;
    const uint32_t body = space_.collider(hit.collider.index).body;
    // A low thing is kicked along the ground, not pressed into it.
    const float upward = ground != none ? max(dot(hit.normal, character.up), 0.0f) : 0;
    const Vec direction = normalized(character.up * upward - hit.normal);
    const float lacking = dot(velocity - velocity_at(space_, body, hit.point), direction);
    if (lacking <= 0 || dot(velocity, direction) <= 0) continue;
    const float mass = reciprocal_or_zero(inverse_mass_at(dynamics_, body, hit.point, direction));
    const Vec force = direction * min(mass * lacking / space_.time_step(), character.limits.max_push_force / count);
    dynamics_.apply_force(body, force, cross(hit.point - space_.center(body), force));
  }
}

void Characters::step() {
  hits.clear();
  const float seconds = space_.time_step();
  for (uint32_t index = 0; index < records.size(); ++index) {
    CharacterRecord& character = records.edit(index);
    character.hit_count = 0;
    if (!can_walk(character)) continue;
    const uint32_t old_ground = character.ground.collider.find(space_);
    const uint32_t carrier = old_ground != none ? space_.collider(old_ground).body : none;
    const bool has_weight = character.gravity_scale > 0 && dynamics_.settings().gravity != Vec{};
    if (carrier != none && has_weight && find(carrier) == none) {
      const Angular turn = spin_about(space_.motion(carrier).spin, character.up) * seconds;
      if (turn != Angular{}) character.rotation = normalized(safe_turn(turn) * character.rotation);
    }
    const Vec wanted = character.wanted_velocity;
    const Vec intent = has_weight ? wanted - character.up * dot(wanted, character.up) + character.air_velocity +
                                        ground_velocity(character)
                                  : wanted + character.air_velocity;

    Vec shift = Walk(*this, index, dynamics_, *scratch_).run();

    const uint32_t ground = character.ground.collider.index;
    if (character.load > 0 && (ground == none || space_.collider(ground).body != carrier)) {
      if (carrier != none) dynamics_.wake(carrier);
      character.load = 0;
    }
    // Following the last tremor of a dynamic ground would keep both awake for ever.
    if (character.load > 0 && wanted == Vec{} && length(shift) < 1e-3f * character.limits.skin) shift = {};
    weigh(character);
    push(character, intent);

    const Motion& motion = space_.motion(character.body);
    const Rotation turn = character.rotation * inverse(motion.at.rotation);
    const Angular spin = chord(turn) > 1e-5f ? turn.angle() / seconds : Angular{};
    const Vec velocity = shift / seconds;
    if (velocity != Vec{} || spin != Angular{} || motion.velocity != Vec{} || motion.spin != Angular{})
      dynamics_.set_velocity(character.body, velocity, spin);
  }
}

// The walk ends clear of every body, but the straight line to its end may cross the plane of a contact, as when it
// steps onto a crate or rounds its corner. Such a plane is moved back for this step.
void Characters::ease_contacts() {
  for (const CharacterRecord& character : records) {
    if (!can_walk(character)) continue;
    const Motion& own = space_.motion(character.body);
    if (own.velocity == Vec{}) continue;
    space_.for_body_pairs(character.body, [&](uint32_t pair, int /*side*/) {
      const PairEntry& entry = space_.pair_entry(pair);
      const Placement& other = space_.motion(entry.body[1]).at;
      dynamics_.for_contacts(pair, [&](uint32_t index) {
        Contact& contact = dynamics_.contacts.edit_manifold(index);
        const Vec offset = offset_between(own.at, other), normal = contact_normal(contact, own.at, offset);
        // The solver looks up to one more step ahead when it limits the last velocity.
        const float closing = 2 * dot(own.velocity, normal) * space_.time_step();
        for (Contact::Point& point : std::span(contact.points, dynamics_.contacts.entry(index).point_count)) {
          const float separation =
              dot(offset, normal) - contact.plane + dot(other.rotation * point.anchor, normal) - point.offset;
          const float excess = closing - max(separation, 0.0f);
          if (excess <= 0) continue;
          point.offset -= excess;
          space_.forget_cache(pair);
        }
      });
    });
  }
}

}  // namespace tumble::core::TUMBLE_DIM
