// A world's overlaps, distances and penetrations.
#include <algorithm>

#include "base/sort.hpp"
#include "collision/space/is_liquid.hpp"
#include "geometry/builders/shape_builder.hpp"
#include "world/api/queries/query_call.hpp"

namespace tumble::nd {

using namespace core;
using namespace core::TUMBLE_DIM;

namespace {

using Precise = VecOf<double>;

Array<uint32_t> colliders_near(const QueryCall& call, const Aabb& box) {
  Array<uint32_t> found;
  find_in_box(call.space(), box, call.filter, found);
  return found;
}

bool box_overlaps(const Space& space, uint32_t collider, const Precise& low, const Precise& high) {
  const Geometry& geometry = space.geometry(collider);
  const Pose<dim> pose = space.collider_pose(collider);
  if (geometry.type == ShapeType::Plane) {
    const Precise up = cast<double>(pose.rotation * Vec<dim>{0, geometry.convex.y_down ? -1.0f : 1.0f}),
                  origin = cast<double>(pose.position);
    const Precise heights = min((low - origin) * up, (high - origin) * up);
    return dot(heights, Precise::all(1)) <= 0;
  }
  if (is_liquid(space, space.collider(collider).body)) {
    const SoftSurface& liquid = soft_surface(geometry);
    return std::ranges::any_of(liquid.points().positions, [&](const Vec<dim>& point) {
      const Precise at = cast<double>(pose.position) + liquid.origin() + cast<double>(point);
      return min_coordinate(min(at - low, high - at)) >= 0;
    });
  }
  const FatBounds& range = space.fat_bounds(collider);
  if (min_coordinate(min(cast<double>(range.min) - low, high - cast<double>(range.max))) >= 0) return true;
  // Only the part near the collider is kept, since a far corner would cost the near ones their precision.
  const Precise middle = cast<double>(pose.world_point(geometry.core_bounds.center()));
  const Precise around = Precise::all(min(64 * geometry.outer_radius, max_shape_size / 2));
  const Precise from = max(low, middle - around), to = min(high, middle + around);
  if (min_coordinate(to - from) < 0) return false;
  const Vec<dim> least = Vec<dim>::all(max(min_shape_size, 1e-6f * geometry.outer_radius));
  const Shape<dim> box = Shape<dim>::box(min(max(cast<float>(to - from), least), Vec<dim>::all(max_shape_size)));
  return overlaps(geometry, pose, *ShapeData::of(box), {to_position((from + to) * 0.5)});
}

/// Calls `visit(geometry, pose, other_geometry, other_pose)` for each collider of `a` with each of `b` that may be
/// within `range()` of it.
template <class Limit, class Visit>
void for_collider_pairs(const Space& space, uint32_t a, uint32_t b, const Limit& range, const Visit& visit) {
  space.for_colliders(a, [&](uint32_t first) {
    const Geometry& geometry = space.geometry(first);
    const Pose<dim> pose = space.collider_pose(first);
    const Aabb box = world_box(geometry, pose, 0);
    space.for_colliders(b, [&](uint32_t second) {
      if (range() < 0) return;
      const Geometry& other = space.geometry(second);
      const Pose<dim> other_pose = space.collider_pose(second);
      if (overlap(box, world_box(other, other_pose, min(range(), far_away)))) visit(geometry, pose, other, other_pose);
    });
  });
}

}  // namespace

template <int D>
std::vector<Collider<D>> BasicWorld<D>::overlap_point(const Position<D>& point, float margin,
                                                      const QueryFilter<D>& filter) const {
  const QueryCall call(*data_, "World::overlap_point", filter);
  if (!call.finite("point", point) || !call.not_negative("margin", margin)) return {};
  const Space& space = call.space();
  std::vector<std::pair<float, uint32_t>> ranked;
  visit_in_box(space, placed(grown({{}, {}}, margin), point), call.filter, [&](uint32_t collider) {
    const auto closest = find_closest(space.geometry(collider), space.collider_pose(collider), point, margin);
    if (closest) ranked.emplace_back(closest->distance, collider);
    return true;
  });
  sort_items(ranked);
  std::vector<Collider<D>> found;
  found.reserve(ranked.size());
  for (const auto& [distance, collider] : ranked) found.push_back(data_->collider_handle(collider));
  return found;
}

template <int D>
std::vector<Collider<D>> BasicWorld<D>::overlap_box(const Bounds<D>& box, const QueryFilter<D>& filter) const {
  const QueryCall call(*data_, "World::overlap_box", filter);
  if (!accept(call, box)) return {};
  const Precise end = Precise::all(largest_value);
  const Precise low = min(max(cast<double>(box.min), -end), end), high = min(max(cast<double>(box.max), -end), end);
  std::vector<Collider<D>> found;
  for (const uint32_t collider : colliders_near(call, placed({cast<float>(low), cast<float>(high)}, {}))) {
    if (box_overlaps(call.space(), collider, low, high)) found.push_back(data_->collider_handle(collider));
  }
  return found;
}

template <int D>
std::vector<Collider<D>> BasicWorld<D>::overlap_shape(const Shape<D>& shape, const Pose<D>& pose,
                                                      const QueryFilter<D>& filter) const {
  const QueryCall call(*data_, "World::overlap_shape", filter);
  if (!accept(call, shape, pose)) return {};
  const Geometry& geometry = *ShapeData::of(shape);
  const Pose<D> at = renormalized(pose);
  std::vector<Collider<D>> found;
  for (const uint32_t collider : colliders_near(call, world_box(geometry, at, 0))) {
    if (core::TUMBLE_DIM::overlaps(call.space().geometry(collider), call.space().collider_pose(collider), geometry,
                                   at)) {
      found.push_back(data_->collider_handle(collider));
    }
  }
  return found;
}

template <int D>
std::optional<ColliderSeparation<D>> BasicWorld<D>::nearest(const Position<D>& point, float max_distance,
                                                            const QueryFilter<D>& filter) const {
  const QueryCall call(*data_, "World::nearest", filter);
  if (!call.finite("point", point) || !accept_limit(call, max_distance)) return std::nullopt;
  const std::optional<Found<Closest>> found = nearest_collider(call.space(), point, max_distance, call.filter);
  if (!found) return std::nullopt;
  return call.on_collider(ColliderSeparation<D>{to_separation(*found)}, found->collider);
}

template <int D>
std::vector<ColliderPenetration<D>> BasicWorld<D>::penetrations(const Shape<D>& shape, const Pose<D>& pose,
                                                                float margin, const QueryFilter<D>& filter) const {
  const QueryCall call(*data_, "World::penetrations", filter);
  if (!accept(call, shape, pose) || !call.not_negative("margin", margin)) return {};
  const Space& space = call.space();
  const Geometry& geometry = *ShapeData::of(shape);
  const Pose<D> at = renormalized(pose);
  CollideScratch scratch;
  std::vector<ColliderPenetration<D>> found;
  Array<std::pair<float, uint32_t>> order;
  for (const uint32_t collider : colliders_near(call, world_box(geometry, at, margin))) {
    for (const Penetration<D>& patch :
         find_penetrations(space.geometry(collider), space.collider_pose(collider), geometry, at, margin, scratch)) {
      order.emplace_back(-patch.depth, uint32_t(found.size()));
      found.push_back(call.on_collider(ColliderPenetration<D>{patch}, collider));
    }
  }
  sort_items(order);
  std::vector<ColliderPenetration<D>> sorted;
  for (const auto& [height, place] : order) sorted.push_back(found[place]);
  return sorted;
}

template <int D>
bool BasicWorld<D>::overlaps(const Body<D>& a, const Body<D>& b, float margin) const {
  const Call call = read(*data_, "World::overlaps");
  uint32_t first = none, second = none;
  if (!call.own_body("a", a, first) || !call.own_body("b", b, second) || !call.not_negative("margin", margin)) {
    return false;
  }
  bool found = false;
  for_collider_pairs(
      call.space(), first, second, [&] { return found ? -1.0f : margin; },
      [&](const auto&... pair) { found = core::TUMBLE_DIM::overlaps(pair..., margin); });
  return found;
}

template <int D>
std::optional<Separation<D>> BasicWorld<D>::separation(const Body<D>& a, const Body<D>& b, float max_distance) const {
  const Call call = read(*data_, "World::separation");
  uint32_t first = none, second = none;
  if (!call.own_body("a", a, first) || !call.own_body("b", b, second) || !accept_limit(call, max_distance)) return {};
  std::optional<Separation<D>> best;
  for_collider_pairs(
      call.space(), first, second, [&] { return best ? max(best->distance, 0.0f) : max_distance; },
      [&](const auto&... pair) {
        const std::optional<Closest> closest = find_closest(pair..., max_distance);
        if (closest && (!best || closest->distance < best->distance)) best = to_separation(*closest);
      });
  return best;
}

TUMBLE_INSTANTIATE(BasicWorld)

}  // namespace tumble::nd
