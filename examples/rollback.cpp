// Two players' worlds exchange inputs that arrive late. Each guesses the other's, rolls back when it was wrong, and
// ends in the same state. The second player joins from the first's portable snapshot.
#include <array>
#include <cstdio>
#include <map>
#include <tumble/2d.hpp>

using namespace tumble::d2;

namespace {

/// How many steps an input is on its way.
constexpr uint64_t delay = 5;

/// What a player presses in a step: -1, 0 or 1.
int pressed(int player, uint64_t step) {
  return int(1.9 * exact::sin(0.04 * double(step) * (player + 1) + 3 * player));
}

class Peer {
 public:
  World world;
  int rollbacks = 0;

  Peer(int player, std::array<Id, 2> balls) : player_(player), balls_(balls) {}

  /// Runs the next step with the local player's input.
  void play(int input) {
    inputs_[size_t(player_)][world.step_count()] = input;
    simulate();
  }

  /// The other player's input for a step that has run already.
  void receive(uint64_t step, int input) {
    const bool guessed_right = input_of(1 - player_, step) == input;
    inputs_[size_t(1 - player_)][step] = input;
    if (guessed_right) return;

    const uint64_t now = world.step_count();
    if (const Result<> restored = world.restore(ring_[step % ring_.size()]); !restored)
      std::printf("tumble: %s\n", restored.error().c_str());
    world.set_muted(true);  // The sounds of these steps have been played.
    while (world.step_count() < now) simulate();
    world.set_muted(false);
    ++rollbacks;
  }

 private:
  /// Where it is not known yet, the guess is that the player still presses the same.
  [[nodiscard]] int input_of(int player, uint64_t step) const {
    const std::map<uint64_t, int>& known = inputs_[size_t(player)];
    const auto later = known.upper_bound(step);
    return later == known.begin() ? 0 : std::prev(later)->second;
  }

  void simulate() {
    const uint64_t step = world.step_count();
    world.snapshot(ring_[step % ring_.size()]);
    for (const int player : {0, 1})
      world.body(balls_[size_t(player)]).apply_force({30 * float(input_of(player, step)), 0});
    world.step();
  }

  int player_;
  std::array<Id, 2> balls_;
  std::array<std::map<uint64_t, int>, 2> inputs_;
  std::array<Snapshot, delay + 1> ring_;
};

/// Gives the ids of the players' balls, which are the same on every machine.
std::array<Id, 2> build_arena(World& world, const Shape& walls) {
  world.add_body({.type = BodyType::Static, .position = {0, 5}}).add_collider(walls);
  for (int i = 0; i < 6; ++i) world.add_body({.position = {0, 0.5 + i}}).add_collider(Shape::box({1, 1}));
  std::array<Id, 2> balls{};
  for (const int player : {0, 1}) {
    const Body ball = world.add_body({.position = {8.0 * player - 4, 1}});
    ball.add_collider(Shape::ball(0.7f), {.restitution = 0.4f});
    balls[size_t(player)] = ball.id();
  }
  return balls;
}

}  // namespace

int main() {
  // Both games ship with the level, so it need not be sent.
  const PortableOptions level{.known_shapes = {Shape::hollow_box({16, 10})}};
  World arena;
  const std::array<Id, 2> balls = build_arena(arena, level.known_shapes[0]);
  Peer peers[2] = {{0, balls}, {1, balls}};
  peers[0].world = std::move(arena);

  const std::vector<uint8_t> bytes = to_bytes(peers[0].world.snapshot(), level);
  const Result<Snapshot> arrived = from_bytes(bytes, level);
  if (!arrived || !peers[1].world.restore(*arrived)) return 1;

  constexpr uint64_t steps = 600;
  for (uint64_t frame = 0; frame < steps + delay; ++frame) {
    for (const int player : {0, 1}) {
      if (frame < steps) peers[player].play(pressed(player, frame));
      if (frame >= delay) peers[player].receive(frame - delay, pressed(1 - player, frame - delay));
    }
  }

  // A game sends the hash of a step for which all inputs are in, and a snapshot only if the hashes differ.
  if (peers[0].world.hash() != peers[1].world.hash()) {
    const auto difference = first_difference(peers[0].world.snapshot(), peers[1].world.snapshot());
    std::printf("Out of sync: %s\n", difference->message.c_str());
    return 1;
  }
  std::printf("Joined with %zu bytes, and equal after %d and %d rollbacks.\n", bytes.size(), peers[0].rollbacks,
              peers[1].rollbacks);
  return peers[0].rollbacks > 0 && peers[1].rollbacks > 0 ? 0 : 1;
}
