// The section `liquids`.
#include "scene/bounds.hpp"
#include "scene/fields.hpp"

namespace tumble::io {
namespace {

Color read_color(const Reader& value) {
  const auto parts = value.as<std::array<int, 4>>();
  if (std::ranges::min(parts) < 0 || std::ranges::max(parts) > 255) value.fail("each part must lie between 0 and 255");
  return {uint8_t(parts[0]), uint8_t(parts[1]), uint8_t(parts[2]), uint8_t(parts[3])};
}

/// The keys that a fill and a nozzle share.
template <class Source>
void read_source(Object& object, Source& source) {
  object.read("position", source.position);
  object.read("velocity", source.velocity);
  if (const std::optional<Reader> color = object.find("color")) source.color = read_color(*color);
  object.read("tag", source.tag);
  object.finish();
}

template <int D>
nd::LiquidFill<D> read_fill(Loader<D>& loader, const Reader& value) {
  Object object(value);
  nd::LiquidFill<D> fill{read_dynamic_shape(loader, object.at("shape"))};
  object.read("rotation", fill.rotation);
  read_source(object, fill);
  return fill;
}

template <int D>
nd::Nozzle<D> read_nozzle(Loader<D>& loader, const Reader& value) {
  Object object(value);
  nd::Nozzle<D> nozzle;
  if (const std::optional<Reader> body = object.find("body")) nozzle.body = loader.find_body(*body);
  object.read("width", nozzle.width);
  object.read("phase", nozzle.phase);
  read_source(object, nozzle);
  return nozzle;
}

template <int D>
void load_liquid(Loader<D>& loader, const Reader& value) {
  Object object(value);
  nd::LiquidOptions<D> options{.name = '#' + std::to_string(loader.scene.bodies.size())};
  if (const std::optional<Reader> type = object.find("type")) options.material.type = type->choose(liquid_types);
  if (const std::optional<Reader> body = object.find("body"))
    options.body = loader.find_body(*body);
  else
    read_fields(loader, object, fields::liquid_body_fields, options);
  read_fields(loader, object, fields::liquid_size_fields, options);
  read_fields(loader, object, fields::liquid_material_fields, options.material);
  if (const std::optional<Reader> color = object.find("color")) options.color = read_color(*color);
  for (const Reader fill : object.items("fill")) options.fill.push_back(read_fill(loader, fill));
  for (const Reader nozzle : object.items("nozzles")) options.nozzles.push_back(read_nozzle(loader, nozzle));
  for (const Reader drain : object.items("drains")) options.drains.push_back(read_bounds<D>(drain));
  for (const Reader color : object.items("colors")) options.colors.push_back(read_color(color));
  object.read("tags", options.tags);
  for_liquid_lists(options, [&](const char* key, auto& items) { object.read(key, items); });
  object.finish();

  const nd::Liquid<D> liquid = nd::add_liquid(loader.world, options);
  loader.check(object);
  if (options.body) return;
  loader.bodies.add(options.name, liquid.id(), value);
  loader.scene.bodies.push_back(liquid.id());
}

}  // namespace

template <int D>
void load_liquids(Loader<D>& loader, const Reader& section) {
  for (const Reader liquid : section.items()) load_liquid(loader, liquid);
}

template void load_liquids(Loader<2>&, const Reader&);
template void load_liquids(Loader<3>&, const Reader&);

}  // namespace tumble::io
