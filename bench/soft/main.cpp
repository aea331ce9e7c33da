// Cloth, capes and soft cubes beside Jolt, and at ten times their size. With a scene's name it only runs that in
// Tumble, for a profiler. Linux only.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <string_view>

#include "../heap.hpp"
#include "scenes.hpp"

namespace tumble::bench {
namespace {

struct NamedScene {
  const char* name;
  SoftScene (*add)(SoftEngine&, int times);
};

constexpr NamedScene scenes[] = {{"cloth", add_cloth}, {"capes", add_capes}, {"cubes", add_cubes}};

struct Outcome {
  double milliseconds = 0;  ///< The mean of a step.
  /// The most that a line of a grid has gained: at any time in a cloth, and at the end, gained or lost, in a cube.
  double stretch = 0;
  double bytes = 0;  ///< For each point.
};

std::vector<double> line_lengths(SoftEngine& engine, const SoftScene& scene) {
  std::vector<double> lengths;
  const auto side = size_t(scene.side);
  for (int body = 0; body < scene.soft_bodies; ++body) {
    const std::vector<Vec> points = engine.points(body);
    for (size_t stride = 1; stride < points.size(); stride *= side) {
      for (size_t first = 0; first < points.size(); ++first) {
        if (first / stride % side != 0) continue;
        double& sum = lengths.emplace_back();
        for (size_t i = 1; i < side; ++i) sum += length(points[first + i * stride] - points[first + (i - 1) * stride]);
      }
    }
  }
  return lengths;
}

Outcome run(decltype(soft_tumble) load, const NamedScene& named, const SoftEngineOptions& options, int times = 1) {
  constexpr int steps = 180;
  const std::unique_ptr<SoftEngine> engine = load(options);
  const double before = heap_bytes();
  const SoftScene scene = named.add(*engine, times);
  const std::vector<double> rest = line_lengths(*engine, scene);
  Outcome outcome;
  for (int step = 1; step <= steps; ++step) {
    move_wearers(*engine, scene, step);
    const auto start = std::chrono::steady_clock::now();
    engine->step();
    outcome.milliseconds +=
        std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count() / steps;
    if (step % (scene.axes == 2 ? 6 : steps) != 0) continue;
    outcome.bytes =
        std::max(outcome.bytes, (heap_bytes() - before) / scene.soft_bodies / std::pow(scene.side, scene.axes));
    const std::vector<double> lengths = line_lengths(*engine, scene);
    for (size_t i = 0; i < rest.size(); ++i) {
      const double strain = lengths[i] / rest[i] - 1;
      outcome.stretch = std::max(outcome.stretch, scene.axes == 2 ? strain : std::abs(strain));
    }
  }
  return outcome;
}

Outcome show(const char* title, const Outcome& outcome) {
  std::printf("  %-28s %8.2f ms, stretch %6.2f%%, %5.0f bytes a point\n", title, outcome.milliseconds,
              100 * outcome.stretch, outcome.bytes);
  std::fflush(stdout);
  return outcome;
}

void race(const NamedScene& scene) {
  std::printf("%s\n", scene.name);
  [[maybe_unused]] const Outcome own = show("tumble", run(soft_tumble, scene, {}));
#ifdef TUMBLE_BENCH_JOLT
  Outcome peer = show("jolt at its defaults", run(soft_jolt, scene, {}));
  int iterations = 5;
  while (peer.stretch > std::max(own.stretch, 0.02) && iterations < 200)
    peer = run(soft_jolt, scene, {.iterations = iterations += (iterations + 2) / 3});
  show("jolt at equal stretch", peer);
  std::printf("  %.2f times as fast, at %d iterations\n", peer.milliseconds / own.milliseconds, iterations);
#endif
}

void vary(const NamedScene& scene) {
  show("tumble, self-collision", run(soft_tumble, scene, {.self_collision = true}));
  show("tumble, 2 threads", run(soft_tumble, scene, {.threads = 2}));
  show("tumble, 10 times the points", run(soft_tumble, scene, {}, 10));
}

}  // namespace
}  // namespace tumble::bench

int main(int count, char** words) {
  using namespace tumble::bench;
  const std::string_view choice = count > 1 ? words[1] : "";
  for (const NamedScene& scene : scenes) {
    if (choice == scene.name) show(scene.name, run(soft_tumble, scene, {.self_collision = count > 2}));
    if (choice.empty() || choice == "race") race(scene);
    if (choice.empty()) vary(scene);
  }
}
