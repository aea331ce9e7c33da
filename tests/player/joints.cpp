// The calls on joints.
#include "player/game.hpp"

namespace tumble::play::TUMBLE_PLAY {
namespace {

JointLimits joint_limits(Values& in) {
  if (in.one_in(8)) return {0, 0};
  return {in.seldom(8, -infinity, in.number(-1, 0)), in.seldom(8, infinity, in.number(0.25f, 2))};
}

JointMotor joint_motor(Values& in) {
  return {in.number(-4, 4), in.seldom(4, infinity, in.number(0, 64)), in.maybe(in.number(-2, 2)),
          in.seldom(4, in.number(-1, 1))};
}

JointSpring spring_in_hertz(Values& in) { return {.hertz = in.number(0.5f, 8), .damping_ratio = in.number(0, 2)}; }

JointSpring joint_spring(Values& in) {
  if (in.flag()) return spring_in_hertz(in);
  if (in.flag()) return {.stiffness = in.number(0, 256), .damping = in.number(0, 8), .slack = joint_limits(in)};
  return {.stiffness = in.number(0, 256), .damping = in.number(0, 8), .rest = in.maybe(in.number(0, 2))};
}

JointAxis joint_drives(Values& in) {
  return {in.maybe(joint_limits(in), 2), in.maybe(joint_motor(in)), in.maybe(joint_spring(in))};
}

void drive_joint(Values& in, JointOptions& options) {
  const JointAxis drives = joint_drives(in);
  options.limits = drives.limits;
  options.motor = drives.motor;
  options.spring = drives.spring;
}

/// By frames, or else by an anchor and an axis where the type has them.
void place_joint(Values& in, JointOptions& options, bool anchored, bool has_axis) {
  if (in.one_in(4)) {
    options.frame_a = in.maybe(in.local_pose(), 2);
    options.frame_b = in.local_pose();
    return;
  }
  if (anchored) options.anchor = in.maybe(in.position(), 2);
  if (has_axis) options.axis = in.maybe(in.vec(1), 2);
}

/// Gives a joint what its type takes.
void fill_joint(Values& in, JointOptions& options, JointType type) {
  constexpr bool spatial = dimensions == 3;
  switch (type) {
    case JointType::Hinge:
      place_joint(in, options, true, spatial);
      options.start_angle = in.maybe(in.number(-8, 8));
      return drive_joint(in, options);
    case JointType::Ball:
      place_joint(in, options, true, spatial);
      options.cone = in.maybe(in.number(0, 3), 2);
      options.twist = in.maybe(joint_limits(in), 2);
      options.motor = in.maybe(joint_motor(in));
      options.spring = in.maybe(joint_spring(in));
      options.cone_z = in.maybe(in.number(0.125f, 3), 8);
      options.orientation = in.maybe(in.rotation());
      options.orientation_speed = in.seldom(4, in.angular(2));
      return;
    case JointType::Path:
      options.path.resize(size_t(in.integer(2, 5) & 7));
      for (Vec& point : options.path) point = in.vec(2);
      if (spatial && in.one_in(4)) options.path_normals.assign(options.path.size(), in.vec(1));
      options.path_loop = in.flag();
      options.lock_rotation = in.flag();
      return drive_joint(in, options);
    case JointType::RackAndPinion:
      place_joint(in, options, true, spatial);
      options.rack_axis = in.maybe(in.vec(1));
      options.ratio = in.maybe(in.number(-1, 1), 2);
      return;
    case JointType::Fixed:
      place_joint(in, options, true, false);
      options.spring = in.maybe(spring_in_hertz(in));
      options.max_torque = in.seldom(8, in.number(0, 64), infinity);
      options.break_torque = in.seldom(8, in.number(0, 64), infinity);
      return;
    case JointType::Slider:
      place_joint(in, options, true, true);
      options.lock_rotation = in.flag();
      return drive_joint(in, options);
    case JointType::Groove:
      options.from = in.position();
      options.to = in.position();
      options.motor = in.maybe(joint_motor(in));
      return;
    case JointType::Distance:
      options.anchor_a = in.position();
      options.length = in.maybe(in.number(0.5f, 2), 2);
      if (!options.length) drive_joint(in, options);
      return;
    case JointType::Spring:
    case JointType::RotarySpring: options.spring = joint_spring(in); return;
    case JointType::RotaryLimit: options.limits = joint_limits(in); return;
    case JointType::Motor: options.motor = joint_motor(in); return;
    case JointType::Ratchet:
      options.step = in.number(-1, 1);
      options.phase = in.maybe(in.number(-1, 1));
      return;
    case JointType::Gear:
      options.ratio = in.number(-2, 2);
      options.phase = in.maybe(in.number(-1, 1));
      if (spatial) options.axis_b = in.maybe(in.vec(1));
      return;
    case JointType::Wheel:
      place_joint(in, options, true, spatial);
      options.suspension_axis = in.maybe(in.vec(1));
      return drive_joint(in, options);
    case JointType::Target:
      options.anchor_a = in.position();
      options.spring = spring_in_hertz(in);
      return;
    case JointType::Pulley:
      options.pulley_a = in.position();
      options.pulley_b = in.position();
      options.ratio = in.maybe(in.number(0.5f, 2), 2);
      return;
    default:
      place_joint(in, options, true, spatial);
      for (JointAxis& axis : std::span(options.linear).first(dimensions))
        axis = in.flag() ? locked_axis : joint_drives(in);
      for (JointAxis& axis : std::span(options.angular).first(spatial ? 3 : 1))
        axis = in.flag() ? JointAxis{} : joint_drives(in);
      return;
  }
}

}  // namespace

void Game::add_joint(JointType type) {
  const std::optional<Body> a = pick_body(), b = pick_body();
  if (!a || !b) return;
  JointOptions options{.name = in.name(), .type = type, .a = in.one_in(4) ? Body() : *a, .b = *b};
  fill_joint(in, options, type);
  if (in.wild()) fill_joint(in, options, in.enumerator(JointType::RackAndPinion));
  options.collide = in.flag();
  options.max_force = in.seldom(8, in.number(0, 256), infinity);
  options.break_force = in.seldom(6, in.number(0, 256), infinity);
  digest(world->add_joint(options));
}

void Game::edit_joints() {
  const std::vector<Joint> live = world->joints();
  if (live.size() < 12 && !in.one_in(3)) return add_joint(in.enumerator(JointType::RackAndPinion));
  const std::optional<Joint> joint = pick(live, joints_);
  if (!joint) return;
  switch (in.below(8)) {
    case 0: return joint->remove();
    case 1: return in.flag() ? joint->set_name(in.name()) : joint->set_user_data(in.byte());
    case 2: return joint->set_limits(in.maybe(joint_limits(in), 2));
    case 3: return joint->set_motor(in.maybe(joint_motor(in), 2));
    case 4: return joint->set_spring(in.maybe(joint_spring(in), 2));
    case 5: return joint->set_target(in.position());
    case 6: return joint->set_options(joint->options());
    default: {
      JointOptions options{.type = joint->type(), .a = joint->a(), .b = joint->b()};
      fill_joint(in, options, options.type);
      return joint->set_options(options);
    }
  }
}

void Game::read_joints() {
  const std::optional<Joint> joint = pick(world->joints(), joints_);
  if (!joint) return;
  digest(joint->name(), joint->user_data(), joint->pose_a(), joint->pose_b(), joint->angle(), joint->angular_speed(),
         joint->offset(), joint->speed(), joint->force(), joint->torque());
}

}  // namespace tumble::play::TUMBLE_PLAY
