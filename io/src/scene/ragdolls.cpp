// The section `ragdolls`.
#include "scene/fields.hpp"

namespace tumble::io {
namespace {

template <int D>
nd::RagdollBone<D> read_bone(Loader<D>& loader, Object& object) {
  nd::RagdollBone<D> bone;
  object.read("name", bone.name);
  object.read("position", bone.position);
  object.read("rotation", bone.rotation);
  object.read("length", bone.length);
  object.read("tip", bone.tip);
  object.read("radius", bone.radius);
  object.read("mass", bone.mass);
  object.read("limits", bone.limits);
  if constexpr (D == 3) {
    object.read("axis", bone.axis);
    object.read("cone", bone.cone);
    object.read("twist", bone.twist);
  }
  if (const std::optional<Reader> shape = object.find("shape")) bone.shape = read_dynamic_shape(loader, *shape);
  return bone;
}

template <int D>
std::vector<nd::RagdollBone<D>> read_bones(Loader<D>& loader, const Reader& list) {
  std::vector<nd::RagdollBone<D>> bones;
  std::vector<std::optional<Reader>> parents;
  Names<int> names("bone");
  for (const Reader value : list.items()) {
    Object object(value);
    bones.push_back(read_bone(loader, object));
    parents.push_back(object.find("parent"));
    object.finish();
    if (!bones.back().name.empty()) names.add(bones.back().name, int(bones.size() - 1), value);
  }
  for (size_t index = 0; index < bones.size(); ++index) {
    if (const std::optional<Reader>& parent = parents[index])
      bones[index].parent = parent->is_string() ? names.find(*parent) : parent->as<int>();
  }
  return bones;
}

bool mentions_bones(std::string_view cause) { return cause.rfind("bone") != std::string_view::npos; }

template <int D>
void load_ragdoll(Loader<D>& loader, const Reader& value) {
  Object object(value);
  nd::RagdollOptions<D> options{.name = '#' + std::to_string(loader.scene.bodies.size())};
  object.read("name", options.name);
  object.read("position", options.position);
  object.read("rotation", options.rotation);
  object.read("velocity", options.velocity);
  object.read("mass", options.mass);
  object.read("forward", options.forward);
  object.read("min_length", options.min_length);
  object.read("joint_friction", options.joint_friction);
  object.read("user_data", options.user_data);
  if (const std::optional<Reader> given = object.find("collider")) {
    Object collider(*given);
    options.collider = read_collider_options(loader, collider);
    for (const char* key : {"position", "rotation"}) {
      if (const std::optional<Reader> pose = collider.find(key)) pose->fail("a ragdoll's bones place its colliders");
    }
    collider.finish();
  }
  const Reader bones = object.at("bones");
  object.finish();
  options.bones = read_bones(loader, bones);

  const nd::Ragdoll<D> ragdoll = loader.world.add_ragdoll(options);
  if (const auto& cause = loader.errors.cause(); cause && mentions_bones(*cause)) bones.fail(*cause);
  loader.check(object);
  for (const nd::Body<D>& body : ragdoll.bodies()) {
    loader.bodies.add(body.name(), body.id(), value);
    loader.scene.bodies.push_back(body.id());
  }
  for (int bone = 0; bone < int(options.bones.size()); ++bone) {
    if (const nd::Joint<D> joint = ragdoll.joint(bone)) loader.scene.joints.push_back(joint.id());
  }
  loader.scene.ragdolls.emplace_back(std::move(options), ragdoll.bodies()[0].id());
}

}  // namespace

template <int D>
void load_ragdolls(Loader<D>& loader, const Reader& section) {
  for (const Reader ragdoll : section.items()) load_ragdoll(loader, ragdoll);
}

template void load_ragdolls(Loader<2>&, const Reader&);
template void load_ragdolls(Loader<3>&, const Reader&);

}  // namespace tumble::io
