// The section `bodies`.
#include "scene/fields.hpp"

namespace tumble::io {
namespace {

template <int D>
void load_body(BasicLoader<D>& loader, const Reader& value) {
  Object object(value);
  nd::BodyOptions<D> options;
  options.name = '#' + std::to_string(loader.scene.bodies.size());
  object.read("name", options.name);
  read_fields(loader, object, fields::body_state, options);
  read_fields(loader, object, fields::body_settings, options);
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
