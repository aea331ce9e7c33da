#include "dynamics/solver/joints/direct_joints.hpp"

#include "base/sort.hpp"
#include "base/tuning.hpp"

namespace tumble::core::TUMBLE_DIM {

void DirectJoints::plan(Grouping& grouping, Workers& workers) {
  size_t entry_count = 0;
  jobs_.clear();
  for (const Linkage& linkage : forest_.linkages.linkages) {
    const uint32_t group = grouping.group_of_body[forest_.linkages.members[linkage.members.begin].body];
    if (!linkage.direct || group == none) continue;
    jobs_.push_back({group, &linkage});
    entry_count += linkage.links.size();
  }
  begin_plan(grouping, entry_count, workers);
  if (!jobs_.empty()) order_links(grouping, entry_count);
}

void DirectJoints::order_links(Grouping& grouping, size_t entry_count) {
  at_least(rows_, entry_count * max_joint_rows);
  at_least(row_counts_, entry_count);
  at_least(errors_, entry_count);
  sort_by(jobs_, [](const Job& job) { return std::pair(job.group, job.linkage); });
  if (systems_.size() < jobs_.size()) systems_.resize(jobs_.size());
  jobs_of_group_.assign(grouping.groups.size(), {});
  uint32_t end = 0;
  for (uint32_t index = 0; index < jobs_.size(); ++index) {
    Job& job = jobs_[index];
    grouping.groups[job.group].posed = true;
    Range& own = jobs_of_group_[job.group];
    own = {own.size() == 0 ? index : own.begin, index + 1};
    job.first_entry = end;
    for (const Linkages::Link& link : job.linkage->links.of(forest_.linkages.links)) entries_[end++] = link.entry;
    job.batches.begin = batches_of_group_[job.group].size();
    for (uint32_t first = job.first_entry, next = first; first < end; first = next) {
      const auto is_alike = [&](const TreeEntry& entry) {
        return entry.kind == entries_[first].kind && entry.anchored == entries_[first].anchored;
      };
      while (next < min(end, first + uint32_t(kernels_->lanes)) && is_alike(entries_[next])) ++next;
      add_batch(job.group, {first, next - first}, false);
    }
    job.batches.end = batches_of_group_[job.group].size();
  }
}

bool DirectJoints::open(const SolverContext& context, const Group& /*group*/, uint32_t group_index, int workspace) {
  Workspace* own = open_batches(context, group_index, workspace);
  if (own == nullptr) return false;
  own->context.errors = errors_.data();
  own->context.link_rows = rows_.data();
  own->context.link_row_counts = row_counts_.data();
  return true;
}

template <class Work>
void DirectJoints::for_jobs(GroupStep& step, const Work& work) {
  const Range jobs = jobs_of_group_[step.group_index];
  step.runner.each(jobs.size(), [&](uint32_t index) {
    const Job& job = jobs_[jobs.begin + index];
    work(job, systems_[jobs.begin + index],
         JointPass{context_of(step), job.batches.begin, job.batches.end, step.substep});
  });
}

bool DirectJoints::prepare(GroupStep& step) {
  for_jobs(step, [&](const Job& job, LinkageSystem& system, const JointPass& pass) {
    passes().prepare(pass);
    system.prepare(pass.context, forest_.linkages, *job.linkage, job.first_entry);
  });
  return false;
}

void DirectJoints::solve_all(GroupStep& step, bool factored) {
  for_jobs(step, [&](const Job& /*job*/, LinkageSystem& system, const JointPass& pass) {
    if (!factored) passes().solve(pass);
    system.begin(pass.context, false);
    for (int round = 1;; ++round) {
      kernels_->give_links(pass, false);
      if (!factored || round > 1) system.factor(pass.context);
      system.solve(pass.context);
      if (!kernels_->revise_links(pass, round)) break;
    }
    system.end(pass.context, false);
  });
}

void DirectJoints::relax(GroupStep& step) {
  for_jobs(step, [&](const Job& /*job*/, LinkageSystem& system, const JointPass& pass) {
    system.begin(pass.context, true);
    kernels_->give_links(pass, true);
    system.relax(pass.context);
    passes().relax(pass);
    system.end(pass.context, true);
    if (pass.substep == pass.context.settings.substeps - 1) system.spread_overflows(pass.context);
  });
}

void DirectJoints::report(const GroupStep& step, Array<Strain>& strains) {
  const uint32_t* slot_of_body = step.context.slot_of_body;
  for (const Job& job : jobs_of_group_[step.group_index].of(jobs_)) {
    kernels_->measure_links({context_of(step), job.batches.begin, job.batches.end, 0});
    uint32_t entry = job.first_entry;
    for (const Linkages::Link& link : job.linkage->links.of(forest_.linkages.links)) {
      const float own = errors_[entry++];
      // Loops overshoot their loads as they go soft, which could break a joint.
      const JointRecord& joint = dynamics_.joints.record(link.entry.id);
      const float error = min(joint.break_force, joint.break_torque) < infinity ? 1 : link.closes_loop ? own : 0;
      const uint32_t slot = slot_of_body[link.entry.body[parent]];
      if (error > 0) strains.push_back({{slot, slot}, error, StrainKind::OfDirectLoop});
    }
  }
}

}  // namespace tumble::core::TUMBLE_DIM
