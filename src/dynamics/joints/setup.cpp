#include "dynamics/joints/setup.hpp"

#include <algorithm>
#include <bit>

#include "dynamics/joints/kinds/axes.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

const JointAxis& axis_of(const JointSettings& given, int axis) {
  return axis < dim ? given.linear[size_t(axis)] : given.angular[size_t(axis - dim)];
}

// Equal limits elsewhere than at zero hold as well, through a drive.
bool is_locked(const JointAxis& axis) { return axis.limits == locked_axis.limits; }

Drive drive_of(const JointAxis& axis) {
  Drive drive;
  if (const auto& limits = axis.limits) {
    drive.lower = max(limits->lower, -unbounded);
    drive.upper = min(limits->upper, unbounded);
  }
  if (const auto& motor = axis.motor) {
    drive.strength = min(motor->max_force, unbounded);
    drive.speed = motor->speed;
    if (motor->position) {
      drive.servo = 1;
      drive.goal = *motor->position;
      drive.goal_speed = motor->position_speed;
      drive.speed = motor->speed == 0 ? unbounded : abs(motor->speed);
    }
  }
  if (const auto& spring = axis.spring) {
    const float frequency = 2 * pi * min(spring->hertz, 1e6f);
    const bool per_mass = frequency > 0;
    drive.per_mass = per_mass ? 1 : 0;
    drive.stiffness = per_mass ? square(frequency) : spring->stiffness;
    drive.damping = per_mass ? 2 * min(spring->damping_ratio, 1e6f) * frequency : spring->damping;
    const float rest = spring->rest.value_or(0);
    const JointLimits slack = spring->slack.value_or(JointLimits{rest, rest});
    drive.rest_lower = max(slack.lower, -unbounded);
    drive.rest_upper = min(slack.upper, unbounded);
  }
  return drive;
}

/// A length never reaches below zero, and a limit there would only stop the anchors from passing each other.
Drive on_length(Drive drive) {
  if (drive.lower <= 0) drive.lower = -unbounded;
  return drive;
}

/// The motor and the spring act on the twist as given, and bring the swing to rest at zero, unless there
/// is an orientation.
void find_ball_drives(const JointSettings& given, Drive* drives) {
  std::optional<JointMotor> motor = given.motor;
  if (motor && given.orientation) motor->position = 0.0f;
  drives[0] = drive_of({given.twist, motor, given.spring});
  Drive swing = drive_of({{}, motor, given.spring});
  swing.goal = swing.goal_speed = swing.rest_lower = swing.rest_upper = 0;
  if (swing.servo == 0) swing.speed = 0;
  std::fill_n(drives + 1, turning_axes - 1, swing);
  if (given.cone && min(*given.cone, given.cone_z.value_or(pi)) < pi) drives[turning_axes].upper = *given.cone;
  if (dim == 2 || !given.orientation) return;
  const Rotation goal = normalized(*given.orientation);
  RowOf<float> rows[turning_axes];
  find_turning_rows<float>(
      {.rotation = {{}, goal}, .axes = to_matrix(Rotation{}), .angle = twist_between(Rotation{}, goal)}, rows);
  for (int axis = 0; axis < turning_axes; ++axis) {
    drives[axis].goal = drives[axis].rest_lower = drives[axis].rest_upper = rows[axis].position;
    drives[axis].goal_speed = dot(rows[axis].angular[1], given.orientation_speed);
  }
}

}  // namespace

bool turns_only(JointType type) {
  using enum JointType;
  return type == RotarySpring || type == RotaryLimit || type == Ratchet || type == Gear || type == Motor;
}

bool has_motor(const JointSettings& given) {
  const auto driven = [](const JointAxis& axis) { return axis.motor.has_value(); };
  return given.motor || std::ranges::any_of(given.linear, driven) || std::ranges::any_of(given.angular, driven);
}

