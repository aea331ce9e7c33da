// The calls on force generators, and explosions.
#include "player/game.hpp"

namespace tumble::play::TUMBLE_PLAY {

ForceOptions Game::force_options(ForceType type) {
  ForceOptions options{.name = in.name(), .type = type, .mask = in.mask(), .region = in.maybe(in.bounds())};
  if (in.one_in(3)) {
    options.bodies.emplace();
    for (int count = in.below(4); count > 0; --count) {
      if (const std::optional<Body> body = pick_body()) options.bodies->push_back(*body);
    }
  }
  const Vec vector = in.vec(2);
  options.force = options.wind = options.current = vector;
  options.torque = in.angular(0.5f);
  options.local = in.flag();
  options.local_point = in.maybe(in.vec(0.5f));
  options.linear = options.drag = in.number(0, 1);
  options.quadratic = in.number(0, 0.5f);
  options.level = in.number(0, 3);
  options.density = in.number(0, 4);
  options.position = in.position();
  options.strength = in.number(-4, 8);
  options.radius = in.maybe(in.number(0.25f, 2), 2);
  options.drag_coefficient = in.number(0, 2);
  options.lift_coefficient = in.number(0, 2);
  options.wakes = in.flag();
  options.enabled = !in.one_in(8);
  if (type == ForceType::Custom && !in.wild()) {
    options.function = [this, wrench = Wrench{vector, options.torque}](const Body& body) {
      digest(body, body.velocity());
      trespass();
      return wrench;
    };
  }
  return options;
}

void Game::add_force(ForceType type) { digest(world->add_force(force_options(type))); }

void Game::edit_forces() {
  if (in.one_in(4)) {
    return digest(world->explode({in.position(), in.number(0, 4), in.number(-2, 4), in.number(0, 1), in.mask(),
                                  in.seldom(2, in.category()), in.seldom(2, in.number(0, 4))}));
  }
  const std::vector<Force> live = world->forces();
  if (live.size() < 4 && in.flag()) return add_force(in.enumerator(ForceType::Wind));
  const std::optional<Force> force = pick(live, forces_);
  if (!force) return;
  switch (in.below(4)) {
    case 0: return force->set_enabled(!force->enabled());
    case 1: return force->set_options(force_options(force->options().type));
    default: return force->remove();
  }
}

}  // namespace tumble::play::TUMBLE_PLAY
