// The API of a world's materials.
#include "world/api/basic/materials.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

constexpr std::string_view default_name = "default";

uint32_t material_index(const Space& space, std::string_view name) {
  for (uint32_t index = 0; index < space.materials().records.size(); ++index) {
    if (space.names().get(space.materials().records[index].name) == name) return index;
  }
  return name == default_name ? 0 : none;
}

}  // namespace

std::string material_name(const Space& space, uint32_t material) {
  return std::string(material == 0 ? default_name : space.names().get(space.materials().records[material].name));
}

bool find_material(const Call& call, const char* what, std::string_view name, uint32_t& index) {
  index = material_index(call.space(), name);
  return index != none || call.require(false, what, "names \"" + std::string(name) + "\", which this world lacks");
}

}  // namespace tumble::core::TUMBLE_DIM

namespace tumble::nd {

using namespace core;
using namespace core::TUMBLE_DIM;

template <int D>
void BasicWorld<D>::set_material(const Material& material) {
  const Call call = edit(*data_, "World::set_material");
  if (!call || !accepts_fields(call, detail::material_fields, material)) return;
  Space& space = data_->space;
  MaterialRecord values;
  detail::material_fields(detail::CopyField(), material, values);
  const auto count = uint32_t(space.materials().records.size());
  space.define_material(min(material_index(space, material.name), count), material.name, values);
}

template <int D>
std::vector<Material> BasicWorld<D>::materials() const {
  std::vector<Material> found;
  for (const MaterialRecord& record : data_->space.materials().records) {
    Material material{.name = material_name(data_->space, uint32_t(found.size()))};
    detail::material_fields(detail::CopyField(), record, material);
    found.push_back(std::move(material));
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
                            .surface_velocity = pair.surface_velocity,
                            .friction_stiffness = pair.friction_stiffness,
                            .friction_damping = pair.friction_damping};
  const bool accepted = call && find_material(call, "a", pair.a, record.a) &&
                        find_material(call, "b", pair.b, record.b) &&
                        accepts_fields(call, detail::material_pair_fields, pair) &&
                        call.require(pair.damping == 0 || pair.stiffness > 0, "damping", "needs a stiffness");
  if (accepted) data_->space.define_material_pair(record);
}

template <int D>
std::vector<MaterialPair<D>> BasicWorld<D>::material_pairs() const {
  const auto given = [](float value) { return value >= 0 ? std::optional(value) : std::nullopt; };
  std::vector<MaterialPair<D>> found;
  for (const MaterialPairRecord& pair : data_->space.materials().pairs) {
    found.push_back({material_name(data_->space, pair.a), material_name(data_->space, pair.b), given(pair.friction),
                     given(pair.restitution), given(pair.rolling_resistance), pair.stiffness, pair.damping,
                     pair.surface_velocity, pair.friction_stiffness, pair.friction_damping});
  }
  return found;
}

TUMBLE_INSTANTIATE(BasicWorld)

}  // namespace tumble::nd
