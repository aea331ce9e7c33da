// Writes the section `forces`.
#include "save/saver.hpp"
#include "scene/force_keys.hpp"

namespace tumble::io {
namespace {

template <int D>
void save_whom(Saver<D>& saver, const nd::ForceOptions<D>& options) {
  if (options.bodies) {
    saver.to.key("bodies").begin_list();
    for (const nd::Body<D>& body : *options.bodies) saver.refer_to(body);
    saver.to.end_list();
  }
  saver.put.unless("mask", options.mask, all_categories);
  if (options.region)
    saver.to.key("region")
        .begin_object()
        .member("min", options.region->min)
        .member("max", options.region->max)
        .end_object();
}

template <int D>
void save_keys_of_type(const Members& put, const nd::ForceOptions<D>& options) {
  const nd::ForceOptions<D> usual;
  for_force_keys<D>(options.type, [&](const char* key, auto field) {
    if constexpr (requires { (options.*field).has_value(); })
      put.given(key, options.*field);
    else
      put.unless(key, options.*field, usual.*field);
  });
}

}  // namespace

template <int D>
void save_forces(Saver<D>& saver, const nd::World<D>& world) {
  std::vector<nd::Force<D>> forces = world.forces();
  std::erase_if(forces, [](const nd::Force<D>& force) { return force.options().type == ForceType::Custom; });
  saver.list("forces", forces, [&](const nd::Force<D>& force) {
    const Members& put = saver.put;
    const nd::ForceOptions<D> options = force.options();
    put.always("id", force.id());
    put.unless("name", options.name);
    put.always("type", word_for(options.type, force_types));
    save_whom(saver, options);
    save_keys_of_type(put, options);
    put.unless("enabled", options.enabled, true);
    put.unless("user_data", options.user_data);
  });
}

template void save_forces(Saver<2>&, const nd::World<2>&);
template void save_forces(Saver<3>&, const nd::World<3>&);

}  // namespace tumble::io
