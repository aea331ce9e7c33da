// Mends the hits that the sweep has found: by another solve, or else by putting a body back.
#include "dynamics/solver/tuning.hpp"
#include "dynamics/sweep.hpp"
#include "math/safe_turn.hpp"

namespace tumble::core::TUMBLE_DIM {

/// Returns false if no contact can stand for the hit.
bool Sweeper::add_contacts(const Hit& hit) {
  uint32_t pair = space_.find_pair(hit.collider[0], hit.collider[1]);
  if (pair == none) pair = space_.add_pair(hit.collider[0], hit.collider[1]);
  if (space_.pairs[pair].ghost) return false;
  // Each of two strays may have found the other.
  const uint32_t other = space_.colliders[hit.collider[0]].body, body = space_.colliders[hit.collider[1]].body;
  const auto body_of = [&](const Hit& each) { return space_.colliders[each.collider[1]].body; };
  const auto twin = std::ranges::lower_bound(hits_, other, {}, body_of);
  if (other < body && twin->may_rewind && twin->collider[0] == hit.collider[1] && twin->collider[1] == hit.collider[0])
    return true;

  const int a = space_.pairs[pair].collider[0] == hit.collider[0] ? 0 : 1, b = 1 - a;
  const Placement start[2] = {hit.start[a], hit.start[b]};
  contacts_.clear();
  PairView(space_, space_.pairs[pair].collider, hit.then[a], hit.then[b])
      .foresee(start, hit.time * space_.time_step, scratch_, contacts_);
  if (contacts_.empty()) return false;
  if (space_.is_dynamic(other) && !space_.bodies[other].awake) dynamics_.wake(other);
  for (const FreshContact& fresh : contacts_) dynamics_.add_contact(pair, fresh);
  space_.pair_entries.edit(pair).sighting.allowance = -1;
  pairs_.push_back(pair);
  bodies_.push_back(body);
  return true;
}

/// Where a body that is stopped by a hit ends the step.
Pose Sweeper::pose_after(const Hit& hit) const {
  const uint32_t other = space_.colliders[hit.collider[0]].body, body = space_.colliders[hit.collider[1]].body;
  Pose pose = center_pose(hit.then[1].at);
  // Or hit after hit would work it through.
  if (!space_.is_dynamic(other) || whirls(hit.collider[0], body))
    pose.position = pose.position + hit.normal * hit.depth;
  if (!space_.bodies[other].awake || marks_[other] != 0) return pose;
  // It goes on with an obstacle that does, and is not left behind in its path.
  const Pose then = center_pose(hit.then[0].at);
  Pose now = center_pose(space_.motions[other].at);
  if (space_.extents[hit.collider[0]].lever == 0) now.rotation = then.rotation;
  Pose carried = moved_with(pose, then, now);
  if (dynamics_.traits[body].angular_factor != BodyTraits{}.angular_factor) carried.rotation = pose.rotation;
  return carried;
}

void Sweeper::put_back(Hit hit) {
  const uint32_t body = space_.colliders[hit.collider[1]].body;
  Pose pose = pose_after(hit);
  // On its new way it may meet the level, or a wall that moves may meet it.
  for (int turn = 0; turn < dim && hit.time < 1; ++turn) {
    const uint32_t last = space_.colliders[hit.collider[0]].body;
    if (space_.bodies[last].type == BodyType::Static && space_.kinematic_count == 0) break;
    Hit next;
    sweep_leg(body, {hit.time, 1, center_pose(hit.then[1].at), pose, {}, true}, BodyType::Kinematic, next, last);
    if (next.collider[0] == none) break;
    hit = next;
    pose = pose_after(hit);
  }
  Motion& motion = space_.motions.edit(body);
  const Placement at = placement_of(pose);
  motion.spin = turned_spin(dynamics_.responses[body].spin, motion.spin, motion.at.rotation, at.rotation);
  motion.at = at;
}

/// Whether it is on the level, and needs neither a hook nor an event that the step's contacts have not had.
bool Sweeper::is_plain(const Hit& hit) const {
  const ColliderRecord &a = space_.colliders[hit.collider[0]], &b = space_.colliders[hit.collider[1]];
  if (space_.bodies[a.body].type != BodyType::Static) return false;
  const uint32_t pair = space_.find_pair(hit.collider[0], hit.collider[1]);
  if (pair != none && space_.pairs[pair].first_contact != none) return true;
  return !space_.has_rules(a, b) && !a.events && !b.events;
}

// The bounce and then the friction, so that neither can add energy.
void Sweeper::rebound(const Hit& hit) {
  const ColliderRecord &a = space_.colliders[hit.collider[0]], &b = space_.colliders[hit.collider[1]];
  const Response& response = dynamics_.responses[b.body];
  Motion& motion = space_.motions.edit(b.body);
  const auto root = InertiaRootOf<float>::of(response.spin, motion.at.rotation);
  const Vec arm = hit.point - center_pose(motion.at).position;
  const auto velocity = [&] { return motion.velocity + cross(motion.spin, arm); };
  const auto push = [&](const Vec& direction, float speed, float most) {
    const Angular lever = root.scaled_axis(cross(arm, direction));
    const float mass = reciprocal_or_zero(dot(direction * response.inverse_mass, direction) + length_squared(lever));
    const float impulse = clamp(speed * mass, 0, most);
    motion.velocity += direction * response.inverse_mass * impulse;
    motion.spin = motion.spin + root.spin(lever) * impulse;
    return impulse;
  };
  const float approach = -dot(velocity(), hit.normal);
  const float restitution = approach > dynamics_.settings.bounce_threshold ? max(a.restitution, b.restitution) : 0;
  const float load = push(hit.normal, (1 + restitution) * approach, infinity);
  const Vec slip = velocity() - hit.normal * dot(velocity(), hit.normal);
  push(slip * -reciprocal_or_zero(length(slip)), length(slip), sqrt(a.friction * b.friction) * load);
}

void Sweeper::rattle(const Hit& first) {
  const uint32_t body = space_.colliders[first.collider[1]].body;
  Motion& motion = space_.motions.edit(body);
  Hit hit = first;
  float time = hit.time;
  for (int flight = 0; flight < tuning::max_rattles && time < 1; ++flight) {
    if (hit.collider[0] != none) {
      if (!is_plain(hit)) return;
      rebound(hit);
    }
    // Up to a radian, the spin holds.
    const float share = min(1 - time, 1 / (length(motion.spin) * space_.time_step + 1e-9f));
    const Angular turn = motion.spin * (share * space_.time_step);
    const Pose from = center_pose(motion.at);
    const Pose to{from.position + motion.velocity * (share * space_.time_step),
                  normalized(quick_turn(turn) * from.rotation)};
    hit = {};
    sweep_leg(body, {time, time + share, from, to, turn, true}, BodyType::Dynamic, hit);
    time = min(hit.time, share == 1 - time ? 1 : time + share);
    const Placement at = hit.collider[0] != none ? hit.then[1].at : placement_of(to);
    motion.spin = turned_spin(dynamics_.responses[body].spin, motion.spin, motion.at.rotation, at.rotation);
    motion.at = at;
    shift_by(motion.at, hit.normal * hit.depth);
  }
}

/// With `marks`, only the bodies that have been solved again.
void Sweeper::list_due(const uint8_t* marks) {
  due_.clear();
  std::ranges::set_union(solver_.strays, whirled_, std::back_inserter(due_));
  if (marks != nullptr) std::erase_if(due_, [&](uint32_t body) { return marks[body] == 0; });
}

void Sweeper::run(std::span<const uint32_t> whirled, Workers& workers) {
  swept.clear();
  whirled_ = whirled;
  list_due(nullptr);
  if (due_.empty()) return;
  uint8_t* marks = at_least(marks_, space_.bodies.size());
  const auto body_of = [&](const Hit& hit) { return space_.colliders[hit.collider[1]].body; };
  stops_.clear();
  for (int solves_left = tuning::max_sweep_solves;; --solves_left) {
    swept.insert(swept.end(), due_.begin(), due_.end());
    find_hits(workers);
    pairs_.clear();
    bodies_.clear();
    for (Hit& hit : hits_) {
      hit.defies_contacts = hit.may_rewind;
      hit.may_rewind = hit.may_rewind && solves_left > 0 && add_contacts(hit);
      if (!hit.may_rewind) stops_.push_back(hit);
    }
    if (pairs_.empty()) break;
    solver_.rewind(bodies_);
    for (const uint32_t body : solver_.rewound) marks[body] = 1;
    std::erase_if(stops_, [&](const Hit& hit) { return marks[body_of(hit)] != 0; });
    for (const uint32_t pair : pairs_) space_.observer->contacts_added(pair);
    solver_.solve_again(workers);
    list_due(marks);
    for (const uint32_t body : solver_.rewound) marks[body] = 0;
  }
  std::ranges::sort(swept);
  swept.erase(std::unique(swept.begin(), swept.end()), swept.end());

  bodies_.clear();
  for (const Hit& hit : stops_) marks[bodies_.emplace_back(body_of(hit))] = 1;
  for (const Hit& hit : stops_) put_back(hit);
  for (const Hit& hit : stops_) {
    if (hit.defies_contacts && dynamics_.links[body_of(hit)].joint_colors == 0) rattle(hit);
  }
  for (const uint32_t body : bodies_) marks[body] = 0;
  space_.update_reaches(bodies_, renewed_);
  space_.commit_reaches(renewed_);
  space_.broad_phase.refit();
}

}  // namespace tumble::core::TUMBLE_DIM
