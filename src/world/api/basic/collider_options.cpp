// A collider's options as a whole: making it from them, and reading them back.
#include "geometry/builders/shape_builder.hpp"
#include "world/api/basic/materials.hpp"

namespace tumble::nd {

using namespace core;
using namespace core::TUMBLE_DIM;

template <int D>
Collider<D> Body<D>::add_collider(const Shape<D>& shape, const ColliderOptions<D>& options) const {
  const Call call = edit(*this, "Body::add_collider");
  uint32_t material = 0;
  if (!call || !call.shape_for(call.index(), shape) || !accepts_fields(call, detail::collider_fields, options) ||
      !call.require(!options.mass || !options.density, "mass", "cannot be given with density") ||
      !find_material(call, "material", options.material, material))
    return {};
  Array<uint32_t> facets;
  for (const std::string& name : options.facet_materials) {
    uint32_t found = 0;
    if (!find_material(call, "facet_materials", name, found)) return {};
    facets.push_back(found);
  }

  Space& space = call.space();
  ColliderRecord record{
      .body = call.index(),
      .from_center = {.rotation = renormalized(options.rotation)},
      .friction = options.friction.value_or(0),
      .restitution = options.restitution.value_or(0),
      .sensor = options.sensor,
      .response = options.response,
      .events = options.events,
      .hooks = options.hooks,
      .filter = {options.category, options.mask, options.group},
      .event_mask = options.event_mask,
      .one_way = options.one_way ? renormalized(*options.one_way) : Vec<D>{},
      .surface_velocity = options.surface_velocity,
      .rolling_resistance = options.rolling_resistance.value_or(0),
      .material = material,
      .facet_materials = space.store_materials(facets),
      .given = {options.density.has_value(), options.friction.has_value(), options.restitution.has_value(),
                options.rolling_resistance.has_value(), options.mass.has_value()},
      .local_position = options.position,
      .density = options.mass.value_or(options.density.value_or(0))};
  const uint32_t collider = space.add_collider(record, facing(shape, space.is_in_pixels()));
  space.label_collider(collider, options.name, options.user_data);
  return call.world().collider_handle(collider);
}

template <int D>
ColliderOptions<D> Collider<D>::options() const {
  const Call call = read(*this, "Collider::options");
  if (!call) return {};
  const ColliderRecord& record = call.collider();
  const auto own = [](bool given, float value) { return given ? std::optional(value) : std::nullopt; };
  ColliderOptions<D> options{.name = name(),
                             .position = record.local_position,
                             .rotation = record.from_center.rotation,
                             .density = own(record.given.density, record.density),
                             .friction = own(record.given.friction, record.friction),
                             .restitution = own(record.given.restitution, record.restitution),
                             .rolling_resistance = own(record.given.rolling_resistance, record.rolling_resistance),
                             .material = record.material == 0 ? std::string() : material(),
                             .surface_velocity = record.surface_velocity,
                             .sensor = record.sensor,
                             .response = record.response,
                             .category = record.filter.category,
                             .mask = record.filter.mask,
                             .group = record.filter.group,
                             .one_way = one_way(),
                             .events = record.events,
                             .event_mask = record.event_mask,
                             .hooks = record.hooks,
                             .user_data = record.identity.user_data,
                             .mass = own(record.given.mass, record.density)};
  const Space& space = call.space();
  for (uint32_t i = 0; i < record.facet_materials.count; ++i)
    options.facet_materials.push_back(material_name(space, space.materials().lists[record.facet_materials.first + i]));
  return options;
}

TUMBLE_INSTANTIATE(Body)
TUMBLE_INSTANTIATE(Collider)

}  // namespace tumble::nd
