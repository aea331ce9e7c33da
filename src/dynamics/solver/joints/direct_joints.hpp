// The linkages whose loops would give, as a set of constraints. The kernels of the trees pose their rows and choose
// their laws, and a sparse factorisation takes the place of the sweeps.
#pragma once

#include "dynamics/solver/joints/joint_sets.hpp"
#include "dynamics/solver/joints/linkage_system.hpp"

namespace tumble::core::TUMBLE_DIM {

class DirectJoints final : public JointSet {
 public:
  using JointSet::JointSet;

  void plan(Grouping& grouping, Workers& workers) override;
  bool open(const SolverContext& context, const Group& group, uint32_t group_index, int workspace) override;
  bool prepare(GroupStep& step) override;
  void warm_start(GroupStep& step) override { solve_all(step, false); }
  void solve(GroupStep& step) override { solve_all(step, step.substep == 0); }
  void relax(GroupStep& step) override;
  /// The errors are those that its loops would have if they were soft, and only tell when they can be again.
  void report(const GroupStep& step, Array<Strain>& strains) override;

 private:
  struct Job {
    uint32_t group;
    const Linkage* linkage;
    uint32_t first_entry;
    Range batches;  ///< From the first of its group.
  };

  [[nodiscard]] const JointKernels::Passes& passes() const override { return kernels_->links; }
  void order_links(Grouping& grouping, size_t entry_count);
  template <class Work>
  void for_jobs(GroupStep& step, const Work& work);
  void solve_all(GroupStep& step, bool factored);

  Array<Job> jobs_;  ///< By group.
  Array<Range> jobs_of_group_;
  Array<LinkageSystem> systems_;  ///< By job.
  Array<LinkRow> rows_;
  Array<uint8_t> row_counts_;
  Array<float> errors_;
};

}  // namespace tumble::core::TUMBLE_DIM
