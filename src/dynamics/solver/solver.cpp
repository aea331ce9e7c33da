#include "dynamics/solver/solver.hpp"

#include "dynamics/solver/springs.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

/// An impact crosses at least this many touching bodies in a substep; the rest of it waits for the next.
constexpr int max_bounce_passes = 8;

/// Stored impulses are those of one of the world's substeps, whatever a group's pace.
void scale_impulses(const Pass& pass, float pace) {
  const Batch &first = pass.context.contact_batches[pass.begin], &last = pass.context.contact_batches[pass.end - 1];
  for (uint32_t index = first.first; index < last.first + last.count; ++index) {
    ContactImpulses& impulses = pass.context.contact_impulses[pass.context.contact_entries[index].id];
    for (float& impulse : impulses.normal) impulse *= pace;
    impulses.friction = impulses.friction * pace;
    impulses.torque = impulses.torque * pace;
  }
}

/// Runs a group's passes on the calling thread.
class Alone {
 public:
  template <class Work>
  void all(uint32_t count, const Work& work) {
    if (count > 0) work(0, count);
  }
  template <class Work>
  void each(uint32_t count, const Work& work) {
    for (uint32_t index = 0; index < count; ++index) work(index);
  }
  template <class Work>
  void by_color(std::span<const ColorRun> colors, const Work& work) {
    if (!colors.empty()) work(0, colors.back().batches.end);
  }
  /// Whether any call of `work` returned true.
  template <class Work>
  bool ask(std::span<const ColorRun> colors, const Work& work) {
    return !colors.empty() && work(0, colors.back().batches.end);
  }
};

/// Runs one worker's share of them.
class Together {
 public:
  Together(Workers::Stages& stages, std::atomic<bool>* answers, int lanes)
      : stages_(stages), answers_(answers), grain_(uint32_t(max(96 / lanes, 1))) {}

  template <class Work>
  void all(uint32_t count, const Work& work) {
    stages_.run(0, count, grain_, work);
  }
  template <class Work>
  void each(uint32_t count, const Work& work) {
    stages_.run(0, count, 1, [&](uint32_t begin, uint32_t end) {
      for (uint32_t index = begin; index < end; ++index) work(index);
    });
  }
  template <class Work>
  void by_color(std::span<const ColorRun> colors, const Work& work) {
    // Colours that are too small to share make one stage, with no barrier between them.
    uint32_t done = 0;
    for (const auto& [batches, serial] : colors) {
      if (serial || batches.size() < 2 * grain_) continue;
      stages_.run(done, batches.begin, UINT32_MAX, work);
      stages_.run(batches.begin, batches.end, grain_, work);
      done = batches.end;
    }
    if (!colors.empty()) stages_.run(done, colors.back().batches.end, UINT32_MAX, work);
  }
  template <class Work>
  bool ask(std::span<const ColorRun> colors, const Work& work) {
    std::atomic<bool>& answer = *answers_++;
    by_color(colors, [&](uint32_t begin, uint32_t end) {
      if (work(begin, end)) answer.store(true, std::memory_order_relaxed);
    });
    return answer.load(std::memory_order_relaxed);
  }

 private:
  Workers::Stages& stages_;
  std::atomic<bool>* answers_;
  uint32_t grain_;
};

}  // namespace

void Solver::use(Simd simd) {
  body_kernels_ = &body_kernels_for(simd);
  contact_kernels_ = &contact_kernels_for(simd);
  joint_kernels_ = &joint_kernels_for(simd);
}

