#include "collision/queries/queries.hpp"

#include <algorithm>

#include "base/sort.hpp"
#include "geometry/primitives/shape_bounds.hpp"
#include "geometry/tree/tree_cast.hpp"
#include "geometry/tree/tree_near.hpp"

namespace tumble::core::TUMBLE_DIM {

bool ColliderFilter::takes(const Space& space, uint32_t collider) const {
  const ColliderRecord& record = space.collider(collider);
  const Filter& own = record.filter;
  // A search of every category also finds the colliders that meet nothing.
  const bool wanted = (own.category & bits.mask) != 0 || bits.mask == all_categories;
  const bool willing = (own.mask & bits.category) != 0 || bits.category == all_categories;
  const bool matches = bits.group != 0 && bits.group == own.group ? bits.group > 0 : wanted && willing;
  const bool is_of_kind = record.sensor ? sensors : record.response || without_response;
  return matches && is_of_kind && record.body != ignored_body && (predicate == nullptr || predicate(context, collider));
}

bool ColliderFilter::takes_side(const Space& space, uint32_t collider, const Vec& normal, bool from_within) const {
  const ColliderRecord& record = space.collider(collider);
  if (one_way_backs || !record.is_one_way()) return true;
  // Rounding must not make a front of a side.
  return !from_within && dot(normal, space.collider_pose(collider).rotation * record.one_way) > 1e-3f;
}

Aabb world_box(const Geometry& geometry, const Pose& pose, float margin) {
  return placed(grown(bounds_at(geometry, pose.rotation), margin), pose.position);
}

TreeRay path_of(const Geometry& geometry, const Pose& pose, const CastInput& input) {
  const Aabb box = world_box(geometry, pose, max(input.target, 0.0f));
  return {box.center(), input.direction, box.half() * 1.00001f};
}

std::optional<RayResult> ray_against(const Space& space, uint32_t collider, const RayInput& ray,
                                     const ColliderFilter& filter) {
  std::optional<RayResult> hit = cast_ray(space.geometry(collider), space.collider_pose(collider), ray);
  if (hit && !filter.takes_side(space, collider, hit->normal, hit->inside)) hit.reset();
  return hit;
}

std::optional<Impact> cast_against(const Space& space, uint32_t collider, const Geometry& geometry, const Pose& pose,
                                   const CastInput& input, const ColliderFilter& filter) {
  std::optional<Impact> impact =
      cast_shape(space.geometry(collider), space.collider_pose(collider), geometry, pose, input);
  if (!impact) return impact;
  const bool from_within = impact->at_start && impact->separation < -space.extent(collider).margin;
  if (!filter.takes_side(space, collider, impact->normal, from_within)) impact.reset();
  return impact;
}

std::optional<Found<RayResult>> first_hit(const Space& space, const RayInput& ray, const ColliderFilter& filter) {
  std::optional<Found<RayResult>> best;
  RayInput shortened = ray;
  const ThinRay path(cast<float>(ray.origin), ray.direction);
  const auto expect = [&](uint32_t collider) { read_ahead(space.collider(collider)); };
  const auto visit = [&](uint32_t collider) {
    const ColliderRecord& record = space.collider(collider);
    read_ahead(space.body(record.body));
    read_ahead(space.motion(record.body).at);
    read_ahead(space.shapes().geometry(record.shape).convex);
    if (filter.takes(space, collider) &&
        keep_nearer(best, ray_against(space, collider, shortened, filter), collider, &RayResult::distance)) {
      shortened.limit = min(ray.limit, just_past(best->distance));
    }
    return shortened.limit;
  };
  for (int tree = 0; tree < BroadPhase::tree_count; ++tree) {
    cast_through(space.broad_phase().tree(tree), path, shortened.limit, expect, visit);
  }
  return best;
}

// Each collider is given the whole limit: these searches iterate, so their last bits could depend on it.
std::optional<Found<Impact>> first_impact(const Space& space, const Geometry& geometry, const Pose& pose,
                                          const CastInput& input, const ColliderFilter& filter) {
  std::optional<Found<Impact>> best;
  visit_along(space, path_of(geometry, pose, input), input.limit, filter, [&](uint32_t collider) {
    keep_nearer(best, cast_against(space, collider, geometry, pose, input, filter), collider, &Impact::when);
    return best ? just_past(best->when) : input.limit;
  });
  return best;
}

std::optional<Found<Closest>> nearest_collider(const Space& space, const Position& point, float limit,
                                               const ColliderFilter& filter) {
  const auto meets = meets_near(placed({{}, {}}, point));
  std::optional<Found<Closest>> best;
  const auto range = [&] { return best ? just_past(max(best->distance, 0.0f)) : limit; };
  for (int tree = 0; tree < BroadPhase::tree_count; ++tree) {
    space.broad_phase().tree(tree).nearest_first(meets, range(), [&](uint32_t collider) {
      if (filter.takes(space, collider)) {
        keep_nearer(best, find_closest(space.geometry(collider), space.collider_pose(collider), point, limit), collider,
                    &Closest::distance);
      }
      return range();
    });
  }
  return best;
}

void find_in_box(const Space& space, const Aabb& box, const ColliderFilter& filter, Array<uint32_t>& found) {
  found.clear();
  visit_in_box(space, box, filter, [&](uint32_t collider) {
    found.push_back(collider);
    return true;
  });
  sort_items(found);
}

}  // namespace tumble::core::TUMBLE_DIM
