// The section `forces`.
#include "scene/bounds.hpp"
#include "scene/force_keys.hpp"
#include "scene/loader.hpp"

namespace tumble::io {
namespace {

template <int D>
void read_whom(Loader<D>& loader, Object& object, nd::ForceOptions<D>& options) {
  if (const std::optional<Reader> names = object.find("bodies")) {
    options.bodies.emplace();
    for (const Reader name : names->items()) options.bodies->push_back(loader.find_body(name));
  }
  if (const auto layers = object.find("mask")) options.mask = read_layers(loader, *layers);
  if (const std::optional<Reader> region = object.find("region")) options.region = read_bounds<D>(*region);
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
    for_force_keys<D>(options.type, [&](const char* key, auto field) { object.read(key, options.*field); });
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
