// The sections `layers` and `layer_pairs`, and category bits that are given by name.
#include "scene/loader.hpp"

namespace tumble::io {

template <int D>
uint64_t read_layers(BasicLoader<D>& loader, const Reader& value) {
  const auto one = [&](const Reader& item) -> uint64_t {
    if (!item.is_string() || is_numeral(item.string())) return item.as<uint64_t>();
    return item.string() == "default" ? 1 : loader.layers.find(item);
  };
  if (!value.is_list()) return one(value);
  uint64_t bits = 0;
  for (const Reader item : value.items()) bits |= one(item);
  return bits;
}

template <int D>
void load_layers(BasicLoader<D>& loader, const Reader& section) {
  for (Reader value : section.items()) {
    if (value.node().kind == json::Kind::Object) {
      Object object(value);
      value = object.at("name");
      object.finish();
    } else if (is_numeral(value.string())) {
      value.fail("a layer's name cannot be empty or begin like a number");
    }
    const uint64_t bit = loader.world.add_layer(value.string());
    if (loader.errors.cause()) value.fail(*loader.errors.cause());
    loader.layers.add(value.as<std::string>(), bit, value);
  }
}

template <int D>
void load_layer_pairs(BasicLoader<D>& loader, const Reader& section) {
  for (const Reader value : section.items()) {
    Object object(value);
    const uint64_t a = read_layers(loader, object.at("a")), b = read_layers(loader, object.at("b"));
    const bool collide = object.get<bool>("collide");
    object.finish();
    loader.world.set_layers_collide(a, b, collide);
  }
}

template uint64_t read_layers(BasicLoader<2>&, const Reader&);
template uint64_t read_layers(BasicLoader<3>&, const Reader&);
template void load_layers(BasicLoader<2>&, const Reader&);
template void load_layers(BasicLoader<3>&, const Reader&);
template void load_layer_pairs(BasicLoader<2>&, const Reader&);
template void load_layer_pairs(BasicLoader<3>&, const Reader&);

}  // namespace tumble::io