JointKind kind_of(JointType type, const JointSettings& given) {
  const bool driven = given.limits || given.motor || given.spring || given.cone || given.twist;
  const bool plain = !driven && !given.breakable && given.max_force == infinity && given.max_torque == infinity;
  switch (type) {
    case JointType::Hinge: return plain && dim == 2 ? JointKind::Pivot : JointKind::Hinge;
    case JointType::Ball: return plain ? JointKind::Pivot : JointKind::Ball;
    case JointType::Fixed: return given.spring ? JointKind::Axes : JointKind::Fixed;
    case JointType::Slider: return given.lock_rotation ? JointKind::Slider : JointKind::Groove;
    case JointType::Groove: return JointKind::Groove;
    case JointType::Distance: return driven ? JointKind::Distance : JointKind::Rod;
    case JointType::Spring: return JointKind::Distance;
    case JointType::RotarySpring:
    case JointType::RotaryLimit: return JointKind::Rotary;
    case JointType::Ratchet: return JointKind::Ratchet;
    case JointType::Gear: return JointKind::Gear;
    case JointType::Motor: return JointKind::Motor;
    case JointType::Wheel: return JointKind::Wheel;
    case JointType::Target: return JointKind::Target;
    case JointType::Pulley: return JointKind::Pulley;
    case JointType::Path: return given.lock_rotation ? JointKind::Rail : JointKind::Path;
    case JointType::RackAndPinion: return JointKind::Rack;
    case JointType::SixAxis: break;
  }
  int locked = 0;
  for (int axis = 0; axis < joint_axes; ++axis) locked |= is_locked(axis_of(given, axis)) ? 1 << axis : 0;
  return JointKind(int(JointKind::Axes) + locked);
}

int lock_count(JointKind kind) {
  switch (kind) {
    case JointKind::Pivot:
    case JointKind::Ball: return dim;
    case JointKind::Fixed: return joint_axes;
    case JointKind::Hinge:
    case JointKind::Rail:
    case JointKind::Slider: return joint_axes - 1;
    case JointKind::Path:
    case JointKind::Groove: return dim - 1;
    case JointKind::Wheel: return joint_axes - 2;
    case JointKind::Rod:
    case JointKind::Rack:
    case JointKind::Gear: return 1;
    default: return kind < JointKind::Axes ? 0 : std::popcount(unsigned(int(kind) - int(JointKind::Axes)));
  }
}

JointSetup setup_of(const JointRecord& record, const JointSettings& given) {
  const float max_force = min(given.max_force, unbounded);
  JointSetup setup{
      .rotation = {record.frame[0].rotation, record.frame[1].rotation},
      .max_force = max_force,
      .max_torque = min(given.max_torque, turns_only(record.type) ? max_force : unbounded),
      .ratio = given.cone_z ? given.cone.value_or(pi) / *given.cone_z : given.step.value_or(given.ratio.value_or(1)),
      .phase = given.phase.value_or(0),
      .length = given.length.value_or(0),
      .direction = normalized(given.suspension_axis.value_or(given.rack_axis.value_or(Vec{})))};
  for (int side = 0; side < 2; ++side) {
    const auto pulley = cast<double>((side == 0 ? given.pulley_a : given.pulley_b).value_or(Position{}));
    setup.pulley_high[side] = cast<float>(pulley);
    setup.pulley_low[side] = cast<float>(pulley - cast<double>(setup.pulley_high[side]));
  }
  return setup;
}

void find_drives(const JointRecord& record, const JointSettings& given, Drive* drives) {
  std::fill_n(drives, max_drives, Drive{});
  const Drive whole = drive_of({given.limits, given.motor, given.spring});
  switch (record.type) {
    case JointType::Ball: find_ball_drives(given, drives); break;
    case JointType::Fixed:
    case JointType::Target: std::fill_n(drives, max_drives, whole); break;
    case JointType::Distance:
    case JointType::Spring: drives[0] = on_length(whole); break;
    case JointType::Pulley:
      drives[0] = on_length(whole);
      if (given.length) drives[0].upper = *given.length;
      break;
    case JointType::Path:
      drives[0] = whole;
      if (given.path_loop) break;
      drives[0].lower = clamp(whole.lower, 0, given.length.value_or(0));
      drives[0].upper = clamp(whole.upper, 0, given.length.value_or(0));
      break;
    case JointType::Ratchet: drives[0].lower = 0; break;
    case JointType::Wheel:
      drives[0] = drive_of({given.limits, {}, given.spring});
      drives[1] = drive_of({{}, given.motor, {}});
      break;
    case JointType::SixAxis:
      for (int axis = 0; axis < joint_axes; ++axis) {
        if (!is_locked(axis_of(given, axis))) *drives++ = drive_of(axis_of(given, axis));
      }
      break;
    default: drives[0] = whole;
  }
}

float frames_angle(const JointRecord& record) {
  return dim == 2 ? twist_between(record.frame[0].rotation, record.frame[1].rotation) : 0;
}

}  // namespace tumble::core::TUMBLE_DIM
