// Adding, moving and removing bodies and colliders.
#include "collision/space/space.hpp"

#include "base/tuning.hpp"

#include "geometry/primitives/shape_bounds.hpp"

namespace tumble::core::TUMBLE_DIM {

void Space::restore(const SpaceState& state, uint64_t last_serial) {
  state_ = state;
  last_serial_ = max(last_serial_, last_serial);
}

void Space::set_units(float per_meter, bool in_pixels) {
  TUMBLE_ASSERT((per_meter == state_.units_per_meter && in_pixels == state_.in_pixels) || body_count() == 0);
  state_.units_per_meter = per_meter;
  state_.in_pixels = in_pixels;
}

void Space::close(Identity& identity) {
  state_.names.set(identity.name, {});
  identity.serial = 0;
}

void Space::label(Identity& identity, std::string_view name, uint64_t user_data) {
  if (name != name_of(identity)) state_.names.set(identity.name, name);
  identity.user_data = user_data;
}

void Space::label_body(uint32_t body, std::string_view name, uint64_t user_data) {
  Identity& identity = state_.bodies.edit(body).identity;
  const bool renamed = name != name_of(identity);
  label(identity, name, user_data);
  if (renamed) state_.names.set_owner(identity.name, body);
}

void Space::label_collider(uint32_t collider, std::string_view name, uint64_t user_data) {
  label(state_.colliders.edit(collider).identity, name, user_data);
}

void Space::plan_ids(std::span<const Id> body_ids, std::span<const Id> collider_ids) {
  plan_slots(state_.body_pool, state_.bodies, body_ids);
  plan_slots(state_.collider_pool, state_.colliders, collider_ids);
  // Every slot is left as a removal would leave it.
  for (uint32_t body = 0; body < body_ids.size(); ++body) {
    state_.bodies.edit(body).enabled = false;
    put(state_.motions, body);
    observer->body_added(body);
  }
  state_.extents.resize(collider_ids.size());
  state_.fat_bounds.resize(collider_ids.size());
}

Pose Space::collider_pose(uint32_t collider) const {
  const ColliderRecord& record = state_.colliders[collider];
  return Pose{center(record.body), state_.motions[record.body].at.rotation} * record.from_center;
}

void Space::place(uint32_t body, const Pose& pose) {
  const Position exact = pose.world_point(state_.bodies[body].local_center);
  Placement& at = state_.motions.edit(body).at;
  at.rotation = pose.rotation;
  add_turns(body, 0);
  at.high = cast<float>(exact);
  at.low = exact - to_position(at.high);
  state_.bodies.edit(body).center_rest = exact - (to_position(at.high) + at.low);
}

uint32_t Space::add_body(BodyType type, const Pose& pose, bool enabled) {
  const uint32_t body = open_slot(state_.body_pool, state_.bodies, {.type = type, .enabled = enabled});
  put(state_.motions, body);
  state_.kinematic_count += type == BodyType::Kinematic;
  place(body, pose);
  observer->body_added(body);
  return body;
}

uint32_t Space::add_hidden_body(const Position& position) {
  const uint32_t body = add_body(BodyType::Static, {position}, true);
  state_.bodies.edit(body).hidden = true;
  state_.bodies.edit(body).identity.serial = hidden_serial;
  return body;
}

void Space::remove_body(uint32_t body) {
  TUMBLE_ASSERT(is_used(state_.bodies, body));
  for_colliders(body, [&](uint32_t collider) { remove_proxy(collider); });
  observer->body_ending(body);
  for_colliders(body, [&](uint32_t collider) {
    state_.sensor_count -= state_.colliders[collider].sensor ? 1 : 0;
    state_.shapes.release(state_.colliders[collider].shape);
    close(state_.colliders.edit(collider).identity);
    state_.collider_pool.release(collider);
  });
  BodyRecord& record = state_.bodies.edit(body);
  record.first_collider = record.last_collider = none;
  record.enabled = false;
  state_.kinematic_count -= record.type == BodyType::Kinematic;
  close(record.identity);
  state_.body_pool.release(body);
}

void Space::set_mode(uint32_t body, BodyType type, bool enabled) {
  if (state_.bodies[body].type == type && state_.bodies[body].enabled == enabled) return;
  for_colliders(body, [&](uint32_t collider) { remove_proxy(collider); });
  observer->body_leaving(body);
  state_.kinematic_count -= std::exchange(state_.bodies.edit(body).type, type) == BodyType::Kinematic;
  state_.kinematic_count += type == BodyType::Kinematic;
  state_.bodies.edit(body).enabled = enabled;
  if (type == BodyType::Static) state_.motions.edit(body).stop();
  observer->body_joined(body);
  for_colliders(body, [&](uint32_t collider) { update_proxy(collider); });
}

void Space::teleport(uint32_t body, const Pose& pose) {
  place(body, pose);
  observer->body_teleported(body);
  for_colliders(body, [&](uint32_t collider) {
    update_proxy(collider);
    invalidate_pairs(collider);
  });
}

void Space::add_turns(uint32_t body, int turns) {
  state_.motions.edit(body).count_turns(state_.motions[body], 2 * pi * float(turns));
}

void Space::set_local_center(uint32_t body, const Vec& local_center) {
  if (local_center == state_.bodies[body].local_center) return;
  const Pose pose = body_pose(body);
  state_.motions.edit(body).velocity +=
      cross(state_.motions[body].spin, pose.rotation * (local_center - state_.bodies[body].local_center));
  state_.bodies.edit(body).local_center = local_center;
  place(body, pose);
  for_colliders(body, [&](uint32_t collider) {
    measure(collider);
    invalidate_pairs(collider);
  });
  touch(body);
}

void Space::touch(uint32_t body) {
  if (state_.bodies[body].touched) return;
  state_.bodies.edit(body).touched = true;
  state_.touched_bodies.push_back(body);
}

void Space::measure(uint32_t collider) {
  ColliderRecord& record = state_.colliders.edit(collider);
  const Geometry& shape = geometry(collider);
  record.from_center.position = record.local_position - state_.bodies[record.body].local_center;
  const Vec middle = record.from_center * shape.core_bounds.center();
  const Vec half = turned_extents(to_matrix(record.from_center.rotation), shape.core_bounds.half());
  const float core_radius = min(length(shape.core_bounds.half()), shape.outer_radius);
  const float margin = clamp(tuning::margin_share * shape.outer_radius, tuning::least_margin * state_.units_per_meter,
                             tuning::most_margin * state_.units_per_meter);
  state_.extents.edit(collider) = {middle, half, shape.rounding, shape.outer_radius, length(middle) + core_radius,
                                   margin};
}

void Space::update_proxy(uint32_t collider) {
  const uint32_t body = state_.colliders[collider].body;
  if (!state_.bodies[body].enabled) return;
  const bool still = state_.bodies[body].type == BodyType::Static;
  FatBounds& bounds = state_.fat_bounds.edit(collider);
  if (still) {
    const Pose pose = collider_pose(collider);
    const Aabb box =
        placed(grown(bounds_at(geometry(collider), pose.rotation), state_.extents[collider].margin / 2), pose.position);
    bounds = {box.min, box.max};
  } else {
    const ColliderOnBody item{collider, body};
    uint32_t renewed = 0;
    bounds = {Aabb{}.min, Aabb{}.max};
    kernels->update_fat_bounds(rows(), &item, 1, &renewed);
  }
  if (state_.broad_phase.holds(collider))
    state_.broad_phase.move(collider, {bounds.min, bounds.max});
  else
    state_.broad_phase.add(collider, still ? BroadPhase::Still : BroadPhase::Moving, {bounds.min, bounds.max});
  state_.broad_phase.refit();
}

void Space::remove_proxy(uint32_t collider) {
  if (!state_.broad_phase.holds(collider)) return;
  for_pairs(collider, [&](uint32_t pair, int /*side*/) { remove_pair(pair); });
  state_.broad_phase.remove(collider);
}

uint32_t Space::add_collider(const ColliderRecord& record, const Shape& shape) {
  TUMBLE_ASSERT(is_used(state_.bodies, record.body) && record.first_pair == EdgeLinks::end && record.next == none);
  const uint32_t collider = open_slot(state_.collider_pool, state_.colliders, record);
  ColliderRecord& added = state_.colliders.edit(collider);
  inherit(added, state_.materials.records[added.material]);
  added.shape = state_.shapes.retain(shape);
  state_.sensor_count += added.sensor ? 1 : 0;
  BodyRecord& body = state_.bodies.edit(record.body);
  added.previous = body.last_collider;
  (added.previous == none ? body.first_collider : state_.colliders.edit(added.previous).next) = collider;
  body.last_collider = collider;
  put(state_.extents, collider);
  put(state_.fat_bounds, collider);
  measure(collider);
  observer->mass_changed(record.body);
  update_proxy(collider);
  return collider;
}

void Space::remove_collider(uint32_t collider) {
  TUMBLE_ASSERT(is_used(state_.colliders, collider));
  remove_proxy(collider);
  ColliderRecord& record = state_.colliders.edit(collider);
  BodyRecord& body = state_.bodies.edit(record.body);
  (record.previous == none ? body.first_collider : state_.colliders.edit(record.previous).next) = record.next;
  (record.next == none ? body.last_collider : state_.colliders.edit(record.next).previous) = record.previous;
  state_.sensor_count -= record.sensor ? 1 : 0;
  state_.shapes.release(record.shape);
  close(record.identity);
  state_.collider_pool.release(collider);
  observer->mass_changed(record.body);
}

void Space::reshape(uint32_t collider, const Shape& shape, const LocalPose& local_pose) {
  ColliderRecord& record = state_.colliders.edit(collider);
  const Geometry &before = geometry(collider), &after = *ShapeData::of(shape);
  std::optional<Aabb> changed;
  if (before.type == after.type && record.local_position == local_pose.position &&
      record.from_center.rotation == local_pose.rotation) {
    if (after.type == ShapeType::Heightfield) changed = after.surface->changes_since(*before.surface);
    if (after.form == Form::Chunked) changed = after.chunks->changes_since(*before.chunks);
  }
  state_.shapes.release(std::exchange(record.shape, state_.shapes.retain(shape)));
  record.local_position = local_pose.position;
  record.from_center.rotation = local_pose.rotation;
  measure(collider);
  observer->mass_changed(record.body);
  update_proxy(collider);
  changed ? invalidate_pairs_within(collider, *changed) : invalidate_pairs(collider);
}

void Space::soften(uint32_t collider, const Shape& shape) {
  state_.colliders.edit(collider).soft = true;
  reshape(collider, shape, {});
  renew_pairs(collider);
}

void Space::deform(uint32_t collider, const Shape& shape, float reach) {
  ColliderRecord& record = state_.colliders.edit(collider);
  record.shape = state_.shapes.replace(record.shape, shape);
  measure(collider);
  Extent& extent = state_.extents.edit(collider);
  extent.rounding += reach;
  extent.radius += reach;
}

void Space::update_fat_bounds(std::span<const uint32_t> moved_bodies, Array<uint32_t>& renewed) {
  constexpr uint32_t capacity = 128;
  ColliderOnBody items[capacity];
  uint32_t found[capacity], count = 0;
  const auto flush = [&] {
    for (const uint32_t collider : std::span(found, kernels->update_fat_bounds(rows(), items, count, found))) {
      state_.fat_bounds.mark_dirty(collider);
      renewed.push_back(collider);
    }
    count = 0;
  };
  for (const uint32_t body : moved_bodies) {
    for_colliders(body, [&](uint32_t collider) {
      items[count++] = {collider, body};
      if (count == capacity) flush();
    });
  }
  if (count > 0) flush();
}

void Space::renew_fat_bounds(std::span<const uint32_t> moved_bodies, Array<uint32_t>& unlisted) {
  size_t kept = unlisted.size();
  update_fat_bounds(moved_bodies, unlisted);
  for (const uint32_t collider : std::span(unlisted).subspan(kept)) {
    if (state_.broad_phase.move_unlisted(collider, {state_.fat_bounds[collider].min, state_.fat_bounds[collider].max}))
      unlisted[kept++] = collider;
  }
  unlisted.resize(kept);
}

void Space::stretch_fat_bounds(uint32_t body, const Vec& shift) {
  for_colliders(body, [&](uint32_t collider) {
    const Aabb box = swept({state_.fat_bounds[collider].min, state_.fat_bounds[collider].max}, shift);
    state_.fat_bounds.edit(collider) = {box.min, box.max};
    state_.broad_phase.move(collider, box);
  });
}

void Space::commit_fat_bounds(Array<uint32_t>& renewed) {
  for (const uint32_t collider : renewed)
    state_.broad_phase.move(collider, {state_.fat_bounds[collider].min, state_.fat_bounds[collider].max});
  renewed.clear();
}

}  // namespace tumble::core::TUMBLE_DIM
