// The contacts of bodies that bear so much more than their own mass that a direct solve costs less than substeps.
#pragma once

#include "dynamics/solver/direct/cluster_solver.hpp"

namespace tumble::core::TUMBLE_DIM {

/// It takes its contacts from a ContactSet that comes before it, which also reports their errors.
class DirectContacts final : public ConstraintSet {
 public:
  DirectContacts(Dynamics& dynamics, ContactSet& contacts) : dynamics_(dynamics), contacts_(contacts) {}

  void plan(Grouping& grouping, Workers& workers) override;
  bool open(const SolverContext& context, const Group& group, uint32_t group_index, int workspace) override;
  bool prepare(GroupStep& step) override;
  void warm_start(GroupStep& step) override { for_clusters(step, &ClusterSolver::warm_start); }
  void solve(GroupStep& step) override { for_clusters(step, &ClusterSolver::solve); }
  void relax(GroupStep& step) override { for_clusters(step, &ClusterSolver::relax); }
  bool measure(GroupStep& step) override;
  void finish(GroupStep& step) override { for_clusters(step, &ClusterSolver::finish); }

 private:
  struct Workspace {
    Clusters clusters;
    Array<ClusterSolver> solvers;
  };

  void for_clusters(GroupStep& step, void (ClusterSolver::*pass)(const ContactContext&));

  Dynamics& dynamics_;
  ContactSet& contacts_;
  PerWorker<Workspace> workspaces_;
  uint64_t era_ = 0;  ///< When the solvers were last let go.
};

}  // namespace tumble::core::TUMBLE_DIM
