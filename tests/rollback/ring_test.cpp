// Seeded games through the whole API. A reused snapshot copies only what its tables noted, so a write that went unnoted
// shows as a difference from a new one, which copies everything.
#include <gtest/gtest.h>

#include "player/game.hpp"

namespace tumble::play::TUMBLE_PLAY {
namespace {

/// Leaves long tables whose free slots come in random order. The game's few objects then lie in chunks of their own,
/// where no neighbour's write can cover for one that was not noted.
void scatter_slots(Game& game, uint64_t seed) {
  std::vector<Body> bodies;
  for (int i = 0; i < 400; ++i) {
    const Body& body = bodies.emplace_back(game.basic().add_body({.name = "filler", .position = {20 + 0.9 * i, 0}}));
    body.add_collider(Shape::ball(0.5f));
    if (!game.world || i == 0) continue;
    game.world->add_joint({.type = JointType::Fixed, .a = bodies[size_t(i) - 1], .b = body, .collide = true});
  }
  if (game.world) game.world->advance(0.02);
  Dice dice(seed);
  for (; !bodies.empty(); bodies.pop_back()) {
    std::swap(bodies[dice.below(bodies.size())], bodies.back());
    bodies.back().remove();
  }
}

/// The state that a world is in after it restores a snapshot, and after a few steps and a query.
template <class AnyWorld>
std::vector<Bytes> future_of(AnyWorld& world, const Snapshot& snapshot) {
  world.set_error_handler([](const Misuse& /*misuse*/) {});
  EXPECT_EQ(world.restore(snapshot).error(), "");
  std::vector<Bytes> states{to_bytes(world.snapshot())};
  Digest seen;
  seen(world.overlap_box({Position{} + Vec::all(-1), Position{} + Vec::all(2)}));
  for (int step = 0; step < 3; ++step) {
    world.step();
    seen(world.hash(), world.events());
  }
  seen(world.add_body({.user_data = seen.value()}));
  states.push_back(to_bytes(world.snapshot()));
  return states;
}

template <class AnyWorld>
void play_with_a_ring(Game& game, AnyWorld& world, uint64_t seed) {
  scatter_slots(game, seed);
  Snapshot ring[5];
  Bytes kept[std::size(ring)];
  AnyWorld used;
  Dice dice(seed);
  for (int turn = 0; turn < 250; ++turn) {
    SCOPED_TRACE(turn);
    game.act();
    const size_t slot = dice.below(std::size(ring));
    if (!ring[slot].empty() && dice.below(16) == 0) {
      ASSERT_TRUE(to_bytes(ring[slot]) == kept[slot]);
      ASSERT_TRUE(world.restore(ring[slot]));
      ASSERT_FALSE(first_difference(world.snapshot(), ring[slot]));
      continue;
    }
    world.snapshot(ring[slot]);
    const Snapshot whole = world.snapshot();
    kept[slot] = to_bytes(whole);
    ASSERT_TRUE(to_bytes(ring[slot]) == kept[slot]);
    if (turn % 10 != 0) continue;

    // What is derived, such as the trees, is not in the bytes and shows only in what follows.
    const Result<Snapshot> arrived = from_bytes(kept[slot]);
    ASSERT_EQ(arrived.error(), "");
    AnyWorld fresh, joiner;
    const std::vector<Bytes> future = future_of(fresh, whole);
    ASSERT_TRUE(future_of(used, ring[slot]) == future);
    ASSERT_TRUE(future_of(joiner, *arrived) == future);
  }
}

TEST(Ring, ReusedAndPortableSnapshotsEqualWholeOnesThroughRandomPlay) {
  for (uint64_t seed = 0; seed < 16 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Game game(Values(seed), {}, seed % 8 == 7);
    game.world ? play_with_a_ring(game, *game.world, seed) : play_with_a_ring(game, *game.collision_world, seed);
  }
}

TEST(Ring, AWorldCanBeSentAfterItsBodiesHaveOverflowed) {
  for (uint64_t seed = 0; seed < 32; ++seed) {
    Values values(seed);
    values.wildness = 4;
    Game game(values);
    for (int turn = 0; turn < 400; ++turn) game.act();
    game.world->step();
    ASSERT_EQ(from_bytes(to_bytes(game.world->snapshot())).error(), "") << seed;
  }
}

}  // namespace
}  // namespace tumble::play::TUMBLE_PLAY