SolverSettings Solver::settings(int pace) const {
  const DynamicsSettings& given = dynamics_.settings;
  const float meter = dynamics_.space.units_per_meter, time_step = dynamics_.space.time_step;
  const float substep = time_step / float(given.substeps * pace);
  return {.gravity = given.gravity,
          .time_step = time_step,
          .substep = substep,
          .warm_scale = dynamics_.last_substep > 0 ? substep / dynamics_.last_substep : 1,
          .contact_softness = (pace > 1 ? column_spring : contact_spring).softness(substep),
          .anchored_softness = anchored_spring.softness(substep),
          .joint_softness = joint_spring.softness(substep),
          .max_push_speed = 3 * meter,
          // What gravity adds in a substep or two is resting, not an impact.
          .bounce_threshold = max(given.bounce_threshold, 2 * length(given.gravity) * substep * float(pace)),
          .slop = 0.005f * meter,
          .sleep_speed = given.sleep_speed};
}

SolverContext Solver::context_for(const Group& group, const uint32_t* bodies, Workspace& workspace) {
  const auto lanes = uint32_t(body_kernels_->lanes);
  const uint32_t body_blocks = (group.bodies.size() + lanes - 1) / lanes, slots = body_blocks * lanes;
  const auto blocks = [&](int kind, size_t count, size_t size) {
    return workspace.blocks[kind].at_least(count * size);
  };
  const bool forced = forces.acts_on({bodies + group.bodies.begin, group.bodies.size()});
  const uint32_t* row_batches = schedule_.joint_row_batches.data() + group.joints.batches.begin;
  const uint32_t joint_blocks = group.joints.batches.size();
  const uint32_t row_blocks = joint_blocks > 0 ? row_batches[joint_blocks] - row_batches[0] : 0;
  const size_t joint_bytes =
      row_blocks * joint_kernels_->row_block_size + (joint_blocks - row_blocks) * joint_kernels_->pivot_block_size;
  return {.settings = group.pace == 1 ? settings_ : settings(group.pace),
          .motions = dynamics_.space.motions.unnoted(),
          .responses = dynamics_.responses.data(),
          .idle_times = dynamics_.idle_times.unnoted(),
          .contacts = dynamics_.contacts.data(),
          .contact_extras = dynamics_.contact_extras.data(),
          .contact_impulses = dynamics_.contact_impulses.unnoted(),
          .joint_anchors = dynamics_.joint_anchors.data(),
          .pivot_memories = dynamics_.pivot_memories.unnoted(),
          .joint_setups = dynamics_.joint_setups.data(),
          .joint_drives = dynamics_.joint_drives.data(),
          .joint_memories = dynamics_.joint_memories.unnoted(),
          .slot_of_body = schedule_.slot_of_body.data(),
          .bodies = bodies + group.bodies.begin,
          .body_count = group.bodies.size(),
          .contact_entries = schedule_.contacts.entries.data(),
          .contact_batches = schedule_.contacts.batches.data() + group.contacts.batches.begin,
          .joint_entries = schedule_.joints.entries.data(),
          .joint_batches = schedule_.joints.batches.data() + group.joints.batches.begin,
          .joint_row_batches = row_batches,
          .solver_bodies = at_least(workspace.bodies, slots),
          .frames = at_least(workspace.frames, slots),
          .progress = forced || group.joints.batches.size() > 0 ? at_least(workspace.progress, slots) : nullptr,
          .accelerations = forced ? at_least(workspace.accelerations, slots) : nullptr,
          .outcomes = at_least(workspace.outcomes, slots),
          .body_blocks = blocks(0, body_blocks, body_kernels_->block_size),
          .contact_blocks = blocks(1, group.contacts.batches.size(), contact_kernels_->block_size),
          .joint_blocks = blocks(2, 1, joint_bytes)};
}

void Solver::finish_bodies(const Pass& pass, Scratch& scratch) {
  const SolverContext& context = pass.context;
  const auto lanes = uint32_t(body_kernels_->lanes);
  // In pieces, so that the reaches are renewed while the bodies are in the nearest cache.
  for (uint32_t block = pass.begin, end = 0; block < pass.end; block = end) {
    end = min(pass.end, block + 128 / lanes);
    body_kernels_->finish({context, block, end, 0});
    const uint32_t first = block * lanes, last = min(end * lanes, context.body_count);
    for (uint32_t slot = first; slot < last; ++slot) {
      if (context.outcomes[slot] == Strayed) scratch.strays.push_back({context.bodies[slot], context.frames[slot].at});
      if (context.outcomes[slot] == Overflowed) scratch.overflows.push_back(context.bodies[slot]);
    }
    dynamics_.space.renew_reaches({context.bodies + first, last - first}, scratch.renewed);
  }
}

