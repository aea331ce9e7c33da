// Changes to how colliders meet: their filters, materials and surfaces.
#include "collision/space/space.hpp"
#include "geometry/primitives/mass.hpp"

namespace tumble::core::TUMBLE_DIM {

void Space::set_filter(uint32_t collider, const Filter& filter) {
  state_.colliders.edit(collider).filter = filter;
  refilter(collider);
}

void Space::set_sensor(uint32_t collider, bool sensor) {
  if (std::exchange(state_.colliders.edit(collider).sensor, sensor) == sensor) return;
  state_.sensor_count += sensor ? 1 : -1;
  renew_pairs(collider);
  observer->mass_changed(state_.colliders[collider].body);
}

void Space::set_response(uint32_t collider, bool response) {
  if (std::exchange(state_.colliders.edit(collider).response, response) != response) renew_pairs(collider);
}

void Space::set_hooks(uint32_t collider, bool hooks) {
  if (std::exchange(state_.colliders.edit(collider).hooks, hooks) != hooks) renew_pairs(collider);
}

void Space::set_events(uint32_t collider, bool events, uint64_t event_mask) {
  ColliderRecord& record = state_.colliders.edit(collider);
  record.events = events;
  record.event_mask = event_mask;
}

void Space::set_density(uint32_t collider, float density) {
  ColliderRecord& record = state_.colliders.edit(collider);
  record.density = density;
  record.given.density = true;
  record.given.mass = false;
  observer->mass_changed(record.body);
}

void Space::set_mass(uint32_t collider, float mass) {
  ColliderRecord& record = state_.colliders.edit(collider);
  record.density = mass;
  record.given.density = false;
  record.given.mass = true;
  observer->mass_changed(record.body);
}

MassProperties Space::collider_mass(uint32_t collider) const {
  const ColliderRecord& record = state_.colliders[collider];
  const Geometry& shape = geometry(collider);
  if (record.sensor) return {};
  if (!record.given.mass) return scaled(shape.solid, record.density * density_scale());
  const MassProperties& spread = shape.solid.mass > 0 ? shape.solid : shape.shell;
  return scaled(spread, record.density * reciprocal_or_zero(spread.mass));
}

void Space::set_dominance(uint32_t body, int dominance) {
  if (state_.bodies[body].dominance == uint8_t(dominance)) return;
  state_.bodies.edit(body).dominance = uint8_t(dominance);
  for_colliders(body, [&](uint32_t collider) { invalidate_pairs(collider); });
}

void Space::set_friction(uint32_t collider, float friction) {
  ColliderRecord& record = state_.colliders.edit(collider);
  record.friction = friction;
  record.given.friction = true;
  invalidate_pairs(collider);
}

void Space::set_restitution(uint32_t collider, float restitution) {
  ColliderRecord& record = state_.colliders.edit(collider);
  record.restitution = restitution;
  record.given.restitution = true;
  invalidate_pairs(collider);
}

void Space::set_rolling_resistance(uint32_t collider, float rolling_resistance) {
  ColliderRecord& record = state_.colliders.edit(collider);
  record.rolling_resistance = rolling_resistance;
  record.given.rolling_resistance = true;
  invalidate_pairs(collider);
}

void Space::set_surface_velocity(uint32_t collider, const Vec& velocity) {
  if (std::exchange(state_.colliders.edit(collider).surface_velocity, velocity) != velocity) invalidate_pairs(collider);
}

void Space::set_one_way(uint32_t collider, const Vec& normal) {
  state_.colliders.edit(collider).one_way = normal;
  invalidate_pairs(collider);
}

void Space::follow_material(uint32_t collider) {
  ColliderRecord& record = state_.colliders.edit(collider);
  const float density = record.density;
  inherit(record, state_.materials.records[record.material]);
  if (record.density != density) observer->mass_changed(record.body);
  invalidate_pairs(collider);
}

void Space::set_material(uint32_t collider, uint32_t material) {
  ColliderRecord& record = state_.colliders.edit(collider);
  record.material = material;
  record.given = {.mass = record.given.mass};
  follow_material(collider);
}

/// Visits the colliders that have the material, and those whose facets might.
template <class Visit>
void Space::for_users(uint32_t material, const Visit& visit) const {
  for (uint32_t collider = 0; collider < state_.colliders.size(); ++collider) {
    const ColliderRecord& record = state_.colliders[collider];
    if (record.identity.serial != 0 && (record.material == material || record.facet_materials.count > 0))
      visit(collider);
  }
}

void Space::define_material(uint32_t material, std::string_view name, const MaterialRecord& values) {
  Table<MaterialRecord>& records = state_.materials.records;
  if (material == records.size()) state_.names.set(put(records, material).name, name);
  const uint32_t key = std::exchange(records.edit(material), values).name;
  records.edit(material).name = key;
  for_users(material, [&](uint32_t collider) { follow_material(collider); });
}

void Space::define_material_pair(const MaterialPairRecord& pair) {
  state_.materials.set_pair(pair);
  for_users(pair.a, [&](uint32_t collider) { invalidate_pairs(collider); });
}

void Space::add_layer(std::string_view name) {
  Table<uint32_t>& keys = state_.layers.names;
  TUMBLE_ASSERT(keys.size() + 1 < Layers::capacity);
  state_.names.set(put(keys, uint32_t(keys.size()), Names::unnamed), name);
}

void Space::set_layers_collide(uint64_t a, uint64_t b, bool collide) {
  state_.layers.set_collide(a, b, collide);
  // Each pair that changes has a collider in `a`.
  for (uint32_t collider = 0; collider < state_.colliders.size(); ++collider) {
    if ((state_.colliders[collider].filter.category & a) != 0) refilter(collider);
  }
}

}  // namespace tumble::core::TUMBLE_DIM
