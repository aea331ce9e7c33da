// A peer's adapter from the acceptance folder, made to print the time of each step as its last line.
#include "runner.hpp"

namespace {

std::vector<double> step_ms;

template <class Peer>
struct Timed : Peer {
  using Peer::Peer;

  void step(float seconds, int substeps) {
    const auto start = std::chrono::steady_clock::now();
    Peer::step(seconds, substeps);
    const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
    step_ms.push_back(time.count());
  }
};

template <class Peer>
int run_timed(int argc, char** argv) {
  const int status = run<Timed<Peer>>(argc, argv);
  std::cout << Json{{"step_ms", step_ms}} << '\n';
  return status;
}

}  // namespace

#define run run_timed
#include TUMBLE_ADAPTER
