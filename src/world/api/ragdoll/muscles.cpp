#include "world/api/ragdoll/muscles.hpp"

#include "dynamics/joints/kinds/axes.hpp"
#include "world/step/simulated_world.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

/// A joint's torque over weight times size, for the root of its share of the mass: 300 N·m at a person's hip.
constexpr float muscle_torque = 0.6f;
/// What holds it to its frame, over its weight.
constexpr float holder_force = 3;
/// Beyond what the target needs, so that a motor does not work against a limit.
constexpr float spare_range = 0.02f;
/// An animation that turns a bone farther at once has been cut, and has no speed to keep up with.
constexpr float largest_stride = 1;

// A turn's parts about the axes, in the plane and in space.
[[maybe_unused]] float& about(float& turn, int /*axis*/) { return turn; }
[[maybe_unused]] float& about(nd::Vec<3>& turn, int axis) { return turn[axis]; }

template <class Quantity>
Quantity shortened(const Quantity& offset, float by) {
  const float size = length(offset);
  return size > by ? offset * (1 - by / size) : Quantity{};
}

/// Moves on from `last` to `next` with the animation, and catches up by at most an angle.
Rotation caught_up(const Rotation& now, const Rotation& last, const Rotation& next, float angle) {
  return normalized(Rotation::from_angle(shortened((now * inverse(last)).angle(), angle)) * next);
}

/// The twist of one joint frame in the other, and its swing.
std::array<float, 2> twist_and_swing(const Rotation& turn) {
  const Vec tip = turn * Vec{1, 0};
  return {twist_between(Rotation{}, turn), dim == 2 ? 0 : arc_tangent(length(tip - Vec{tip.x, 0}), tip.x)};
}

void widen(TurnRange& range, const Rotation& turn, float spare, const TurnRange& most) {
  const auto [twist, swing] = twist_and_swing(turn);
  range.twist = {min(range.twist.lower, max(twist - spare, most.twist.lower)),
                 max(range.twist.upper, min(twist + spare, most.twist.upper))};
  range.cone = max(range.cone, min(swing + spare, most.cone));
}

/// The joint that holds the topmost body to the skeleton's frame, if it is held.
Joint holder_of(const RagdollData& doll) {
  for (const Joint& joint : doll.bodies[0].joints()) {
    if (joint.type() != JointType::SixAxis || joint.a()) continue;
    const JointOptions options = joint.options();
    const auto is_servo = [](const JointAxis& axis) { return axis.motor && axis.motor->position && !axis.limits; };
    if (std::all_of(options.linear.begin(), options.linear.begin() + dim, is_servo) &&
        std::all_of(options.angular.begin(), options.angular.begin() + turning_axes, is_servo))
      return joint;
  }
  return {};
}

/// By segment: whether it still hangs on the topmost one.
Array<uint8_t> attached_segments(const RagdollData& doll) {
  Array<uint8_t> attached(doll.bodies.size(), 1);
  for (size_t index = 1; index < attached.size(); ++index)
    attached[index] = doll.joints[index].valid() ? attached[doll.skeleton.segments[index].parent] : 0;
  return attached;
}

/// How each is turned in its parent. `placed` has each bone in the skeleton's frame.
Array<Rotation> segment_turns(const Skeleton& skeleton, const Array<LocalPose>& placed) {
  Array<Rotation> turns(skeleton.segments.size());
  for (size_t index = 1; index < turns.size(); ++index) {
    const Segment& segment = skeleton.segments[index];
    turns[index] = inverse(placed[skeleton.segments[segment.parent].bone].rotation) * placed[segment.bone].rotation;
  }
  return turns;
}

Array<Pose> segment_poses(const Skeleton& skeleton, const Pose& top, const Array<Rotation>& turns) {
  Array<Pose> poses{top};
  for (size_t index = 1; index < turns.size(); ++index) {
    const Segment& segment = skeleton.segments[index];
    poses.push_back(poses[segment.parent] * LocalPose{segment.bind.position, turns[index]});
  }
  return poses;
}

/// A joint of the ragdoll, to be read and set again.
struct Muscle {
  Muscle(const RagdollData& doll, size_t index)
      : segment(doll.skeleton.segments[index]),
        joint(doll.joints[index]),
        options(joint.options()),
        now(inverse(joint.pose_a().rotation) * joint.pose_b().rotation) {}

  [[nodiscard]] std::optional<Rotation> goal() const {
    if (dim == 3 || !options.motor || !options.motor->position) return options.orientation;
    return Rotation::from_angle(axle(Rotation{}) * *options.motor->position);
  }
  [[nodiscard]] Angular goal_speed() const {
    return dim == 3 || !options.motor ? options.orientation_speed : axle(Rotation{}) * options.motor->position_speed;
  }

