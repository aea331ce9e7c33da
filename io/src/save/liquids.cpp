// Writes the section `liquids`. Their bodies are among the `bodies`, each with a particle for a shape.
#include "save/saver.hpp"

namespace tumble::io {
namespace {

std::array<int, 4> parts_of(const Color& color) { return {color.r, color.g, color.b, color.a}; }

template <int D>
void save_liquid(Saver<D>& saver, const nd::Liquid<D>& liquid) {
  const Members& put = saver.put;
  const nd::LiquidOptions<D> options = liquid.options();
  const Color own = options.color.value();
  put.always("type", word_for(options.material.type, liquid_types));
  saver.to.key("body");
  saver.refer_to(liquid.body());
  put.all_fields(fields::liquid_size_fields, options);
  put.changed_fields(fields::liquid_material_fields, options.material);
  put.always("color", parts_of(own));
  saver.list("nozzles", options.nozzles, [&](const nd::Nozzle<D>& nozzle) {
    if (nozzle.body) {
      saver.to.key("body");
      saver.refer_to(nozzle.body);
    }
    put.unless("position", nozzle.position);
    put.unless("velocity", nozzle.velocity);
    put.unless("width", nozzle.width);
    put.unless("phase", nozzle.phase);
    if (nozzle.color) put.always("color", parts_of(*nozzle.color));
    put.unless("tag", nozzle.tag);
  });
  saver.list("drains", options.drains,
             [&](const nd::Bounds<D>& drain) { saver.to.member("min", drain.min).member("max", drain.max); });
  for_liquid_lists(options, [&](const char* key, const auto& items) {
    if (!items.empty()) put.always(key, items);
  });
  if (std::ranges::any_of(options.colors, [&](const Color& color) { return color != own; })) {
    saver.to.key("colors").begin_list();
    for (const Color& color : options.colors) put.write(parts_of(color));
    saver.to.end_list();
  }
  if (std::ranges::any_of(options.tags, std::identity())) {
    saver.to.key("tags").begin_list();
    for (const uint64_t tag : options.tags) put.write(tag);
    saver.to.end_list();
  }
}

}  // namespace

template <int D>
void save_liquids(Saver<D>& saver, const nd::World<D>& world) {
  saver.list("liquids", nd::liquids(world), [&](const auto& liquid) { save_liquid(saver, liquid); });
}

template void save_liquids(Saver<2>&, const nd::World<2>&);
template void save_liquids(Saver<3>&, const nd::World<3>&);

}  // namespace tumble::io
