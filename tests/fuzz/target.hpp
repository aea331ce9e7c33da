// What a fuzz target gives to its driver: libFuzzer's in the `fuzz` preset, and a seeded one in every other build.
#pragma once

#include <span>
#include <vector>

#include "player/choices.hpp"

namespace tumble::fuzz {

using play::Bytes;
using play::require;

struct Target {
  /// Aborts if it finds a fault.
  void (*run)(std::span<const uint8_t> input) = nullptr;
  /// Inputs to start from. Without it they are random bytes.
  std::vector<Bytes> (*seeds)() = nullptr;
  /// A change that keeps the input's syntax, to go with the driver's changes of single bytes. It may be null.
  void (*mutate)(Bytes& input, play::Dice& dice) = nullptr;
};

/// Each target's file defines this, once for each dimension. It never sees the first byte, which chose the dimension.
template <int D>
Target target();
template <>
Target target<2>();
template <>
Target target<3>();

}  // namespace tumble::fuzz
