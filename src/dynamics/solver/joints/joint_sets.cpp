#include "dynamics/solver/joints/joint_sets.hpp"

#include <numeric>

#include "base/sort.hpp"
#include "simd/dispatch.hpp"

namespace tumble::core::TUMBLE_DIM {

TUMBLE_DISPATCH(JointKernels, joint_kernels)

void JointSet::begin_plan(const Grouping& grouping, size_t entry_count, Workers& workers) {
  batches_of_group_.assign(grouping.groups.size(), {});
  batches_.clear();
  at_least(entries_, entry_count);
  workspaces_.fit(workers);
  // Blocks are large, so a set that has fallen out of use does not keep their room for ever.
  constexpr uint64_t steps_kept = 2048;
  const uint64_t era = dynamics_.space.step_count() / steps_kept;
  if (entry_count > 0 || std::exchange(era_, era) == era) return;
  for (Workspace& workspace : workspaces_) workspace.blocks = {};
}

void JointSet::add_batch(uint32_t group, Batch entries, bool closes_loop) {
  Range& own = batches_of_group_[group];
  const size_t offset =
      own.size() == 0 ? 0 : batches_.back().offset + passes().block_size[size_t(batches_.back().form)];
  if (own.size() == 0) own.begin = uint32_t(batches_.size());
  batches_.push_back({entries, offset, form_of(entries_[entries.first].kind, closes_loop)});
  own.end = uint32_t(batches_.size());
}

JointSet::Workspace* JointSet::open_batches(const SolverContext& context, uint32_t group_index, int workspace) {
  const std::span<const JointBatch> batches = batches_of_group_[group_index].of(batches_);
  if (batches.empty()) return nullptr;
  Workspace& own = workspaces_[workspace];
  const size_t bytes = batches.back().offset + passes().block_size[size_t(batches.back().form)];
  own.context = {context,
                 dynamics_.joints.all_anchors(),
                 dynamics_.joints.write_pivot_memories().untracked_data(),
                 dynamics_.joints.setups(),
                 dynamics_.joints.drives(),
                 dynamics_.joints.write_memories().untracked_data(),
                 dynamics_.joints.paths(),
                 entries_.data(),
                 batches.back().first + batches.back().count,
                 batches.data(),
                 static_cast<char*>(own.blocks.at_least(bytes))};
  return &own;
}

void JointSet::finish(GroupStep& step) {
  step.runner.all(batches_of_group_[step.group_index].size(), step.pass(context_of(step), passes().finish));
}

// It is the first set of joints, so it updates the forest for all.
void LoopJoints::plan(Grouping& grouping, Workers& workers) {
  forest_.update();
  begin_plan(grouping, forest_.loops.size(), workers);
  at_least(errors_, forest_.loops.size());
  if (!forest_.loops.empty()) order_loops(grouping, workers);
}

void LoopJoints::order_loops(const Grouping& grouping, Workers& workers) {
  const std::span<const TreeEntry> loops = forest_.loops;
  kind_of_loop_.assign(1, 0);
  for (size_t index = 1; index < loops.size(); ++index) {
    const bool alike = loops[index].color == loops[index - 1].color && loops[index].kind == loops[index - 1].kind;
    kind_of_loop_.push_back(uint16_t(kind_of_loop_.back() + (alike ? 0 : 1)));
  }
  const uint32_t kinds = kind_of_loop_.back() + 1U, group_count = uint32_t(grouping.groups.size());
  const auto key_of = [&](uint32_t index) {
    const uint32_t group = grouping.group_of_body[loops[index].body[parent]];
    return group == none || forest_.linkages.is_direct(loops[index].body[parent])
               ? none
               : group * kinds + kind_of_loop_[index];
  };
  order_.reset(group_count);
  for (const auto& [entries, group, kind] : dealer_.deal(loops, {group_count, kinds, 1}, key_of, entries_, workers)) {
    const size_t done = order_.batches.size();
    const uint8_t color = entries_[entries.begin].color;
    order_.add(group, entries, color, is_overflow(color) ? 1 : uint32_t(kernels_->lanes));
    for (const Batch& batch : std::span(order_.batches).subspan(done)) add_batch(group, batch, true);
  }
}

bool LoopJoints::open(const SolverContext& context, const Group& /*group*/, uint32_t group_index, int workspace) {
  Workspace* own = open_batches(context, group_index, workspace);
  if (own != nullptr) own->context.errors = errors_.data();
  return own != nullptr;
}

void LoopJoints::run(GroupStep& step, void (*kernel)(const JointPass&)) {
  step.runner.by_color(order_.colors_of(step.group_index), step.pass(context_of(step), kernel));
}

bool LoopJoints::prepare(GroupStep& step) {
  run(step, passes().prepare);
  return false;
}

bool LoopJoints::measure(GroupStep& step) {
  const ColorRun all{{0, batches_of_group_[step.group_index].size()}, false};
  return step.runner.ask({&all, 1}, step.pass(context_of(step), kernels_->measure_loops));
}

void LoopJoints::report(const GroupStep& step, Array<Strain>& strains) {
  const std::span<const JointBatch> batches = batches_of_group_[step.group_index].of(batches_);
  const uint32_t* slot_of_body = step.context.slot_of_body;
  for (uint32_t index = batches.front().first; index < batches.back().first + batches.back().count; ++index) {
    const uint32_t* body = entries_[index].body;
    const StrainKind kind = forest_.linkages.of(body[0])->affordable ? StrainKind::OfSoftLoop : StrainKind::OfJoint;
    strains.push_back({{slot_of_body[body[0]], slot_of_body[body[1]]}, errors_[index], kind});
  }
}

// A bundle has enough trees to fill the lanes, and no more, since all of it is solved again when one tree needs that.
void TreeJoints::share_out(Grouping& grouping) {
  const auto lanes = uint32_t(kernels_->lanes);
  shares_.clear();
  open_shares_.assign(grouping.groups.size(), none);
  share_of_assembly_.clear();
  for (const Forest::Assembly& assembly : forest_.assemblies) {
    const uint32_t group = grouping.group_of_body[assembly.body];
    if (group == none || forest_.linkages.is_direct(assembly.body)) {
      share_of_assembly_.push_back(none);
      continue;
    }
    grouping.groups[group].posed = true;
    uint32_t& open = open_shares_[group];
    if (open == none) {
      open = uint32_t(shares_.size());
      shares_.push_back({group});
    }
    share_of_assembly_.push_back(open);
    Share& share = shares_[open];
    share.entries.end += assembly.joint_count;
    if (++share.assemblies % lanes == 0 && share.entries.end >= 8 * lanes) open = none;
  }
  order_.resize(shares_.size());
  std::iota(order_.begin(), order_.end(), 0);
  sort_by(order_, [&](uint32_t share) { return std::pair(shares_[share].group, share); });
  uint32_t entry = 0;
  for (const uint32_t index : order_) entry += std::exchange(shares_[index].entries, {entry, entry}).end;
}

void TreeJoints::plan(Grouping& grouping, Workers& workers) {
  begin_plan(grouping, forest_.branches.size(), workers);
  if (!forest_.branches.empty()) order_branches(grouping);
}

// A lane or two are left empty if that keeps each tree in its own.
uint32_t TreeJoints::end_of_batch(uint32_t first, uint32_t limit) const {
  const auto lanes = uint32_t(kernels_->lanes);
  const auto fits = [&](uint32_t index) { return index < limit && sources_[index]->rank == sources_[first]->rank; };
  uint32_t end = first + 1;
  while (end < first + lanes && fits(end)) ++end;
  for (uint32_t cut = end; fits(end) && 2 * (cut - first) > lanes; --cut) {
    if (sources_[cut]->turn != sources_[cut - 1]->turn) return cut;
  }
  return end;
}

void TreeJoints::order_branches(Grouping& grouping) {
  share_out(grouping);
  at_least(sources_, forest_.branches.size());
  for (const Forest::Branch& branch : forest_.branches) {
    if (share_of_assembly_[branch.assembly] == none) continue;
    const uint32_t place = shares_[share_of_assembly_[branch.assembly]].entries.end++;
    entries_[place] = branch.entry;
    sources_[place] = &branch;
  }

  bundles_.clear();
  bundles_of_group_.assign(grouping.groups.size(), {});
  for (const uint32_t index : order_) {
    const auto& [group, assemblies, entries] = shares_[index];
    const uint32_t first_batch = batches_of_group_[group].size();
    for (uint32_t first = entries.begin, end = first; first < entries.end; first = end) {
      end = end_of_batch(first, entries.end);
      add_batch(group, {first, end - first}, false);
    }
    if (first_batch == 0) bundles_of_group_[group].begin = uint32_t(bundles_.size());
    bundles_.push_back({first_batch, batches_of_group_[group].size()});
    bundles_of_group_[group].end = uint32_t(bundles_.size());
  }
}

// These three are for all sets of joints.
void TreeJoints::mark_dirty(Workers& workers) {
  mark_rows_dirty(dynamics_.joints.write_pivot_memories(), dynamics_.joints.active(), &JointEntry::id, workers);
  mark_rows_dirty(dynamics_.joints.write_memories(), dynamics_.joints.active(), &JointEntry::id, workers);
}

void TreeJoints::remember() {
  first_pivot_memories_.clear();
  first_memories_.clear();
  for (const JointEntry& entry : dynamics_.joints.active()) {
    first_pivot_memories_.push_back(dynamics_.joints.pivot_memory(entry.id));
    if (entry.kind != JointKind::Pivot) first_memories_.push_back(dynamics_.joints.memory(entry.id));
  }
}

void TreeJoints::rewind(std::span<const uint8_t> marks) {
  size_t place = 0, next_memory = 0;
  for (const JointEntry& entry : dynamics_.joints.active()) {
    const bool marked = (marks[entry.body[0]] | marks[entry.body[1]]) != 0, has_memory = entry.kind != JointKind::Pivot;
    if (place == first_pivot_memories_.size()) {
      // It has just woken.
      first_pivot_memories_.push_back(dynamics_.joints.pivot_memory(entry.id));
      if (has_memory) first_memories_.push_back(dynamics_.joints.memory(entry.id));
    } else if (marked) {
      dynamics_.joints.write_pivot_memories().edit(entry.id) = first_pivot_memories_[place];
      if (has_memory) dynamics_.joints.write_memories().edit(entry.id) = first_memories_[next_memory];
    }
    ++place;
    next_memory += has_memory ? 1 : 0;
  }
}

bool TreeJoints::open(const SolverContext& context, const Group& /*group*/, uint32_t group_index, int workspace) {
  Workspace* own = open_batches(context, group_index, workspace);
  if (own == nullptr) return false;
  own->context.bundles = bundles_.data() + bundles_of_group_[group_index].begin;
  own->context.places = at_least(own->places, context.body_count);
  return true;
}

void TreeJoints::run(GroupStep& step, void (*kernel)(const JointPass&)) {
  const auto pass = step.pass(context_of(step), kernel);
  step.runner.each(bundles_of_group_[step.group_index].size(), [&](uint32_t bundle) { pass(bundle, bundle + 1); });
}

bool TreeJoints::prepare(GroupStep& step) {
  run(step, passes().prepare);
  return false;
}

}  // namespace tumble::core::TUMBLE_DIM
