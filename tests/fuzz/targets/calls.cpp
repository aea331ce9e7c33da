// Sequences of calls of the whole API, with bad values, stale handles and listeners that edit.
#include "fuzz/target.hpp"
#include "player/game.hpp"

namespace tumble::fuzz {
namespace {

using namespace play::TUMBLE_PLAY;

/// Splits the work as for several threads, while a fault stays repeatable.
struct BackwardJobs : JobSystem {
  void run(int count, Task task, void* context) override {
    while (count > 0) task(context, --count);
  }
};

void play_calls(std::span<const uint8_t> input) {
  constexpr int wildnesses[] = {0, 1, 2, 4, 8, 16, 32, 64};
  Values values(input);
  values.wildness = wildnesses[values.below(std::size(wildnesses))];
  BackwardJobs jobs;
  const Machine machine{.threads = values.flag() ? 3 : 1, .jobs = &jobs};
  const bool collision_only = values.one_in(8);
  Game game(values, machine, collision_only);
  for (int turn = 1; !game.in.empty(); ++turn) {
    game.act();
    if (turn % 8 == 0) game.check_invariants();
    if (turn % 64 == 0) game.check_rollback();
  }
  game.pass_time();
  game.check_invariants();
}

}  // namespace

template <>
Target target<TUMBLE_DIMENSIONS>() {
  return {play_calls};
}

}  // namespace tumble::fuzz
