// The paths that bodies have taken in a step, as far as their first and last states tell.
#include "dynamics/sweep/sweep.hpp"

#include "base/tuning.hpp"
#include "math/safe_turn.hpp"

namespace tumble::core::TUMBLE_DIM {

const Placement& Sweeper::start_of(uint32_t body) const {
  return space_.body(body).awake ? solver_.start_of(body).motion.at : space_.motion(body).at;
}

// One sudden change of velocity explains most deflections, and the two velocities and the shift tell when it came.
int Sweeper::find_legs(uint32_t body, Leg* legs) const {
  const Motion &before = solver_.start_of(body).motion, &after = space_.motion(body);
  const Pose from = center_pose(before.at), to = center_pose(after.at);
  legs[0] = {0, 1, from, to};
  const Vec shift = offset_between(before.at, after.at), first = before.velocity * space_.time_step();
  const Vec last = after.velocity * space_.time_step(), change = first - last;
  const float time = dot(shift - last, change) * reciprocal_or_zero(length_squared(change));
  const auto finish = [&](int count) {
    follow_long_turns(body, {legs, size_t(count)}, time < 0.5f);
    return count;
  };
  if (time < 0.01f || time > 0.99f) return finish(1);
  const Vec bend = first * time;
  const Vec aside = bend - shift * clamp(dot(bend, shift) * reciprocal_or_zero(length_squared(shift)), 0, 1);
  if (length(aside) <= dynamics_.bodies.response(body).sweep_distance) return finish(1);
  const Pose middle{from.position + bend, interpolate(from, to, time).rotation};
  legs[0] = {0, time, from, middle};
  legs[1] = {time, 1, middle, to};
  return finish(2);
}

// Poses tell only the short way round, so a leg that turns further goes by the spin that the body had then.
void Sweeper::follow_long_turns(uint32_t body, std::span<Leg> legs, bool turned_early) const {
  const Angular spins[2] = {solver_.start_of(body).motion.spin, space_.motion(body).spin};
  Angular turns[2];
  bool any_long = false;
  for (size_t i = 0; i < legs.size(); ++i) {
    const float seconds = (legs[i].end - legs[i].begin) * space_.time_step();
    turns[i] = spins[legs.size() == 1 ? size_t(turned_early) : i] * seconds;
    any_long |= length(turns[i]) > tuning::longest_short_turn;
  }
  for (size_t i = 0; i < legs.size() && any_long; ++i) {
    if (i > 0) legs[i].from = legs[i - 1].to;
    legs[i].turn = turns[i] * min(tuning::longest_turn * reciprocal_or_zero(length(turns[i])), 1.0f);
    legs[i].to.rotation = normalized(quick_turn(legs[i].turn) * legs[i].from.rotation);
  }
}

/// A ball that holds the collider throughout, and goes straight.
Sweeper::Tube Sweeper::tube_of(uint32_t collider, const Leg& leg) const {
  const Extent& extent = space_.extent(collider);
  const float turn = extent.max_extent == 0  ? 0
                     : leg.turn != Angular{} ? min(length(leg.turn), 3.0f)
                                             : chord(leg.to.rotation * inverse(leg.from.rotation));
  const Position from = leg.from.world_point(extent.center);
  return {from, leg.to.world_point(extent.center) - from, extent.radius + length(extent.center) * square(turn) / 4,
          turn * length(extent.half)};
}

bool Sweeper::Tube::meets(const Tube& other) const {
  const Vec apart = from - other.from, passing = travel - other.travel;
  const float nearest = clamp(-dot(apart, passing) * reciprocal_or_zero(length_squared(passing)), 0, 1);
  return length_squared(apart + passing * nearest) <= square(other.radius + radius);
}

Sweep Sweeper::path_of(uint32_t collider, const Leg& leg) const {
  const LocalPose& from_center = space_.collider(collider).from_center;
  // The spin of a ball moves none of its surface.
  const bool turns = space_.extent(collider).max_extent > 0;
  const Pose from = leg.from * from_center,
             to = Pose{leg.to.position, (turns ? leg.to : leg.from).rotation} * from_center;
  Sweep path = Sweep::between(from, to, inverse(from_center).position);
  if (turns && leg.turn != Angular{}) path.turn = leg.turn;
#if TUMBLE_DIMENSIONS == 3
  // Nor does that of a round shape about its axis, which can be so fast as to hide how the axis swings.
  const ShapeType type = space_.geometry(collider).type;
  const bool round = type == ShapeType::Capsule || type == ShapeType::Cylinder || type == ShapeType::Cone;
  const float off_axis = square(path.local_center.x) + square(path.local_center.z);
  if (!round || leg.is_free || off_axis > square(space_.extent(collider).margin / 16)) return path;
  const Vec spin = space_.motion(space_.collider(collider).body).spin;
  const Vec last_axis = space_.collider_pose(collider).rotation * Vec{0, 1, 0};
  if (length(cross(spin, last_axis)) * space_.time_step() > tuning::longest_short_turn) return path;
  const Vec first_axis = start_of(space_.collider(collider).body).rotation * (from_center.rotation * Vec{0, 1, 0});
  const Vec whole = rotation_between(first_axis, last_axis).angle();
  path.start.rotation =
      quick_turn(whole * leg.begin) * start_of(space_.collider(collider).body).rotation * from_center.rotation;
  path.start.position = leg.from.position - path.start.rotation * path.local_center;
  path.turn = whole * (leg.end - leg.begin);
#endif
  return path;
}

}  // namespace tumble::core::TUMBLE_DIM
