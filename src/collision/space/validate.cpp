// The invariants of a space.
#include "collision/space/state.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

bool are_flags_sound(const BodyRecord& body) {
  const bool still = body.type == BodyType::Static;
  return body.identity.serial == 0 || ((!body.awake || (body.enabled && !still)) &&
                                       (!body.hidden || (still && body.enabled && body.first_collider == none)));
}

bool are_counts_right(const SpaceState& space) {
  const auto is_kinematic = [](const BodyRecord& body) {
    return body.identity.serial != 0 && body.type == BodyType::Kinematic;
  };
  const auto is_sensor = [](const ColliderRecord& collider) {
    return collider.identity.serial != 0 && collider.sensor;
  };
  return std::ranges::count_if(space.bodies, is_kinematic) == ptrdiff_t(space.kinematic_count) &&
         std::ranges::count_if(space.colliders, is_sensor) == space.sensor_count;
}

bool are_colliders_listed(const SpaceState& space) {
  uint32_t found = 0;
  for (uint32_t body = 0; body < space.bodies.size(); ++body) {
    uint32_t previous = none;
    for (uint32_t collider = space.bodies[body].first_collider; collider != none; ++found) {
      if (!is_used(space.colliders, collider)) return false;
      const ColliderRecord& record = space.colliders[collider];
      if (record.body != body || record.previous != previous) return false;
      previous = std::exchange(collider, record.next);
    }
    if (previous != space.bodies[body].last_collider) return false;
  }
  return found == space.collider_pool.count();
}

/// The colliders of enabled bodies are in the tree for their type, with their fat bounds, and no others are.
bool are_proxies_right(const SpaceState& space) {
  uint32_t counts[BroadPhase::tree_count] = {};
  for (uint32_t collider = 0; collider < space.colliders.size(); ++collider) {
    const bool present = is_used(space.colliders, collider) && space.bodies[space.colliders[collider].body].enabled;
    if (space.broad_phase.holds(collider) != present) return false;
    if (!present) continue;
    const bool still = space.bodies[space.colliders[collider].body].type == BodyType::Static;
    const uint8_t own = space.broad_phase.tree_of(collider);
    const Tree& tree = space.broad_phase.tree(own);
    const Aabb box = tree.node(tree.leaf_of(collider)).box(int(tree.slot_of(collider)));
    const FatBounds& bounds = space.fat_bounds[collider];
    if (still != (own == BroadPhase::Still) || box != Aabb{bounds.min, bounds.max}) return false;
    ++counts[own];
  }
  return space.broad_phase.tree(0).is_sound(counts[0]) && space.broad_phase.tree(1).is_sound(counts[1]);
}

/// An entry repeats its pair's colliders and their bodies, and is active if either of those is awake.
bool are_entries_right(const SpaceState& space) {
  for (const PairEntry& entry : space.pair_entries.all()) {
    for (int side = 0; side < 2; ++side) {
      const uint32_t collider = entry.collider[side], body = entry.body[side];
      if (collider != space.pairs[entry.id].collider[side] || body != space.colliders[collider].body) return false;
      if (space.bodies[body].awake && !space.pair_entries.is_active(entry.id)) return false;
    }
  }
  return true;
}

}  // namespace

const char* find_fault(const SpaceState& space) {
  if (!fills_pool(space.bodies, space.body_pool) || !fills_pool(space.colliders, space.collider_pool) ||
      !space.pair_entries.holds_only(space.pair_pool.used()))
    return "a list of free slots is wrong";
  if (!std::ranges::all_of(space.bodies, are_flags_sound)) return "a body's flags contradict each other";
  if (!are_counts_right(space)) return "the count of sensors or of kinematic bodies is wrong";
  if (!are_colliders_listed(space)) return "a body's list of colliders is broken";
  const auto first_pair = [&](uint32_t collider) { return space.colliders[collider].first_pair; };
  if (!are_linked(space.pairs, space.pair_pool.count(), &PairRecord::collider, space.colliders.size(), first_pair))
    return "a collider's list of pairs is broken";
  if (!are_entries_right(space)) return "a pair's entry is wrong";
  if (!are_proxies_right(space)) return "the broad phase does not match the colliders";
  bool named = true;
  for (const uint32_t body : space.touched_bodies) named &= body < space.bodies.size();
  for (const uint32_t collider : space.dirty_colliders)
    named &= collider < space.colliders.size() && !space.bodies.empty();
  return named ? nullptr : "a list names what is not there";
}

}  // namespace tumble::core::TUMBLE_DIM
