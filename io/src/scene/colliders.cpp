// The `colliders` of a body.
#include "scene/loader.hpp"

namespace tumble::io {
namespace {

template <int D>
void read_collider_options(Object& object, nd::ColliderOptions<D>& options) {
  object.read("name", options.name);
  object.read("position", options.position);
  object.read("rotation", options.rotation);
  object.read("density", options.density);
  object.read("friction", options.friction);
  object.read("restitution", options.restitution);
  object.read("category", options.category);
  object.read("mask", options.mask);
  object.read("group", options.group);
  object.read("user_data", options.user_data);
}

}  // namespace

template <int D>
nd::Shape<D> load_collider(Loader<D>& loader, const nd::Body<D>& body, const Reader& value) {
  Object object(value);
  nd::ColliderOptions<D> options;
  read_collider_options(object, options);
  const Reader source = object.at("shape");
  object.finish();

  nd::Shape<D> shape =
      body.type() == BodyType::Dynamic ? read_dynamic_shape(loader, source) : read_shape(loader, source);
  body.add_collider(shape, options);
  loader.check(object);
  return shape;
}

template nd::Shape<2> load_collider(Loader<2>&, const nd::Body<2>&, const Reader&);
template nd::Shape<3> load_collider(Loader<3>&, const nd::Body<3>&, const Reader&);

}  // namespace tumble::io
