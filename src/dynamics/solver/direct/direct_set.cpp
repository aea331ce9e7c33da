#include "dynamics/solver/direct/direct_set.hpp"

namespace tumble::core::TUMBLE_DIM {

void DirectContacts::plan(Grouping& grouping, Workers& workers) {
  workspaces_.fit(workers);
  // Each solver would otherwise keep the room of the largest cluster that it ever had.
  constexpr uint64_t steps_kept = 2048;
  const uint64_t era = dynamics_.space.step_count() / steps_kept;
  if (std::ranges::any_of(grouping.groups, &Group::direct) || std::exchange(era_, era) == era) return;
  for (Workspace& workspace : workspaces_) workspace.solvers.clear();
}

bool DirectContacts::open(const SolverContext& /*context*/, const Group& group, uint32_t group_index, int workspace) {
  const Range entries = contacts_.entries_of(group_index);
  if (!group.direct || entries.size() == 0) return false;
  Workspace& own = workspaces_[workspace];
  own.clusters.find(dynamics_, contacts_.context_of(workspace), entries);
  if (own.solvers.size() < own.clusters.clusters.size()) own.solvers.resize(own.clusters.clusters.size());
  return true;
}

void DirectContacts::for_clusters(GroupStep& step, void (ClusterSolver::*pass)(const ContactContext&)) {
  Workspace& own = workspaces_[step.workspace];
  step.runner.each(uint32_t(own.clusters.clusters.size()),
                   [&](uint32_t index) { (own.solvers[index].*pass)(contacts_.context_of(step.workspace)); });
}

bool DirectContacts::prepare(GroupStep& step) {
  Workspace& own = workspaces_[step.workspace];
  step.runner.each(uint32_t(own.clusters.clusters.size()), [&](uint32_t index) {
    own.solvers[index].prepare(dynamics_, contacts_.context_of(step.workspace), own.clusters,
                               own.clusters.clusters[index]);
  });
  return false;
}

bool DirectContacts::measure(GroupStep& step) {
  for_clusters(step, &ClusterSolver::measure);
  return true;
}

}  // namespace tumble::core::TUMBLE_DIM
