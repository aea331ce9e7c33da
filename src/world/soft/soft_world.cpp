// The soft bodies' stages of the step.
#include "world/soft/soft_world.hpp"

#include "base/sort.hpp"
#include "world/common/call.hpp"

namespace tumble::core::TUMBLE_DIM {

SoftWorld::SoftWorld(SimulatedWorld& world) : DeformableKind(world, kind) {
  set_.scene.dynamics = &world.graph;
  set_.use(world.simd);
  world.constraint_sets.all[0] = &set_;
}

void SoftWorld::equip(SimulatedWorld& world) {
  of(world);
  world.state.equip[kind] = equip;
}

SoftWorld::Slot& SoftWorld::slot(uint32_t body) {
  if (body >= slots_.size()) slots_.resize(body + 1);
  if (!std::exchange(slots_[body].used, true)) slotted_.push_back(body);
  return slots_[body];
}

const SoftEntry* SoftWorld::entry_of(uint32_t body) const {
  return body < slots_.size() && slots_[body].entry != none ? &entries_[slots_[body].entry] : nullptr;
}

/// One with the model and the setup of the body's present shape.
std::shared_ptr<SoftData> SoftWorld::take_shape(uint32_t body) {
  // Snapshots that are kept for good would otherwise make the search ever longer.
  constexpr size_t most_kept = 256;
  Array<std::shared_ptr<SoftData>>& shapes = slot(body).shapes;
  const auto is_free = [](const std::shared_ptr<SoftData>& data) { return data.use_count() == 1; };
  std::shared_ptr<SoftData>* found = std::ranges::find_if(shapes, is_free);
  std::shared_ptr<SoftData> taken = found != shapes.end() ? std::move(*found) : share<SoftData>();
  if (found != shapes.end()) shapes.erase(found);
  if (shapes.size() >= most_kept || (std::ranges::count_if(shapes, is_free) > 1 && space_.step_count() % 64 == 0))
    shapes.erase(shapes.size() >= most_kept ? shapes.begin() : std::ranges::find_if(shapes, is_free));
  const SoftShape& present = soft_of(space_, body);
  taken->soft.model = present.model;
  taken->soft.setup = present.setup;
  taken->soft.tethers = present.tethers;
  return shapes.emplace_back(std::move(taken));
}

void SoftWorld::prune() {
  slotted_.erase_if([&](uint32_t body) {
    if (!is_own(body)) slots_[body] = {};
    return !slots_[body].used;
  });
}

void SoftWorld::wind_reel(SoftEntry& entry) {
  const SoftShape& rope = soft_of(space_, entry.body);
  entry.reel_lag = 0;
  if (rope.model->type() != SoftType::Rope || rope.setup.material.reel_speed == 0) return;
  SoftDraft draft = draft_of(rope, mass_of(entry.body));
  const float change = reel(draft, rope.setup.material.reel_speed * space_.time_step()), mass = draft.mass;
  if (abs(change) < 1e-5f * draft.recipe.spacing) return;
  if (const Result<std::shared_ptr<SoftData>> built = build_shape(std::move(draft))) {
    install(entry.body, *built, mass, false);
    entry.reel_lag = -change;
  }
}

void SoftWorld::enter(uint32_t body) {
  if (entries_.size() == entry_count_) entries_.emplace_back();
  SoftEntry& entry = entries_[slot(body).entry = uint32_t(entry_count_++)];
  entry.id = make_id(body, space_.body(body).identity);
  entry.body = body;
  entry.collider = space_.body(body).first_collider;
  wind_reel(entry);
  entry.shape = &soft_of(space_, body);
  entry.next = take_shape(body);
  entry.next->soft.setup.pins.erase_if([&](const Pin& pin) { return !holds(pin, space_); });
  entry.start = space_.motion(body);
  entry.origin = space_.center(body);
  entry.mass = mass_of(body);
  entry.loads.clear();
  for (const FacetLoad& load :
       std::ranges::equal_range(DeformableSet::of(world_).facet_loads, body, {}, &FacetLoad::body)) {
    if (load.facet >= entry.shape->facet_count()) continue;
    entry.loads.resize(entry.shape->model->size());
    const std::span<const uint32_t> corners = entry.shape->corners_of(load.facet);
    const float share = 1 / float(corners.size());
    for (const uint32_t particle : corners) {
      LiquidLoad& own = entry.loads[particle];
      own.impulse += load.impulse * share;
      own.force += load.force * share;
      own.mass += load.mass * share;
      own.joined += load.joined * share;
    }
  }
  renew_tethers(entry.next->soft);
  link(entry);
}

void SoftWorld::before_solve() {
  Dynamics& graph = world_.graph;
  prune();
  for (const uint32_t body : world_.state.soft_bodies) {
    if (is_own(body) && is_asleep(space_.body(body)) && is_disturbed(body)) graph.wake(body);
  }
  // Each may wake others.
  for (size_t awake = 0; std::exchange(awake, graph.awake.dynamic().size()) != graph.awake.dynamic().size();) {
    for (size_t place = 0; place < world_.state.soft_bodies.size(); ++place) {
      const uint32_t body = world_.state.soft_bodies[place];
      if (is_own(body) && space_.body(body).awake && entry_of(body) == nullptr) enter(body);
    }
  }
  for (SoftEntry& entry : entries()) {
    entry.idle_time = graph.awake.idle_time(entry.body);
    part_merged(entry);
  }
  find_clusters();
  set_.scene.up = world_.state.up;
  set_.begin(entries(), world_.workers);
}

void SoftWorld::commit(SoftEntry& entry, bool interpolated) {
  Dynamics& graph = world_.graph;
  Motion& motion = space_.write_motions().edit(entry.body) = entry.start;
  Array<uint32_t>& overflows = world_.solver.overflows;
  if (!(entry.travel < infinity) || max_coordinate(abs(cast<double>(entry.origin + entry.shift))) > largest_value ||
      std::ranges::count(overflows, entry.body) > 0) {
    motion.stop();
    entry.tears.clear();
    entry.touches.clear();
    if (std::ranges::count(overflows, entry.body) == 0) overflows.push_back(entry.body);
    return;
  }
  motion = {entry.velocity, {}, {motion.at.high, motion.at.low, {}}};
  shift_by(motion.at, entry.shift);
  SoftShape& shape = entry.next->soft;
  shape.motion.moved_at = interpolated ? space_.step_count() + 1 : 0;
  if (!interpolated) shape.motion.moves.clear();
  space_.deform(entry.collider, ShapeData::wrap(entry.next), shape.reach(space_.time_step()));
  const bool idle = entry.travel <= graph.bodies.response(entry.body).sleep_speed * space_.time_step();
  graph.awake.write_idle_times().edit(entry.body) = idle ? entry.idle_time + space_.time_step() : 0;
  move_walkers(entry);
}

void SoftWorld::after_solve(bool interpolated) {
  moved_.clear();
  for (const uint32_t body : world_.state.soft_bodies) {
    if (!is_own(body) || !space_.body(body).awake) continue;
    moved_.push_back(body);
    if (entry_of(body) != nullptr) {
      commit(entries_[slots_[body].entry], interpolated);
    } else if (world_.graph.is_moving(body)) {
      // The sweep has woken it, and the rigid solver has let its body fall.
      space_.write_motions().edit(body) = world_.solver.start_of(body).motion;
    }
  }
  renew_fat_bounds(moved_);
}

void SoftWorld::tear(SoftEntry& entry) {
  const SoftShape& shape = soft_of(space_, entry.body);
  const SoftModel& model = *shape.model;
  sort_by(entry.tears, [](const Tear& tear) { return std::tuple(-tear.excess, tear.particle, tear.other); });
  if (model.type() == SoftType::Rope)
    return void(replace_by(entry.body, cut_rope(shape, mass_of(entry.body), entry.tears[0].other)));
  // The worst go first, and relieve those beside them.
  for (const bool far_end : {false, true}) {
    Array<Slit> slits;
    Array<uint8_t> taken(model.size());
    for (const auto& [excess, particle, other] : entry.tears) {
      if ((taken[particle] | taken[other]) != 0 || excess < entry.tears[0].excess / 2) continue;
      taken[particle] = taken[other] = 1;
      slits.push_back({far_end ? other : particle, shape.motion.positions[other] - shape.motion.positions[particle]});
    }
    if (Array<SoftDraft> parts = slit_cloth(shape, mass_of(entry.body), slits); !parts.empty())
      return void(replace_by(entry.body, std::move(parts)));
  }
}

void SoftWorld::after_sleep() {
  set_.end();
  for (SoftEntry& entry : entries()) {
    slots_[entry.body].entry = none;
    entry.next = nullptr;
    if (!entry.tears.empty()) tear(entry);
  }
  if (entries_.size() > 2 * entry_count_ + 16) entries_.resize(entry_count_);
  entry_count_ = 0;
}

}  // namespace tumble::core::TUMBLE_DIM
