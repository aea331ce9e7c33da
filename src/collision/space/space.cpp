// Adding, moving and removing bodies and colliders.
#include "collision/space/space.hpp"

#include "collision/space/open_slot.hpp"
#include "geometry/primitives/shape_bounds.hpp"

namespace tumble::core::TUMBLE_DIM {

void Space::open(Identity& identity, uint32_t last_generation) {
  identity = {.serial = ++last_serial, .generation = max(last_generation + 1, 1U)};
}

void Space::close(Identity& identity) {
  names.set(identity.name, {});
  identity.serial = 0;
}

void Space::label(Identity& identity, std::string_view name, uint64_t user_data) {
  names.set(identity.name, name);
  identity.user_data = user_data;
}

Position Space::center(uint32_t body) const {
  const Placement& at = motions[body].at;
  return to_position(at.high) + at.low + bodies[body].center_rest;
}

Pose Space::body_pose(uint32_t body) const {
  const Rotation& rotation = motions[body].at.rotation;
  return {center(body) - rotation * bodies[body].local_center, rotation};
}

Pose Space::collider_pose(uint32_t collider) const {
  const ColliderRecord& record = colliders[collider];
  return Pose{center(record.body), motions[record.body].at.rotation} * record.from_center;
}

void Space::place(uint32_t body, const Pose& pose) {
  const Position exact = pose.world_point(bodies[body].local_center);
  Placement& at = motions.edit(body).at;
  at.rotation = pose.rotation;
  at.high = cast<float>(exact);
  at.low = exact - to_position(at.high);
  bodies.edit(body).center_rest = exact - (to_position(at.high) + at.low);
}

uint32_t Space::add_body(BodyType type, const Pose& pose, bool enabled) {
  const uint32_t body = open_slot(*this, body_pool, bodies, {.type = type, .enabled = enabled});
  put(motions, body);
  kinematic_count += type == BodyType::Kinematic;
  place(body, pose);
  observer->body_added(body);
  return body;
}

void Space::remove_body(uint32_t body) {
  for_colliders(body, [&](uint32_t collider) { remove_proxy(collider); });
  observer->body_ending(body);
  for_colliders(body, [&](uint32_t collider) {
    sensor_count -= colliders[collider].sensor ? 1 : 0;
    shapes.release(colliders[collider].shape);
    close(colliders.edit(collider).identity);
    collider_pool.release(collider);
  });
  BodyRecord& record = bodies.edit(body);
  record.first_collider = record.last_collider = none;
  record.enabled = false;
  kinematic_count -= record.type == BodyType::Kinematic;
  close(record.identity);
  body_pool.release(body);
}

void Space::set_mode(uint32_t body, BodyType type, bool enabled) {
  if (bodies[body].type == type && bodies[body].enabled == enabled) return;
  for_colliders(body, [&](uint32_t collider) { remove_proxy(collider); });
  observer->body_leaving(body);
  kinematic_count -= std::exchange(bodies.edit(body).type, type) == BodyType::Kinematic;
  kinematic_count += type == BodyType::Kinematic;
  bodies.edit(body).enabled = enabled;
  if (type == BodyType::Static) motions.edit(body) = {.at = motions[body].at};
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

void Space::set_local_center(uint32_t body, const Vec& local_center) {
  if (local_center == bodies[body].local_center) return;
  const Pose pose = body_pose(body);
  motions.edit(body).velocity += cross(motions[body].spin, pose.rotation * (local_center - bodies[body].local_center));
  bodies.edit(body).local_center = local_center;
  place(body, pose);
  for_colliders(body, [&](uint32_t collider) {
    measure(collider);
    invalidate_pairs(collider);
  });
  touch(body);
}

void Space::touch(uint32_t body) {
  if (bodies[body].touched) return;
  bodies.edit(body).touched = true;
  touched_bodies.push_back(body);
}

void Space::measure(uint32_t collider) {
  ColliderRecord& record = colliders.edit(collider);
  const Geometry& shape = geometry(collider);
  record.from_center.position = record.local_position - bodies[record.body].local_center;
  const Vec middle = record.from_center * shape.core_bounds.center();
  const Vec half = turned_extents(to_matrix(record.from_center.rotation), shape.core_bounds.half());
  const float core_radius = min(length(shape.core_bounds.half()), shape.outer_radius);
  const float margin = clamp(0.2f * shape.outer_radius, 0.002f * units_per_meter, 0.02f * units_per_meter);
  extents.edit(collider) = {middle, half, shape.rounding, shape.outer_radius, length(middle) + core_radius, margin};
}

void Space::update_proxy(uint32_t collider) {
  const uint32_t body = colliders[collider].body;
  if (!bodies[body].enabled) return;
  const bool still = bodies[body].type == BodyType::Static;
  FatBounds& bounds = fat_bounds.edit(collider);
  if (still) {
    const Pose pose = collider_pose(collider);
    const Aabb box =
        placed(grown(bounds_at(geometry(collider), pose.rotation), extents[collider].margin / 2), pose.position);
    bounds = {box.min, box.max};
  } else {
    const ColliderOnBody item{collider, body};
    uint32_t renewed = 0;
    bounds = {Aabb{}.min, Aabb{}.max};
    kernels->update_fat_bounds(rows(), &item, 1, &renewed);
  }
  if (broad_phase.holds(collider))
    broad_phase.move(collider, {bounds.min, bounds.max});
  else
    broad_phase.add(collider, still ? BroadPhase::Still : BroadPhase::Moving, {bounds.min, bounds.max});
  broad_phase.refit();
}

void Space::remove_proxy(uint32_t collider) {
  if (!broad_phase.holds(collider)) return;
  for_pairs(collider, [&](uint32_t pair, int /*side*/) { remove_pair(pair); });
  broad_phase.remove(collider);
}

uint32_t Space::add_collider(const ColliderRecord& record, const Shape& shape) {
  const uint32_t collider = open_slot(*this, collider_pool, colliders, record);
  ColliderRecord& added = colliders.edit(collider);
  added.shape = shapes.retain(shape);
  sensor_count += added.sensor ? 1 : 0;
  BodyRecord& body = bodies.edit(record.body);
  added.previous = body.last_collider;
  (added.previous == none ? body.first_collider : colliders.edit(added.previous).next) = collider;
  body.last_collider = collider;
  put(extents, collider);
  put(fat_bounds, collider);
  measure(collider);
  observer->mass_changed(record.body);
  update_proxy(collider);
  return collider;
}

void Space::remove_collider(uint32_t collider) {
  remove_proxy(collider);
  ColliderRecord& record = colliders.edit(collider);
  BodyRecord& body = bodies.edit(record.body);
  (record.previous == none ? body.first_collider : colliders.edit(record.previous).next) = record.next;
  (record.next == none ? body.last_collider : colliders.edit(record.next).previous) = record.previous;
  sensor_count -= record.sensor ? 1 : 0;
  shapes.release(record.shape);
  close(record.identity);
  collider_pool.release(collider);
  observer->mass_changed(record.body);
}

void Space::reshape(uint32_t collider, const Shape& shape, const LocalPose& local_pose) {
  ColliderRecord& record = colliders.edit(collider);
  const Geometry &before = geometry(collider), &after = *ShapeData::of(shape);
  std::optional<Aabb> changed;
  if (before.type == ShapeType::Heightfield && after.type == ShapeType::Heightfield &&
      record.local_position == local_pose.position && record.from_center.rotation == local_pose.rotation)
    changed = after.surface->changes_since(*before.surface);
  shapes.release(std::exchange(record.shape, shapes.retain(shape)));
  record.local_position = local_pose.position;
  record.from_center.rotation = local_pose.rotation;
  measure(collider);
  observer->mass_changed(record.body);
  update_proxy(collider);
  changed ? invalidate_pairs_within(collider, *changed) : invalidate_pairs(collider);
}

void Space::update_fat_bounds(std::span<const uint32_t> moved_bodies, Array<uint32_t>& renewed) {
  constexpr uint32_t capacity = 128;
  ColliderOnBody items[capacity];
  uint32_t found[capacity], count = 0;
  const auto flush = [&] {
    for (const uint32_t collider : std::span(found, kernels->update_fat_bounds(rows(), items, count, found))) {
      fat_bounds.mark_dirty(collider);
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
    if (broad_phase.move_unlisted(collider, {fat_bounds[collider].min, fat_bounds[collider].max}))
      unlisted[kept++] = collider;
  }
  unlisted.resize(kept);
}

void Space::stretch_fat_bounds(uint32_t body, const Vec& shift) {
  for_colliders(body, [&](uint32_t collider) {
    const Aabb box = swept({fat_bounds[collider].min, fat_bounds[collider].max}, shift);
    fat_bounds.edit(collider) = {box.min, box.max};
    broad_phase.move(collider, box);
  });
}

void Space::commit_fat_bounds(Array<uint32_t>& renewed) {
  for (const uint32_t collider : renewed)
    broad_phase.move(collider, {fat_bounds[collider].min, fat_bounds[collider].max});
  renewed.clear();
}

}  // namespace tumble::core::TUMBLE_DIM
