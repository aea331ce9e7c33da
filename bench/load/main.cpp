// How the step grows with the world, and what waking, churn, sensors, characters and memory cost beside the peers.
// Linux only.
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <vector>

#include "engine.hpp"

namespace tumble::bench {
namespace {

using Load = std::unique_ptr<LoadedEngine> (*)(const EngineOptions&);

struct Contender {
  const char* name;
  Load load;
};

constexpr Contender contenders[] = {
    {"tumble", load_tumble},
#ifdef TUMBLE_BENCH_BOX2D
    {"box2d", load_box2d},
#endif
#ifdef TUMBLE_BENCH_BOX3D
    {"box3d", load_box3d},
#endif
#ifdef TUMBLE_BENCH_JOLT
    {"jolt", load_jolt},
#endif
};

template <class Work>
double milliseconds(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

template <class Work>
double median_milliseconds(int count, const Work& work) {
  std::vector<double> times(static_cast<size_t>(count));
  for (double& time : times) time = milliseconds(work);
  std::ranges::sort(times);
  return times[times.size() / 2];
}

/// Plots of 6 m in rows of 100: side by side in 3D, and as shelves in 2D.
Vec plot(int index) {
  const int column = index % 100, row = index / 100;
  Vec at{6.0f * float(column)};
  at[dim - 1] = 8.0f * float(row);
  return at;
}

void add_floors(LoadedEngine& engine, int plots) {
  Vec size = Vec::all(7);
  size.x = 620;
  size.y = 1;
  for (int first = 0; first < plots; first += 100) engine.add_box(plot(first) + Vec{300, -0.5f}, size, false);
}

/// Pyramids of ten.
void add_pyramids(LoadedEngine& engine, int bodies) {
  add_floors(engine, bodies / 10);
  for (int index = 0; index < bodies / 10; ++index) {
    for (int row = 0; row < 4; ++row) {
      for (int i = 0; i < 4 - row; ++i) {
        engine.add_box(plot(index) + Vec{float(i) + 0.5f * float(row), float(row) + 0.5f}, Vec::all(1), true);
      }
    }
  }
}

void settle(LoadedEngine& engine) {
  for (int step = 0; step < 300 && engine.awake_count() > 0; ++step) engine.step();
}

double nanoseconds_per_body(int bodies) {
  const auto engine = load_tumble({.sleep = false});
  add_pyramids(*engine, bodies);
  for (int step = 0; step < 10; ++step) engine->step();
  return median_milliseconds(bodies > 10000 ? 15 : 201, [&] { engine->step(); }) * 1e6 / bodies;
}

/// The step of 200 falling bodies, with `idle` others, over that without them. The two worlds take turns.
double cost_of_idle_bodies(int idle, bool dynamic) {
  std::unique_ptr<LoadedEngine> engines[2] = {load_tumble({}), load_tumble({})};
  add_floors(*engines[1], idle / 4);
  for (int i = 0; i < idle; ++i)
    engines[1]->add_box(plot(i / 4) + Vec{1.4f * float(i % 4), 0.5f}, Vec::all(1), dynamic);
  settle(*engines[1]);
  Vec floor = Vec::all(60);
  floor.y = 1;
  for (const auto& engine : engines) {
    engine->add_box({-50, -0.5f}, floor, false);
    // Five rows that land one after another, so that the broad phase stays busy.
    for (int i = 0; i < 200; ++i) {
      const int row = i / 40;
      engine->add_box({-75 + 1.25f * float(i % 40), 1 + 3 * float(row)}, Vec::all(1), true);
    }
  }
  double total[2] = {};
  for (int round = 0; round < 12; ++round) {
    for (int which = 0; which < 2; ++which) total[which] += median_milliseconds(9, [&] { engines[which]->step(); });
  }
  return total[1] / total[0];
}

double waking_step(Load load) {
  const auto engine = load({.most_bodies = 10100});
  add_pyramids(*engine, 10000);
  std::vector<double> times;
  for (int round = 0; round < 3; ++round) {
    settle(*engine);
    times.push_back(milliseconds([&] {
      engine->wake_all();
      engine->step();
    }));
  }
  return std::ranges::min(times);
}

/// Of 10,000 boxes, each step removes the oldest 1,000 and drops as many new ones.
double churning_step(Load load) {
  const auto engine = load({.most_bodies = 11100});
  add_floors(*engine, 2750);
  int made = 0;
  const auto add = [&] {
    const int place = made++ % 11000;
    engine->add_box(plot(place / 4) + Vec{1.4f * float(place % 4), 0.55f}, Vec::all(1), true);
  };
  for (int i = 0; i < 10000; ++i) add();
  return median_milliseconds(60, [&] {
    for (int i = 0; i < 1000; ++i) engine->remove_oldest();
    for (int i = 0; i < 1000; ++i) add();
    engine->step();
  });
}

/// 600 sentries stand 2 m apart, and each sees 10 m. Returns the time of each step.
std::vector<double> sentry_steps(Load load) {
  const auto engine = load({.sleep = false, .most_bodies = 100000});
  for (int i = 0; i < 600; ++i) {
    const int row = i / 25;
    Vec at{2.0f * float(i % 25)};
    at[dim - 1] = 2.0f * float(row);
    engine->add_sentry(at, {float(row % 3), 0}, 10);
  }
  std::vector<double> times(60);
  for (double& time : times) time = milliseconds([&] { engine->step(); });
  std::ranges::sort(times);
  return times;
}

/// 1,000 characters, 2 m apart on hills that have a sample every `spacing`. Not a number for an engine that has none.
double walking_step(Load load, float spacing) {
  const auto engine = load({.most_bodies = 1000});
  const int columns = int((dim == 2 ? 2048 : 96) / spacing);
  std::vector<float> heights;
  for (int row = 0; row < (dim == 2 ? 1 : columns); ++row) {
    for (int column = 0; column < columns; ++column)
      heights.push_back(0.3f * std::sin(float(column) * spacing / 1.75f) * std::cos(float(row) * spacing / 2.25f));
  }
  std::vector<Vec> places;
  for (int i = 0; i < 1000; ++i) {
    const int row = i / 32;
    Vec& at = places.emplace_back(Vec{2 + 2 * float(dim == 2 ? i : i % 32), 1.25f});
    if (dim == 3) at[dim - 1] = 2 + 2 * float(row);
  }
  if (!engine->add_walkers(places, heights, columns, spacing)) return std::nan("");
  for (int step = 0; step < 30; ++step) engine->step();
  return median_milliseconds(60, [&] { engine->step(); });
}

/// The peak resident memory of a process that holds so many awake bodies, in bytes.
double peak_memory(Load load, int bodies) {
  std::fflush(stdout);
  const pid_t child = fork();
  if (child == 0) {
    const auto engine = load({.sleep = false, .most_bodies = bodies + 200});
    add_pyramids(*engine, bodies);
    for (int step = 0; step < 3; ++step) engine->step();
    _exit(0);
  }
  rusage usage{};
  wait4(child, nullptr, 0, &usage);
  return 1024.0 * double(usage.ru_maxrss);
}

template <class Measure>
void compare(const char* title, const Measure& measure) {
  std::printf("%-36s", title);
  for (const Contender& contender : contenders) std::printf("  %s %.3f", contender.name, measure(contender.load));
  std::printf("\n");
}

}  // namespace
}  // namespace tumble::bench

int main() {
  using namespace tumble::bench;
  // First, while this process has no freed memory for its children to reuse.
  compare("KB a body at the peak",
          [](Load load) { return (peak_memory(load, 50000) - peak_memory(load, 10)) / 50000 / 1024; });
  compare("ms to wake 10,000 bodies and step", waking_step);
  compare("ms to replace 1,000 bodies and step", churning_step);
  compare("ms a step of 600 sentries", [](Load load) { return sentry_steps(load)[30]; });
  compare("ms in their worst step", [](Load load) { return sentry_steps(load).back(); });
  compare("ms a step of 1,000 characters", [](Load load) { return walking_step(load, 1); });
  compare("ms the same on fine ground", [](Load load) { return walking_step(load, 0.25f); });
  std::printf("ns an awake body: %.0f among 1,000, %.0f among 100,000\n", nanoseconds_per_body(1000),
              nanoseconds_per_body(100000));
  std::printf("step of 200 bodies: times %.2f beside a million static ones", cost_of_idle_bodies(1000000, false));
  std::printf(", times %.2f beside a million sleeping ones\n", cost_of_idle_bodies(1000000, true));
}
