// The API of a world's materials.
#include "world/api/basic/materials.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

constexpr std::string_view default_name = "default";

uint32_t material_index(const Space& space, std::string_view name) {
  for (uint32_t index = 0; index < space.materials.records.size(); ++index) {
    if (space.names.get(space.materials.records[index].name) == name) return index;
  }
  return name == default_name ? 0 : none;
}

/// Visits the colliders that have the material, and those whose facets might.
template <class Visit>
void for_users(const Space& space, uint32_t material, const Visit& visit) {
  for (uint32_t collider = 0; collider < space.colliders.size(); ++collider) {
    const ColliderRecord& record = space.colliders[collider];
    if (record.identity.serial != 0 && (record.material == material || record.facet_materials.count > 0))
      visit(collider);
  }
}

}  // namespace

std::string material_name(const Space& space, uint32_t material) {
  return std::string(material == 0 ? default_name : space.names.get(space.materials.records[material].name));
}

bool find_material(const Call& call, const char* what, std::string_view name, uint32_t& index) {
  index = material_index(call.space(), name);
  return index != none || call.require(false, what, "names \"" + std::string(name) + "\", which this world lacks");
}

void inherit(ColliderRecord& collider, const MaterialRecord& material) {
  if (!collider.given.density) collider.density = material.density;
  if (!collider.given.friction) collider.friction = material.friction;
  if (!collider.given.restitution) collider.restitution = material.restitution;
  if (!collider.given.rolling_resistance) collider.rolling_resistance = material.rolling_resistance;
}

void follow_material(WorldBase& world, uint32_t collider) {
  ColliderRecord& record = world.space.colliders.edit(collider);
  const float density = record.density;
  inherit(record, world.space.materials.records[record.material]);
  if (record.density != density) world.mass_changed(record.body);
  world.space.invalidate_pairs(collider);
}

}  // namespace tumble::core::TUMBLE_DIM

namespace tumble::nd {

using namespace core;
using namespace core::TUMBLE_DIM;

template <int D>
void BasicWorld<D>::set_material(const Material& material) {
  const Call call = edit(*data_, "World::set_material");
  const bool accepted =
      call && call.not_negative("density", material.density) && call.not_negative("friction", material.friction) &&
      call.fraction("restitution", material.restitution) &&
      call.not_negative("rolling_resistance", material.rolling_resistance) &&
      call.require(material.friction_combine <= Combine::Max, "friction_combine", "is not a rule") &&
      call.require(material.restitution_combine <= Combine::Max, "restitution_combine", "is not a rule");
  if (!accepted) return;
  Space& space = data_->space;
  Table<MaterialRecord>& records = space.materials.records;
  uint32_t index = material_index(space, material.name);
  if (index == none) {
    index = uint32_t(records.size());
    space.names.set(put(records, uint32_t(records.size())).name, material.name);
  }
  records.edit(index) = {
      records[index].name,         material.density,          material.friction,           material.restitution,
      material.rolling_resistance, material.friction_combine, material.restitution_combine};
  for_users(space, index, [&](uint32_t collider) { follow_material(*data_, collider); });
}

template <int D>
std::vector<Material> BasicWorld<D>::materials() const {
  std::vector<Material> found;
  for (const MaterialRecord& record : data_->space.materials.records) {
    found.push_back({material_name(data_->space, uint32_t(found.size())), record.density, record.friction,
                     record.restitution, record.rolling_resistance, record.friction_combine,
                     record.restitution_combine});
  }
  return found;
}

template <int D>
void BasicWorld<D>::set_material_pair(const MaterialPair<D>& pair) {
  const Call call = edit(*data_, "World::set_material_pair");
  constexpr float combined = MaterialPairRecord::combined;
  MaterialPairRecord record{.friction = pair.friction.value_or(combined),
                            .restitution = pair.restitution.value_or(combined),
                            .rolling_resistance = pair.rolling_resistance.value_or(combined),
                            .stiffness = pair.stiffness,
                            .damping = pair.damping,
                            .surface_velocity = pair.surface_velocity};
  const bool accepted = call && find_material(call, "a", pair.a, record.a) &&
                        find_material(call, "b", pair.b, record.b) &&
                        call.not_negative("friction", pair.friction.value_or(0)) &&
                        call.fraction("restitution", pair.restitution.value_or(0)) &&
                        call.not_negative("rolling_resistance", pair.rolling_resistance.value_or(0)) &&
                        call.not_negative("stiffness", pair.stiffness) && call.not_negative("damping", pair.damping) &&
                        call.require(pair.damping == 0 || pair.stiffness > 0, "damping", "needs a stiffness") &&
                        call.finite("surface_velocity", pair.surface_velocity);
  if (!accepted) return;
  Space& space = data_->space;
  space.materials.set_pair(record);
  for_users(space, record.a, [&](uint32_t collider) { space.invalidate_pairs(collider); });
}

template <int D>
std::vector<MaterialPair<D>> BasicWorld<D>::material_pairs() const {
  const auto given = [](float value) { return value >= 0 ? std::optional(value) : std::nullopt; };
  std::vector<MaterialPair<D>> found;
  for (const MaterialPairRecord& pair : data_->space.materials.pairs) {
    found.push_back({material_name(data_->space, pair.a), material_name(data_->space, pair.b), given(pair.friction),
                     given(pair.restitution), given(pair.rolling_resistance), pair.stiffness, pair.damping,
                     pair.surface_velocity});
  }
  return found;
}

TUMBLE_INSTANTIATE(BasicWorld)

}  // namespace tumble::nd
