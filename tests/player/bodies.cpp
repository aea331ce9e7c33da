// The calls on bodies.
#include "player/game.hpp"

namespace tumble::play::TUMBLE_PLAY {

BodyOptions Game::body_options() {
  BodyOptions options{.name = in.name(), .position = in.position(), .rotation = in.rotation()};
  if (in.one_in(3)) options.type = in.enumerator(BodyType::Dynamic);
  if (options.type != BodyType::Static && world) {
    options.velocity = in.vec(in.one_in(8) ? 64 : 2);
    options.angular_velocity = in.angular(4);
  }
  if (!in.one_in(4)) return options;
  options.mass = in.maybe(in.number(0.25f, 256), 2);
  options.local_center_of_mass = in.maybe(in.vec(0.5f));
  options.inertia = in.maybe(in.inertia());
  options.linear_damping = in.number(0, 1);
  options.angular_damping = in.number(0, 1);
  options.gravity_scale = in.number(0, 2);
  options.max_speed = in.seldom(4, in.number(1, 8), infinity);
  options.bullet = in.flag();
  options.swept = !in.one_in(4);
  options.allow_sleep = !in.one_in(4);
  options.awake = !in.one_in(4);
  options.enabled = !in.one_in(8);
  options.user_data = in.byte();
  options.sleep_speed = in.maybe(in.number(0, 2), 2);
  options.sleep_time = in.maybe(in.number(0, 0.25f), 2);
  options.dominance = in.seldom(4, in.integer(-1, 2));
  options.break_impulse = in.seldom(4, in.number(0, 8), infinity);
  options.break_pieces = in.integer(2, 4);
  return options;
}

void Game::add_body() {
  const BodyOptions options = body_options();
  const Body body = basic().add_body(options);
  if (!body) return;
  const Shape shape = options.type == BodyType::Dynamic || in.flag() ? solid_shape(in) : level_shape(in);
  digest(body, body.add_collider(shape, collider_options()));
}

void Game::edit_body(const Body& body) {
  switch (in.below(31)) {
    case 0:
    case 1: return body.remove();
    case 2:
    case 3:
      if (const Shape shape = any_shape(in); !body || body.colliders().size() < 3)
        digest(body.add_collider(shape, collider_options()));
      return;
    case 4: return body.set_name(in.name());
    case 5: return body.set_user_data(in.byte());
    case 6: return body.set_type(in.flag() ? BodyType::Dynamic : in.enumerator(BodyType::Dynamic));
    case 7: return body.set_enabled(!in.one_in(3));
    case 8: return body.set_pose(in.pose());
    case 9: return body.set_position(in.position());
    case 10: return body.set_rotation(in.rotation());
    case 11: return body.set_target_pose(in.pose());
    case 12: return body.set_mass(in.maybe(in.number(0.25f, 256), 2));
    case 13: return body.set_local_center_of_mass(in.maybe(in.vec(0.5f), 2));
    case 14: return body.set_inertia(in.maybe(in.inertia(), 2));
    case 15: return in.flag() ? body.set_linear_damping(in.number(0, 8)) : body.set_angular_damping(in.number(0, 8));
    case 16: return body.set_gravity_scale(in.number(-1, 2));
    case 17: return body.set_linear_factor(in.flag() ? make_vec(0, 1, 1) : in.each(0, 1));
    case 18: return body.set_angular_factor(in.flag() ? Angular{} : in.each<Angular>(0, 1));
    case 19: return body.set_max_speed(in.seldom(2, in.number(0, 8), infinity));
    case 20: return in.flag() ? body.set_bullet(in.flag()) : body.set_swept(in.flag());
    case 21: return body.wake();
    case 22: return body.sleep();
    case 23: return body.set_allow_sleep(in.flag());
    case 24: return body.drop_through();
    case 26: return body.set_sleep_speed(in.maybe(in.number(0, 2), 2));
    case 27: return body.set_sleep_time(in.maybe(in.number(0, 0.25f), 2));
    case 28: return body.set_dominance(in.integer(-1, 2));
    case 29:
      return in.flag() ? body.set_break_impulse(in.seldom(2, in.number(0, 8), infinity))
                       : body.set_break_pieces(in.integer(2, 4));
    case 30:
#if TUMBLE_DIMENSIONS == 2
      body.set_angle(in.number(-32, 32));
#endif
      return;
    default:
      if (body && basic().bodies().size() < most_bodies) digest(basic().add_body(body.options()));
      return;
  }
}

void Game::push_body(const Body& body) {
  const Vec vector = in.vec(8), local_point = in.vec(1);
  const Angular angular = in.angular(2);
  switch (in.below(14)) {
    case 0: return body.set_velocity(vector);
    case 1: return body.set_angular_velocity(angular);
    case 2: return body.apply_force(vector);
    case 3: return body.apply_force(vector, in.position());
    case 4: return body.apply_local_force(vector);
    case 5: return body.apply_local_force(vector, local_point);
    case 6: return body.apply_torque(angular);
    case 7: return body.apply_local_torque(angular);
    case 8: return body.apply_impulse(vector);
    case 9: return body.apply_impulse(vector, in.position());
    case 10: return body.apply_local_impulse(vector);
    case 11: return body.apply_local_impulse(vector, local_point);
    case 12: return body.apply_angular_impulse(angular);
    default: return body.apply_local_angular_impulse(angular);
  }
}

void Game::read_body(const Body& body) {
  digest(body.name(), body.user_data(), body.type(), body.enabled(), body.pose(), body.interpolated_pose(),
         body.bounds(), body.colliders(), basic().find_body(body.name()));
  // These are inline, so their results are the game's own. Calling them offers the linker the game's copies.
  const Vec local = body.local_point(body.world_point({1, 0})) + body.local_vector(body.world_vector({1, 0}));
  static_cast<void>(local);
  if (!world && !in.wild()) return;
  digest(body.joints(), body.contacts(), body.target_pose(), body.velocity(), body.angular_velocity(),
         body.velocity_at(in.position()), body.force(), body.torque(), body.mass(), body.center_of_mass(),
         body.inertia(), body.mass_properties(), body.linear_damping(), body.angular_damping(), body.gravity_scale(),
         body.linear_factor(), body.angular_factor(), body.max_speed(), body.bullet(), body.swept(), body.awake(),
         body.sleep_state(), body.idle_time(), body.allow_sleep());
  digest(body.sleep_speed(), body.sleep_time(), body.dominance(), body.break_impulse(), body.break_pieces());
#if TUMBLE_DIMENSIONS == 2
  digest(body.angle());
#endif
}

}  // namespace tumble::play::TUMBLE_PLAY