  /// The range stays wide enough for where the joint is, so that it never snaps back, but never grows for that.
  void set(const JointMotor& motor, const std::optional<Rotation>& goal = {}, Angular speed = {},
           bool was_placed = false) {
    constexpr TurnRange any{{-pi, pi}, pi};
    TurnRange range = segment.range;
    const TurnRange present{(dim == 2 ? options.limits : options.twist).value_or(any.twist), options.cone.value_or(pi)};
    widen(range, now, 0, was_placed || options.b.type() == BodyType::Kinematic ? any : present);
    if (goal) widen(range, *goal, spare_range, any);
    set_range(options, range);
    options.motor = motor;
    if (dim == 3) {
      options.orientation = goal;
      options.orientation_speed = speed;
    } else if (goal) {
      options.motor->position = twist_between(Rotation{}, *goal);
      options.motor->position_speed = about(speed, 0);
    }
    joint.set_options(options);
  }

  const Segment& segment;
  Joint joint;
  JointOptions options;
  Rotation now;  ///< b's frame in a's.
};

/// A kinematic body stops after each step, so the animation's velocity is rebuilt from the motors.
void make_dynamic(const RagdollData& doll) {
  if (doll.bodies[0].type() != BodyType::Kinematic) return;
  const Joint holder = holder_of(doll);
  for (size_t index = 0; index < doll.bodies.size(); ++index) {
    const Body& body = doll.bodies[index];
    if (!body || body.type() != BodyType::Kinematic) continue;
    Vec velocity{};
    Angular spin{};
    if (index == 0 && holder) {
      const JointOptions held = holder.options();
      for (int axis = 0; axis < dim; ++axis) velocity[axis] = held.linear[size_t(axis)].motor->position_speed;
      for (int axis = 0; axis < turning_axes; ++axis)
        about(spin, axis) = held.angular[size_t(axis)].motor->position_speed;
      velocity = held.frame_a->rotation * velocity;
      spin = rotate_angular(held.frame_a->rotation, spin);
    } else if (const Joint& joint = doll.joints[index]) {
      velocity = joint.a().velocity_at(body.position());
      spin = joint.a().angular_velocity() + rotate_angular(joint.pose_a().rotation, Muscle(doll, index).goal_speed());
    }
    body.set_type(BodyType::Dynamic);
    body.set_angular_velocity(spin);
    body.set_velocity(velocity + cross(spin, body.center_of_mass() - body.position()));
  }
}

class Follower {
 public:
  Follower(const Call& call, const RagdollData& doll, const RagdollTarget& target)
      : call_(call),
        doll_(doll),
        skeleton_(doll.skeleton),
        target_(target),
        seconds_(target.seconds.value_or(float(static_cast<const SimulatedWorld&>(call.world()).state.time_step))),
        weight_(skeleton_.segments[0].borne_mass * doll.usual_gravity) {}

  /// Gives where a kinematic top goes.
  [[nodiscard]] Pose hold(const Pose& next) const {
    const Joint holder = holder_of(doll_);
    const Pose now = doll_.bodies[0].pose();
    Pose last = holder ? holder.pose_a() : next;
    if (length(next.position - last.position) > skeleton_.size ||
        chord(next.rotation * inverse(last.rotation)) > largest_stride)
      last = next;
    const Vec velocity = next.local_vector(next.position - last.position) / seconds_;
    Angular spin = (inverse(last.rotation) * next.rotation).angle() / seconds_;
    const float recovery_speed = target_.recovery * skeleton_.size / 2, force = strength_of(0) * weight_;

    JointOptions options{.type = JointType::SixAxis,
                         .b = doll_.bodies[0],
                         .anchor_a = next.position,
                         .frame_a = LocalPose{{}, next.rotation},
                         .frame_b = LocalPose{}};
    for (int axis = 0; axis < dim; ++axis)
      options.linear[size_t(axis)].motor = {length(velocity) + recovery_speed, holder_force * force, 0.0f,
                                            velocity[axis]};
    for (int axis = 0; axis < turning_axes; ++axis)
      options.angular[size_t(axis)].motor = {length(spin) + target_.recovery, skeleton_.size * force, 0.0f,
                                             about(spin, axis)};
    if (holder) {
      // The joint counts whole turns, which a tumble must not be wound back by.
      const float twist = twist_between(next.rotation, now.rotation);
      options.angular[0].motor->position = unwrapped(twist, holder.angle()) - twist;
      holder.set_options(options);
    } else {
      make_joint(call_, options);
    }
    return {next.position + shortened(now.position - last.position, recovery_speed * seconds_),
            caught_up(now.rotation, last.rotation, next.rotation, target_.recovery * seconds_)};
  }

