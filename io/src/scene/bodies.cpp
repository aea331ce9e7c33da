// The section `bodies`.
#include "scene/loader.hpp"

namespace tumble::io {
namespace {

template <int D>
void read_body_options(Object& object, nd::BodyOptions<D>& options) {
  object.read("name", options.name);
  if (const std::optional<Reader> type = object.find("type")) options.type = type->choose(body_types);
  object.read("position", options.position);
  object.read("rotation", options.rotation);
  object.read("velocity", options.velocity);
  object.read("angular_velocity", options.angular_velocity);
  object.read("mass", options.mass);
  object.read("local_center_of_mass", options.local_center_of_mass);
  object.read("inertia", options.inertia);
  object.read("linear_damping", options.linear_damping);
  object.read("angular_damping", options.angular_damping);
  object.read("gravity_scale", options.gravity_scale);
  object.read("linear_factor", options.linear_factor);
  object.read("angular_factor", options.angular_factor);
  object.read("max_speed", options.max_speed);
  object.read("bullet", options.bullet);
  object.read("swept", options.swept);
  object.read("allow_sleep", options.allow_sleep);
  object.read("awake", options.awake);
  object.read("enabled", options.enabled);
  object.read("user_data", options.user_data);
}

template <int D>
void load_body(BasicLoader<D>& loader, const Reader& value) {
  Object object(value);
  nd::BodyOptions<D> options;
  options.name = '#' + std::to_string(loader.scene.bodies.size());
  read_body_options(object, options);
  const bool saved = has_id(object);
  const Reader::Range colliders = object.items("colliders");
  object.finish();

  const nd::Body<D> body = loader.world.add_body(options);
  loader.check(object);
  loader.bodies.add(options.name, body.id(), value, saved);
  loader.scene.bodies.push_back(body.id());

  bool massless = colliders.size() > 0;
  for (const Reader collider : colliders) {
    if (load_collider(loader, body, collider).volume() > 0) massless = false;
  }
  if (!options.awake && options.enabled && options.type != BodyType::Static) loader.sleepers.push_back(body.id());
  // Each collider has moved the centre of mass, and perhaps rounded the origin.
  if (saved && body.position() != options.position) body.set_position(options.position);
  if (massless && !saved && options.type == BodyType::Dynamic && !options.mass) {
    value.fail(R"(a dynamic body whose shapes are all massless needs "mass")");
  }
}

}  // namespace

template <int D>
void load_bodies(BasicLoader<D>& loader, const Reader& section) {
  for (const Reader body : section.items()) load_body(loader, body);
}

template void load_bodies(BasicLoader<2>&, const Reader&);
template void load_bodies(BasicLoader<3>&, const Reader&);

}  // namespace tumble::io
