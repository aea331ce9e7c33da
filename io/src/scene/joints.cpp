// The section `joints`.
#include "scene/loader.hpp"

namespace tumble::io {
namespace {

constexpr Choice<JointAxis> axis_words[] = {{"free", {}}, {"locked", locked_axis}};

/// A side that is null is open.
std::optional<JointLimits> read_limits(Object& owner, std::string_view key) {
  const std::optional<Reader> value = owner.find(key);
  if (!value) return {};
  JointLimits limits;
  float* side = &limits.lower;
  for (const Reader item : value->numbers(2)) {
    if (item.node().kind != json::Kind::Null) decode(item, *side);
    side = &limits.upper;
  }
  return limits;
}

std::optional<JointMotor> read_motor(Object& owner) {
  const std::optional<Reader> value = owner.find("motor");
  if (!value) return {};
  Object object(*value);
  JointMotor motor;
  object.read("speed", motor.speed);
  object.read("max_force", motor.max_force);
  object.read("position", motor.position);
  object.finish();
  return motor;
}

/// A spring's keys lie among its owner's.
std::optional<JointSpring> read_spring(Object& owner, bool turns) {
  JointSpring spring;
  bool any = false;
  const auto read = [&](std::string_view key, auto& field) {
    if (const std::optional<Reader> value = owner.find(key)) {
      decode(*value, field);
      any = true;
    }
  };
  const char* rest = turns ? "rest_angle" : "rest_length";
  read("stiffness", spring.stiffness);
  read("damping", spring.damping);
  read("hertz", spring.hertz);
  read("damping_ratio", spring.damping_ratio);
  const bool has_strength = any;
  read(rest, spring.rest);
  if (any && !has_strength) owner.at(rest).fail("needs a stiffness or hertz");
  return any ? std::optional(spring) : std::nullopt;
}

void read_axes(Object& owner, std::string_view key, bool turns, std::array<JointAxis, 3>& axes) {
  const std::optional<Reader> value = owner.find(key);
  if (!value) return;
  if (value->items().size() != axes.size()) value->fail("needs one item for each of the three axes");
  size_t index = 0;
  for (const Reader item : value->items()) {
    JointAxis& axis = axes[index++];
    if (item.is_string()) {
      axis = item.choose(axis_words);
      continue;
    }
    Object object(item);
    axis = {read_limits(object, "limits"), read_motor(object), read_spring(object, turns)};
    object.finish();
  }
}

template <int D>
std::optional<nd::LocalPose<D>> read_frame(Object& owner, std::string_view key) {
  const std::optional<Reader> value = owner.find(key);
  if (!value) return {};
  Object object(*value);
  nd::LocalPose<D> frame;
  object.read("position", frame.position);
  object.read("rotation", frame.rotation);
  object.finish();
  return frame;
}

template <int D>
void read_placement(Object& object, nd::JointOptions<D>& options) {
  object.read("anchor", options.anchor);
  object.read("anchor_a", options.anchor_a);
  object.read("anchor_b", options.anchor_b);
  object.read("axis", options.axis);
  object.read("axis_b", options.axis_b);
  object.read("suspension_axis", options.suspension_axis);
  object.read("from", options.from);
  object.read("to", options.to);
  object.read("pulley_a", options.pulley_a);
  object.read("pulley_b", options.pulley_b);
  object.read("start_angle", options.start_angle);
  options.frame_a = read_frame<D>(object, "frame_a");
  options.frame_b = read_frame<D>(object, "frame_b");
}

template <int D>
void read_behaviour(Object& object, nd::JointOptions<D>& options) {
  options.limits = read_limits(object, "limits");
  options.twist = read_limits(object, "twist");
  options.motor = read_motor(object);
  options.spring = read_spring(object, spring_turns(options.type));
  read_axes(object, "linear", false, options.linear);
  read_axes(object, "angular", true, options.angular);
  object.read("cone", options.cone);
  object.read("lock_rotation", options.lock_rotation);
  object.read("length", options.length);
  object.read("ratio", options.ratio);
  object.read("phase", options.phase);
  object.read("step", options.step);
  object.read("collide", options.collide);
  object.read("max_force", options.max_force);
  object.read("max_torque", options.max_torque);
  object.read("break_force", options.break_force);
  object.read("break_torque", options.break_torque);
}

template <int D>
void load_joint(Loader<D>& loader, const Reader& value) {
  Object object(value);
  nd::JointOptions<D> options;
  object.read("name", options.name);
  options.type = object.at("type").choose(joint_types);
  if (const std::optional<Reader> a = object.find("a")) options.a = loader.find_body(*a);
  options.b = loader.find_body(object.at("b"));
  read_placement(object, options);
  read_behaviour(object, options);
  object.read("user_data", options.user_data);
  const bool saved = has_id(object);
  object.finish();

  const Id id = loader.world.add_joint(options).id();
  loader.check(object);
  if (!options.name.empty()) loader.joints.add(options.name, id, value, saved);
  loader.scene.joints.push_back(id);
}

}  // namespace

template <int D>
void load_joints(Loader<D>& loader, const Reader& section) {
  for (const Reader joint : section.items()) load_joint(loader, joint);
}

template void load_joints(Loader<2>&, const Reader&);
template void load_joints(Loader<3>&, const Reader&);

}  // namespace tumble::io
