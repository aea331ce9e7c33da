// A native server for web/test/native.test.ts: snapshot_server DIMENSIONS IN OUT STEPS.
//
// It restores the portable snapshot IN, runs STEPS steps, writes its own snapshot to OUT, and runs as many again. It
// prints the world's hash at the start and after each stretch.
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <iterator>
#include <string_view>
#include <vector>

#include "tumble/tumble.hpp"

namespace {

int fail(std::string_view cause) {
  std::cerr << cause << '\n';
  return EXIT_FAILURE;
}

template <int D>
int serve(const char* in, const char* out, int steps) {
  std::ifstream input(in, std::ios::binary);
  const std::vector<uint8_t> received(std::istreambuf_iterator<char>(input), {});
  const auto snapshot = tumble::nd::from_bytes<D>(received);
  if (!snapshot) return fail(snapshot.error());

  tumble::nd::World<D> world;
  if (const auto restored = world.restore(*snapshot); !restored) return fail(restored.error());
  const auto run = [&](int count) {
    for (int step = 0; step < count; ++step) world.step();
    std::cout << world.hash() << '\n';
  };
  run(0);
  run(steps);
  const std::vector<uint8_t> sent = tumble::nd::to_bytes(world.snapshot());
  std::ofstream output(out, std::ios::binary);
  output.write(reinterpret_cast<const char*>(sent.data()), std::streamsize(sent.size()));
  if (!output.flush()) return fail("cannot write the snapshot");
  run(steps);
  return EXIT_SUCCESS;
}

}  // namespace

int main(int count, char** words) {
  if (count != 5) return fail("Usage: snapshot_server DIMENSIONS IN OUT STEPS");
  return (std::string_view(words[1]) == "2" ? serve<2> : serve<3>)(words[2], words[3], std::atoi(words[4]));
}
