// Which pairs of colliders exist, and which of them the step looks at.
#include "collision/space/space.hpp"
#include "geometry/distance/placed.hpp"

namespace tumble::core::TUMBLE_DIM {

bool Space::filters_allow(uint32_t collider, uint32_t other) const {
  const Filter &a = state_.colliders[collider].filter, &b = state_.colliders[other].filter;
  if (a.group != 0 && a.group == b.group) return a.group > 0;
  return (a.category & b.mask) != 0 && (b.category & a.mask) != 0 && state_.layers.collide(a.category, b.category);
}

bool Space::blocks_from(uint32_t collider, const Vec& normal) const {
  constexpr float steepest = 0.5f;  // The cosine of 60 degrees.
  const ColliderRecord& record = state_.colliders[collider];
  return !record.is_one_way() ||
         dot(state_.motions[record.body].at.rotation * (record.from_center.rotation * record.one_way), normal) >
             steepest;
}

bool Space::types_allow(const ColliderRecord& a, const ColliderRecord& b) const {
  if (is_dynamic(a.body) || is_dynamic(b.body) || collision_only) return true;
  if (a.is_solid() && b.is_solid()) return false;
  // A trigger set into a level should not report the level.
  return state_.bodies[a.body].type != BodyType::Static || state_.bodies[b.body].type != BodyType::Static ||
         (a.sensor && b.sensor);
}

bool Space::may_meet(uint32_t collider, uint32_t other) const {
  const ColliderRecord &a = state_.colliders[collider], &b = state_.colliders[other];
  return a.body != b.body && filters_allow(collider, other) && types_allow(a, b);
}

bool Space::has_rules(const ColliderRecord& a, const ColliderRecord& b) const {
  const auto special = [&](const ColliderRecord& record) {
    return record.hooks || record.is_one_way() || record.surface_velocity != Vec{} || record.rolling_resistance > 0 ||
           record.facet_materials.count > 0;
  };
  const bool outranks = state_.bodies[a.body].dominance != state_.bodies[b.body].dominance;
  return special(a) || special(b) || (outranks && is_dynamic(a.body) && is_dynamic(b.body)) ||
         (!state_.materials.pairs.empty() && state_.materials.find_pair(a.material, b.material) != nullptr);
}

uint32_t Space::find_pair(uint32_t collider, uint32_t other) const {
  // The smaller collider has the shorter list.
  if (state_.extents[other].radius < state_.extents[collider].radius) std::swap(collider, other);
  uint32_t found = none;
  for_pairs(collider,
            [&](uint32_t pair, int side) { found = state_.pairs[pair].collider[1 - side] == other ? pair : found; });
  return found;
}

uint32_t Space::add_pair(uint32_t collider, uint32_t other) {
  TUMBLE_ASSERT(may_meet(collider, other) && find_pair(collider, other) == none);
  if (goes_first(other, collider)) std::swap(collider, other);
  const uint32_t pair = state_.pair_pool.take();
  put(state_.pairs, pair, {.collider = {collider, other}});
  for (int side = 0; side < 2; ++side)
    link_edge(state_.pairs, pair, side, state_.colliders.edit(state_.pairs[pair].collider[side]).first_pair);
  state_.pair_entries.add({.body = {state_.colliders[collider].body, state_.colliders[other].body},
                           .collider = {collider, other},
                           .id = pair});
  // The next search would take it for new.
  state_.broad_phase.forget(other);
  if (observer->minds_pair(collider, other)) observer->pair_added(pair);
  return pair;
}

void Space::remove_pair(uint32_t pair) {
  observer->pair_ending(pair);
  TUMBLE_ASSERT(state_.pairs[pair].first_contact == none && state_.pairs[pair].watch == none);
  for (int side = 0; side < 2; ++side)
    unlink_edge(state_.pairs, pair, side, state_.colliders.edit(state_.pairs[pair].collider[side]).first_pair);
  state_.pair_entries.remove(pair);
  state_.pair_pool.release(pair);
}

void Space::refilter(uint32_t collider) {
  if (!state_.broad_phase.holds(collider)) return;
  for_pairs(collider, [&](uint32_t pair, int side) {
    if (!may_pair(collider, state_.pairs[pair].collider[1 - side])) remove_pair(pair);
  });
  state_.broad_phase.forget(collider);
}

void Space::renew_pairs(uint32_t collider) {
  if (!state_.broad_phase.holds(collider)) return;
  for_pairs(collider, [&](uint32_t pair, int /*side*/) { remove_pair(pair); });
  state_.broad_phase.forget(collider);
}

void Space::invalidate_pairs(uint32_t collider) {
  if (state_.colliders[collider].first_pair == EdgeLinks::end) return;
  for_pairs(collider, [&](uint32_t pair, int /*side*/) { invalidate_pair(pair); });
  state_.dirty_colliders.push_back(collider);
}

void Space::invalidate_pair(uint32_t pair) {
  forget_cache(pair);
  observer->pair_disturbed(pair);
}

void Space::invalidate_pairs_within(uint32_t collider, const Aabb& box) {
  const Pose pose = collider_pose(collider);
  const Placed placed{&geometry(collider), cast<double>(pose.position), pose.rotation};
  for_pairs(collider, [&](uint32_t pair, int side) {
    const uint32_t other = state_.pairs[pair].collider[1 - side];
    const Aabb bounds{state_.fat_bounds[other].min, state_.fat_bounds[other].max};
    // Its bounds may have shrunk away from one that is far from the change.
    if (!overlap(placed.local(bounds), box) &&
        overlap(bounds, {state_.fat_bounds[collider].min, state_.fat_bounds[collider].max}))
      return;
    invalidate_pair(pair);
    state_.dirty_colliders.push_back(other);
  });
}

void Space::find_pairs(Workers& workers) {
  state_.touched_bodies.erase_if([&](uint32_t body) {
    const BodyRecord& record = state_.bodies[body];
    return !std::exchange(state_.bodies.edit(body).touched, false) || !record.enabled ||
           record.type == BodyType::Static;
  });
  update_fat_bounds(state_.touched_bodies, renewed_);
  state_.touched_bodies.clear();
  for (const uint32_t collider : renewed_) {
    if (!state_.bodies[state_.colliders[collider].body].awake) state_.dirty_colliders.push_back(collider);
  }
  commit_fat_bounds(renewed_);

  pair_editor.add_new(workers);
  state_.unscreened = true;

  for (const uint32_t collider : state_.dirty_colliders) {
    for_pairs(collider, [&](uint32_t pair, int /*side*/) { state_.pair_entries.activate(pair); });
  }
}

void Space::clear_dirty_colliders() {
  for (const uint32_t collider : state_.dirty_colliders) {
    if (state_.bodies[state_.colliders[collider].body].awake) continue;
    for_pairs(collider, [&](uint32_t pair, int side) {
      if (!state_.bodies[state_.pair_entries[pair].body[1 - side]].awake) state_.pair_entries.deactivate(pair);
    });
  }
  state_.dirty_colliders.clear();
  state_.unscreened = false;
}

}  // namespace tumble::core::TUMBLE_DIM
