// `soak STEPS` churns a world in each dimension, and fails if memory grows. `--2d` or `--3d` picks one. `--process`
// also holds the size of the process to that, on Linux and with no sanitizer.
#include <algorithm>
#include <array>
#include <fstream>
#include <new>

#include "player/choices.hpp"
#include "soak/soak.hpp"
#include "tumble/allocator.hpp"

#if defined(__GLIBC__)
#include <malloc.h>
#endif

namespace {

using namespace tumble;
using play::require;

struct CountingAllocator : Allocator {
  void* allocate(size_t size, size_t alignment) override {
    bytes += size;
    return ::operator new(size, std::align_val_t(alignment));
  }
  void deallocate(void* block, size_t size, size_t alignment) override {
    bytes -= size;
    ::operator delete(block, std::align_val_t(alignment));
  }

  size_t bytes = 0;
};

/// 0 where the system does not tell.
size_t resident_kilobytes() {
#if defined(__GLIBC__)
  // What the engine has given back, malloc would else keep from the highest peak so far.
  malloc_trim(0);
#endif
  std::ifstream status("/proc/self/status");
  size_t kilobytes = 0;
  for (std::string word; status >> word;) {
    if (word == "VmRSS:") status >> kilobytes;
  }
  return kilobytes;
}

template <int D>
void run_soak(long steps, bool judge_process) {
  static CountingAllocator allocator;
  set_allocator(&allocator);
  std::array<size_t, 4> engine{}, process{};
  std::array<double, 4> mean{};
  soak::churn<D>(steps, [&](long step) {
    const auto quarter = size_t(4 * step / steps);
    engine[quarter] = std::max(engine[quarter], allocator.bytes / 1024);
    mean[quarter] += double(allocator.bytes) / 1024 / (double(steps) / 4);
    if (step % 1000 == 0) process[quarter] = std::max(process[quarter], resident_kilobytes());
  });
  std::printf("%dD, the most KB in each quarter of %ld steps: %zu %zu %zu %zu allocated, %zu %zu %zu %zu resident\n", D,
              steps, engine[0], engine[1], engine[2], engine[3], process[0], process[1], process[2], process[3]);
  std::printf("%dD, the mean KB allocated: %.0f %.0f %.0f %.0f\n", D, mean[0], mean[1], mean[2], mean[3]);
  std::fflush(stdout);
  // A leak could hide beneath the peaks of soft bodies. In a shorter run the mean is still rising fast.
  require(steps < 800000 || mean[3] <= 1.25 * mean[1], "the engine's mean memory is flat");
  // Tables keep the room of the busiest moment so far, and a longer game has busier ones.
  require(engine[0] > 0 && engine[3] <= engine[1] + engine[1] / 4, "the engine's memory is flat");
  require(!judge_process || (process[1] > 0 && process[3] <= process[1] + 512), "the size of the process is flat");
  require(allocator.bytes == 0, "all memory is given back");
}

}  // namespace

int main(int count, char** arguments) {
  const long steps = count > 1 ? std::atol(arguments[1]) : 0;
  require(steps >= 4000, "a count of at least 4,000 steps is given");
  const std::string_view option = count > 2 ? arguments[2] : "";
  if (option != "--3d") run_soak<2>(steps, option == "--process");
  if (option != "--2d") run_soak<3>(steps, option == "--process");
  return 0;
}
