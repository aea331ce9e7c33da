// Prints the fields of the options as JSON, by dimension and list: the type, valid range, unit and default of each.
#include <cstdio>

#include "save/saver.hpp"

namespace tumble::io {
namespace {

template <class T, int D>
const char* type_name() {
  if constexpr (requires(T value) { value.has_value(); }) return type_name<typename T::value_type, D>();
  if constexpr (std::is_same_v<T, bool>) return "flag";
  if constexpr (std::is_same_v<T, int32_t>) return "integer";
  if constexpr (std::is_same_v<T, uint64_t>) return "bits";
  if constexpr (std::is_floating_point_v<T>) return "number";
  if constexpr (std::is_same_v<T, std::string>) return "text";
  if constexpr (std::is_same_v<T, nd::Vec<D>> || std::is_same_v<T, nd::Position<D>>) return "vec";
  if constexpr (std::is_same_v<T, nd::Rotation<D>>) return "rot";
  if constexpr (std::is_same_v<T, nd::LocalPose<D>>) return "pose";
  if constexpr (std::is_same_v<T, nd::Tensor<>>) return "tensor";
  if constexpr (std::is_same_v<T, BodyType>) return "body_type";
  if constexpr (std::is_same_v<T, VehicleType>) return "vehicle_type";
  if constexpr (std::is_same_v<T, std::vector<float>>) return "numbers";
  if constexpr (std::is_same_v<T, Combine>) return "combine";
  if constexpr (std::is_same_v<T, JointLimits>) return "limits";
  if constexpr (std::is_same_v<T, JointMotor>) return "motor";
  return "unknown";
}

const char* rule_name(Rule rule) {
  switch (rule) {
    case Rule::Layers: return "layers";
    case Rule::NotNegative: return "not_negative";
    case Rule::Positive: return "positive";
    case Rule::Limit: return "limit";
    case Rule::Between: return "between";
    default: return "any";
  }
}

template <int D, class List, class Options>
void write_list(Writer& to, const char* name, List list, const Options& defaults) {
  const auto write = [&]<class T>(const Field& field, const T& usual) {
    if constexpr (!is_written_apart<T>) {
      to.key(field.name).begin_object().member("type", type_name<T, D>()).member("rule", rule_name(field.range.rule));
      to.member("low", field.range.low).member("high", field.range.high).member("unit", field.unit);
      if constexpr (!requires { usual.has_value(); }) Members(to).always("default", usual);
      to.end_object();
    }
  };
  to.key(name).begin_object();
  list(write, defaults);
  to.end_object();
}

template <int D>
void write_lists(Writer& to) {
  to.key(std::to_string(D)).begin_object();
  write_list<D>(to, "body_state", fields::body_state, nd::BodyOptions<D>{});
  write_list<D>(to, "body_settings", fields::body_settings, nd::BodyOptions<D>{});
  write_list<D>(to, "collider", fields::collider_fields, nd::ColliderOptions<D>{});
  write_list<D>(to, "joint_state", fields::joint_state, nd::JointOptions<D>{});
  write_list<D>(to, "joint_settings", fields::joint_settings, nd::JointOptions<D>{});
  write_list<D>(to, "world", fields::world_fields, nd::WorldOptions<D>{});
  write_list<D>(to, "character_body", fields::character_body_fields, nd::CharacterOptions<D>{});
  write_list<D>(to, "character", fields::character_fields, nd::CharacterOptions<D>{});
  write_list<D>(to, "vehicle", fields::vehicle_fields, nd::VehicleOptions<D>{});
  write_list<D>(to, "engine", fields::engine_fields, EngineOptions{});
  write_list<D>(to, "controls", fields::controls_fields, VehicleControls{});
  write_list<D>(to, "wheel", fields::wheel_fields, nd::WheelOptions<D>{});
  write_list<D>(to, "soft_body", fields::soft_body_fields, nd::SoftBodyOptions<D>{});
  write_list<D>(to, "soft_size", fields::soft_size_fields, nd::SoftBodyOptions<D>{});
  write_list<D>(to, "soft_material", fields::soft_material_fields, SoftMaterial{});
  write_list<D>(to, "liquid_body", fields::liquid_body_fields, nd::LiquidOptions<D>{});
  write_list<D>(to, "liquid_size", fields::liquid_size_fields, nd::LiquidOptions<D>{});
  write_list<D>(to, "liquid_material", fields::liquid_material_fields, LiquidMaterial{});
  write_list<D>(to, "material", fields::material_fields, Material{});
  write_list<D>(to, "material_pair", fields::material_pair_fields, nd::MaterialPair<D>{});
  to.end_object();
}

template <class T, size_t N>
void write_words(Writer& to, const char* name, const Choice<T> (&choices)[N]) {
  to.key(name).begin_list();
  for (const Choice<T>& choice : choices) to.value(choice.name);
  to.end_list();
}

}  // namespace
}  // namespace tumble::io

int main() {  // NOLINT(bugprone-exception-escape)
  using namespace tumble::io;
  Writer to(3);
  to.begin_object();
  write_words(to, "body_types", body_types);
  write_words(to, "combine_rules", combine_rules);
  write_words(to, "joint_types", joint_types);
  write_words(to, "soft_types", soft_types);
  write_words(to, "liquid_types", liquid_types);
  write_words(to, "vehicle_types", vehicle_types);
  write_lists<2>(to);
  write_lists<3>(to);
  return std::puts(to.end_object().text().c_str()) < 0 ? 1 : 0;
}
