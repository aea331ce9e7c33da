// The section `joints`.
#include "scene/fields.hpp"

namespace tumble::io {

/// A side that is null is open.
void json::decode(const Reader& from, JointLimits& value) {
  float* side = &value.lower;
  for (const Reader item : from.numbers(2)) {
    if (item.node().kind != Kind::Null) decode(item, *side);
    side = &value.upper;
  }
}

void json::decode(const Reader& from, JointMotor& value) {
  Object object(from);
  object.read("speed", value.speed);
  object.read("max_force", value.max_force);
  object.read("position", value.position);
  object.read("position_speed", value.position_speed);
  object.finish();
}

namespace {

constexpr Choice<JointAxis> axis_words[] = {{"free", {}}, {"locked", locked_axis}};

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
  read("slack", spring.slack);
  if (any && !has_strength) owner.at("slack").fail("needs a stiffness or hertz");
  return any ? std::optional(spring) : std::nullopt;
}

void read_axes(Object& owner, std::string_view key, bool turns, size_t count, std::array<JointAxis, 3>& axes) {
  const std::optional<Reader> value = owner.find(key);
  if (!value) return;
  if (value->items().size() != count)
    value->fail("needs one item for each axis, and there " + std::string(count == 1   ? "is 1"
                                                                         : count == 2 ? "are 2"
                                                                                      : "are 3"));
  size_t index = 0;
  for (const Reader item : value->items()) {
    JointAxis& axis = axes[index++];
    if (item.is_string()) {
      axis = item.choose(axis_words);
      continue;
    }
    Object object(item);
    object.read("limits", axis.limits);
    object.read("motor", axis.motor);
    axis.spring = read_spring(object, turns);
    object.finish();
  }
}

template <int D>
void load_joint(Loader<D>& loader, const Reader& value) {
  Object object(value);
  nd::JointOptions<D> options;
  options.type = object.at("type").choose(joint_types);
  if (const std::optional<Reader> a = object.find("a")) options.a = loader.find_body(*a);
  options.b = loader.find_body(object.at("b"));
  read_fields(loader, object, fields::joint_state, options);
  read_fields(loader, object, fields::joint_settings, options);
  options.spring = read_spring(object, spring_turns(options.type));
  read_axes(object, "linear", false, D, options.linear);
  read_axes(object, "angular", true, D == 2 ? 1 : 3, options.angular);
  object.read("path", options.path);
  object.read("path_normals", options.path_normals);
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
