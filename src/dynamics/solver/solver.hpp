// The solve stage: substeps over sets of constraints. A small group runs all its substeps on one thread while it is in
// cache; a large island goes through the same passes with all threads.
#pragma once

#include "base/room.hpp"
#include "dynamics/solver/constraint_set.hpp"
#include "dynamics/solver/force_field.hpp"
#include "dynamics/solver/review.hpp"

namespace tumble::core::TUMBLE_DIM {

/// A body as the step found it.
struct BodyStart {
  Motion motion;
  float idle_time;
  bool may_rewind;  ///< Its island can pay for being solved again.
};

class Solver {
 public:
  /// The sets are solved in this order, so the last has the last word. There are at most 32, and any may be null.
  Solver(Dynamics& dynamics, std::span<ConstraintSet* const> sets)
      : forces(dynamics), dynamics_(dynamics), sets_(sets) {}

  void use(Simd simd);
  /// Sorts the awake bodies and constraints for `solve`.
  void plan(Workers& workers);
  /// Advances every awake body by the space's time step, and renews the fat bounds.
  void solve(Workers& workers);
  /// Takes the islands of these bodies back to the start of the step. Since the solve they may have woken or got new
  /// contacts. `solve_again` is then owed.
  void rewind(std::span<const uint32_t> bodies);
  void solve_again(Workers& workers);
  /// Of a body that has been solved in this step.
  [[nodiscard]] const BodyStart& start_of(uint32_t body) const { return starts_[body]; }

  ForceField forces;
  /// In rising order: the bodies of the last solve that moved in a way that their contacts had not foreseen.
  Array<uint32_t> deflected;
  /// The bodies of the last `rewind`.
  Array<uint32_t> rewound;
  /// Their state was no longer finite, so they were left where they began.
  Array<uint32_t> overflows;

 private:
  /// The working memory of one group, reused for the next.
  struct Workspace {
    SolverContext context;
    uint32_t open_sets = 0;  ///< A bit for each.
    Array<SolverBody> bodies;
    Array<FrameOf<float>> frames;
    Array<ProgressOf<float>> progress;
    Array<VelocityOf<float>> accelerations;
    Array<uint8_t> outcomes;
    Array<uint8_t> flags;
    Room blocks;
  };
  struct Scratch {
    Workspace workspace;
    Review review;
    Array<uint32_t> deflected;
    Array<uint32_t> overflows;
    Array<uint32_t> renewed;
  };

  void regroup(std::span<const uint32_t> bodies, Workers& workers);
  void mark_dirty(Workers& workers);
  void advance(Workers& workers);
  void solve_groups(Workers& workers);
  void open(const Group& group, uint32_t index, const uint32_t* bodies, int workspace);
  void run_group(const Group& group, uint32_t index, int workspace, const Runner& runner, Scratch& scratch);
  void run_substep(GroupStep& step, uint32_t bouncy_sets);
  void review(GroupStep& step, Review& review);
  void finish_bodies(const Pass& pass, bool lean, Scratch& scratch);
  void collect(Workers& workers);
  template <class Visit>
  void for_sets(uint32_t chosen, const Visit& visit) const;
  [[nodiscard]] uint32_t body_blocks(const SolverContext& context) const;

  Dynamics& dynamics_;
  std::span<ConstraintSet* const> sets_;
  uint32_t needed_sets_ = 0;  ///< A bit for each.
  const BodyKernels* kernels_ = nullptr;
  Grouping grouping_;
  int worker_count_ = 0;  ///< That the groups were made for.
  int reruns_left_ = 0;
  Array<uint32_t> deferred_;
  Array<BodyStart> starts_;  ///< By body.
  Array<uint8_t> marks_;     ///< By body; all zero between calls.
  size_t solved_count_ = 0;  ///< Of the awake dynamic bodies. Those that woke later follow them.
  float substep_before_ = 0;
  PerWorker<Scratch> scratch_;
  Array<std::atomic<bool>> answers_;
};

}  // namespace tumble::core::TUMBLE_DIM
