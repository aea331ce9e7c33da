// The section `joints`.
#include "scene/loader.hpp"

namespace tumble::io {
namespace {

constexpr Choice<JointType> joint_types[] = {{"hinge", JointType::Hinge}, {"ball", JointType::Ball}};

template <int D>
void load_joint(Loader<D>& loader, const Reader& value) {
  Object object(value);
  nd::JointOptions<D> options;
  object.read("name", options.name);
  options.type = object.at("type").choose(joint_types);
  if (const std::optional<Reader> a = object.find("a")) options.a = loader.world.body(loader.bodies.find(*a));
  options.b = loader.world.body(loader.bodies.find(object.at("b")));
  object.read("anchor", options.anchor);
  object.read("collide", options.collide);
  object.read("user_data", options.user_data);
  object.finish();

  const Id id = loader.world.add_joint(options).id();
  loader.check(object);
  if (!options.name.empty()) loader.joints.add(options.name, id, value);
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
