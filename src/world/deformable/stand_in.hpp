// What the calls on soft bodies and liquids share: the body that stands for each, and lists.
#pragma once

#include "world/common/call.hpp"
#include "world/deformable/deformable_set.hpp"

namespace tumble::core::TUMBLE_DIM {

template <class T>
std::vector<T> as_vector(const Array<T>& items) {
  return {items.begin(), items.end()};
}

template <class Kind, class Handle>
std::vector<Handle> handles_of(const WorldBase& world, Handle (*handle_of)(const WorldBase&, uint32_t)) {
  std::vector<Handle> found;
  if (const Kind* kind = DeformableSet::find<Kind>(world)) {
    for (const uint32_t body : kind->bodies()) found.push_back(handle_of(world, body));
  }
  return found;
}

inline bool accepts_stand_in(const Call& call, const Body& given) {
  const auto& world = static_cast<SimulatedWorld&>(call.world());
  uint32_t body = none;
  if (!call.own_body("body", given, body) || !call.rigid(body)) return false;
  const BodyRecord& record = call.space().body(body);
  bool free = world.controllers.characters.find(body) == none && world.controllers.vehicles.find(body) == none;
  world.graph.for_joints(body, [&](uint32_t /*joint*/, int /*side*/) { free = false; });
  return call.require(record.type == BodyType::Dynamic && record.first_collider != none &&
                          record.first_collider == record.last_collider && free,
                      "body", "must be dynamic, with one collider, no joints and no wheels");
}

template <class Options>
Body make_stand_in(nd::World<dim>& world, const Options& options, const Rotation& rotation = {}) {
  const Body body = world.add_body({.name = options.name,
                                    .position = options.position,
                                    .rotation = rotation,
                                    .velocity = options.velocity,
                                    .linear_damping = options.damping,
                                    .user_data = options.user_data});
  body.add_collider(Shape::particle(), {.friction = options.friction,
                                        .category = options.category,
                                        .mask = options.mask,
                                        .group = options.group,
                                        .events = options.events});
  return body;
}

}  // namespace tumble::core::TUMBLE_DIM
