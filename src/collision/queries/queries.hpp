// Searches among a space's colliders, by index. They only read, so any number of threads may run them between steps.
//
// The `visit_*` functions go in the trees' order, on which no result may depend: sort, or break ties by collider.
#pragma once

#include "collision/space/space.hpp"
#include "geometry/casts/cast.hpp"
#include "geometry/casts/ray.hpp"
#include "geometry/distance/distance.hpp"

namespace tumble::core::TUMBLE_DIM {

/// Which colliders a search takes.
struct ColliderFilter {
  /// Matched against each collider's own, as in a pair. The layer matrix has no say.
  Filter bits{all_categories, all_categories, 0};
  uint32_t ignored_body = none;
  bool sensors = false;
  bool without_response = false;
  /// A one-way collider is met from every side, and from within.
  bool one_way_backs = true;
  /// Has the last word, if not null. It is given `context`.
  bool (*predicate)(const void* context, uint32_t collider) = nullptr;
  const void* context = nullptr;

  [[nodiscard]] bool takes(const Space& space, uint32_t collider) const;
  /// Whether a collider that is taken stops what meets it where its outward normal is `normal`.
  [[nodiscard]] bool takes_side(const Space& space, uint32_t collider, const Vec& normal, bool from_within) const;
};

template <class Result>
struct Found : Result {
  uint32_t collider = none;
};

/// The box around a geometry at a pose, grown by `margin`, as the trees measure it.
Aabb world_box(const Geometry& geometry, const Pose& pose, float margin = 0);

/// Calls `visit(collider)` for at least each collider that overlaps `box`, until it returns false.
template <class Visit>
bool visit_in_box(const Space& space, const Aabb& box, const ColliderFilter& filter, const Visit& visit) {
  const auto filtered = [&](uint32_t collider) { return !filter.takes(space, collider) || visit(collider); };
  return space.broad_phase().tree(BroadPhase::Still).query(box, filtered) &&
         space.broad_phase().tree(BroadPhase::Moving).query(box, filtered);
}

/// Calls `visit(collider)` for at least each collider that `ray` meets within `limit`, nearer ones mostly first. It
/// returns the new limit; a negative one ends the search.
template <class Visit>
void visit_along(const Space& space, const TreeRay& ray, float limit, const ColliderFilter& filter,
                 const Visit& visit) {
  const auto filtered = [&](uint32_t collider) {
    return filter.takes(space, collider) ? limit = visit(collider) : limit;
  };
  for (int tree = 0; tree < BroadPhase::tree_count && limit >= 0; ++tree) {
    space.broad_phase().tree(tree).cast(ray, limit, filtered);
  }
}

/// The path of a ray, or of a cast geometry, for `visit_along`.
inline TreeRay path_of(const RayInput& ray) { return {cast<float>(ray.origin), ray.direction}; }
TreeRay path_of(const Geometry& geometry, const Pose& pose, const CastInput& input);

/// A ray, or a geometry as b, against one collider. Of the filter, only `takes_side` is asked.
std::optional<RayResult> ray_against(const Space& space, uint32_t collider, const RayInput& ray,
                                     const ColliderFilter& filter);
std::optional<Impact> cast_against(const Space& space, uint32_t collider, const Geometry& geometry, const Pose& pose,
                                   const CastInput& input, const ColliderFilter& filter);

// Of equally near colliders, each of these gives the one with the lowest index. The collider is a, so normals leave it.
std::optional<Found<RayResult>> first_hit(const Space& space, const RayInput& ray, const ColliderFilter& filter);
std::optional<Found<Impact>> first_impact(const Space& space, const Geometry& geometry, const Pose& pose,
                                          const CastInput& input, const ColliderFilter& filter);
std::optional<Found<Closest>> nearest_collider(const Space& space, const Position& point, float limit,
                                               const ColliderFilter& filter);

/// Replaces `found` with at least the colliders that overlap `box`, in rising order.
void find_in_box(const Space& space, const Aabb& box, const ColliderFilter& filter, Array<uint32_t>& found);

/// How far a search must go to see all that could tie with what it has found at `distance`.
inline float just_past(float distance) { return distance * 1.00001f + 1e-30f; }

/// Keeps the nearer of `best` and a result, by their member `measure`. Returns whether that is the new one.
template <class Result>
bool keep_nearer(std::optional<Found<Result>>& best, const std::optional<Result>& result, uint32_t collider,
                 float Result::* measure) {
  if (!result) return false;
  const float distance = (*result).*measure;
  if (best && (distance > (*best).*measure || (distance == (*best).*measure && collider > best->collider)))
    return false;
  best = {*result, collider};
  return true;
}

}  // namespace tumble::core::TUMBLE_DIM
