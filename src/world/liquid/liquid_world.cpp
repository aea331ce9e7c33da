// The liquids' stages of the step.
#include "world/liquid/liquid_world.hpp"

#include "world/common/call.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

/// So many particles gain from more threads.
constexpr uint32_t least_shared = 1500;
/// It is idle while no particle has so many times the speed of sleep, if their mean has only this share of that.
constexpr float most_trembling = 4, trembling_share = 0.3f;

uint32_t size_of(const Pool& pool) {
  uint32_t sum = 0;
  for (const PoolMember& member : pool.state.members) sum += member.shape->particles.size();
  return sum;
}

}  // namespace

void LiquidWorld::before_controllers() {
  std::erase_if(slots_, [&](const auto& item) { return !is_own(item.first); });
  for (size_t place = 0; place < world_.state.soft_bodies.size(); ++place) {
    const uint32_t body = world_.state.soft_bodies[place];
    if (is_own(body) && space_.body(body).enabled) emit(body);
  }
}

/// Of one that sleeps.
bool LiquidWorld::is_disturbed(uint32_t body) {
  bool disturbed = false;
  for_blocking(body, [&](uint32_t collider, bool vetoed) {
    const uint32_t other = space_.collider(collider).body;
    if (disturbed || vetoed || !is_stirring(other)) return;
    const Motion& motion = space_.motion(other);
    const float travel =
        (length(motion.velocity) + length(motion.spin) * space_.extent(collider).max_extent) * space_.time_step();
    disturbed = is_near(body, collider, liquid_in(space_, body).spacing + travel);
  });
  return disturbed;
}

void LiquidWorld::find_pools() {
  const auto place_of = [&](uint32_t body) {
    return uint32_t(std::ranges::lower_bound(awake_, body) - awake_.begin());
  };
  sets_.reset(awake_.size());
  shared_.clear();
  for (uint32_t place = 0; place < awake_.size(); ++place) {
    for_blocking(awake_[place], [&](uint32_t collider, bool vetoed) {
      const uint32_t other = space_.collider(collider).body;
      if (vetoed || !space_.body(other).awake) return;
      if (is_own(other))
        sets_.join(place, place_of(other));
      else if (space_.is_dynamic(other))
        shared_.emplace_back(other, place);
    });
  }
  sort_items(shared_);
  for (size_t i = 1; i < shared_.size(); ++i) {
    if (shared_[i].first == shared_[i - 1].first) sets_.join(shared_[i].second, shared_[i - 1].second);
  }
  numbers_.assign(awake_.size(), none);
  for (uint32_t place = 0; place < awake_.size(); ++place) {
    const uint32_t body = awake_[place];
    uint32_t& pool = numbers_[sets_.find(place)];
    if (pool == none) {
      if (pools_.size() == pool_count_) pools_.push_back(std::make_unique<Pool>());
      PoolState& state = pools_[pool = uint32_t(pool_count_++)]->state;
      state.dynamics = &world_.graph;
      state.kernels = &liquid_kernels_for(world_.simd);
      state.up = world_.state.up;
      state.frame = frame_of(space_, body);
      state.members.clear();
    }
    pools_[pool]->state.members.push_back(
        {body, space_.body(body).first_collider, &liquid_in(space_, body), pools_[pool]->state.frame});
  }
  members_.resize(awake_.size());
  for (const std::unique_ptr<Pool>& pool : pools()) {
    for (const PoolMember& member : pool->state.members) members_[place_of(member.body)] = &member;
  }
}

void LiquidWorld::run_pools() {
  for (const std::unique_ptr<Pool>& pool : pools()) {
    add_movers(pool->state);
    pool->state.workers = size_of(*pool) >= least_shared ? &world_.workers : nullptr;
    if (pool->state.workers != nullptr) pool->run();
  }
  world_.workers.for_pieces(uint32_t(pool_count_), 1, [&](uint32_t index, uint32_t /*end*/, int /*worker*/) {
    if (pools_[index]->state.workers == nullptr) pools_[index]->run();
  });
}

void LiquidWorld::before_solve() {
  Dynamics& graph = world_.graph;
  // Each may wake others.
  for (size_t count = SIZE_MAX; std::exchange(count, graph.awake.dynamic().size()) != graph.awake.dynamic().size();) {
    for (const uint32_t body : world_.state.soft_bodies) {
      if (is_own(body) && is_asleep(space_.body(body)) && is_disturbed(body)) graph.wake(body);
    }
  }
  awake_.clear();
  starts_.clear();
  idle_times_.clear();
  for (const uint32_t body : world_.state.soft_bodies) {
    if (!is_own(body) || !space_.body(body).awake) continue;
    awake_.push_back(body);
    starts_.push_back(space_.motion(body));
    idle_times_.push_back(graph.awake.idle_time(body));
  }
  find_pools();
  run_pools();
  for (const std::unique_ptr<Pool>& pool : pools()) {
    tie_touched(pool->state);
    load_movers(*pool);
  }
  sort_by(DeformableSet::of(world_).facet_loads,
          [](const FacetLoad& load) { return std::pair(load.body, load.facet); });
}

