// Runs a scene file and prints the time of each step, and the share of their time that only one thread could work on.
#include <chrono>
#include <cstdio>
#include <cstdlib>

#include "tumble/io/scene.hpp"

namespace {

using Clock = std::chrono::steady_clock;

double milliseconds_since(Clock::time_point start) {
  return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
}

/// Runs the tasks one after another, and adds up their time.
struct TimedJobs final : tumble::JobSystem {
  void run(int count, Task task, void* context) override {
    const Clock::time_point start = Clock::now();
    for (int index = 0; index < count; ++index) task(context, index);
    milliseconds += milliseconds_since(start);
  }

  double milliseconds = 0;
};

template <int D>
int measure(const tumble::io::SceneFile& file, int steps) {
  double total = 0;
  std::printf("{\"step_ms\": [");
  TimedJobs jobs;
  for (const int threads : {1, 8}) {
    auto loaded = tumble::io::load_world<D>(file, {.threads = threads, .jobs = &jobs});
    for (int step = 0; step < steps; ++step) {
      const Clock::time_point start = Clock::now();
      loaded->world.step();
      const double time = milliseconds_since(start);
      if (threads == 1)
        std::printf("%s%.4f", step > 0 ? ", " : "", time);
      else
        total += time;
    }
  }
  std::printf("], \"serial_share\": %.4f}\n", 1 - jobs.milliseconds / total);
  return 0;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 5) {
    std::fprintf(stderr, "usage: %s run SCENE --steps N\n", argv[0]);
    return 2;
  }
  const auto file = tumble::io::SceneFile::read(argv[2]);
  const int steps = int(std::strtol(argv[4], nullptr, 10));
  return file->dimensions() == 2 ? measure<2>(*file, steps) : measure<3>(*file, steps);
}
