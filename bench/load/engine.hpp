// An engine as the load benchmark drives it: boxes, sensors and characters, on one thread.
#pragma once

#include <memory>
#include <vector>

#include "tumble/math.hpp"

namespace tumble::bench {

inline constexpr int dim = TUMBLE_DIMENSIONS;
using Vec = nd::Vec<dim>;

class LoadedEngine {
 public:
  virtual ~LoadedEngine() = default;
  virtual void add_box(const Vec& position, const Vec& size, bool dynamic) = 0;
  /// A weightless ball of radius 0.4, with a round sensor that reports all that it overlaps.
  virtual void add_sentry(const Vec& position, const Vec& velocity, float range) = 0;
  /// Characters that walk along X at 3 m/s, on a square of heights. False if the engine has none.
  virtual bool add_walkers(const std::vector<Vec>& /*places*/, const std::vector<float>& /*heights*/, int /*columns*/,
                           float /*spacing*/) {
    return false;
  }
  /// Of the dynamic ones.
  virtual void remove_oldest() = 0;
  virtual void wake_all() = 0;
  virtual int awake_count() = 0;
  virtual void step() = 0;
};

struct EngineOptions {
  bool sleep = true;
  /// For an engine with fixed capacities.
  int most_bodies = 0;
};

std::unique_ptr<LoadedEngine> load_tumble(const EngineOptions& options);
std::unique_ptr<LoadedEngine> load_box2d(const EngineOptions& options);
std::unique_ptr<LoadedEngine> load_box3d(const EngineOptions& options);
std::unique_ptr<LoadedEngine> load_jolt(const EngineOptions& options);

}  // namespace tumble::bench