void LiquidWorld::remove_spent(uint32_t body, LiquidState& liquid) {
  Particles& particles = liquid.particles;
  const Position frame = frame_of(space_, body);
  const float limit = max_stray * liquid.spacing;
  numbers_.clear();
  for (uint32_t i = 0; i < particles.size(); ++i) {
    const Vec to = particles.positions[i], from = to - particles.moves[i];
    const auto takes = [&](const nd::Bounds<dim>& drain) {
      return overlap({drain.min - frame, drain.max - frame}, {min(from, to), max(from, to)});
    };
    const bool sound = length_squared(to) < square(limit) && length_squared(particles.velocities[i]) < 1e29f &&
                       particles.pressures[i] <= 1e30f && particles.slacks[i] <= 1e15f;
    if (!sound || particles.ages[i] >= liquid.material.lifetime || std::ranges::any_of(liquid.drains, takes))
      numbers_.push_back(i);
  }
  particles.remove(numbers_);
  for (float& stress : particles.stresses) stress = abs(stress) <= 1e30f ? stress : 0;
}

void LiquidWorld::commit(Pool& pool, const PoolMember& member, bool interpolated) {
  const uint32_t body = member.body;
  LiquidData& data = edit(body);
  LiquidState& liquid = data.liquid;
  pool.store(member, liquid);
  liquid.moved_at = interpolated ? space_.step_count() + 1 : 0;
  liquid.reactions = &member == pool.state.members.data() ? reactions_ : Array<Reaction>();
  remove_spent(body, liquid);

  Motion& motion = space_.write_motions().edit(body);
  motion = {{}, {}, {motion.at.high, motion.at.low, {}}};
  const Position before = space_.center(body);
  const auto [shift, velocity] = recenter(body, data);
  if (max_coordinate(abs(cast<double>(before) + shift)) <= largest_value) shift_by(motion.at, cast<float>(shift));
  motion.velocity = velocity;
  liquid.offset -= cast<double>(space_.center(body)) - cast<double>(before);
  renew_bounds(body, data);

  float most = 0;
  double squares = 0;
  for (const Vec& move : liquid.particles.moves) {
    most = max(length_squared(move), most);
    squares += length_squared(move);
  }
  const auto mean = float(sqrt(squares / max(liquid.particles.size(), 1U)));
  const bool ages = liquid.material.lifetime < infinity && liquid.particles.size() > 0;
  const float fineness = min(liquid.spacing / (default_spacing * space_.units_per_meter()), 1.0f);
  const bool idle = !ages && clamp(mean / trembling_share, sqrt(most) / most_trembling, sqrt(most)) <=
                                 world_.graph.bodies.response(body).sleep_speed * fineness * space_.time_step();
  const auto place = size_t(std::ranges::lower_bound(awake_, body) - awake_.begin());
  world_.graph.awake.write_idle_times().edit(body) = idle ? idle_times_[place] + space_.time_step() : 0;
}

// The rigid solver has let their bodies fall, and those of any that woke too late to take this step.
void LiquidWorld::after_solve(bool interpolated) {
  put_back_responses();
  Array<uint32_t> moved;
  for (const uint32_t body : world_.state.soft_bodies) {
    if (!is_own(body) || !space_.body(body).awake) continue;
    moved.push_back(body);
    const uint32_t* found = std::ranges::lower_bound(awake_, body);
    if (found != awake_.end() && *found == body)
      space_.write_motions().edit(body) = starts_[size_t(found - awake_.begin())];
    else if (world_.graph.is_moving(body))
      space_.write_motions().edit(body) = world_.solver.start_of(body).motion;
  }
  for (const std::unique_ptr<Pool>& pool : pools()) {
    reconcile(*pool);
    for (const PoolMember& member : pool->state.members) commit(*pool, member, interpolated);
  }
  renew_fat_bounds(moved);
}

void LiquidWorld::after_sleep() {
  pools_.resize(pool_count_);
  pool_count_ = 0;
  awake_.clear();
}

}  // namespace tumble::core::TUMBLE_DIM
