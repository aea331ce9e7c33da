// How the time and the memory to load a scene file grow with its size. Linux only.
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <ctime>
#include <string>

#include "tumble/io/scene.hpp"

namespace {

using namespace tumble;

/// Named boxes of a hundred sizes, in rows. One in ten is static, and one in ten hangs from that by a joint.
std::string scene_text(int dimensions, int count) {
  const auto vec = [&](double x, double y) {
    return "[" + std::to_string(x) + ", " + std::to_string(y) + (dimensions == 2 ? "]" : ", 1]");
  };
  const auto name = [](int index) { return "\"body " + std::to_string(index) + '"'; };
  std::string text = R"({"tumble": 1, "dimensions": )" + std::to_string(dimensions) + R"(, "bodies": [)";
  for (int i = 0; i < count; ++i) {
    const int column = i % 500, row = i / 500;
    text += std::string(i == 0 ? "" : ",\n") + R"({"name": )" + name(i) + (i % 10 == 0 ? R"(, "type": "static")" : "") +
            R"(, "position": )" + vec(2 * column, 2 * row) + R"(, "colliders": [{"shape": {"type": "box", "size": )" +
            vec(1 + i % 100 * 0.005, 1) + "}}]}";
  }
  text += R"(], "joints": [)";
  for (int i = 0; i + 1 < count; i += 10)
    text +=
        std::string(i == 0 ? "" : ",\n") + R"({"type": "hinge", "a": )" + name(i) + R"(, "b": )" + name(i + 1) + "}";
  return text + "]}";
}

double peak_kilobytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return double(usage.ru_maxrss);
}

template <int D>
int measure(int count) {
  const double before = peak_kilobytes();
  const std::string text = scene_text(D, count);
  const std::clock_t start = std::clock();
  const Result<io::SceneFile> file = io::SceneFile::parse(text);
  const Result<io::LoadedWorld<D>> loaded = io::load_world<D>(*file);
  const double seconds = double(std::clock() - start) / CLOCKS_PER_SEC;
  const uint32_t bodies = loaded->world.stats().bodies;
  std::printf("%dD %7u bodies: %6.2f s, %5.1f us and %4.2f KB for each\n", D, bodies, seconds, 1e6 * seconds / bodies,
              (peak_kilobytes() - before) / bodies);
  return std::fflush(stdout);
}

}  // namespace

int main() {
  for (const auto measure_size : {measure<2>, measure<3>}) {
    for (const int count : {5'000, 50'000, 500'000}) {
      // A process of its own, since only the peak of memory is known.
      if (fork() == 0) _exit(measure_size(count));
      int status = 0;
      if (wait(&status) < 0 || status != 0) return 1;
    }
  }
  return 0;
}
