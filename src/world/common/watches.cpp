#include "world/common/watches.hpp"

#include "base/sort.hpp"
#include "geometry/distance/distance.hpp"
#include "world/common/overlaps.hpp"
#include "world/common/world_base.hpp"

namespace tumble::core::TUMBLE_DIM {

Watches::Watches(WorldBase& world) : world_(world), space_(world.space) {}

void Watches::exchange(uint32_t first, uint32_t second) {
  if (first == second) return;
  std::swap(watches.edit(first), watches.edit(second));
  for (const uint32_t index : {first, second}) space_.set_watch(watches[index].pair, index);
}

Watch& Watches::watch(uint32_t pair) {
  const PairRecord& record = space_.pair(pair);
  if (record.watch == none) {
    space_.set_watch(pair, uint32_t(watches.size()));
    const bool sensor = space_.collider(record.collider[0]).sensor || space_.collider(record.collider[1]).sensor;
    watches.push_back({.pair = pair, .sensor = sensor || space_.collision_only});
  }
  if (record.watch >= lively) exchange(record.watch, lively++);
  return watches.edit(record.watch);
}

bool Watches::may_report(uint32_t collider, uint32_t other) const {
  const ColliderRecord &a = space_.collider(collider), &b = space_.collider(other);
  const Listeners& listeners = world_.events.listeners;
  return a.events || b.events || a.sensor || b.sensor || space_.collision_only ||
         (listeners.any(Topic::ContactBegin, Topic::ContactEnd) &&
          listeners.hear(Topic::ContactBegin, Topic::ContactEnd, parties(collider, other)));
}

void Watches::consider(uint32_t pair) {
  const PairRecord& record = space_.pair(pair);
  const ColliderRecord &a = space_.collider(record.collider[0]), &b = space_.collider(record.collider[1]);
  const bool ruled = !record.overlap_only && space_.has_rules(a, b);
  if (!ruled && record.watch == none && !may_report(record.collider[0], record.collider[1])) return;
  Watch& watched = watch(pair);
  watched.ruled |= ruled;
  watched.fresh = true;
}

void Watches::consider_collider(uint32_t collider) {
  space_.for_pairs(collider, [&](uint32_t pair, int /*side*/) { consider(pair); });
}

void Watches::offer(uint32_t pair) {
  if (space_.pair(pair).watch == none) return consider(pair);
  Watch& watched = watch(pair);
  watched.fresh |= !watched.reported && is_wanted(watched, Topic::ContactBegin, Topic::ContactEnd);
}

void Watches::offer_pairs_of(const Parties& wanted) {
  const auto visit = [&](uint32_t pair, int /*side*/) { offer(pair); };
  for (const Party& party : wanted) {
    if (party.collider.id != 0) return space_.for_pairs(uint32_t(party.collider.id), visit);
    if (party.body.id != 0) return space_.for_body_pairs(uint32_t(party.body.id), visit);
  }
  for (const PairEntry& entry : space_.all_pairs()) offer(entry.id);
}

void Watches::offer_to_newer(const std::shared_ptr<SnapshotToken>& token) {
  bool offered_all = false;
  world_.events.listeners.for_newer(token, [&](const Listeners::Entry& entry) {
    if (offered_all || entry.topic > Topic::ContactEnd || !world_.exist(entry.wanted)) return;
    offer_pairs_of(entry.wanted);
    offered_all = std::ranges::all_of(entry.wanted,
                                      [](const Party& party) { return party.collider.id == 0 && party.body.id == 0; });
  });
}

void Watches::pair_ending(uint32_t pair) {
  const uint32_t index = space_.pair(pair).watch;
  if (index == none) return;
  if (watches[index].reported) endings.push_back({reported_parties(watches[index]), watches[index].sensor});
  if (index < lively) exchange(index, --lively);
  exchange(space_.pair(pair).watch, uint32_t(watches.size() - 1));
  watches.pop_back();
  space_.set_watch(pair, none);
}

Parties Watches::parties(uint32_t collider, uint32_t other) const {
  const auto party = [&](uint32_t index) {
    const ColliderRecord& record = space_.collider(index);
    return Party{mark_of(index, record.identity), world_.body_mark(record.body), record.filter.category,
                 record.filter.group};
  };
  return {party(collider), party(other)};
}

Parties Watches::reported_parties(const Watch& watch) const {
  const uint32_t* collider = space_.pair(watch.pair).collider;
  Parties found = parties(collider[0], collider[1]);
  for (size_t side = 0; side < 2; ++side) {
    found[side].category = watch.category[side];
    found[side].group = watch.group[side];
  }
  if (watch.sensor_is_second) std::swap(found[0], found[1]);
  return found;
}

void Watches::name_sides(const Parties& parties, Phase phase, nd::PairEvent<dim>& event) const {
  event.step = space_.step_count();
  event.phase = phase;
  world_.assign(event.a, parties[0].collider);
  world_.assign(event.b, parties[1].collider);
  world_.assign(event.body_a, parties[0].body);
  world_.assign(event.body_b, parties[1].body);
}

bool Watches::is_wanted(const Watch& watch, Topic first, Topic last) const {
  const uint32_t* collider = space_.pair(watch.pair).collider;
  const ColliderRecord &a = space_.collider(collider[0]), &b = space_.collider(collider[1]);
  const auto lets = [](uint64_t mask, uint64_t category) { return mask == all_categories || (mask & category) != 0; };
  if (!lets(a.event_mask, b.filter.category) || !lets(b.event_mask, a.filter.category)) return false;
  const Listeners& listeners = world_.events.listeners;
  return watch.sensor || a.events || b.events ||
         (listeners.any(first, last) && listeners.hear(first, last, parties(collider[0], collider[1])));
}

// Many pairs are sorted sooner as bits.
void Watches::sort_due() {
  const size_t words = space_.state().pairs.size() / 64 + 1;
  if (due_.size() * 16 < words) return sort_items(due_);
  uint64_t* bits = at_least(due_bits_, words);
  for (const uint32_t pair : due_) bits[pair / 64] |= uint64_t{1} << pair % 64;
  due_.clear();
  for (uint32_t word = 0; word < words; ++word) {
    for (uint64_t left = std::exchange(bits[word], 0); left != 0; left &= left - 1)
      due_.push_back(word * 64 + uint32_t(std::countr_zero(left)));
  }
}

/// Whether it has a stay event though nothing moves. Between static bodies, that is only for a listener.
bool Watches::keeps_telling(const Watch& watch) const {
  if (!watch.sensor || !watch.reported) return false;
  const auto [a, b] = space_.pair_entry(watch.pair).body;
  return space_.body(a).type != BodyType::Static || space_.body(b).type != BodyType::Static || space_.collision_only ||
         world_.events.listeners.any(Topic::SensorStay, Topic::SensorStay);
}

// A pair that is watched only for its rules needs them only while it has contacts, and nobody asks whether it touches.
bool Watches::is_of_interest(const Watch& watch, bool for_rules) const {
  const PairRecord& record = space_.pair(watch.pair);
  if (for_rules) return record.first_contact != none || record.passing || watch.accepted;
  const auto [a, b] = record.collider;
  return watch.touching || space_.collider(a).hooks || space_.collider(b).hooks || may_report(a, b);
}

std::span<const uint32_t> Watches::find_due(bool only_ruled) {
  due_.clear();
  const auto look_at = [&](const Watch& watch) {
    if (watch.vetoed || (only_ruled && !watch.ruled)) return;
    if (watch.ruled && !watch.fresh && !watch.reported && !is_of_interest(watch, only_ruled)) return;
    if (watch.fresh || keeps_telling(watch) || is_stirring(space_.pair_entry(watch.pair))) due_.push_back(watch.pair);
  };
  const std::span<const PairEntry> active = space_.active_pairs();
  const bool all =
      watches.size() - lively <= active.size() || world_.events.listeners.any(Topic::SensorStay, Topic::SensorStay);
  std::for_each_n(watches.begin(), all ? watches.size() : lively, look_at);
  for (const PairEntry& entry : all ? active.first(0) : active) {
    if (const uint32_t index = space_.pair(entry.id).watch; index != none && index >= lively) look_at(watches[index]);
  }
  sort_due();
  return due_;
}

// A solid pair's contacts sleep with its dynamic body, whatever a kinematic one beside it does.
bool Watches::is_stirring(const PairEntry& entry) const {
  return space_.body(entry.body[1]).awake || (space_.body(entry.body[0]).awake && space_.pair(entry.id).overlap_only);
}

PairMotion Watches::start(uint32_t pair) const {
  const auto [a, b] = space_.pair_entry(pair).body;
  return {world_.start_of(a), world_.start_of(b)};
}

void Watches::describe_overlap(uint32_t pair, ContactEvent& event) {
  const uint32_t* collider = space_.pair(pair).collider;
  const ColliderRecord &a = space_.collider(collider[0]), &b = space_.collider(collider[1]);
  const PairMotion now = motion_of(space_, pair), before = start(pair);
  // What has passed right through is described as it was on its way in.
  const PairMotion& motion = watch(pair).touching ? now : before;
  const Pose pose_a = center_pose(motion[0]) * a.from_center, pose_b = center_pose(motion[1]) * b.from_center;
  const float margin = margin_of(space_, pair);
  const Vec travel = offset_between(now[0].at, now[1].at) - offset_between(motion[0].at, motion[1].at);
  const Geometry &shape_a = space_.geometry(collider[0]), &shape_b = space_.geometry(collider[1]);
  collide({.a = &shape_a,
           .b = &shape_b,
           .b_in_a = relative_pose(pose_a, pose_b),
           .motion = inverse(pose_a.rotation) * travel,
           .margin = margin},
          scratch_);

  const Position center = center_pose(motion[1]).position;
  ContactPatch deepest;
  for (const Manifold& manifold : scratch_.manifolds) {
    ContactPatch patch{.normal = pose_a.rotation * manifold.normal,
                       .count = manifold.count,
                       .part = {manifold.part_a, manifold.part_b}};
    for (int i = 0; i < manifold.count; ++i) {
      patch.arms[i] =
          (pose_b.position - center) + pose_a.rotation * manifold.points[i].anchor - patch.normal * manifold.radius;
      patch.separations[i] = manifold.points[i].separation;
    }
    if (deepest.count == 0 || patch.separation() < deepest.separation()) deepest = patch;
  }
  if (deepest.count == 0) {
    const std::optional<Closest> closest = find_closest(shape_a, pose_a, shape_b, pose_b);
    if (!closest) return;
    deepest = {
        closest->normal, 1, {closest->point_b - center}, {closest->distance}, {closest->part_a, closest->part_b}};
  }
  describe(space_, space_.pair(pair).collider, deepest, motion, event);
}

void Watches::add_event(const Parties& parties, bool sensor, Phase phase, uint32_t pair) {
  if (sensor) {
    return name_sides(parties, phase, world_.events.add_sensor_event(phase, parties));
  }
  ContactEvent event;
  name_sides(parties, phase, event);
  event.first = phase == Phase::Begin;
  if (phase != Phase::End && !(world_.soft && world_.soft->describe(pair, event)))
    space_.pair(pair).overlap_only ? describe_overlap(pair, event) : world_.describe_contact(pair, event);
  world_.events.add(std::move(event), parties);
}

void Watches::report_touch(Watch& watch) {
  if (watch.reported) {
    const bool stays = keeps_telling(watch) || is_stirring(space_.pair_entry(watch.pair));
    if (stays && is_wanted(watch, Topic::ContactStay, Topic::ContactStay))
      add_event(reported_parties(watch), watch.sensor, Phase::Stay, watch.pair);
    return;
  }
  if (!is_wanted(watch, Topic::ContactBegin, Topic::ContactEnd)) return;
  const uint32_t* collider = space_.pair(watch.pair).collider;
  for (int side = 0; side < 2; ++side) {
    watch.category[side] = space_.collider(collider[side]).filter.category;
    watch.group[side] = space_.collider(collider[side]).filter.group;
  }
  watch.sensor_is_second = !space_.collider(collider[0]).sensor && space_.collider(collider[1]).sensor;
  watch.reported = watch.touching;
  add_event(reported_parties(watch), watch.sensor, Phase::Begin, watch.pair);
  if (!watch.touching) add_event(reported_parties(watch), watch.sensor, Phase::End, none);
}

// Ends come first, so that what steps from one zone to the next leaves before it enters.
void Watches::report() {
  for (const uint32_t pair : find_due(false)) {
    Watch& watched = watch(pair);
    if (!space_.pair(pair).overlap_only)
      world_.judge_contact(watched);
    else if ((watched.fresh || is_stirring(space_.pair_entry(pair))) && !(world_.soft && world_.soft->judge(watched)))
      judge_overlap(world_, watched);
    if (!watched.reported || watched.touching) continue;
    endings.push_back({reported_parties(watched), watched.sensor});
    watched.reported = watched.touched = false;
  }
  for (const Ending& ending : endings) add_event(ending.parties, ending.sensor, Phase::End, none);
  endings.clear();
  // In a level's first step all overlaps begin at once, and mere doubling would touch twice the memory.
  if (std::vector<SensorEvent>& events = world_.events.arrays.sensors;
      events.capacity() == 0 && space_.sensor_count() > 0) {
    const auto has_event = [&](uint32_t pair) { return watch(pair).sensor && watch(pair).touched; };
    events.reserve(size_t(std::ranges::count_if(due_, has_event)));
  }
  for (const uint32_t pair : due_) {
    Watch& watched = watch(pair);
    if (watched.touched) report_touch(watched);
    watched.fresh = false;
  }
  for (uint32_t index = lively; index-- > 0;) {
    const Watch& watched = watches[index];
    const bool is_due = watched.fresh || keeps_telling(watched) || is_stirring(space_.pair_entry(watched.pair));
    if (!is_due || watched.vetoed) exchange(index, --lively);
  }
}

}  // namespace tumble::core::TUMBLE_DIM
