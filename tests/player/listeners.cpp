// Listeners, which may edit the world, and hooks, which may not.
#include "player/game.hpp"

namespace tumble::play::TUMBLE_PLAY {

ListenOptions Game::listen_options() {
  ListenOptions options{.once = in.one_in(4)};
  if (in.flag()) return options;
  if (in.flag()) options.body = pick_body().value_or(Body());
  if (in.one_in(4)) options.collider = pick_collider().value_or(Collider());
  if (in.one_in(8)) options.other_body = pick_body().value_or(Body());
  if (in.one_in(8)) options.other_collider = pick_collider().value_or(Collider());
  options.mask = in.mask();
  options.other_mask = in.mask();
  options.group = in.seldom(8, 1);
  return options;
}

Listener Game::subscribe() {
  const auto hear = [this](const auto&... event) {
    react();
    // An event must outlast whatever its listener does.
    digest(event...);
  };
  const ListenOptions options = listen_options();
  switch (in.below(world ? 13 : 5)) {
    case 0: return basic().on_sensor_enter(hear, options);
    case 1: return basic().on_sensor_stay(hear, options);
    case 2: return basic().on_sensor_exit(hear, options);
    case 3: return basic().before_step(hear, {.once = options.once});
    case 4: return basic().after_step(in.wild() ? std::function<void()>() : hear, {.once = options.once});
    case 5: return world->on_contact_begin(hear, options);
    case 6: return world->on_contact_stay(hear, options);
    case 7: return world->on_contact_end(hear, options);
    case 8: return world->on_sleepy(hear, options);
    case 9: return world->on_sleep(hear, options);
    case 10: return world->on_wake(hear, options);
    case 11: return world->on_body_break(hear, options);
    default: return world->on_joint_break(hear, options);
  }
}

void Game::edit_listeners() {
  Listener& listener = listeners_[size_t(in.below(listeners_.size()))];
  // One whose body is gone is left for the world to drop.
  if (listener || in.wild()) listener.remove();
  if (!in.one_in(4)) listener = subscribe();
}

void Game::set_hooks() {
  Hooks hooks;
  if (in.flag()) {
    hooks.filter_pair = [this](const Collider& a, const Collider& b) {
      digest(a, b);
      trespass();
      return (a.id() + b.id()) % 5 != 0;
    };
  }
  if (in.flag()) {
    hooks.accept_contact = [this](const ContactEvent& contact) {
      trespass();
      digest(contact);
      return !in.one_in(4);
    };
  }
  if (in.flag()) {
    hooks.before_solve = [this](const ContactEvent& contact, ContactSettings& settings) {
      trespass();
      digest(contact, settings.friction, settings.restitution, settings.surface_velocity);
      if (in.one_in(4))
        settings = {!in.one_in(4), in.number(0, 2), in.number(0, 1), in.vec(1), in.seldom(2, uint32_t{in.byte()})};
    };
  }
  world->set_hooks(std::move(hooks));
}

}  // namespace tumble::play::TUMBLE_PLAY