  /// Gives how a kinematic segment is then turned in its parent.
  [[nodiscard]] Rotation flex(size_t index, const Rotation& turn) const {
    Muscle muscle(doll_, index);
    const Rotation from_a = muscle.options.frame_a->rotation, from_b = muscle.options.frame_b->rotation;
    const Rotation next = normalized(inverse(from_a) * turn * from_b);
    Rotation last = muscle.goal().value_or(next);
    if (chord(next * inverse(last)) > largest_stride) last = next;
    const Angular speed = (next * inverse(last)).angle() / seconds_;
    const float share = muscle.segment.borne_mass / skeleton_.segments[0].borne_mass;
    const float torque = strength_of(index) * muscle_torque * weight_ * skeleton_.size * sqrt(share);
    muscle.set({.speed = 2 * length(speed) + target_.recovery, .max_force = torque}, next, speed);
    return from_a * caught_up(muscle.now, last, next, target_.recovery * seconds_) * inverse(from_b);
  }

 private:
  [[nodiscard]] float strength_of(size_t index) const {
    return target_.strength * (target_.strengths.empty() ? 1 : target_.strengths[skeleton_.segments[index].bone]);
  }

  const Call& call_;
  const RagdollData& doll_;
  const Skeleton& skeleton_;
  const RagdollTarget& target_;
  float seconds_;
  float weight_;
};

/// Only if it has a goal, so that a sleeping limb is left asleep.
void relax_segment(const RagdollData& doll, size_t index) {
  if (!doll.joints[index]) return;
  if (Muscle muscle(doll, index); muscle.goal()) muscle.set(doll.friction_in(index));
}

}  // namespace

RagdollMode mode_of(const RagdollData& doll) {
  if (doll.bodies[0].type() == BodyType::Kinematic) return RagdollMode::Kinematic;
  for (size_t index = 1; index < doll.joints.size(); ++index) {
    if (doll.joints[index] && Muscle(doll, index).goal()) return RagdollMode::Driven;
  }
  return holder_of(doll) ? RagdollMode::Driven : RagdollMode::Limp;
}

void strike_pose(const RagdollData& doll, const Pose& frame, std::span<const LocalPose> pose) {
  const Skeleton& skeleton = doll.skeleton;
  const Array<LocalPose> placed = skeleton.assembled(pose);
  const Pose top = Pose{frame.position, normalized(frame.rotation)} * placed[skeleton.segments[0].bone];
  const Array<Pose> poses = segment_poses(skeleton, top, segment_turns(skeleton, placed));
  const Array<uint8_t> attached = attached_segments(doll);
  if (const Joint holder = holder_of(doll)) holder.remove();
  for (size_t index = 0; index < poses.size(); ++index) {
    if (attached[index] == 0) continue;
    const Body& body = doll.bodies[index];
    body.set_pose(poses[index]);
    if (body.type() != BodyType::Static) {
      body.set_velocity({});
      body.set_angular_velocity({});
    }
    if (index == 0) continue;
    Muscle muscle(doll, index);
    muscle.set(muscle.options.motor.value_or(doll.friction_in(index)),
               muscle.goal() ? muscle.now : std::optional<Rotation>(), {}, true);
  }
}

void relax(const RagdollData& doll) {
  make_dynamic(doll);
  if (const Joint holder = holder_of(doll)) holder.remove();
  for (size_t index = 1; index < doll.joints.size(); ++index) relax_segment(doll, index);
}

void follow_target(const Call& call, const RagdollData& doll, const RagdollTarget& target, bool kinematic) {
  const Skeleton& skeleton = doll.skeleton;
  const Array<uint8_t> attached = attached_segments(doll);
  const Array<LocalPose> placed = skeleton.assembled(target.pose);
  Array<Rotation> turns = segment_turns(skeleton, placed);
  if (!kinematic) make_dynamic(doll);

  const Follower follower(call, doll, target);
  Pose top = doll.bodies[0].pose();
  if (target.frame)
    top = follower.hold(Pose{target.frame->position, normalized(target.frame->rotation)} *
                        placed[skeleton.segments[0].bone]);
  else if (const Joint holder = holder_of(doll))
    holder.remove();
  for (size_t index = 1; index < turns.size(); ++index) {
    if (attached[index] != 0)
      turns[index] = follower.flex(index, turns[index]);
    else
      relax_segment(doll, index);
  }
  if (!kinematic) return;

  const Array<Pose> poses = segment_poses(skeleton, top, turns);
  for (size_t index = 0; index < poses.size(); ++index) {
    const Body& body = doll.bodies[index];
    const BodyType type = attached[index] != 0 ? BodyType::Kinematic : BodyType::Dynamic;
    if (body && body.type() != type) body.set_type(type);
    if (attached[index] != 0) body.set_target_pose(poses[index]);
  }
}

}  // namespace tumble::core::TUMBLE_DIM
