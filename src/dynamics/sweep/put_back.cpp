// Puts a body back to a hit that no solve has mended.
#include "base/tuning.hpp"
#include "dynamics/sweep/sweep.hpp"
#include "geometry/distance/placed.hpp"
#include "math/safe_turn.hpp"

namespace tumble::core::TUMBLE_DIM {

/// Where a body that is stopped by a hit ends the step.
Pose Sweeper::pose_after(const Hit& hit) const {
  const uint32_t other = space_.collider(hit.collider[0]).body, body = space_.collider(hit.collider[1]).body;
  Pose pose = center_pose(hit.then[1].at);
  // Or hit after hit would work it through.
  if (!space_.is_dynamic(other) || dwarfs(hit.collider[0], body))
    pose.position = pose.position + hit.normal * hit.depth;
  if (!space_.body(other).awake || (marks_[other] != 0 && !dwarfs(hit.collider[0], body))) return pose;
  // It goes on with an obstacle that does, and is not left behind in its path.
  const Pose then = center_pose(hit.then[0].at);
  Pose now = center_pose(space_.motion(other).at);
  if (space_.extent(hit.collider[0]).max_extent == 0) now.rotation = then.rotation;
  Pose carried = moved_with(pose, then, now);
  if (dynamics_.bodies.settings(body).angular_factor != detail::unit_angular_factor<dim>())
    carried.rotation = pose.rotation;
  return carried;
}

/// The pose that the solve gave a body, moved out of the plane of its hit. That opens its joints less than losing time.
std::optional<Pose> Sweeper::pose_beside(const Hit& hit) const {
  const uint32_t body = space_.collider(hit.collider[1]).body;
  const Geometry& geometry = space_.geometry(hit.collider[1]);
  if (space_.has_many_parts(hit.collider[1]) || Placed{&geometry}.is_plane()) return std::nullopt;
  const uint32_t other = space_.collider(hit.collider[0]).body;
  const Pose plane = moved_with({hit.point, {}}, center_pose(hit.then[0].at), center_pose(space_.motion(other).at));
  const Vec normal = plane.rotation * hit.normal;
  const Pose own = space_.collider_pose(hit.collider[1]);
  const Part part = Placed{&geometry, cast<double>(own.position) - cast<double>(plane.position), own.rotation}.part();
  Pose pose = center_pose(space_.motion(body).at);
  pose.position = pose.position + normal * max(part.radius - dot(support(part, -normal), normal), 0.0f);
  return pose;
}

bool Sweeper::is_beside_moving_wall(uint32_t body) const {
  bool found = false;
  space_.for_body_pairs(body, [&](uint32_t pair, int side) {
    const uint32_t obstacle = space_.pair(pair).collider[1 - side];
    found |= space_.body(space_.collider(obstacle).body).awake && dwarfs(obstacle, body);
  });
  return found;
}

void Sweeper::put_back(Hit hit) {
  const uint32_t body = space_.collider(hit.collider[1]).body;
  Pose pose = pose_after(hit);
  if (const std::optional<Pose> beside = dynamics_.joints.colors(body) != 0 ? pose_beside(hit) : std::nullopt) {
    const Pose solved = center_pose(space_.motion(body).at);
    const float turning = chord(pose.rotation * inverse(solved.rotation)) * dynamics_.bodies.response(body).max_extent;
    if (length(beside->position - solved.position) < length(pose.position - solved.position) + turning) pose = *beside;
  }
  // On its new way it may meet the level, or a wall that moves may meet it.
  for (int turn = 0; turn < dim && hit.time < 1; ++turn) {
    const uint32_t last = space_.collider(hit.collider[0]).body;
    Hit next;
    sweep_leg(body, {hit.time, 1, center_pose(hit.then[1].at), pose, {}, true}, BodyType::Kinematic, next, last);
    // Its path to the hit is a guess, and may have led into such a wall already.
    if (next.collider[0] == none && turn == 0 && is_beside_moving_wall(body))
      sweep_leg(body, {0, 1, center_pose(hit.start[1]), pose, {}, true}, BodyType::Kinematic, next, last);
    if (next.collider[0] == none) break;
    hit = next;
    pose = pose_after(hit);
  }
  Motion& motion = space_.write_motions().edit(body);
  const Placement at = placement_of(pose);
  motion.spin = turned_spin(dynamics_.bodies.response(body).spin, motion.spin, motion.at.rotation, at.rotation);
  motion.at = at;
}

/// Whether it is on the level, and needs neither a hook nor an event that the step's contacts have not had.
bool Sweeper::is_plain(const Hit& hit) const {
  const ColliderRecord &a = space_.collider(hit.collider[0]), &b = space_.collider(hit.collider[1]);
  if (space_.body(a.body).type != BodyType::Static) return false;
  const uint32_t pair = space_.find_pair(hit.collider[0], hit.collider[1]);
  if (pair != none && space_.pair(pair).first_contact != none) return true;
  return !space_.has_rules(a, b) && !a.events && !b.events;
}

// The bounce and then the friction, so that neither can add energy.
void Sweeper::rebound(const Hit& hit) {
  const ColliderRecord &a = space_.collider(hit.collider[0]), &b = space_.collider(hit.collider[1]);
  const Response& response = dynamics_.bodies.response(b.body);
  Motion& motion = space_.write_motions().edit(b.body);
  const auto root = InertiaRootOf<float>::of(response.spin, motion.at.rotation);
  const Vec arm = hit.point - center_pose(motion.at).position;
  const auto velocity = [&] { return motion.velocity + cross(motion.spin, arm); };
  const auto push = [&](const Vec& direction, float speed, float most) {
    const Angular angular = root.scaled_axis(cross(arm, direction));
    const float mass = reciprocal_or_zero(dot(direction * response.inverse_mass, direction) + length_squared(angular));
    const float impulse = clamp(speed * mass, 0, most);
    motion.velocity += direction * response.inverse_mass * impulse;
    motion.spin = motion.spin + root.spin(angular) * impulse;
    return impulse;
  };
  const float approach = -dot(velocity(), hit.normal);
  const Grip grip = space_.grip(a, b);
  const float restitution = approach > dynamics_.settings().bounce_threshold ? grip.restitution : 0;
  const float load = push(hit.normal, (1 + restitution) * approach, infinity);
  const Vec slip = velocity() - hit.normal * dot(velocity(), hit.normal);
  push(slip * -reciprocal_or_zero(length(slip)), length(slip), grip.friction * load);
}

void Sweeper::rattle(const Hit& first) {
  const uint32_t body = space_.collider(first.collider[1]).body;
  Motion& motion = space_.write_motions().edit(body);
  Hit hit = first;
  float time = hit.time;
  for (int flight = 0; flight < tuning::max_rattles && time < 1; ++flight) {
    if (hit.collider[0] != none) {
      if (!is_plain(hit)) return;
      rebound(hit);
    }
    // Up to a radian, the spin holds.
    const float share = min(1 - time, 1 / (length(motion.spin) * space_.time_step() + 1e-9f));
    const Angular turn = motion.spin * (share * space_.time_step());
    const Pose from = center_pose(motion.at);
    const Pose to{from.position + motion.velocity * (share * space_.time_step()),
                  normalized(quick_turn(turn) * from.rotation)};
    hit = {};
    sweep_leg(body, {time, time + share, from, to, turn, true}, BodyType::Dynamic, hit);
    time = min(hit.time, share == 1 - time ? 1 : time + share);
    const Placement at = hit.collider[0] != none ? hit.then[1].at : placement_of(to);
    motion.spin = turned_spin(dynamics_.bodies.response(body).spin, motion.spin, motion.at.rotation, at.rotation);
    motion.at = at;
    shift_by(motion.at, hit.normal * hit.depth);
  }
}

}  // namespace tumble::core::TUMBLE_DIM
