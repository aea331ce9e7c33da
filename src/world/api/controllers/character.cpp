// The API of a character.
#include "world/common/field_checks.hpp"
#include "world/step/simulated_world.hpp"

namespace tumble::nd {

using namespace core;
using namespace core::TUMBLE_DIM;

namespace {

Characters& characters_of(WorldBase& world) { return static_cast<SimulatedWorld&>(world).controllers.characters; }

Character<dim> handle_of(WorldBase& world, uint32_t index) {
  if (index == none) return {};
  return world.handle<Character<dim>>(index, characters_of(world).records[index].identity);
}

class CharacterCall : public Call {
 public:
  CharacterCall(const Character<dim>& character, const char* name, Needs needs = Reading)
      : Call(character, character.valid(), "the character", name, needs) {}

  [[nodiscard]] Characters& characters() const { return characters_of(world()); }
  [[nodiscard]] CharacterRecord& record() const { return characters().records.edit(index()); }

  /// With null handles if the collider has gone since.
  [[nodiscard]] CharacterHit<dim> to_hit(const CharacterTouch& touch) const {
    const uint32_t collider = touch.collider.find(space());
    return {world().body_handle(collider != none ? space().collider(collider).body : none),
            world().collider_handle(collider), touch.point, touch.normal};
  }
};

bool accepts_shape(const Call& call, const Shape<dim>& shape) {
  return call.shape(shape) &&
         call.require(ShapeData::of(shape)->form == Form::Convex && shape.type() != ShapeType::Plane, "shape",
                      "must be one convex part, such as a capsule or a box");
}

bool can_walk(const CharacterCall& call) {
  return call.require(call.characters().can_walk(call.record()),
                      "its body is not an enabled, kinematic one with a convex collider");
}

CharacterLimits limits_of(const CharacterOptions<dim>& options, float natural_mass, float meter) {
  const float step_height = options.step_height.value_or(0.3f * meter), mass = options.mass.value_or(natural_mass);
  return {.max_slope = options.max_slope,
          .slope_cosine = float(exact::cos(options.max_slope)),
          .step_height = step_height,
          .snap_distance = options.snap_distance.value_or(step_height),
          .skin = options.skin.value_or(0.01f * meter),
          .mass = mass,
          .max_push_force = options.max_push_force.value_or(mass * 9.81f * meter)};
}

bool accepts_body(const Call& call, const Body<dim>& body) {
  uint32_t index = none;
  return call.own_body("body", body, index) && call.rigid(index) &&
         call.require(characters_of(call.world()).find(index) == none, "body", "is a character already");
}

Body<dim> make_body(World<dim>& world, const CharacterOptions<dim>& options, const Shape<dim>& shape,
                    const Vec<dim>& up) {
  const Vec<dim> upright{0, SimulatedWorld::of(world).space.is_in_pixels() ? -1.0f : 1.0f};
  const Body<dim> body = world.add_body({.name = options.name,
                                         .type = BodyType::Kinematic,
                                         .position = options.position,
                                         .rotation = options.rotation.value_or(rotation_between(upright, up)),
                                         .local_center_of_mass = Vec<dim>{},
                                         .user_data = options.user_data});
  body.add_collider(shape, {.position = options.local_shape_position,
                            .category = options.category,
                            .mask = options.mask,
                            .group = options.group});
  return body;
}

}  // namespace

template <int D>
Character<D> World<D>::add_character(const CharacterOptions<D>& options) {
  SimulatedWorld& world = SimulatedWorld::of(*this);
  const Call call = edit(world, "World::add_character");
  const float meter = world.space.units_per_meter();
  const Shape<D> shape = options.shape ? *options.shape : Shape<D>::capsule(0.3f * meter, 1.2f * meter);
  const bool accepted = call && accepts_shape(call, shape) &&
                        accepts_fields(call, detail::character_body_fields, options) &&
                        accepts_fields(call, detail::character_fields, options) &&
                        (options.body.id() == 0 || accepts_body(call, options.body));
  if (!accepted) return {};
  const Vec<D> up = renormalized(options.up.value_or(world.state.up));
  const Body<D> body = options.body ? options.body : make_body(*this, options, shape, up);
  return handle_of(
      world, world.controllers.characters.add({.body = uint32_t(body.id()),
                                               .limits = limits_of(options, body.mass(), meter),
                                               .up = up,
                                               .gravity_scale = options.gravity_scale,
                                               .rotation = renormalized(options.rotation.value_or(body.rotation())),
                                               .wanted_velocity = options.wanted_velocity,
                                               .air_velocity = options.air_velocity}));
}

template <int D>
Character<D> World<D>::character(Id id) const {
  SimulatedWorld& world = SimulatedWorld::of(*this);
  return handle_of(world, index_of(world.controllers.characters.records, id));
}

template <int D>
Character<D> World<D>::character_of(const Body<D>& body) const {
  SimulatedWorld& world = SimulatedWorld::of(*this);
  if (world_of(body) != &world || !body.valid()) return {};
  return handle_of(world, world.controllers.characters.find(uint32_t(body.id())));
}

template <int D>
std::vector<Character<D>> World<D>::characters() const {
  SimulatedWorld& world = SimulatedWorld::of(*this);
  const Table<CharacterRecord>& records = world.controllers.characters.records;
  std::vector<Character<D>> found;
  for (uint32_t index = 0; index < records.size(); ++index) {
    if (records[index].identity.serial != 0) found.push_back(handle_of(world, index));
  }
  return found;
}

template <int D>
bool Character<D>::valid() const {
  WorldBase* world = world_of(*this);
  return world != nullptr && is_alive(*this, characters_of(*world).records);
}

template <int D>
void Character<D>::remove() const {
  if (const CharacterCall call{*this, "Character::remove", Call::Editing}) body().remove();
}

template <int D>
Body<D> Character<D>::body() const {
  const CharacterCall call(*this, "Character::body");
  return call ? call.world().body_handle(call.record().body) : Body<D>();
}

template <int D>
Position<D> Character<D>::position() const {
  const CharacterCall call(*this, "Character::position");
  return call ? call.space().body_pose(call.record().body).position : Position<D>();
}

template <int D>
Pose<D> Character<D>::interpolated_pose() const {
  return CharacterCall(*this, "Character::interpolated_pose") ? body().interpolated_pose() : Pose<D>();
}

template <int D>
Vec<D> Character<D>::velocity() const {
  const CharacterCall call(*this, "Character::velocity");
  return call ? call.space().motion(call.record().body).velocity : Vec<D>();
}

template <int D>
void Character<D>::set_position(const Position<D>& position) const {
  const CharacterCall call(*this, "Character::set_position", Call::Editing);
  if (!call || !call.finite("position", position)) return;
  CharacterRecord& character = call.record();
  call.space().teleport(character.body, {position, character.rotation});
  character.air_velocity = {};
}

template <int D>
Vec<D> Character<D>::move(const Vec<D>& motion) const {
  const CharacterCall call(*this, "Character::move", Call::Editing);
  return call && call.finite("motion", motion) && can_walk(call) ? call.characters().move_now(call.index(), motion)
                                                                 : Vec<D>();
}

template <int D>
void Character<D>::set_target_rotation(const Rotation<D>& rotation) const {
  const CharacterCall call(*this, "Character::set_target_rotation", Call::Editing);
  if (call && call.rotation("rotation", rotation)) call.record().rotation = renormalized(rotation);
}

template <int D>
Vec<D> Character<D>::wanted_velocity() const {
  const CharacterCall call(*this, "Character::wanted_velocity");
  return call ? call.record().wanted_velocity : Vec<D>();
}

template <int D>
void Character<D>::set_wanted_velocity(const Vec<D>& velocity) const {
  const CharacterCall call(*this, "Character::set_wanted_velocity", Call::Editing);
  if (call && call.finite("velocity", velocity)) call.record().wanted_velocity = velocity;
}

template <int D>
bool Character<D>::jump(float speed, float lean) const {
  const CharacterCall call(*this, "Character::jump", Call::Editing);
  if (!call || !call.not_negative("speed", speed) || !call.fraction("lean", lean) || !grounded()) return false;
  CharacterRecord& character = call.record();
  const Vec<D> direction = normalized(character.up * (1 - lean) + character.ground.normal * lean);
  call.characters().jump(character, direction * speed);
  return true;
}

template <int D>
void Character<D>::set_air_velocity(const Vec<D>& air_velocity) const {
  const CharacterCall call(*this, "Character::set_air_velocity", Call::Editing);
  if (!call || !call.finite("air_velocity", air_velocity)) return;
  CharacterRecord& character = call.record();
  const bool lifts = dot(air_velocity, character.up) > 0;
  // Unless it leaves the ground, it goes by that.
  const Vec<D> base = lifts ? Vec<D>() : call.characters().own_velocity(character) - character.air_velocity;
  call.characters().set_own_velocity(character, base + air_velocity);
}

template <int D>
void Character<D>::apply_impulse(const Vec<D>& impulse) const {
  const CharacterCall call(*this, "Character::apply_impulse", Call::Editing);
  if (call && call.finite("impulse", impulse)) call.characters().apply_impulse(call.record(), impulse);
}

template <int D>
Vec<D> Character<D>::air_velocity() const {
  const CharacterCall call(*this, "Character::air_velocity");
  return call ? call.record().air_velocity : Vec<D>();
}

template <int D>
void Character<D>::drop_through() const {
  if (const CharacterCall call{*this, "Character::drop_through", Call::Editing}) call.record().dropping = true;
}

template <int D>
bool Character<D>::try_shape(const Shape<D>& shape) const {
  const CharacterCall call(*this, "Character::try_shape", Call::Editing);
  return call && accepts_shape(call, shape) && can_walk(call) && call.characters().try_shape(call.index(), shape);
}

template <int D>
Vec<D> Character<D>::up() const {
  const CharacterCall call(*this, "Character::up");
  return call ? call.record().up : Vec<D>();
}

template <int D>
void Character<D>::set_up(const Vec<D>& up) const {
  const CharacterCall call(*this, "Character::set_up", Call::Editing);
  if (!call || !call.direction("up", up) || renormalized(up) == call.record().up) return;
  CharacterRecord& character = call.record();
  character.rotation = renormalized(rotation_between(character.up, up) * character.rotation);
  character.up = renormalized(up);
  if (dot(character.ground.normal, character.up) < character.limits.slope_cosine)
    call.characters().leave_ground(character);
}

template <int D>
float Character<D>::gravity_scale() const {
  const CharacterCall call(*this, "Character::gravity_scale");
  return call ? call.record().gravity_scale : 0;
}

template <int D>
void Character<D>::set_gravity_scale(float scale) const {
  const CharacterCall call(*this, "Character::set_gravity_scale", Call::Editing);
  if (!call || !call.not_negative("gravity_scale", scale)) return;
  if (std::exchange(call.record().gravity_scale, scale) != 0 && scale == 0) call.record().air_velocity = {};
}

template <int D>
bool Character<D>::grounded() const {
  const CharacterCall call(*this, "Character::grounded");
  return call && call.record().ground.collider.find(call.space()) != none;
}

template <int D>
bool Character<D>::at_wall() const {
  const CharacterCall call(*this, "Character::at_wall");
  return call && call.record().at_wall;
}

template <int D>
bool Character<D>::at_ceiling() const {
  const CharacterCall call(*this, "Character::at_ceiling");
  return call && call.record().at_ceiling;
}

template <int D>
bool Character<D>::crushed() const {
  const CharacterCall call(*this, "Character::crushed");
  return call && call.record().crushed;
}

template <int D>
std::optional<CharacterHit<D>> Character<D>::ground() const {
  const CharacterCall call(*this, "Character::ground");
  if (!call || !grounded()) return std::nullopt;
  return call.to_hit(call.record().ground);
}

template <int D>
Vec<D> Character<D>::ground_velocity() const {
  const CharacterCall call(*this, "Character::ground_velocity");
  return call ? call.characters().ground_velocity(call.record()) : Vec<D>();
}

template <int D>
std::vector<CharacterHit<D>> Character<D>::hits() const {
  std::vector<CharacterHit<D>> found;
  if (const CharacterCall call{*this, "Character::hits"}) {
    for (uint32_t i = 0; i < call.record().hit_count; ++i)
      found.push_back(call.to_hit(call.characters().hits[call.record().first_hit + i]));
  }
  return found;
}

template <int D>
CharacterOptions<D> Character<D>::options() const {
  const CharacterCall call(*this, "Character::options");
  if (!call) return {};
  const CharacterRecord& character = call.record();
  const CharacterLimits& limits = character.limits;
  CharacterOptions<D> options{.name = body().name(),
                              .position = position(),
                              .rotation = character.rotation,
                              .up = character.up,
                              .max_slope = limits.max_slope,
                              .step_height = limits.step_height,
                              .snap_distance = limits.snap_distance,
                              .skin = limits.skin,
                              .gravity_scale = character.gravity_scale,
                              .mass = limits.mass,
                              .max_push_force = limits.max_push_force,
                              .wanted_velocity = character.wanted_velocity,
                              .air_velocity = character.air_velocity,
                              .user_data = body().user_data()};
  if (const uint32_t index = call.space().body(character.body).first_collider; index != none) {
    const ColliderRecord& collider = call.space().collider(index);
    options.shape = call.space().shapes().shape(collider.shape);
    options.local_shape_position = collider.local_position;
    options.category = collider.filter.category;
    options.mask = collider.filter.mask;
    options.group = collider.filter.group;
  }
  return options;
}

template <int D>
void Character<D>::set_options(const CharacterOptions<D>& options) const {
  const CharacterCall call(*this, "Character::set_options", Call::Editing);
  if (!call || !accepts_fields(call, detail::character_fields, options)) return;
  call.record().limits = limits_of(options, body().mass(), call.space().units_per_meter());
}

TUMBLE_INSTANTIATE(Character)
TUMBLE_INSTANTIATE(World)

}  // namespace tumble::nd
