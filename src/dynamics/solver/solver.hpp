// The solve stage. A small group runs all its substeps on one thread while it is in cache; a large island goes through
// the same passes with all threads, colour by colour.
#pragma once

#include "base/room.hpp"
#include "dynamics/direct/cluster_solver.hpp"
#include "dynamics/direct/survey.hpp"
#include "dynamics/forces/force_field.hpp"
#include "dynamics/solver/schedule.hpp"

namespace tumble::core::TUMBLE_DIM {

/// A body that moved in a way that its contacts had not foreseen.
struct Stray {
  uint32_t body;
  Placement start;
};

class Solver {
 public:
  explicit Solver(Dynamics& dynamics) : forces(dynamics), dynamics_(dynamics) {}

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
    Array<SolverBody> bodies;
    Array<FrameOf<float>> frames;
    Array<ProgressOf<float>> progress;
    Array<VelocityOf<float>> accelerations;
    Array<uint8_t> outcomes;
    Room blocks[3];
  };
  struct Scratch {
    Workspace workspace;
    Array<Stray> strays;
    Array<uint32_t> overflows;
    Array<uint32_t> renewed;
  };

  [[nodiscard]] SolverSettings settings(int pace) const;
  SolverContext context_for(const Group& group, const uint32_t* bodies, Workspace& workspace);
  template <class Runner>
  void run_group(const Group& group, const SolverContext& context, Runner& runner, Scratch& scratch);
  void note_writes(Workers& workers);
  void finish_bodies(const Pass& pass, Scratch& scratch);
  void solve_alone(const Group& group, const uint32_t* bodies, Scratch& scratch);

  Dynamics& dynamics_;
  const BodyKernels* body_kernels_ = nullptr;
  const ContactKernels* contact_kernels_ = nullptr;
  const JointKernels* joint_kernels_ = nullptr;
  Schedule schedule_;
  Survey survey_{dynamics_};
  Clusters clusters_;
  Array<ClusterSolver> cluster_solvers_;
  SolverSettings settings_{};
  PerWorker<Scratch> scratch_;
  /// What the workers of a shared group found out at each question, so that one who comes late takes the same turns.
  Array<std::atomic<bool>> answers_;
};

}  // namespace tumble::core::TUMBLE_DIM
