// A dam break and a stirred tank: `race` beside peers, `growth` up to a million particles, and `frame` for how
// many fit in one. With a scene's name it only runs that in Tumble, for a profiler. Linux only.
#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <string_view>

#include "../heap.hpp"
#include "engine.hpp"

namespace tumble::bench {
namespace {

constexpr int dim = TUMBLE_DIMENSIONS, raced_count = 20'000;
constexpr float spacing = 0.05f;

/// About `count` particles, twice as long as they are high and wide.
Vec block_of(int count) {
  const float side = std::round(std::pow(float(count) / 2, 1.0f / dim));
  Vec size = Vec::all(side * spacing);
  size.x = std::round(float(count) / std::pow(side, dim - 1.0f)) * spacing;
  return size;
}

Tank dam_break(int count) {
  Tank tank{spacing, block_of(count), block_of(count)};
  tank.size.x *= 2.5f;
  tank.size.y *= 3;
  return tank;
}

/// The paddle's tips move at 2 m/s.
Tank stirred_tank(int count) {
  Tank tank{spacing, block_of(count), block_of(count)};
  tank.size.y *= 2;
  tank.paddle = Vec::all(std::round(0.4f * tank.water.y / spacing) * 2 * spacing);
  tank.paddle.y = 4 * spacing;
  tank.spin = 4 / tank.paddle.x;
  return tank;
}

struct NamedScene {
  const char* name;
  Tank (*make)(int count);
};

constexpr NamedScene scenes[] = {{"dam", dam_break}, {"stirred", stirred_tank}};

/// The share of the particles that have left the tank, or lie in a place that is already full.
double lost_volume(const Tank& tank, const std::vector<Vec>& points) {
  // Each is shared among the corners of its cell, so that counting adds no noise.
  const float cell = 4 * tank.spacing;
  size_t strides[dim + 1] = {1};
  for (int axis = 0; axis < dim; ++axis) strides[axis + 1] = strides[axis] * (size_t(tank.size[axis] / cell) + 3);
  std::vector<double> nodes(strides[dim]);
  for (const Vec& point : points) {
    const Vec at = point / cell + Vec::all(0.5f);
    for (int corner = 0; corner < 1 << dim; ++corner) {
      size_t node = 0;
      double share = 1;
      for (int axis = 0; axis < dim; ++axis) {
        const float low = std::floor(at[axis]);
        const bool high = (corner >> axis & 1) != 0, inside = at[axis] > 0 && point[axis] < tank.size[axis] + cell / 2;
        share *= !inside ? 0 : high ? at[axis] - low : 1 - (at[axis] - low);
        node += inside ? (size_t(low) + (high ? 1 : 0)) * strides[axis] : 0;
      }
      nodes[node] += share;
    }
  }
  double kept = 0;
  for (const double node : nodes) kept += std::min(node, std::pow(4.0, dim));
  return 1 - kept / double(points.size());
}

struct Outcome {
  double milliseconds = 0;  ///< The mean of a step.
  double lost = 0;          ///< The most at any time.
  double bytes = 0;         ///< For each particle.
  size_t count = 0;
};

Outcome run(decltype(liquid_tumble) load, const Tank& tank, const LiquidEngineOptions& options, int steps = 300) {
  const double before = heap_bytes();
  const std::unique_ptr<LiquidEngine> engine = load(tank, options);
  Outcome outcome{.count = engine->points().size()};
  for (int step = 1; step <= steps; ++step) {
    const auto start = std::chrono::steady_clock::now();
    engine->step();
    outcome.milliseconds +=
        std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count() / steps;
    if (step % 6 != 0) continue;
    outcome.bytes = std::max(outcome.bytes, (heap_bytes() - before) / double(outcome.count));
    outcome.lost = std::max(outcome.lost, lost_volume(tank, engine->points()));
  }
  return outcome;
}

Outcome show(const char* title, const Outcome& outcome) {
  std::printf("  %-26s %7zu particles, %8.2f ms, %5.1f%% lost, %4.0f bytes each\n", title, outcome.count,
              outcome.milliseconds, 100 * outcome.lost, outcome.bytes);
  std::fflush(stdout);
  return outcome;
}

void race(const NamedScene& scene) {
  std::printf("%s\n", scene.name);
  const Tank tank = scene.make(raced_count);
  [[maybe_unused]] const Outcome own = show("tumble", run(liquid_tumble, tank, {}));
  show("tumble, 2 threads", run(liquid_tumble, tank, {.threads = 2}));
#ifdef TUMBLE_BENCH_LIQUIDFUN
  Outcome peer = show("liquidfun at its defaults", run(liquid_liquidfun, tank, {}));
  std::printf("  %.2f times as fast\n", peer.milliseconds / own.milliseconds);
  int iterations = 1;
  // What it loses falls about with the square of its iterations.
  while (peer.lost > 0.05 && iterations < 100) {
    iterations = std::max(iterations + 1, int(iterations * std::sqrt(peer.lost / 0.05)));
    peer = run(liquid_liquidfun, tank, {.iterations = iterations});
  }
  show("liquidfun within 5%", peer);
  std::printf("  %.2f times as fast, at %d iterations\n", peer.milliseconds / own.milliseconds, iterations);
#endif
#ifdef TUMBLE_BENCH_SPLISHSPLASH
  if (tank.spin != 0) return;
  for (const bool lenient : {false, true}) {
    const Outcome peer =
        show(lenient ? "splishsplash within 1%" : "splishsplash", run(liquid_splishsplash, tank, {.lenient = lenient}));
    std::printf("  %.2f times as fast\n", peer.milliseconds / own.milliseconds);
  }
#endif
}

// A deeper liquid takes more substeps, so this one only grows longer.
void grow() {
  std::printf("a stirred lake, 1 m deep\n");
  for (int count = 10'000; count <= 1'000'000; count *= 10) {
    Tank tank = stirred_tank(dim == 2 ? 800 : 16'000);
    const float longer = float(count) / (dim == 2 ? 800.0f : 16'000.0f);
    tank.size.x = tank.water.x = std::round(tank.water.x * longer / spacing) * spacing;
    show("tumble", run(liquid_tumble, tank, {}, 30));
  }
}

void fit_frame(const NamedScene& scene) {
  std::printf("%s in a frame\n", scene.name);
  for (const int threads : {1, 2}) {
    int count = 10'000;
    Outcome outcome;
    for (int round = 0; round < 3; ++round) {
      outcome = run(liquid_tumble, scene.make(count), {.threads = threads});
      count = int(count * std::pow(1000.0 / 60 / outcome.milliseconds, 0.85));
    }
    show(threads == 1 ? "tumble" : "tumble, 2 threads", outcome);
  }
}

}  // namespace
}  // namespace tumble::bench

int main(int count, char** words) {
  using namespace tumble::bench;
  const std::string_view choice = count > 1 ? words[1] : "";
  for (const NamedScene& scene : scenes) {
    if (choice == scene.name) show(scene.name, run(liquid_tumble, scene.make(raced_count), {}));
    if (choice.empty() || choice == "race") race(scene);
    if (choice.empty() || choice == "frame") fit_frame(scene);
  }
  if (choice.empty() || choice == "growth") grow();
}
