// The section `forces`.
#include "scene/loader.hpp"

namespace tumble::io {
namespace {

/// A coordinate that is null is `open`.
template <int D>
nd::Position<D> read_corner(const Reader& value, double open) {
  nd::Position<D> corner;
  int axis = 0;
  for (const Reader item : value.numbers(D))
    corner[axis++] = item.node().kind == json::Kind::Null ? open : item.as<double>();
  return corner;
}

template <int D>
void read_whom(Loader<D>& loader, Object& object, nd::ForceOptions<D>& options) {
  if (const std::optional<Reader> names = object.find("bodies")) {
    options.bodies.emplace();
    for (const Reader name : names->items()) options.bodies->push_back(loader.find_body(name));
  }
  if (const auto layers = object.find("mask")) options.mask = read_layers(loader, *layers);
  if (const std::optional<Reader> region = object.find("region")) {
    Object corners(*region);
    options.region.emplace();
    options.region->min = read_corner<D>(corners.at("min"), -infinity);
    options.region->max = read_corner<D>(corners.at("max"), infinity);
    corners.finish();
  }
}

template <int D>
void read_keys_of_type(Object& object, nd::ForceOptions<D>& options) {
  if (options.type == ForceType::Constant) {
    object.read("force", options.force);
    object.read("torque", options.torque);
    object.read("local", options.local);
    object.read("local_point", options.local_point);
  } else if (options.type == ForceType::Drag) {
    object.read("linear", options.linear);
    object.read("quadratic", options.quadratic);
    object.read("wind", options.wind);
  } else if (options.type == ForceType::Buoyancy) {
    object.read("level", options.level);
    object.read("density", options.density);
    object.read("drag", options.drag);
    object.read("current", options.current);
  } else {
    object.read("position", options.position);
    object.read("strength", options.strength);
    object.read("radius", options.radius);
  }
}

}  // namespace

template <int D>
void load_forces(Loader<D>& loader, const Reader& section) {
  // Adding a force wakes bodies, but the file has said which of them start asleep.
  std::vector<nd::Body<D>> sleepers = loader.world.bodies();
  std::erase_if(sleepers, [](const nd::Body<D>& body) { return body.options().awake; });
  for (const Reader value : section.items()) {
    Object object(value);
    nd::ForceOptions<D> options;
    object.read("name", options.name);
    options.type = object.at("type").choose(force_types);
    read_whom(loader, object, options);
    read_keys_of_type(object, options);
    object.read("enabled", options.enabled);
    object.read("user_data", options.user_data);
    has_id(object);
    object.finish();
    loader.scene.forces.push_back(loader.world.add_force(options).id());
    loader.check(object);
  }
  for (const nd::Body<D>& body : sleepers) body.sleep();
}

template void load_forces(Loader<2>&, const Reader&);
template void load_forces(Loader<3>&, const Reader&);

}  // namespace tumble::io