template <class Runner>
void Solver::run_group(const Group& group, const SolverContext& context, Runner& runner, Scratch& scratch) {
  const BodyKernels& bodies = *body_kernels_;
  const ContactKernels& contacts = *contact_kernels_;
  const JointKernels& joints = *joint_kernels_;
  const uint32_t body_blocks = (context.body_count + uint32_t(bodies.lanes) - 1) / uint32_t(bodies.lanes);
  const std::span<const ColorRun> contact_colors = group.contacts.colors.of(schedule_.contacts.colors);
  const std::span<const ColorRun> joint_colors = group.joints.colors.of(schedule_.joints.colors);
  int substep = 0;
  const auto pass = [&](auto kernel) {
    return [&, kernel](uint32_t begin, uint32_t end) { return kernel({context, begin, end, substep}); };
  };

  const auto direct = [&](const auto& work) {
    runner.each(group.clusters.size(),
                [&](uint32_t index) { work(cluster_solvers_[group.clusters.begin + index], index); });
  };

  runner.all(body_blocks, pass(bodies.prepare));
  direct([&](ClusterSolver& solver, uint32_t index) {
    solver.prepare(dynamics_, context, clusters_, clusters_.clusters[group.clusters.begin + index]);
  });
  runner.by_color(joint_colors, pass(joints.prepare));
  const bool bouncy = runner.ask(contact_colors, pass(contacts.prepare));
  for (; substep < dynamics_.settings.substeps * group.pace; ++substep) {
    if (context.accelerations != nullptr) {
      runner.all(body_blocks, [&](uint32_t begin, uint32_t end) {
        forces.accelerate(context, begin * uint32_t(bodies.lanes), end * uint32_t(bodies.lanes));
      });
    }
    if (bouncy) {
      runner.all(body_blocks, pass(bodies.first_half_kick));
      for (int count = 0; count < max_bounce_passes && runner.ask(contact_colors, pass(contacts.bounce));) ++count;
      runner.all(body_blocks, pass(bodies.second_half_kick));
    } else {
      runner.all(body_blocks, pass(bodies.kick));
    }
    direct([&](ClusterSolver& solver, uint32_t /*index*/) { solver.settle(context); });
    runner.by_color(joint_colors, pass(joints.solve));
    runner.by_color(contact_colors, pass(contacts.solve));
    direct([&](ClusterSolver& solver, uint32_t /*index*/) { solver.solve(context); });
    runner.all(body_blocks, pass(bodies.drift));
    direct([&](ClusterSolver& solver, uint32_t /*index*/) {
      solver.advance(context, substep);
      solver.settle(context);
    });
    runner.by_color(joint_colors, pass(joints.relax));
    runner.by_color(contact_colors, pass(contacts.relax));
    direct([&](ClusterSolver& solver, uint32_t /*index*/) { solver.relax(context); });
  }
  runner.all(group.joints.batches.size(), pass(joints.finish));
  runner.all(group.contacts.batches.size(), pass(contacts.finish));
  direct([&](ClusterSolver& solver, uint32_t /*index*/) { solver.finish(context); });
  if (group.pace > 1)
    runner.all(group.contacts.batches.size(),
               [&](uint32_t begin, uint32_t end) { scale_impulses({context, begin, end, 0}, group.pace); });
  runner.all(body_blocks, [&](uint32_t begin, uint32_t end) { finish_bodies({context, begin, end, 0}, scratch); });
}

