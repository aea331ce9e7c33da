// What both drivers do with a target. The first byte of an input is '2' or '3', and chooses the dimension.
#pragma once

#include "fuzz/target.hpp"

namespace tumble::fuzz {

inline Target target_for(uint8_t first_byte) { return first_byte % 2 == 0 ? target<2>() : target<3>(); }

inline void run(std::span<const uint8_t> input) {
  if (!input.empty()) target_for(input[0]).run(input.subspan(1));
}

inline std::vector<Bytes> seeds() {
  std::vector<Bytes> all;
  play::Dice dice(1);
  for (const uint8_t dimension : {'2', '3'}) {
    const Target chosen = target_for(dimension);
    std::vector<Bytes> own;
    if (chosen.seeds != nullptr) own = chosen.seeds();
    for (size_t i = 1; chosen.seeds == nullptr && i <= 64; ++i) own.push_back(dice.bytes(96 * i));
    for (Bytes& seed : own) {
      seed.insert(seed.begin(), dimension);
      all.push_back(std::move(seed));
    }
  }
  return all;
}

/// Makes the target's own kind of change, most of the time. False if it has not.
inline bool mutate(Bytes& input, play::Dice& dice) {
  if (input.size() < 2 || target_for(input[0]).mutate == nullptr || dice.below(8) == 0) return false;
  Bytes rest(input.begin() + 1, input.end());
  target_for(input[0]).mutate(rest, dice);
  input.resize(1);
  input.insert(input.end(), rest.begin(), rest.end());
  return true;
}

}  // namespace tumble::fuzz
