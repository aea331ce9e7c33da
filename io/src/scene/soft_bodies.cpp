// The section `soft_bodies`.
#include "scene/fields.hpp"

namespace tumble::io {
namespace {

void read_distance(Object& object, const char* key, float& distance) {
  read_field(object, {key, fields::valid::limit, "m"}, distance);
}

template <class T>
void read_four(Object& object, const char* key, std::array<T, 4>& items) {
  const Reader::Range given = object.items(key);
  if (given.size() > items.size()) object.at(key).fail("a vertex has at most 4 bones");
  size_t place = 0;
  for (const Reader item : given) items[place++] = item.as<T>();
}

template <int D>
nd::SoftPin<D> read_pin(Loader<D>& loader, const Reader& value) {
  Object object(value);
  nd::SoftPin<D> pin{object.get<int>("point")};
  if (const std::optional<Reader> body = object.find("body")) pin.body = loader.find_body(*body);
  object.read("anchor", pin.anchor);
  read_distance(object, "max_distance", pin.max_distance);
  object.read("collide", pin.collide);
  object.finish();
  return pin;
}

SkinWeights read_skin_weights(const Reader& value) {
  Object object(value);
  SkinWeights skin;
  read_four(object, "bones", skin.bones);
  read_four(object, "weights", skin.weights);
  read_distance(object, "max_distance", skin.max_distance);
  object.finish();
  return skin;
}

template <int D>
std::vector<nd::Pose<D>> read_poses(Object& owner, const char* key) {
  std::vector<nd::Pose<D>> poses;
  for (const Reader value : owner.items(key)) {
    Object object(value);
    object.read("position", poses.emplace_back().position);
    object.read("rotation", poses.back().rotation);
    object.finish();
  }
  return poses;
}

template <int D>
void load_soft_body(Loader<D>& loader, const Reader& value) {
  Object object(value);
  nd::SoftBodyOptions<D> options{.name = '#' + std::to_string(loader.scene.bodies.size()),
                                 .type = object.at("type").choose(soft_types)};
  if (const std::optional<Reader> body = object.find("body"))
    options.body = loader.find_body(*body);
  else
    read_fields(loader, object, fields::soft_body_fields, options);
  if (const std::optional<Reader> shape = object.find("shape")) options.shape = read_dynamic_shape(loader, *shape);
  read_fields(loader, object, fields::soft_size_fields, options);
  read_fields(loader, object, fields::soft_material_fields, options.material);
  for_soft_lists(options, [&](const char* key, auto& items) { object.read(key, items); });
  for (const Reader pin : object.items("pins")) options.pins.push_back(read_pin(loader, pin));
  for (const Reader skin : object.items("skin")) options.skin.push_back(read_skin_weights(skin));
  options.bind_pose = read_poses<D>(object, "bind_pose");
  options.bones = read_poses<D>(object, "bones");
  object.finish();

  const nd::SoftBody<D> soft = nd::add_soft_body(loader.world, options);
  loader.check(object);
  if (options.body) return;
  loader.bodies.add(options.name, soft.id(), value);
  loader.scene.bodies.push_back(soft.id());
}

}  // namespace

template <int D>
void load_soft_bodies(Loader<D>& loader, const Reader& section) {
  for (const Reader soft : section.items()) load_soft_body(loader, soft);
}

template void load_soft_bodies(Loader<2>&, const Reader&);
template void load_soft_bodies(Loader<3>&, const Reader&);

}  // namespace tumble::io
