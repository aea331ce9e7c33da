// What `tumble run` says at its end.
#include "report.hpp"

#include <algorithm>
#include <cinttypes>
#include <string>
#include <string_view>

#include "json/writer.hpp"

namespace tumble::cli {
namespace {

std::string hexadecimal(uint64_t bits) {
  char digits[17];
  std::snprintf(digits, sizeof digits, "%016" PRIx64, bits);
  return digits;
}

std::string count_of(uint64_t count, const char* one, const char* many) {
  return std::to_string(count) + ' ' + (count == 1 ? one : many);
}

double per_step(const Report& report, double sum) {
  return report.step_calls > 0 ? sum / double(report.step_calls) : 0;
}

void print_json(const Report& report, const RunFlags& flags) {
  io::json::Writer line;
  line.begin_object().member("steps", report.steps).member("step_ms", report.step_ms);
  line.member("hash", hexadecimal(report.hash)).member("simd", to_string(report.simd)).member("threads", flags.threads);
  if (flags.rollback > 0) line.member("restores", report.restores);
  if (flags.profile) {
    line.key("profile").begin_object();
    for (const Stats::Stage& stage : report.profile) line.member(stage.name, stage.milliseconds);
    line.end_object();
    line.key("effort").begin_object().member("mean_substeps", per_step(report, report.substeps));
    line.member("direct_bodies", per_step(report, report.direct_bodies));
    line.member("solver_error", per_step(report, report.solver_error)).end_object();
  }
  std::puts(line.end_object().text().c_str());
}

void print_summary(std::FILE* to, const Report& report, const RunFlags& flags) {
  std::fprintf(to, "%s: %dD, %s, %s, %s\n", flags.scene.c_str(), report.dimensions,
               count_of(report.last.bodies, "body", "bodies").c_str(),
               count_of(report.last.colliders, "collider", "colliders").c_str(),
               count_of(report.last.joints, "joint", "joints").c_str());
  std::fprintf(to, "Simulated %.4g s in %s, which took %.1f ms (%.3f ms a step; %s, %s).\n",
               double(report.steps) * report.time_step, count_of(report.steps, "step", "steps").c_str(), report.step_ms,
               per_step(report, report.step_ms), to_string(report.simd),
               count_of(uint64_t(flags.threads), "thread", "threads").c_str());
  if (flags.rollback > 0) std::fprintf(to, "Rolled back %s.\n", count_of(report.restores, "time", "times").c_str());
  std::fprintf(to, "%s awake at the end. Hash %s.\n",
               count_of(report.last.awake_bodies, "body is", "bodies are").c_str(), hexadecimal(report.hash).c_str());
}

void print_profile(std::FILE* to, const Report& report) {
  std::fprintf(to, "\n%-24s %12s %12s %7s\n", "stage", "ms in all", "ms a step", "share");
  for (const Stats::Stage& stage : report.profile) {
    std::fprintf(to, "%-24s %12.2f %12.4f %6.1f%%\n", stage.name, stage.milliseconds,
                 per_step(report, stage.milliseconds),
                 report.step_ms > 0 ? 100 * stage.milliseconds / report.step_ms : 0);
  }
  std::fprintf(to, "\nIn the mean: %.2f substeps, %.1f bodies solved directly, a worst give of %.2f tolerances.\n",
               per_step(report, report.substeps), per_step(report, report.direct_bodies),
               per_step(report, report.solver_error));
}

}  // namespace

void Report::add_to_profile(const Stats& stats) {
  substeps += stats.mean_substeps;
  direct_bodies += stats.direct_bodies;
  solver_error += stats.solver_error;
  for (const Stats::Stage& stage : stats.stages) {
    const auto sum = std::find_if(profile.begin(), profile.end(), [&](const Stats::Stage& other) {
      return std::string_view(other.name) == stage.name;
    });
    if (sum == profile.end()) {
      profile.push_back(stage);
    } else {
      sum->milliseconds += stage.milliseconds;
    }
  }
}

void Report::print(const RunFlags& flags) const {
  if (flags.json) {
    print_json(*this, flags);
    return;
  }
  // A trace on standard output stays pure JSON Lines.
  std::FILE* to = flags.trace == "-" ? stderr : stdout;
  print_summary(to, *this, flags);
  if (flags.profile) print_profile(to, *this);
}

}  // namespace tumble::cli
