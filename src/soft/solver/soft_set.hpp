// Solves the clusters of a step. Those that touch no dynamic body run by themselves, and the others among the rigid
// solver's constraints.
#pragma once

#include "dynamics/solver/constraint_set.hpp"
#include "soft/solver/cluster.hpp"

namespace tumble::core::TUMBLE_DIM {

class SoftSet final : public ConstraintSet {
 public:
  SoftScene scene;

  /// Takes the entries of a step, whose `cluster` says which go together, and solves those that it can alone.
  void begin(std::span<SoftEntry> entries, Workers& workers);
  void end() { coupled_.clear(); }

  void use(Simd simd) override;
  [[nodiscard]] bool is_needed() const override { return !coupled_.empty(); }
  void plan(Grouping& grouping, Workers& workers) override;
  bool open(const SolverContext& context, const Group& group, uint32_t group_index, int workspace) override;
  bool prepare(GroupStep& step) override;
  void solve(GroupStep& step) override;
  void relax(GroupStep& step) override;
  bool measure(GroupStep& step) override;
  void report(const GroupStep& step, Array<Strain>& strains) override;
  void finish(GroupStep& step) override;

 private:
  struct Job {
    Range entries;
    uint32_t particles;
    uint32_t group = none;

    [[nodiscard]] bool is_large() const { return particles >= least_shared_particles; }
  };
  struct Scratch {
    std::unique_ptr<SoftCluster> cluster = std::make_unique<SoftCluster>();
  };

  [[nodiscard]] bool is_coupled(const SoftEntry& entry) const;
  void solve_free(Workers& workers);
  [[nodiscard]] Range jobs_of(uint32_t group) const;
  template <class Work>
  void for_clusters(GroupStep& step, const Work& work);

  Array<SoftEntry*> entries_;
  Array<Job> free_;
  Array<Job> coupled_;  ///< By group.
  Array<Scratch> clusters_;
  PerWorker<Scratch> scratch_;
};

}  // namespace tumble::core::TUMBLE_DIM
