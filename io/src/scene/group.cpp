// What a scene put into a world, as a group: listing it, searching it and taking it out again.
#include <algorithm>

#include "scene/data.hpp"

namespace tumble::io {

template <int D>
Scene<D>::Scene(std::vector<Id> bodies, std::vector<Id> joints, std::vector<Id> forces)
    : Scene(detail::SceneData<D>::share({"scene", std::move(bodies), std::move(joints), std::move(forces), {}})) {}

template <int D>
const std::vector<Id>& Scene<D>::bodies() const {
  return data_->bodies;
}

template <int D>
const std::vector<Id>& Scene<D>::joints() const {
  return data_->joints;
}

template <int D>
const std::vector<Id>& Scene<D>::forces() const {
  return data_->forces;
}

template <int D>
nd::Body<D> Scene<D>::find_body(const nd::BasicWorld<D>& world, std::string_view name) const {
  for (const Id id : data_->bodies) {
    if (nd::Body<D> body = world.body(id); body && body.name() == name) return body;
  }
  return {};
}

template <int D>
nd::Collider<D> Scene<D>::find_collider(const nd::BasicWorld<D>& world, std::string_view name) const {
  for (const Id id : data_->bodies) {
    const nd::Body<D> body = world.body(id);
    if (!body) continue;
    for (const nd::Collider<D>& collider : body.colliders()) {
      if (collider.name() == name) return collider;
    }
  }
  return {};
}

template <int D>
nd::Joint<D> Scene<D>::find_joint(const nd::World<D>& world, std::string_view name) const {
  for (const Id id : data_->joints) {
    if (nd::Joint<D> joint = world.joint(id); joint && joint.name() == name) return joint;
  }
  return {};
}

template <int D>
nd::Force<D> Scene<D>::find_force(const nd::World<D>& world, std::string_view name) const {
  for (const Id id : data_->forces) {
    if (nd::Force<D> force = world.force(id); force && force.options().name == name) return force;
  }
  return {};
}

template <int D>
nd::Ragdoll<D> Scene<D>::find_ragdoll(const nd::World<D>& world, std::string_view name) const {
  for (const auto& [options, top] : data_->ragdolls) {
    if (options.name == name && world.body(top)) return world.find_ragdoll(options, world.body(top));
  }
  return {};
}

template <int D>
void Scene<D>::unload(nd::World<D>& world) const {
  for (const Id id : data_->forces) {
    if (const nd::Force<D> force = world.force(id)) force.remove();
  }
  remove_bodies(world);
}

template <int D>
void Scene<D>::unload(nd::CollisionWorld<D>& world) const {
  remove_bodies(world);
}

template <int D>
void Scene<D>::remove_bodies(nd::BasicWorld<D>& world) const {
  for (const Id id : data_->bodies) {
    if (const nd::Body<D> body = world.body(id)) body.remove();
  }
}

template class Scene<2>;
template class Scene<3>;

}  // namespace tumble::io
