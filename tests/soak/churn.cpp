// An edit before every step: bodies, shapes, names, joints, forces, controllers, listeners and snapshots.
#include "player/game.hpp"
#include "soak/soak.hpp"

namespace tumble::soak {

template <>
void churn<TUMBLE_DIMENSIONS>(long steps, const std::function<void(long)>& after_step) {
  using namespace play::TUMBLE_PLAY;
  Game game(Values(uint64_t{1}));
  game.most_bodies = 6;
  for (long step = 0; step < steps; ++step) {
    game.edit();
    if (step % 16 == 0) game.read();
    game.world->step();
    if (step % 1000 == 0) game.check_invariants();
    after_step(step);
  }
  // Each restore takes some steps back, and would hide a leak if it took back most.
  play::require(game.world->step_count() > uint64_t(steps / 4), "the world has aged");
}

}  // namespace tumble::soak
