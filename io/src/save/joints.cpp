// Writes the section `joints`. Frames place each joint, so one that is bent or strained stays so.
#include <cmath>

#include "save/saver.hpp"

namespace tumble::io {
namespace {

void save_limits(Writer& to, std::string_view key, const std::optional<JointLimits>& limits) {
  if (limits) to.member(key, std::array{limits->lower, limits->upper});
}

void save_drive(Writer& to, const JointAxis& drive, bool turns) {
  const Members put(to);
  save_limits(to, "limits", drive.limits);
  if (drive.motor) {
    to.key("motor").begin_object();
    put.always("speed", drive.motor->speed);
    put.unless("max_force", drive.motor->max_force, infinity);
    put.given("position", drive.motor->position);
    to.end_object();
  }
  if (!drive.spring) return;
  if (drive.spring->hertz == 0) put.always("stiffness", drive.spring->stiffness);
  put.unless("damping", drive.spring->damping);
  put.unless("hertz", drive.spring->hertz);
  put.unless("damping_ratio", drive.spring->damping_ratio);
  put.given(turns ? "rest_angle" : "rest_length", drive.spring->rest);
}

void save_axes(Writer& to, std::string_view key, const std::array<JointAxis, 3>& axes, bool turns) {
  if (axes == std::array<JointAxis, 3>{}) return;
  to.key(key).begin_list();
  for (const JointAxis& axis : axes) {
    if (axis == JointAxis{} || axis == locked_axis) {
      to.value(axis == locked_axis ? "locked" : "free");
      continue;
    }
    save_drive(to.begin_object(), axis, turns);
    to.end_object();
  }
  to.end_list();
}

template <int D>
void save_placement(Saver<D>& saver, const nd::JointOptions<D>& options) {
  const Members& put = saver.put;
  put.given("anchor_a", options.anchor_a);
  for (const auto& [key, frame] : {std::pair("frame_a", options.frame_a), std::pair("frame_b", options.frame_b)}) {
    saver.to.key(key).begin_object();
    put.pose(frame.value());
    saver.to.end_object();
  }
  put.given("suspension_axis", options.suspension_axis);
  put.given("pulley_a", options.pulley_a);
  put.given("pulley_b", options.pulley_b);
  // The frames tell the angle but for its whole turns, and its last bits would not survive loading.
  const float angle = options.start_angle.value_or(0);
  put.unless("start_angle", options.type == JointType::Gear ? angle : std::round(angle));
}

template <int D>
void save_joint(Saver<D>& saver, const nd::Joint<D>& joint) {
  const Members& put = saver.put;
  const nd::JointOptions<D> options = joint.options();
  put.always("id", joint.id());
  put.unless("name", options.name);
  put.always("type", word_for(options.type, joint_types));
  for (const auto& [key, body] : {std::pair("a", options.a), std::pair("b", options.b)}) {
    if (!body) continue;
    saver.to.key(key);
    saver.refer_to(body);
  }
  save_placement(saver, options);
  save_drive(saver.to, {options.limits, options.motor, options.spring}, spring_turns(options.type));
  save_limits(saver.to, "twist", options.twist);
  save_axes(saver.to, "linear", options.linear, false);
  save_axes(saver.to, "angular", options.angular, true);
  put.given("cone", options.cone);
  put.unless("lock_rotation", options.lock_rotation, true);
  put.given("length", options.length);
  put.given("ratio", options.ratio);
  put.given("phase", options.phase);
  put.given("step", options.step);
  put.unless("collide", options.collide);
  put.unless("max_force", options.max_force, infinity);
  put.unless("max_torque", options.max_torque, infinity);
  put.unless("break_force", options.break_force, infinity);
  put.unless("break_torque", options.break_torque, infinity);
  put.unless("user_data", options.user_data);
}

}  // namespace

template <int D>
void save_joints(Saver<D>& saver, const nd::World<D>& world) {
  saver.list("joints", saved::joints_by_age(world), [&](const nd::Joint<D>& joint) { save_joint(saver, joint); });
}

template void save_joints(Saver<2>&, const nd::World<2>&);
template void save_joints(Saver<3>&, const nd::World<3>&);

}  // namespace tumble::io
