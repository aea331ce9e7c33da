// tumble-sandbox. Exit status: 0 done, 1 no graphics or the output could not be written, 2 bad input or flags.
#include "sandbox.hpp"

namespace tumble::sandbox {
namespace {

int fail(int status, const char* message) {
  std::fprintf(stderr, "tumble-sandbox: %s\n", message);
  return status;
}

int run(int argc, char** argv) {
  Flags flags;
  if (const std::optional<int> status = parse_flags(argc, argv, flags)) return *status;
  if (flags.list) {
    for (const gallery::Entry& entry : gallery::entries())
      std::printf("%-18s%s\n", entry.name.c_str(), entry.about.c_str());
    return 0;
  }
  Result<AnySimulation> simulation = open(gallery::find(flags.scene), float(flags.width) / float(flags.height));
  if (!simulation) return fail(2, simulation.error().c_str());
  if (flags.record.empty())
    run_window(*std::move(simulation), flags);
  else
    record(*simulation, flags);
  return 0;
}

}  // namespace
}  // namespace tumble::sandbox

int main(int argc, char** argv) {
  try {
    return tumble::sandbox::run(argc, argv);
  } catch (const std::exception& error) {
    return tumble::sandbox::fail(1, error.what());
  }
}
