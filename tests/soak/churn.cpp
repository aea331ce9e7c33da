// An edit before every step: bodies, shapes, names, joints, forces, controllers, listeners and snapshots.
#include "player/game.hpp"
#include "soak/soak.hpp"

namespace tumble::soak {
namespace {

using namespace play::TUMBLE_PLAY;

/// Digging, breaking and nozzles make ever more, and only a bounded world can have flat memory.
void keep_small(const Game& game) {
  constexpr size_t most_parts = 6;
  size_t count = 0, breakable = 0;
  for (const Body& body : game.world->bodies()) {
    if (!body) continue;  // A listener may have removed it.
    for (const Collider& collider : body.colliders()) {
      if (collider.shape().parts().size() > most_parts) collider.remove();
    }
    if (body.break_impulse() < infinity && ++breakable > 1) body.set_break_impulse(infinity);
    if (++count > game.most_bodies + 2) body.remove();
  }
  for (const Liquid& liquid : liquids(*game.world)) {
    if (liquid && liquid.particle_count() > 100) liquid.remove();
  }
}

}  // namespace

template <>
void churn<TUMBLE_DIMENSIONS>(long steps, const std::function<void(long)>& after_step) {
  Game game(Values(uint64_t{1}));
  game.most_bodies = 6;
  for (long step = 0; step < steps; ++step) {
    game.edit();
    keep_small(game);
    if (step % 16 == 0) game.read();
    game.world->step();
    if (step % 1000 == 0) game.check_invariants();
    after_step(step);
  }
  // Each restore takes some steps back, and would hide a leak if it took back most.
  play::require(game.world->step_count() > uint64_t(steps / 4), "the world has aged");
}

}  // namespace tumble::soak
