#include "world/step/clock.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

template <class Visit>
void for_awake(const Dynamics& dynamics, const Visit& visit) {
  for (const uint32_t body : dynamics.awake.dynamic()) visit(body);
  for (const uint32_t body : dynamics.awake.kinematic()) visit(body);
}

}  // namespace

int FrameClock::steps_due(double frame_seconds, double time_step) {
  // Frames that add up to a step but for rounding must not put it off to the next frame.
  constexpr double rounding = 1e-4;
  if (paused) return 0;
  owed += frame_seconds * time_scale / time_step;
  const double whole = max(std::floor(owed + rounding), 0.0);
  owed -= whole;
  return int(min(whole, double(max_catch_up_steps)));
}

void PoseHistory::start(const Dynamics& dynamics) {
  const Space& space = dynamics.space;
  intervals_.resize(space.bodies().size());
  for_awake(dynamics, [&](uint32_t body) {
    intervals_.edit(body) = {space.body(body).identity.serial, space.step_count() + 1, space.body_pose(body)};
  });
}

void PoseHistory::finish(const Dynamics& dynamics) {
  for_awake(dynamics, [&](uint32_t body) {
    if (body < intervals_.size()) intervals_.edit(body).to = dynamics.space.body_pose(body);
  });
}

Pose PoseHistory::pose_at(const Space& space, uint32_t body, float fraction) const {
  const Pose now = space.body_pose(body);
  if (body >= intervals_.size()) return now;
  const Interval& interval = intervals_[body];
  if (interval.step != space.step_count() || interval.serial != space.body(body).identity.serial) return now;
  const double rounding = 1e-14 * (length(cast<double>(now.position)) + 1e4 * space.units_per_meter());
  if (length(now.position - interval.to.position) > rounding) return now;
  // A game that sets a character's facing in every frame still wants its path smoothed.
  if (now.rotation != interval.to.rotation) return {interpolate(interval.from, now, fraction).position, now.rotation};
  // It is the centre of mass that moves in a line.
  const Vec& center = space.body(body).local_center;
  const Pose between = interpolate(interval.from * LocalPose{center}, now * LocalPose{center}, fraction);
  return {between.world_point(-center), between.rotation};
}

void HeldForces::copy_gathered(const Dynamics& dynamics, Table<Entry>& entries) {
  entries.clear();
  for (const uint32_t body : dynamics.bodies.forced()) {
    const Response& response = dynamics.bodies.response(body);
    entries.push_back({body, dynamics.space.body(body).identity.serial, response.force, response.torque});
  }
  // A body whose forces cancelled out, or were cleared, and which was then pushed again is listed twice.
  entries.sort_distinct(&Entry::body);
}

void HeldForces::take(Dynamics& dynamics) {
  copy_gathered(dynamics, held_);
  dynamics.bodies.clear_forces();
  const std::span<Entry> all = held_.edit_all();
  for (const Entry& leftover : leftovers_) {
    const auto held = std::ranges::lower_bound(all, leftover.body, {}, &Entry::body);
    if (held == all.end() || held->serial != leftover.serial) continue;
    if (held->force == Vec{} && held->torque == Angular{}) continue;
    held->force -= leftover.force;
    held->torque -= leftover.torque;
    dynamics.apply_force(leftover.body, leftover.force, leftover.torque);
  }
}

void HeldForces::apply(Dynamics& dynamics) const {
  for (const Entry& held : held_) {
    const bool alive = held.serial != 0 && dynamics.space.body(held.body).identity.serial == held.serial;
    if (alive) dynamics.apply_force(held.body, held.force, held.torque);
  }
}

void HeldForces::keep_leftovers(const Dynamics& dynamics) {
  held_.clear();
  copy_gathered(dynamics, leftovers_);
}

}  // namespace tumble::core::TUMBLE_DIM