void Solver::solve_alone(const Group& group, const uint32_t* bodies, Scratch& scratch) {
  Alone runner;
  run_group(group, context_for(group, bodies, scratch.workspace), runner, scratch);
}

void Solver::plan(Workers& workers) {
  settings_ = settings(1);
  survey_.prepare(workers);
  schedule_.update(dynamics_, workers, body_kernels_->lanes);
  survey_.run(schedule_, settings_, workers);
  clusters_.update(dynamics_, schedule_);
  if (cluster_solvers_.size() < clusters_.clusters.size()) cluster_solvers_.resize(clusters_.clusters.size());
  for (uint32_t group = 0; group < schedule_.groups.size(); ++group)
    schedule_.groups[group].clusters = clusters_.of_group(group);
}

// The rows that the kernels write. Only a world that has been in a snapshot pays for this.
void Solver::note_writes(Workers& workers) {
  Dynamics& state = dynamics_;
  const auto note = [&](auto& table, const auto& items, const auto& row_of) {
    if (!table.takes_notes()) return;
    if (items.size() * 2 > table.size()) return void(table.edit_all());
    workers.for_pieces(uint32_t(items.size()), 4096, [&](uint32_t begin, uint32_t end, int /*worker*/) {
      for (uint32_t i = begin; i < end; ++i) table.note_written(row_of(items[i]));
    });
  };
  for (const Table<uint32_t>* awake : {&state.awake_dynamic, &state.awake_kinematic}) {
    note(state.space.motions, *awake, std::identity());
    note(state.idle_times, *awake, std::identity());
  }
  const auto id = [](const auto& entry) { return entry.id; };
  note(state.contact_impulses, state.contact_entries.active(), id);
  note(state.pivot_memories, state.joint_entries.active(), id);
  note(state.joint_memories, state.joint_entries.active(), id);
}

void Solver::solve(Workers& workers) {
  scratch_.fit(workers);
  note_writes(workers);
  const std::span<const Group> groups = schedule_.groups;
  for (const Group& group : groups) {
    if (!has_threads || !group.shared) continue;
    const size_t questions = 1 + size_t(dynamics_.settings.substeps) * group.pace * max_bounce_passes;
    if (answers_.size() != questions) answers_ = Array<std::atomic<bool>>(questions);
    for (std::atomic<bool>& answer : answers_) answer.store(false, std::memory_order_relaxed);
    const SolverContext context = context_for(group, schedule_.bodies.data(), scratch_[0].workspace);
    workers.together([&](Workers::Stages& stages, int worker) {
      Together runner(stages, answers_.data(), body_kernels_->lanes);
      run_group(group, context, runner, scratch_[worker]);
    });
  }
  workers.for_pieces(uint32_t(groups.size()), 1, [&](uint32_t index, uint32_t /*end*/, int worker) {
    if (!groups[index].shared) solve_alone(groups[index], schedule_.bodies.data(), scratch_[worker]);
  });
  // Kinematic bodies move last, since every group reads where they started.
  const Table<uint32_t>& kinematic = dynamics_.awake_kinematic;
  workers.for_pieces(uint32_t(kinematic.size()), 512, [&](uint32_t begin, uint32_t end, int worker) {
    solve_alone({.bodies = {begin, end}}, kinematic.data(), scratch_[worker]);
  });
  dynamics_.last_substep = settings_.substep;

  strays.clear();
  overflows.clear();
  for (Scratch& scratch : scratch_) {
    dynamics_.space.broad_phase.list_moved(scratch.renewed);
    scratch.renewed.clear();
    strays.insert(strays.end(), scratch.strays.begin(), scratch.strays.end());
    overflows.insert(overflows.end(), scratch.overflows.begin(), scratch.overflows.end());
    scratch.strays.clear();
    scratch.overflows.clear();
  }
  dynamics_.space.broad_phase.refit(workers);
  std::ranges::sort(strays, {}, &Stray::body);
  std::ranges::sort(overflows);
}

}  // namespace tumble::core::TUMBLE_DIM
