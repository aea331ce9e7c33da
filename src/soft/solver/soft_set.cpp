#include "soft/solver/soft_set.hpp"

#include "base/sort.hpp"

namespace tumble::core::TUMBLE_DIM {

void SoftSet::use(Simd simd) {
  scene.kernels = &soft_kernels_for(simd);
  scene.narrow = scene.kernels->lanes > 8 && is_supported(Simd::Avx2) ? &soft_kernels_for(Simd::Avx2) : scene.kernels;
}

bool SoftSet::is_coupled(const SoftEntry& entry) const {
  const Space& space = scene.dynamics->space;
  const auto yields = [&](uint32_t body) {
    return body != none && space.is_dynamic(body) && space.body(body).enabled && !space.is_soft(body);
  };
  return std::ranges::any_of(entry.links,
                             [&](const SoftLink& link) { return yields(space.collider(link.collider).body); }) ||
         std::ranges::any_of(entry.next->soft.setup.pins, [&](const Pin& pin) { return yields(pin.body.index); });
}

void SoftSet::begin(std::span<SoftEntry> entries, Workers& workers) {
  // One crumpled cloth would else keep its megabytes for the life of the world.
  if (entries.empty() && !entries_.empty()) {
    clusters_.clear();
    scratch_.fit(workers);
    for (int worker = 0; worker < workers.count(); ++worker) scratch_[worker] = {};
  }
  entries_.clear();
  for (SoftEntry& entry : entries) entries_.push_back(&entry);
  sort_by(entries_, [](const SoftEntry* entry) { return std::pair(entry->cluster, entry->body); });
  free_.clear();
  coupled_.clear();
  for (uint32_t first = 0, end = 0; first < entries_.size(); first = end) {
    bool coupled = false;
    uint32_t particles = 0;
    for (; end < entries_.size() && entries_[end]->cluster == entries_[first]->cluster; ++end) {
      coupled |= is_coupled(*entries_[end]);
      particles += entries_[end]->shape->model->size();
    }
    (coupled ? coupled_ : free_).push_back({{first, end}, particles});
  }
  if (clusters_.size() < coupled_.size() || clusters_.size() > 2 * coupled_.size() + 16)
    clusters_.resize(coupled_.size());
  solve_free(workers);
}

void SoftSet::solve_free(Workers& workers) {
  scratch_.fit(workers);
  size_t total = 0;
  for (const Job& job : free_) total += job.particles;
  const auto is_shared = [&](const Job& job) {
    return workers.count() > 1 && job.is_large() && job.particles > total / size_t(2 * workers.count());
  };
  for (const Job& job : free_) {
    if (!has_threads || !is_shared(job)) continue;
    SoftCluster& cluster = *scratch_[0].cluster;
    cluster.open(scene, job.entries.of(entries_), nullptr);
    workers.together([&](Workers::Stages& stages, int /*worker*/) {
      Runner runner(stages, nullptr, scene.kernels->lanes);
      cluster.run(runner);
    });
  }
  workers.for_pieces(uint32_t(free_.size()), 1, [&](uint32_t index, uint32_t /*end*/, int worker) {
    if (is_shared(free_[index])) return;
    Runner alone;
    scratch_[worker].cluster->open(scene, free_[index].entries.of(entries_), nullptr);
    scratch_[worker].cluster->run(alone);
  });
}

void SoftSet::plan(Grouping& grouping, Workers& workers) {
  for (Job& job : coupled_) job.group = grouping.group_of_body[entries_[job.entries.begin]->body];
  sort_by(coupled_, [](const Job& job) { return std::pair(job.group, job.entries.begin); });
  uint32_t particles = 0, last = none;
  for (const Job& job : coupled_) {
    if (job.group == none) break;
    particles = (std::exchange(last, job.group) == job.group ? particles : 0) + job.particles;
    grouping.groups[job.group].posed = true;
    grouping.groups[job.group].shared |= workers.count() > 1 && particles >= least_shared_particles;
  }
}

Range SoftSet::jobs_of(uint32_t group) const {
  const auto found = std::ranges::equal_range(coupled_, group, {}, &Job::group);
  return {uint32_t(found.begin() - coupled_.begin()), uint32_t(found.end() - coupled_.begin())};
}

bool SoftSet::open(const SolverContext& context, const Group& /*group*/, uint32_t group_index, int /*workspace*/) {
  const Range jobs = jobs_of(group_index);
  for (uint32_t index = jobs.begin; index < jobs.end; ++index)
    clusters_[index].cluster->open(scene, coupled_[index].entries.of(entries_), &context);
  return jobs.size() > 0;
}

/// Calls `work(cluster, runner)`, with a runner that is shared only for a large one.
template <class Work>
void SoftSet::for_clusters(GroupStep& step, const Work& work) {
  const Range jobs = jobs_of(step.group_index);
  step.runner.each(jobs.size(), [&](uint32_t index) {
    Runner alone;
    if (!coupled_[jobs.begin + index].is_large()) work(*clusters_[jobs.begin + index].cluster, alone);
  });
  for (uint32_t index = jobs.begin; index < jobs.end; ++index) {
    if (coupled_[index].is_large()) work(*clusters_[index].cluster, step.runner);
  }
}

bool SoftSet::prepare(GroupStep& step) {
  for_clusters(step, [](SoftCluster& cluster, Runner& runner) { cluster.load(runner); });
  return false;
}

void SoftSet::solve(GroupStep& step) {
  for_clusters(step, [&](SoftCluster& cluster, Runner& runner) { cluster.advance(runner, step.substep); });
}

void SoftSet::relax(GroupStep& step) {
  const Range jobs = jobs_of(step.group_index);
  step.runner.each(jobs.size(), [&](uint32_t index) { clusters_[jobs.begin + index].cluster->relax(); });
}

bool SoftSet::measure(GroupStep& /*step*/) { return true; }

// A body's joints and contacts answer to its load a substep late, so it gives as it would on a soft constraint.
void SoftSet::report(const GroupStep& step, Array<Strain>& strains) {
  const SolverSettings& settings = step.context.settings;
  const Range jobs = jobs_of(step.group_index);
  for (uint32_t index = jobs.begin; index < jobs.end; ++index) {
    for (const Proxy& proxy : clusters_[index].cluster->proxies()) {
      if (proxy.slot == none) continue;
      const float allowed = step.context.frames[proxy.slot].length_scale * settings.tolerance * tuning::joint_tolerance;
      if (const float error = length(proxy.give.linear) / allowed; error > 0.01f)
        strains.push_back({{proxy.slot, proxy.slot}, error, StrainKind::OfJoint});
    }
  }
}

void SoftSet::finish(GroupStep& step) {
  for_clusters(step, [](SoftCluster& cluster, Runner& runner) { cluster.store(runner); });
}

}  // namespace tumble::core::TUMBLE_DIM
