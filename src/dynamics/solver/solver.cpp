#include "dynamics/solver/solver.hpp"

#include "base/sort.hpp"
#include "dynamics/solver/ladder.hpp"
#include "dynamics/solver/settings.hpp"

namespace tumble::core::TUMBLE_DIM {

template <class Visit>
void Solver::for_sets(uint32_t chosen, const Visit& visit) const {
  for (; chosen != 0; chosen &= chosen - 1) visit(*sets_[size_t(std::countr_zero(chosen))], chosen & (0U - chosen));
}

uint32_t Solver::body_blocks(const SolverContext& context) const {
  return (context.body_count + uint32_t(kernels_->lanes) - 1) / uint32_t(kernels_->lanes);
}

void Solver::use(Simd simd) {
  kernels_ = &body_kernels_for(simd);
  for (ConstraintSet* set : sets_) {
    if (set != nullptr) set->use(simd);
  }
  worker_count_ = 0;
}

void Solver::regroup(std::span<const uint32_t> bodies, Workers& workers) {
  grouping_.group_bodies(dynamics_, bodies, workers);
  needed_sets_ = 0;
  for (size_t set = 0; set < sets_.size(); ++set)
    needed_sets_ |= sets_[set] != nullptr && sets_[set]->is_needed() ? 1U << set : 0;
  for_sets(needed_sets_, [&](ConstraintSet& set, uint32_t /*bit*/) { set.plan(grouping_, workers); });
}

void Solver::plan(Workers& workers) {
  if (dynamics_.islands.needs_rebuild()) dynamics_.rebuild_islands(workers);
  if (!dynamics_.is_plan_outdated() && workers.count() == worker_count_) return;
  worker_count_ = workers.count();
  regroup(dynamics_.awake.dynamic(), workers);
  dynamics_.mark_planned();
}

/// `index` is none for kinematic bodies, which no constraint moves.
void Solver::open(const Group& group, uint32_t index, const uint32_t* bodies, int workspace) {
  Workspace& own = scratch_[workspace].workspace;
  const auto lanes = uint32_t(kernels_->lanes);
  const uint32_t blocks = (group.bodies.size() + lanes - 1) / lanes, slots = blocks * lanes;
  const bool forced = forces.acts_on({bodies + group.bodies.begin, group.bodies.size()});
  own.context = {.settings = settings_at(group.level, dynamics_),
                 .alarm = is_in_turn(group.restless, dynamics_.space.step_count()) ? 1 : group.alarm,
                 .motions = dynamics_.space.write_motions().untracked_data(),
                 .responses = dynamics_.bodies.responses(),
                 .idle_times = dynamics_.awake.write_idle_times().untracked_data(),
                 .slot_of_body = grouping_.slot_of_body.data(),
                 .bodies = bodies + group.bodies.begin,
                 .body_count = group.bodies.size(),
                 .solver_bodies = at_least(own.bodies, slots),
                 .frames = at_least(own.frames, slots),
                 .progress = forced || group.posed ? at_least(own.progress, slots) : nullptr,
                 .accelerations = forced ? at_least(own.accelerations, slots) : nullptr,
                 .outcomes = at_least(own.outcomes, slots),
                 .deferred = at_least(own.flags, 2 * slots),
                 .review_flags = own.flags.data() + slots,
                 .body_blocks = own.blocks.at_least(blocks * kernels_->block_size)};
  std::fill_n(own.context.deferred, 2 * slots, 0);
  own.open_sets = 0;
  for_sets(index != none ? needed_sets_ : 0, [&](ConstraintSet& set, uint32_t bit) {
    own.open_sets |= set.open(own.context, group, index, workspace) ? bit : 0;
  });
}

void Solver::run_substep(GroupStep& step, uint32_t bouncy_sets) {
  const SolverContext& context = step.context;
  const uint32_t blocks = body_blocks(context), lanes = uint32_t(kernels_->lanes);
  const auto bodies = [&](auto kernel) { step.runner.all(blocks, step.pass(context, kernel)); };
  const auto call = [&](uint32_t sets, void (ConstraintSet::*pass)(GroupStep&)) {
    for_sets(sets, [&](ConstraintSet& set, uint32_t /*bit*/) { (set.*pass)(step); });
  };
  const uint32_t sets = scratch_[step.workspace].workspace.open_sets;
  if (context.accelerations != nullptr)
    step.runner.all(blocks, [&](uint32_t from, uint32_t to) { forces.accelerate(context, from * lanes, to * lanes); });
  if (bouncy_sets != 0) {
    bodies(kernels_->first_half_kick);
    call(bouncy_sets, &ConstraintSet::bounce);
    bodies(kernels_->second_half_kick);
  } else {
    bodies(kernels_->kick);
  }
  if (step.substep == 0) call(sets, &ConstraintSet::warm_start);
  call(sets, &ConstraintSet::solve);
  bodies(kernels_->drift);
  call(sets, &ConstraintSet::relax);
}

void Solver::review(GroupStep& step, Review& review) {
  const uint32_t sets = scratch_[step.workspace].workspace.open_sets;
  const bool in_turn = is_in_turn(step.group.restless, dynamics_.space.step_count());
  bool alarmed = false;
  for_sets(sets, [&](ConstraintSet& set, uint32_t /*bit*/) { alarmed |= set.measure(step); });
  const bool due = (in_turn && step.group.level > 0) || dynamics_.space.step_count() % tuning::long_interval == 0;
  if (!due && !step.group.untried && !alarmed) return;
  step.runner.each(1, [&](uint32_t /*job*/) {
    kernels_->measure({step.context, 0, body_blocks(step.context), 0});
    review.strains.clear();
    for_sets(sets, [&](ConstraintSet& set, uint32_t /*bit*/) { set.report(step, review.strains); });
    review.run(dynamics_, step, reruns_left_ > 0);
  });
}

void Solver::finish_bodies(const Pass& pass, bool lean, Scratch& scratch) {
  const SolverContext& context = pass.context;
  const auto lanes = uint32_t(kernels_->lanes);
  // In pieces, so that the fat bounds are renewed while the bodies are in the nearest cache.
  for (uint32_t block = pass.begin, end = 0; block < pass.end; block = end) {
    end = min(pass.end, block + 128 / lanes);
    const uint32_t last = min(end * lanes, context.body_count);
    uint32_t first = block * lanes;
    for (const uint32_t body : std::span(context.bodies + first, last - first)) {
      // Field by field: GCC would build the whole on the stack, and stall on reading it back.
      BodyStart& start = starts_[body];
      start.motion = context.motions[body];
      start.idle_time = context.idle_times[body];
      start.may_rewind = !lean;
    }
    kernels_->finish({context, block, end, 0});
    const auto renew_until = [&](uint32_t slot) {
      dynamics_.space.renew_fat_bounds({context.bodies + first, slot - first}, scratch.renewed);
      first = slot + 1;
    };
    for (uint32_t slot = first; slot < last; ++slot) {
      if (context.outcomes[slot] == Deflected) scratch.deflected.push_back(context.bodies[slot]);
      if (context.outcomes[slot] == Overflowed) scratch.overflows.push_back(context.bodies[slot]);
      if (context.deferred[slot] != 0) renew_until(slot);
    }
    renew_until(last);
  }
}

void Solver::run_group(const Group& group, uint32_t index, int workspace, const Runner& runner, Scratch& scratch) {
  const SolverContext& context = scratch_[workspace].workspace.context;
  const uint32_t sets = scratch_[workspace].workspace.open_sets, blocks = body_blocks(context);
  GroupStep step{context, group, index, workspace, runner};
  step.runner.all(blocks, step.pass(context, kernels_->prepare));
  uint32_t bouncy_sets = 0;
  for_sets(sets, [&](ConstraintSet& set, uint32_t bit) { bouncy_sets |= set.prepare(step) ? bit : 0; });
  for (; step.substep < context.settings.substeps; ++step.substep) run_substep(step, bouncy_sets);
  if (index != none) review(step, scratch.review);
  for_sets(sets, [&](ConstraintSet& set, uint32_t /*bit*/) { set.finish(step); });
  step.runner.all(blocks,
                  [&](uint32_t begin, uint32_t end) { finish_bodies({context, begin, end, 0}, group.lean, scratch); });
}

void Solver::solve_groups(Workers& workers) {
  const std::span<const Group> groups = grouping_.groups;
  for (uint32_t index = 0; index < groups.size(); ++index) {
    if (!has_threads || !groups[index].shared) continue;
    open(groups[index], index, grouping_.bodies.data(), 0);
    const auto substeps = size_t(scratch_[0].workspace.context.settings.substeps);
    const size_t questions = 2 * sets_.size() + substeps * tuning::max_bounce_rounds * (1 + tuning::max_rebound_passes);
    if (answers_.size() < questions) answers_ = Array<std::atomic<bool>>(questions);
    for (std::atomic<bool>& answer : answers_) answer.store(false, std::memory_order_relaxed);
    workers.together([&](Workers::Stages& stages, int worker) {
      run_group(groups[index], index, 0, {stages, answers_.data(), kernels_->lanes}, scratch_[worker]);
    });
  }
  workers.for_pieces(uint32_t(groups.size()), 1, [&](uint32_t index, uint32_t /*end*/, int worker) {
    if (groups[index].shared) return;
    open(groups[index], index, grouping_.bodies.data(), worker);
    run_group(groups[index], index, worker, {}, scratch_[worker]);
  });
  deferred_.clear();
  for (Scratch& scratch : scratch_) {
    if (std::exchange(scratch.review.replanned, false)) dynamics_.outdate_plan();
    deferred_.insert(deferred_.end(), scratch.review.deferred.begin(), scratch.review.deferred.end());
    scratch.review.deferred.clear();
  }
}

void Solver::collect(Workers& workers) {
  deflected.clear();
  for (Scratch& scratch : scratch_) {
    dynamics_.space.list_moved(scratch.renewed);
    scratch.renewed.clear();
    deflected.insert(deflected.end(), scratch.deflected.begin(), scratch.deflected.end());
    overflows.insert(overflows.end(), scratch.overflows.begin(), scratch.overflows.end());
    scratch.deflected.clear();
    scratch.overflows.clear();
  }
  dynamics_.space.refit(workers);
  sort_items(deflected);
  sort_items(overflows);
}

void Solver::mark_dirty(Workers& workers) {
  for (const std::span<const uint32_t> awake : {dynamics_.awake.dynamic(), dynamics_.awake.kinematic()}) {
    mark_rows_dirty(dynamics_.space.write_motions(), awake, std::identity(), workers);
    mark_rows_dirty(dynamics_.awake.write_idle_times(), awake, std::identity(), workers);
  }
  for_sets(needed_sets_, [&](ConstraintSet& set, uint32_t /*bit*/) { set.mark_dirty(workers); });
}

void Solver::advance(Workers& workers) {
  solved_count_ = dynamics_.awake.dynamic().size();
  for (reruns_left_ = tuning::max_reruns;; --reruns_left_) {
    solve_groups(workers);
    if (deferred_.empty()) break;
    regroup(deferred_, workers);
  }
  // Kinematic bodies move last, since every group reads where they started.
  const std::span<const uint32_t> kinematic = dynamics_.awake.kinematic();
  workers.for_pieces(uint32_t(kinematic.size()), 512, [&](uint32_t begin, uint32_t end, int worker) {
    const Group group{.bodies = {begin, end}};
    open(group, none, kinematic.data(), worker);
    run_group(group, none, worker, {}, scratch_[worker]);
  });
  dynamics_.set_last_substep(reference_substep(dynamics_));
  collect(workers);
}

void Solver::solve(Workers& workers) {
  scratch_.fit(workers);
  at_least(starts_, dynamics_.bodies.size());
  substep_before_ = dynamics_.last_substep();
  overflows.clear();
  mark_dirty(workers);
  for_sets(needed_sets_, [&](ConstraintSet& set, uint32_t /*bit*/) { set.remember(); });
  advance(workers);
}

void Solver::rewind(std::span<const uint32_t> bodies) {
  const auto restore = [&](uint32_t body) {
    dynamics_.space.write_motions().edit(body) = starts_[body].motion;
    dynamics_.awake.write_idle_times().edit(body) = starts_[body].idle_time;
  };
  uint8_t* marks = at_least(marks_, dynamics_.bodies.size());
  for (const uint32_t body : bodies) marks[dynamics_.islands.root(body)] = 1;
  rewound.clear();
  for (size_t place = 0; place < dynamics_.awake.dynamic().size(); ++place) {
    const uint32_t body = dynamics_.awake.dynamic()[place];
    if (marks[dynamics_.islands.root(body)] == 0) continue;
    rewound.push_back(body);
    if (place < solved_count_) restore(body);
  }
  for (const uint32_t body : rewound) marks[body] = 1;
  for (const uint32_t body : dynamics_.awake.kinematic()) restore(body);
  overflows.erase_if([&](uint32_t body) { return marks[body] != 0 || !dynamics_.space.is_dynamic(body); });
  dynamics_.set_last_substep(substep_before_);
  for_sets(needed_sets_, [&](ConstraintSet& set, uint32_t /*bit*/) { set.rewind({marks, dynamics_.bodies.size()}); });
  for (const uint32_t body : rewound) marks[body] = 0;
}

void Solver::solve_again(Workers& workers) {
  if (dynamics_.awake.dynamic().size() > solved_count_) forces.gather();
  mark_dirty(workers);
  regroup(rewound, workers);
  dynamics_.outdate_plan();
  advance(workers);
}

}  // namespace tumble::core::TUMBLE_DIM
