// Runs a target without libFuzzer. `fuzz_NAME COUNT [FIRST]` runs so many seeded inputs, and `fuzz_NAME FILE` a saved
// one.
#include <csignal>
#include <fstream>
#include <iterator>

#include "fuzz/driver.hpp"

namespace {

using namespace tumble;

long running = 0;

/// The first inputs are the seeds themselves.
fuzz::Bytes input_for(long index, const std::vector<fuzz::Bytes>& seeds) {
  fuzz::Bytes input = seeds[size_t(index) % seeds.size()];
  if (size_t(index) < seeds.size()) return input;
  play::Dice dice{uint64_t(index)};
  if (fuzz::target_for(input[0]).seeds == nullptr) return dice.bytes(input.size());
  for (size_t changes = 1 + dice.below(3); changes > 0; --changes) {
    if (fuzz::mutate(input, dice)) continue;
    const size_t place = dice.below(input.size());
    if (dice.below(8) == 0)
      input.resize(place + 1);
    else
      input[place] = uint8_t(dice.below(256));
  }
  return input;
}

void name_the_input(int signal) {
  std::fprintf(stderr, "To run that input alone, give the arguments: 1 %ld\n", running);
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

}  // namespace

int main(int count, char** arguments) {
  fuzz::require(count > 1, "a count of inputs, or a file, is given");
  if (std::ifstream file(arguments[1], std::ios::binary); file) {
    fuzz::run(fuzz::Bytes(std::istreambuf_iterator<char>(file), {}));
    return 0;
  }
  const long first = count > 2 ? std::atol(arguments[2]) : 0, end = first + std::atol(arguments[1]);
  fuzz::require(end > first, "the count is positive, or the file can be read");
  const std::vector<fuzz::Bytes> seeds = fuzz::seeds();
  std::signal(SIGABRT, name_the_input);
  for (running = first; running < end; ++running) fuzz::run(input_for(running, seeds));
  return 0;
}
