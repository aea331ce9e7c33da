// The reader of portable snapshots: whatever it accepts can be written again, restored, stepped and edited.
#include <cmath>
#include <cstring>

#include "fuzz/target.hpp"
#include "player/game.hpp"
#include "world/portable/form.hpp"

namespace tumble::fuzz {
namespace {

using namespace play::TUMBLE_PLAY;

Result<> restore_in(Game& game, const Snapshot& snapshot) {
  return game.world ? game.world->restore(snapshot) : game.collision_world->restore(snapshot);
}

void read_snapshot(std::span<const uint8_t> input) {
  // Hardly a change would get past the checksum.
  Bytes bytes(input.begin(), input.end());
  core::TUMBLE_DIM::seal_form(bytes);
  const Result<Snapshot> snapshot = nd::from_bytes<dimensions>(bytes);
  if (!snapshot) return require(!snapshot.error().empty(), "a failure has a cause");
  const Result<Snapshot> again = nd::from_bytes<dimensions>(nd::to_bytes(*snapshot));
  require(bool(again), "what was read can be written and read again", again.error());

  for (const bool collision_only : {false, true}) {
    Game game(Values(uint64_t{bytes.size()}), {}, collision_only);
    if (!restore_in(game, *snapshot)) continue;
    for (int round = 0; round < 3; ++round) {
      game.world ? game.world->step() : game.collision_world->step();
      game.read();
      game.edit();
    }
    for (const Body& body : game.basic().bodies()) body.remove();
    return game.check_invariants();
  }
}

std::vector<Bytes> snapshot_seeds() {
  std::vector<Bytes> seeds;
  for (uint64_t seed = 0; seed < 48; ++seed) {
    Game game(Values(seed), {}, seed % 16 == 15);
    game.most_bodies = 3 + seed % 6;
    for (int turn = 0; turn < 80; ++turn) game.act();
    seeds.push_back(nd::to_bytes(game.world ? game.world->snapshot() : game.collision_world->snapshot()));
    const Result<Snapshot> read = nd::from_bytes<dimensions>(seeds.back());
    require(bool(read), "a snapshot of ordinary play is accepted", read.error());
  }
  return seeds;
}

/// Finds what looks like an ordinary float.
void write_extreme_float(Bytes& input, play::Dice& dice) {
  constexpr float sizes[] = {0, 1e-44f, 1e-20f, 1e-6f, 1, 1e4f, 1e9f, 1e15f, 3e18f, 1e29f, 3e38f, infinity};
  for (size_t place = dice.below(input.size()); place + sizeof(float) <= input.size(); ++place) {
    float value = 0;
    std::memcpy(&value, &input[place], sizeof value);
    if (value != 0 && !(std::abs(value) > 1e-4f && std::abs(value) < 1e4f)) continue;
    value = sizes[dice.below(std::size(sizes))];
    if (dice.below(4) == 0) value = -value;
    std::memcpy(&input[place], &value, sizeof value);
    return;
  }
}

/// Keeps the length, since the fields behind a byte that is put in or taken out make no sense.
void mutate_snapshot(Bytes& input, play::Dice& dice) {
  uint8_t& byte = input[dice.below(input.size())];
  switch (dice.below(6)) {
    case 0: byte ^= uint8_t(1 << dice.below(8)); return;
    case 1: byte = uint8_t(byte + dice.below(5) - 2); return;
    case 2: byte = uint8_t(dice.below(8)); return;
    case 3: byte = uint8_t(dice.below(256)); return;
    default: return write_extreme_float(input, dice);
  }
}

}  // namespace

template <>
Target target<TUMBLE_DIMENSIONS>() {
  return {read_snapshot, snapshot_seeds, mutate_snapshot};
}

}  // namespace tumble::fuzz
