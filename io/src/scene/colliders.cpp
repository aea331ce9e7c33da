// The `colliders` of a body.
#include "scene/loader.hpp"

namespace tumble::io {
namespace {

template <int D>
void read_collider_options(BasicLoader<D>& loader, Object& object, nd::ColliderOptions<D>& options) {
  object.read("name", options.name);
  object.read("position", options.position);
  object.read("rotation", options.rotation);
  object.read("density", options.density);
  object.read("friction", options.friction);
  object.read("restitution", options.restitution);
  object.read("rolling_resistance", options.rolling_resistance);
  if (const auto name = object.find("material")) options.material = read_material(loader, *name);
  for (const Reader name : object.items("facet_materials"))
    options.facet_materials.push_back(read_material(loader, name));
  if (const auto layers = object.find("category")) options.category = read_layers(loader, *layers);
  if (const auto layers = object.find("mask")) options.mask = read_layers(loader, *layers);
  if (const auto layers = object.find("event_mask")) options.event_mask = read_layers(loader, *layers);
  object.read("surface_velocity", options.surface_velocity);
  object.read("sensor", options.sensor);
  object.read("response", options.response);
  object.read("one_way", options.one_way);
  object.read("events", options.events);
  object.read("hooks", options.hooks);
  object.read("group", options.group);
  object.read("user_data", options.user_data);
}

}  // namespace

template <int D>
nd::Shape<D> load_collider(BasicLoader<D>& loader, const nd::Body<D>& body, const Reader& value) {
  Object object(value);
  nd::ColliderOptions<D> options;
  read_collider_options(loader, object, options);
  has_id(object);
  const Reader source = object.at("shape");
  object.finish();

  nd::Shape<D> shape =
      body.type() == BodyType::Dynamic ? read_dynamic_shape(loader, source) : read_shape(loader, source);
  body.add_collider(shape, options);
  loader.check(object);
  return shape;
}

template nd::Shape<2> load_collider(BasicLoader<2>&, const nd::Body<2>&, const Reader&);
template nd::Shape<3> load_collider(BasicLoader<3>&, const nd::Body<3>&, const Reader&);

}  // namespace tumble::io
