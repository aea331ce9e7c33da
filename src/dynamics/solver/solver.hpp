// The solve stage: substeps over sets of constraints. A small group runs all its substeps on one thread while it is in
// cache; a large island goes through the same passes with all threads.
#pragma once

#include "base/room.hpp"
#include "dynamics/forces/force_field.hpp"
#include "dynamics/solver/constraint_set.hpp"
#include "dynamics/solver/review.hpp"

namespace tumble::core::TUMBLE_DIM {

/// A body that moved in a way that its contacts had not foreseen.
struct Stray {
  uint32_t body;
  Placement start;
};

class Solver {
 public:
  /// The sets are solved in this order, so the last has the last word. There are at most 32.
  Solver(Dynamics& dynamics, std::span<ConstraintSet* const> sets)
      : forces(dynamics), dynamics_(dynamics), sets_(sets) {}

  void use(Simd simd);
  /// Sorts the awake bodies and constraints for `solve`.
  void plan(Workers& workers);
  /// Advances every awake body by the space's time step, and renews the reaches.
  void solve(Workers& workers);

  ForceField forces;
  /// Of the last solve, in the order of their indices.
  Array<Stray> strays;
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
    Array<Stray> strays;
    Array<uint32_t> overflows;
    Array<uint32_t> renewed;
  };

  void regroup(std::span<const uint32_t> bodies, Workers& workers);
  void solve_groups(Workers& workers);
  void open(const Group& group, uint32_t index, const uint32_t* bodies, int workspace);
  void run_group(const Group& group, uint32_t index, int workspace, const Runner& runner, Scratch& scratch);
  void run_substep(GroupStep& step, uint32_t bouncy_sets);
  void review(GroupStep& step, Review& review);
  void finish_bodies(const Pass& pass, Scratch& scratch);
  void collect(Workers& workers);
  template <class Visit>
  void for_sets(uint32_t chosen, const Visit& visit) const;
  [[nodiscard]] uint32_t body_blocks(const SolverContext& context) const;

  Dynamics& dynamics_;
  std::span<ConstraintSet* const> sets_;
  const BodyKernels* kernels_ = nullptr;
  Grouping grouping_;
  int worker_count_ = 0;  ///< That the groups were made for.
  int reruns_left_ = 0;
  Array<uint32_t> deferred_;
  PerWorker<Scratch> scratch_;
  Array<std::atomic<bool>> answers_;
};

}  // namespace tumble::core::TUMBLE_DIM
