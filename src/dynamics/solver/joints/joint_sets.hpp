// Joints as two sets of constraints: the trees, which are solved exactly, and the joints that close loops, which are
// soft as contacts are.
#pragma once

#include "base/room.hpp"
#include "dynamics/solver/batches.hpp"
#include "dynamics/solver/constraint_set.hpp"
#include "dynamics/solver/joints/forest.hpp"

namespace tumble::core::TUMBLE_DIM {

/// What the two sets share.
class JointSet : public ConstraintSet {
 public:
  JointSet(Dynamics& dynamics, Forest& forest) : dynamics_(dynamics), forest_(forest) {}

  void use(Simd simd) override { kernels_ = &joint_kernels_for(simd); }
  [[nodiscard]] bool is_needed() const override { return !dynamics_.joints.records().empty(); }
  void finish(GroupStep& step) override;

 protected:
  struct Workspace {
    JointContext context;
    Room blocks;
    Array<NodePlace> places;
  };

  ~JointSet() = default;
  [[nodiscard]] virtual const JointKernels::Passes& passes() const = 0;

  void begin_plan(const Grouping& grouping, size_t entry_count, Workers& workers);
  /// The group's batches follow each other.
  void add_batch(uint32_t group, Batch entries, bool closes_loop);
  /// Null if the group has no batches.
  Workspace* open_batches(const SolverContext& context, uint32_t group_index, int workspace);
  [[nodiscard]] const JointContext& context_of(const GroupStep& step) { return workspaces_[step.workspace].context; }

  Dynamics& dynamics_;
  Forest& forest_;
  const JointKernels* kernels_ = nullptr;
  Array<TreeEntry> entries_;
  Array<Range> batches_of_group_;

  Array<JointBatch> batches_;

 private:
  PerWorker<Workspace> workspaces_;
  uint64_t era_ = 0;
};

class LoopJoints final : public JointSet {
 public:
  using JointSet::JointSet;

  void plan(Grouping& grouping, Workers& workers) override;
  bool open(const SolverContext& context, const Group& group, uint32_t group_index, int workspace) override;
  bool prepare(GroupStep& step) override;
  void solve(GroupStep& step) override { run(step, passes().solve); }
  void relax(GroupStep& step) override { run(step, passes().relax); }
  bool measure(GroupStep& step) override;
  void report(const GroupStep& step, Array<Strain>& strains) override;

 private:
  [[nodiscard]] const JointKernels::Passes& passes() const override { return kernels_->loops; }
  void run(GroupStep& step, void (*kernel)(const JointPass&));
  void order_loops(const Grouping& grouping, Workers& workers);

  Dealer dealer_;
  ColoredBatches order_;
  Array<uint16_t> kind_of_loop_;
  Array<float> errors_;
};

class TreeJoints final : public JointSet {
 public:
  using JointSet::JointSet;

  void plan(Grouping& grouping, Workers& workers) override;
  void mark_dirty(Workers& workers) override;
  void remember() override;
  void rewind(std::span<const uint8_t> marks) override;
  bool open(const SolverContext& context, const Group& group, uint32_t group_index, int workspace) override;
  bool prepare(GroupStep& step) override;
  void warm_start(GroupStep& step) override { run(step, kernels_->start_trees); }
  void solve(GroupStep& step) override { run(step, passes().solve); }
  void relax(GroupStep& step) override { run(step, passes().relax); }

 private:
  /// A bundle while it is being filled.
  struct Share {
    uint32_t group;
    uint32_t assemblies = 0;
    Range entries;
  };

  [[nodiscard]] const JointKernels::Passes& passes() const override { return kernels_->trees; }
  void run(GroupStep& step, void (*kernel)(const JointPass&));
  void order_branches(Grouping& grouping);
  [[nodiscard]] uint32_t end_of_batch(uint32_t first, uint32_t limit) const;
  void share_out(Grouping& grouping);

  Array<Share> shares_;
  Array<uint32_t> order_;  ///< Of the shares, by group.
  Array<uint32_t> open_shares_;
  Array<uint32_t> share_of_assembly_;
  Array<const Forest::Branch*> sources_;  ///< By entry.
  Array<Bundle> bundles_;
  Array<Range> bundles_of_group_;
  // By place among the active joints, as the step found them. Only those that are not pivots have the second.
  Array<PivotMemory> first_pivot_memories_;
  Array<JointMemory> first_memories_;
};

}  // namespace tumble::core::TUMBLE_DIM
