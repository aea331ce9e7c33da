// The portable form of what every kind of world has: bodies, colliders, pairs and their watches.
#include "world/common/call.hpp"

#include "base/tuning.hpp"
#include "world/portable/form.hpp"

namespace tumble::core::TUMBLE_DIM {

TUMBLE_CHOICES(BodyType::Dynamic)
TUMBLE_CHOICES(Combine::Max)
TUMBLE_FIELDS(BodyRecord, first_collider, last_collider, type, enabled, hidden, awake, touched, dominance, local_center,
              center_rest, identity)
TUMBLE_FIELDS(Placement, high, low, rotation)
#if TUMBLE_DIMENSIONS == 2
TUMBLE_FIELDS(Motion, velocity, spin, at, rough_angle)
#else
TUMBLE_FIELDS(Motion, velocity, spin, at)
#endif
TUMBLE_FIELDS(Filter, category, mask, group)
TUMBLE_FIELDS(MaterialList, first, count)
TUMBLE_FIELDS(ColliderRecord::Given, density, friction, restitution, rolling_resistance, mass)
TUMBLE_FIELDS(ColliderRecord, body, shape, from_center, friction, restitution, first_pair, next, previous, sensor,
              response, events, hooks, soft, filter, event_mask, one_way, surface_velocity, rolling_resistance,
              material, facet_materials, given, local_position, density, identity)
TUMBLE_FIELDS(Extent, center, half, rounding, radius, max_extent, margin)
TUMBLE_FIELDS(FatBounds, low, high)
TUMBLE_FIELDS_WITH_LIMITS(Aabb, low, high)
TUMBLE_FIELDS_WITH_LIMITS(PairCache, offset, rotation, allowance, max_extent, radial)
TUMBLE_FIELDS(MaterialPairRecord, a, b, friction, restitution, rolling_resistance, stiffness, damping, surface_velocity,
              friction_stiffness, friction_damping)

inline void code(Coder& coder, Mark& mark) {
  auto& [id, serial] = mark;
  coder(id);
  if (coder.reading()) serial = id != 0 ? read_serial : 0;
}

TUMBLE_FIELDS(Party, collider, body, category, group)
TUMBLE_FIELDS(Ending, parties, sensor)

Array<uint8_t> code_pool(Coder& coder, IndexPool& pool) {
  auto [free_slots, end] = StateAccess::members<2>(pool);
  end = coder.count(end);
  coder(free_slots);
  Array<uint8_t> used = pool.used();
  coder.require(used.size() == end && free_slots.size() <= end, "a list of free slots is wrong");
  return used;
}

void code_name(Coder& coder, Names& names, uint32_t& key) {
  const std::string_view name = coder.text(coder.reading() ? "" : names.get(key));
  if (coder.reading()) names.set(key = Names::unnamed, name);
}

bool code_identity(Coder& coder, Identity& identity, Names& names, bool used) {
  auto& [serial, user_data, generation, name] = identity;
  coder(generation);
  if (!used) return false;
  if (coder.reading()) serial = read_serial;
  coder(user_data);
  code_name(coder, names, name);
  return coder.require(generation != 0, "an id is not one that a world gives");
}

namespace {

bool is_surface(float friction, float restitution, float rolling_resistance) {
  return min(min(friction, restitution), rolling_resistance) >= 0 && restitution <= 1;
}

void code_materials(Coder& coder, Materials& materials, Names& names) {
  auto& [records, pairs, lists] = materials;
  code_rows(coder, records, [&](MaterialRecord& record) {
    auto& [name, density, friction, restitution, rolling_resistance, friction_combine, restitution_combine] = record;
    code_name(coder, names, name);
    coder(density, friction, restitution, rolling_resistance, friction_combine, restitution_combine);
    coder.require(density >= 0 && is_surface(friction, restitution, rolling_resistance), "a material is out of range");
  });
  coder(pairs, lists);
  bool sound = !records.empty();
  for (size_t i = 0; i < pairs.size(); ++i)
    sound &= max(pairs[i].a, pairs[i].b) < records.size() && (i == 0 || pairs[i - 1].key() < pairs[i].key());
  for (const uint32_t material : lists) sound &= material < records.size();
  coder.require(sound, "a material is missing");
}

void code_layers(Coder& coder, Layers& layers, Names& names) {
  auto& [keys, apart] = layers;
  code_rows(coder, keys, [&](uint32_t& key) { code_name(coder, names, key); });
  coder(apart);
  coder.require(keys.size() < Layers::capacity && (apart.empty() || apart.size() == Layers::capacity),
                "the number of layers is wrong");
}

void code_bodies(Coder& coder, SpaceState& space) {
  space.kinematic_count = 0;
  code_slots(coder, space.body_pool, space.bodies, space.names, [&](uint32_t body, BodyRecord& record) {
    Motion& motion = coder.reading() ? put(space.motions, body) : space.motions.edit(body);
    coder(record, motion);
    if (coder.reading()) space.names.set_owner(record.identity.name, body);
    space.kinematic_count += record.type == BodyType::Kinematic ? 1 : 0;
    coder.require(is_in_range(motion.at.high) && is_in_range(motion.at.low) && is_in_range(motion.velocity) &&
                      is_in_range(motion.spin) && is_in_range(record.local_center) && is_in_range(record.center_rest),
                  "a body is too far out or too fast");
  });
  space.motions.resize(space.bodies.size());
  for (BodyRecord& record : space.bodies.edit_all()) record.enabled &= record.identity.serial != 0;
}

bool is_sound(const SpaceState& space, const ColliderRecord& record, const Extent& extent, const FatBounds& bounds) {
  const MaterialList& list = record.facet_materials;
  return record.material < space.materials.records.size() &&
         uint64_t{list.first} + list.count <= space.materials.lists.size() && record.density >= 0 &&
         is_surface(record.friction, record.restitution, record.rolling_resistance) &&
         (!record.is_one_way() || is_unit(record.one_way)) && is_in_range(record.local_position) &&
         record.from_center.position == record.local_position - space.bodies[record.body].local_center &&
         is_in_range(extent.center) && is_in_range(extent.half) && is_in_range(extent.radius) &&
         min(min(min_coordinate(extent.half), extent.rounding), min(extent.radius, extent.max_extent)) >= 0 &&
         extent.margin >= tuning::least_margin * space.units_per_meter &&
         extent.margin <= tuning::most_margin * space.units_per_meter && is_finite(bounds.min) &&
         is_finite(bounds.max) && min_coordinate(bounds.max - bounds.min) >= 0;
}

/// The trees are built anew, since nothing depends on their arrangement.
void code_proxy(Coder& coder, SpaceState& space, uint32_t collider) {
  const Aabb box{space.fat_bounds[collider].min, space.fat_bounds[collider].max};
  const bool still = space.bodies[space.colliders[collider].body].type == BodyType::Static;
  BroadPhase& broad_phase = space.broad_phase;
  if (coder.reading()) broad_phase.add(collider, still ? BroadPhase::Still : BroadPhase::Moving, box);
  auto& proxy = StateAccess::proxies(broad_phase).edit(collider);
  bool outdated = proxy.known != box;
  coder(proxy.moved, outdated);
  if (outdated)
    coder(proxy.known);
  else
    proxy.known = box;
}

void code_colliders(Coder& coder, SpaceState& space, ShapeForm& shapes) {
  for (ColliderRecord& record : space.colliders.edit_all()) {
    if (record.identity.serial != 0) record.shape = shapes.place_of(space.shapes.shape(record.shape));
  }
  shapes.code_list(coder);
  space.sensor_count = 0;
  code_slots(coder, space.collider_pool, space.colliders, space.names, [&](uint32_t collider, ColliderRecord& record) {
    Extent& extent = coder.reading() ? put(space.extents, collider) : space.extents.edit(collider);
    FatBounds& bounds = coder.reading() ? put(space.fat_bounds, collider) : space.fat_bounds.edit(collider);
    coder(record, extent);
    if (!coder.require(is_used(space.bodies, record.body) && shapes.at(record.shape) != nullptr,
                       "a collider lacks its body or its shape"))
      return;
    const BodyRecord& body = space.bodies[record.body];
    if (body.enabled) coder(bounds);
    if (!coder.require(is_sound(space, record, extent, bounds), "a collider is out of range")) return;
    if (body.enabled) code_proxy(coder, space, collider);
    if (!coder.reading()) return;
    record.shape = space.shapes.retain(*shapes.at(record.shape));
    space.sensor_count += record.sensor ? 1 : 0;
    coder.require(record.soft == (space.shapes.geometry(record.shape).type == ShapeType::Soft) &&
                      (!record.soft || body.type == BodyType::Dynamic),
                  "a soft body is wrong");
    coder.require(body.type != BodyType::Dynamic || !is_boundless(space.shapes.geometry(record.shape)),
                  "a dynamic body has a plane or a heightfield");
  });
  space.extents.resize(space.colliders.size());
  space.fat_bounds.resize(space.colliders.size());
  // A dirty collider may have been removed since, and its body is still looked up.
  for (ColliderRecord& record : space.colliders.edit_all()) {
    if (record.identity.serial == 0) record.body = 0;
  }
  if (!coder.reading()) return;
  StateAccess::moved(space.broad_phase).erase_if([&](uint32_t collider) {
    return !StateAccess::proxies(space.broad_phase)[collider].moved;
  });
  space.broad_phase.refit();
}

/// The order of the watches decides nothing, so each goes with its pair.
void code_watch(Coder& coder, WatchState& state, uint32_t its_pair, uint32_t& place) {
  Table<Watch>& watches = state.watches;
  bool watched = place != none;
  coder(watched);
  if (!watched) return;
  if (coder.reading()) put(watches, place = uint32_t(watches.size())).pair = its_pair;
  if (coder.reading()) state.lively = uint32_t(watches.size());
  auto& [pair, sensor, ruled, vetoed, accepted, fresh, touched, touching, reported, sensor_is_second, category, group] =
      watches.edit(place);
  coder(sensor, ruled, vetoed, accepted, fresh, touched, touching, reported, sensor_is_second, category, group);
}

void code_pairs(Coder& coder, SnapshotData& data) {
  SpaceState& space = data.space;
  const Array<uint8_t> used = code_pool(coder, space.pair_pool);
  space.pairs.resize(used.size());
  code_partition(coder, space.pair_entries, used, [&](PairEntry& entry) {
    auto& [cache, bodies, colliders, id] = entry;
    auto& [ends, links, first_contact, watch, overlap_only, passing] = space.pairs.edit(id);
    coder(cache, ends, links, first_contact, overlap_only, passing);
    code_watch(coder, data.watches, id, watch);
    for (int side = 0; side < 2; ++side) {
      if (!coder.require(space.broad_phase.holds(ends[side]), "a pair lacks a collider")) return;
      colliders[side] = ends[side];
      bodies[side] = space.colliders[ends[side]].body;
    }
    const bool may_be_solid = !data.collision_only && space.bodies[bodies[1]].type == BodyType::Dynamic;
    coder.require(bodies[0] != bodies[1] && (overlap_only ? first_contact == none : may_be_solid),
                  "a pair cannot exist");
  });
}

}  // namespace

void code_space(Coder& coder, SnapshotData& data, ShapeForm& shapes) {
  SpaceState& space = data.space;
  static_assert(
      count_fields<SpaceState>() == 24 && count_fields<WatchState>() == 3 && count_fields<SnapshotData>() == 6,
      "a new field needs a place in the portable form");
  coder(space.step_count, space.units_per_meter, space.in_pixels, space.time_step, space.unscreened);
  coder.require(space.units_per_meter >= 1e-6f && space.units_per_meter <= 1e6f &&
                    (data.collision_only ? space.time_step == 0 : space.time_step >= 1e-7f && space.time_step <= 1e4f),
                "the units or the step's length are out of range");
  code_materials(coder, space.materials, space.names);
  code_layers(coder, space.layers, space.names);
  code_bodies(coder, space);
  code_colliders(coder, space, shapes);
  coder.require(!data.collision_only || std::ranges::none_of(space.colliders, &ColliderRecord::soft),
                "a soft body is wrong");
  code_pairs(coder, data);
  coder(space.touched_bodies, space.dirty_colliders, data.watches.endings);
  if (!coder.reading() || !coder.ok()) return;

  const char* fault = find_fault(space);
  coder.require(fault == nullptr, fault);
  for (const BodyRecord& body : space.bodies)
    coder.require(!data.collision_only || !(body.awake || body.hidden), "a body's flags contradict each other");
}

}  // namespace tumble::core::TUMBLE_DIM
