#include "world/common/overlaps.hpp"

#include "geometry/casts/cast.hpp"
#include "geometry/distance/distance.hpp"
#include "world/common/world_base.hpp"

namespace tumble::core::TUMBLE_DIM {

// Sensors are mostly balls and boxes, and what they see is mostly well inside or well outside.
Estimate estimate_gap(const Space& space, uint32_t larger, uint32_t smaller) {
  const ColliderRecord &record = space.collider(larger), &other = space.collider(smaller);
  const Extent &own = space.extent(larger), &seen = space.extent(smaller);
  const Placement &at = space.motion(record.body).at, &other_at = space.motion(other.body).at;
  Vec offset = offset_between(at, other_at);
  if (seen.center != Vec{}) offset += other_at.rotation * seen.center;
  if (own.center != Vec{}) offset -= at.rotation * own.center;
  const float rounding = 1e-5f * (own.radius + length(own.center) + length(seen.center));
  float outside = length(offset) - own.radius;
  const Geometry &shape = space.geometry(larger), &other_shape = space.geometry(smaller);
  const auto is = [](const Geometry& geometry, ConvexKind kind) {
    return geometry.form == Form::Convex && geometry.convex.kind == kind;
  };
  if (is(shape, ConvexKind::Box)) {
    const Vec beyond = abs(inverse(at.rotation * record.from_center.rotation) * offset) - shape.convex.half;
    outside = length(max(beyond, Vec{})) + min(max_coordinate(beyond), 0.0f) - shape.convex.radius;
  } else if (!is(shape, ConvexKind::Point)) {
    return {outside - seen.radius - rounding, infinity};
  }
  // These hold a ball of their inner radius about their middle.
  const bool is_even =
      is(other_shape, ConvexKind::Point) || is(other_shape, ConvexKind::Segment) || is(other_shape, ConvexKind::Box);
  return {outside - seen.radius - rounding, outside + rounding + (is_even ? -other_shape.inner_radius : seen.radius)};
}

bool has_crossed(const WorldBase& world, const Watch& watch, float least_gap) {
  const Space& space = world.space;
  const uint32_t* collider = space.pair(watch.pair).collider;
  const Geometry &a = space.geometry(collider[0]), &b = space.geometry(collider[1]);
  const float margin = margin_of(space, watch.pair);
  const Motion* start[2];
  Vec shift[2];
  float turning = 0;
  for (size_t side = 0; side < 2; ++side) {
    const uint32_t body = space.collider(collider[side]).body;
    const Placement& end = space.motion(body).at;
    start[side] = &world.start_of(body);
    shift[side] = offset_between(start[side]->at, end);
    if (const float max_extent = space.extent(collider[side]).max_extent; max_extent > 0)
      turning += pi / 2 * chord(end.rotation * inverse(start[side]->at.rotation)) * max_extent;
  }
  const float travel = length(shift[1] - shift[0]) + turning;
  if (least_gap > travel || (!watch.fresh && travel <= 2 * margin)) return false;
  Sweep path[2];
  for (size_t side = 0; side < 2; ++side) {
    const LocalPose& from_center = space.collider(collider[side]).from_center;
    path[side] = Sweep::between(center_pose(*start[side]) * from_center, space.collider_pose(collider[side]),
                                inverse(from_center).position);
  }
  return (watch.fresh && overlaps(a, path[0].start, b, path[1].start)) ||
         (travel > 2 * margin && time_of_impact(a, path[0], b, path[1], {.graze = margin / 4}));
}

void judge_overlap(const WorldBase& world, Watch& watch) {
  const Space& space = world.space;
  const uint32_t* collider = space.pair(watch.pair).collider;
  const int larger = space.extent(collider[1]).radius > space.extent(collider[0]).radius ? 1 : 0;
  const Estimate gap = space.collision_only ? Estimate{-infinity, infinity}
                                            : estimate_gap(space, collider[larger], collider[1 - larger]);
  const Geometry &a = space.geometry(collider[0]), &b = space.geometry(collider[1]);
  // A little slack keeps a resting body at a sensor's edge from flickering.
  const float margin = margin_of(space, watch.pair);
  const float slack = watch.touching && !space.collision_only ? margin / 16 : 0;
  const bool touching = gap.most < 0 || (gap.least <= slack && overlaps(a, space.collider_pose(collider[0]), b,
                                                                        space.collider_pose(collider[1]), slack));
  const bool was_touching = std::exchange(watch.touching, touching);
  watch.touched = touching;
  if (!touching && !was_touching && !space.collision_only) watch.touched = has_crossed(world, watch, gap.least);
}

}  // namespace tumble::core::TUMBLE_DIM
