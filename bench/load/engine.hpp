// An engine as the load benchmark drives it: a ground whose top is at y = 0, and unit cubes, on one thread.
#pragma once

#include <memory>

#include "tumble/math.hpp"

namespace tumble::bench {

inline constexpr int dim = TUMBLE_DIMENSIONS;
using Vec = nd::Vec<dim>;

class LoadedEngine {
 public:
  virtual ~LoadedEngine() = default;
  virtual void add_box(const Vec& position, const Vec& size, bool dynamic) = 0;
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
