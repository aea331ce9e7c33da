// Runs a target under libFuzzer. Its limits are in CPU time, so that a busy machine neither shortens a run nor fakes a
// hang. TUMBLE_FUZZ_SECONDS ends the run, and a folder that is the last argument gets the seeds.
#include <sys/time.h>

#include <csignal>
#include <cstring>
#include <ctime>
#include <filesystem>
#include <fstream>

#include "fuzz/driver.hpp"

namespace {

using namespace tumble;

constexpr int most_seconds_for_an_input = 20;

void set_watchdog(int seconds) {
  const itimerval timer{.it_value = {.tv_sec = seconds}};
  setitimer(ITIMER_VIRTUAL, &timer, nullptr);
}

void end_run_when_due() {
  static const char* const seconds = std::getenv("TUMBLE_FUZZ_SECONDS");
  if (seconds != nullptr && std::clock() / CLOCKS_PER_SEC >= std::atol(seconds)) std::raise(SIGUSR1);
}

}  // namespace

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t max_size);

extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments) {
  std::signal(SIGVTALRM, [](int /*signal*/) { fuzz::require(false, "an input ends in time"); });
  const std::filesystem::path corpus = (*arguments)[*count - 1];
  if (!std::filesystem::is_directory(corpus)) return 0;
  int index = 0;
  for (const fuzz::Bytes& seed : fuzz::seeds()) {
    std::ofstream(corpus / ("seed_" + std::to_string(index++)), std::ios::binary)
        .write(reinterpret_cast<const char*>(seed.data()), std::streamsize(seed.size()));
  }
  return 0;
}

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max_size, unsigned seed) {
  play::Dice dice(seed);
  fuzz::Bytes input(data, data + size);
  if (!fuzz::mutate(input, dice) || input.size() > max_size) return LLVMFuzzerMutate(data, size, max_size);
  std::memcpy(data, input.data(), input.size());
  return input.size();
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  set_watchdog(most_seconds_for_an_input);
  fuzz::run({data, size});
  set_watchdog(0);
  end_run_when_due();
  return 0;
}
