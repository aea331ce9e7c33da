// An engine as the benchmark of liquids drives it: water in a closed tank, at 60 Hz. Nothing sleeps.
#pragma once

#include <memory>
#include <vector>

#include "tumble/math.hpp"

namespace tumble::bench {

using Vec = nd::Vec<TUMBLE_DIMENSIONS>;

/// The tank and the water both reach from the origin.
struct Tank {
  float spacing = 0;
  Vec size;
  Vec water;
  /// The size of a kinematic box that turns about Z, in the middle of the water. With zero there is none.
  Vec paddle;
  float spin = 0;
};

class LiquidEngine {
 public:
  virtual ~LiquidEngine() = default;
  virtual void step() = 0;
  virtual std::vector<Vec> points() = 0;
};

struct LiquidEngineOptions {
  int iterations = 1;    ///< Of LiquidFun.
  bool lenient = false;  ///< SPlisHSPlasH may be compressed by 1%, and take whole frames.
  int threads = 1;
};

std::unique_ptr<LiquidEngine> liquid_tumble(const Tank& tank, const LiquidEngineOptions& options);
std::unique_ptr<LiquidEngine> liquid_liquidfun(const Tank& tank, const LiquidEngineOptions& options);
std::unique_ptr<LiquidEngine> liquid_splishsplash(const Tank& tank, const LiquidEngineOptions& options);

}  // namespace tumble::bench
