// Times the same rays on the same scenes: singly, in batches and in the peers. Prints a Markdown table.
//
//   bench_rays_3d [SCENE|all [INSTRUCTION_SET [ROUNDS]]]
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "bench.hpp"

namespace tumble::bench {
namespace {

constexpr size_t batch_size = 1024;

struct Peer {
  const char* name;
  std::unique_ptr<Engine> (*make)(const Scene&);
};

const std::vector<Peer> peers = {
#if defined(TUMBLE_BENCH_BOX2D) && TUMBLE_DIMENSIONS == 2
    {"Box2D", make_box2d},
#endif
#if defined(TUMBLE_BENCH_BOX3D) && TUMBLE_DIMENSIONS == 3
    {"Box3D", make_box3d},
#endif
#if defined(TUMBLE_BENCH_JOLT) && TUMBLE_DIMENSIONS == 3
    {"Jolt", [](const Scene& scene) { return make_jolt(scene, false); }},
    {"Jolt with normals", [](const Scene& scene) { return make_jolt(scene, true); }},
#endif
};

struct Runner {
  std::unique_ptr<Engine> engine;
  std::vector<float> fractions;
  double nanoseconds = infinity;  ///< For a ray, in the best round.

  void run(size_t ray_count) {
    fractions.resize(ray_count);
    const auto start = std::chrono::steady_clock::now();
    engine->cast(fractions);
    const std::chrono::duration<double, std::nano> time = std::chrono::steady_clock::now() - start;
    nanoseconds = std::min(nanoseconds, time.count() / double(ray_count));
  }
};

template <class Test>
double percent_of(size_t count, const Test& test) {
  size_t passed = 0;
  for (size_t i = 0; i < count; ++i) passed += test(i);
  return 100.0 * double(passed) / double(count);
}

/// False if the batch and the single rays differ.
bool race(const Scene& scene, Simd simd, int rounds) {
  std::vector<Runner> runners;
  runners.push_back({make_tumble(scene, 0, simd)});
  runners.push_back({make_tumble(scene, batch_size, simd)});
  for (const Peer& peer : peers) runners.push_back({peer.make(scene)});
  const size_t count = scene.rays.size();
  // They take turns, so that a busy moment of the machine favours none.
  for (int round = 0; round < rounds; ++round) {
    for (Runner& runner : runners) runner.run(count);
  }
  const Runner &single = runners[0], &batch = runners[1];
  std::printf("| %dD %s | %.0f%% | %.0f | %.0f |", dim, scene.name,
              percent_of(count, [&](size_t i) { return single.fractions[i] < 1; }), single.nanoseconds,
              batch.nanoseconds);
  double fastest = infinity, agreement = 100;
  for (const Runner& peer : std::span(runners).subspan(2)) {
    const auto agrees = [&](size_t i) {
      return std::abs(single.fractions[i] - peer.fractions[i]) * length(scene.rays[i].translation) < 0.01f;
    };
    std::printf(" %.0f |", peer.nanoseconds);
    fastest = std::min(fastest, peer.nanoseconds);
    agreement = std::min(agreement, percent_of(count, agrees));
  }
  if (!peers.empty()) {
    std::printf(" %.2f× | %.2f× | %.1f%% |", fastest / single.nanoseconds, fastest / batch.nanoseconds, agreement);
  }
  std::puts("");
  return single.fractions == batch.fractions;
}

int run(std::string_view only, std::string_view set, int rounds) {
  const std::pair<std::string_view, Simd> sets[] = {{"best", Simd::Best},     {"scalar", Simd::Scalar},
                                                    {"sse", Simd::Sse},       {"avx2", Simd::Avx2},
                                                    {"avx512", Simd::Avx512}, {"neon", Simd::Neon}};
  const auto* chosen = std::find_if(std::begin(sets), std::end(sets), [&](auto& each) { return each.first == set; });
  std::vector<Scene> scenes = make_scenes();
  std::erase_if(scenes, [&](const Scene& scene) { return only != "all" && only != scene.name; });
  if (chosen == std::end(sets) || scenes.empty() || rounds < 1) {
    std::fputs("arguments: [all|long|short|fans|small|stack|terrain [best|scalar|sse|avx2|avx512|neon [ROUNDS]]]\n",
               stderr);
    return 2;
  }
  std::printf("| Scene | Hits | Single, ns | Batch, ns |");
  for (const Peer& peer : peers) std::printf(" %s, ns |", peer.name);
  std::puts(peers.empty() ? "" : " Single | Batch | Agree |");
  for (size_t column = 0; column < (peers.empty() ? 4 : 7 + peers.size()); ++column) std::printf("|---");
  std::puts("|");
  for (const Scene& scene : scenes) {
    if (race(scene, chosen->second, rounds)) continue;
    std::fputs("the batch and the single rays differ\n", stderr);
    return 1;
  }
  return 0;
}

}  // namespace
}  // namespace tumble::bench

int main(int argc, char** argv) {
  return tumble::bench::run(argc > 1 ? argv[1] : "all", argc > 2 ? argv[2] : "best", argc > 3 ? std::atoi(argv[3]) : 7);
}
