// What `tumble run` says at its end: a summary or a line of JSON, and the profile.
#pragma once

#include <cstdint>
#include <cstdio>
#include <vector>

#include "commands.hpp"
#include "tumble/world.hpp"

namespace tumble::cli {

struct Report {
  int dimensions = 0;
  uint64_t steps = 0;
  uint64_t step_calls = 0;  ///< With those that were run again.
  uint64_t restores = 0;
  double time_step = 0;
  double step_ms = 0;
  uint64_t hash = 0;
  Simd simd = Simd::Best;
  Stats last;
  std::vector<Stats::Stage> profile;  ///< Summed over all calls.

  // Of the solver, summed likewise.
  double substeps = 0;
  double direct_bodies = 0;
  double solver_error = 0;

  void add_to_profile(const Stats& stats);
  void print(const RunFlags& flags) const;
};

}  // namespace tumble::cli
