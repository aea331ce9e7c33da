// Writes the section `joints`. Frames place each joint, so one that is bent or strained stays so.
#include <cmath>

#include "save/saver.hpp"

namespace tumble::io {

void Members::write(const JointMotor& value) const {
  to_.begin_object();
  always("speed", value.speed);
  unless("max_force", value.max_force, infinity);
  given("position", value.position);
  unless("position_speed", value.position_speed);
  to_.end_object();
}

namespace {

void save_spring(const Members& put, const std::optional<JointSpring>& spring, bool turns) {
  if (!spring) return;
  if (spring->hertz == 0) put.always("stiffness", spring->stiffness);
  put.unless("damping", spring->damping);
  put.unless("hertz", spring->hertz);
  put.unless("damping_ratio", spring->damping_ratio);
  put.given(turns ? "rest_angle" : "rest_length", spring->rest);
  put.given("slack", spring->slack);
}

void save_axes(Writer& to, std::string_view key, const std::array<JointAxis, 3>& axes, size_t count, bool turns) {
  if (axes == std::array<JointAxis, 3>{}) return;
  to.key(key).begin_list();
  for (const JointAxis& axis : std::span(axes).first(count)) {
    if (axis == JointAxis{} || axis == locked_axis) {
      to.value(axis == locked_axis ? "locked" : "free");
      continue;
    }
    const Members put(to.begin_object());
    put.given("limits", axis.limits);
    put.given("motor", axis.motor);
    save_spring(put, axis.spring, turns);
    to.end_object();
  }
  to.end_list();
}

template <int D>
void save_joint(Saver<D>& saver, const nd::Joint<D>& joint) {
  const Members& put = saver.put;
  nd::JointOptions<D> options = joint.options();
  // The frames tell the angle but for its whole turns, and its last bits would not survive loading.
  if (options.start_angle && options.type != JointType::Gear) options.start_angle = std::round(*options.start_angle);
  if (options.start_angle == 0) options.start_angle.reset();
  put.always("id", joint.id());
  put.always("type", word_for(options.type, joint_types));
  for (const auto& [key, body] : {std::pair("a", options.a), std::pair("b", options.b)}) {
    if (!body) continue;
    saver.to.key(key);
    saver.refer_to(body);
  }
  put.changed_fields(fields::joint_state, options);
  put.changed_fields(fields::joint_settings, options);
  put.unless("path", options.path);
  put.unless("path_normals", options.path_normals);
  save_spring(put, options.spring, spring_turns(options.type));
  save_axes(saver.to, "linear", options.linear, D, false);
  save_axes(saver.to, "angular", options.angular, D == 2 ? 1 : 3, true);
}

}  // namespace

template <int D>
void save_joints(Saver<D>& saver, const nd::World<D>& world) {
  saver.list("joints", saved::joints_by_age(world), [&](const nd::Joint<D>& joint) { save_joint(saver, joint); });
}

template void save_joints(Saver<2>&, const nd::World<2>&);
template void save_joints(Saver<3>&, const nd::World<3>&);

}  // namespace tumble::io
