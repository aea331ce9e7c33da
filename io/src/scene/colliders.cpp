// The `colliders` of a body.
#include "scene/fields.hpp"

namespace tumble::io {

template <int D>
nd::ColliderOptions<D> read_collider_options(BasicLoader<D>& loader, Object& object) {
  nd::ColliderOptions<D> options;
  read_fields(loader, object, fields::collider_fields, options);
  if (const auto name = object.find("material")) options.material = read_material(loader, *name);
  for (const Reader name : object.items("facet_materials"))
    options.facet_materials.push_back(read_material(loader, name));
  return options;
}

template <int D>
nd::Shape<D> load_collider(BasicLoader<D>& loader, const nd::Body<D>& body, const Reader& value) {
  Object object(value);
  const nd::ColliderOptions<D> options = read_collider_options(loader, object);
  has_id(object);
  const Reader source = object.at("shape");
  object.finish();

  nd::Shape<D> shape =
      body.type() == BodyType::Dynamic ? read_dynamic_shape(loader, source) : read_shape(loader, source);
  body.add_collider(shape, options);
  loader.check(object);
  return shape;
}

template nd::ColliderOptions<2> read_collider_options(BasicLoader<2>&, Object&);
template nd::ColliderOptions<3> read_collider_options(BasicLoader<3>&, Object&);
template nd::Shape<2> load_collider(BasicLoader<2>&, const nd::Body<2>&, const Reader&);
template nd::Shape<3> load_collider(BasicLoader<3>&, const nd::Body<3>&, const Reader&);

}  // namespace tumble::io
