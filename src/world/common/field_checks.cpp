#include "world/common/field_checks.hpp"

#include "base/count_fields.hpp"

namespace tumble::core::TUMBLE_DIM {

using detail::Rule;

// An option that is in no list would be neither checked nor saved. The numbers are of those that are handled by hand.
static_assert(count_fields<BodyOptions>() == 1 + detail::BodyStateList::count + detail::BodySettingsList::count,
              "a new option of a body needs a row in tumble/detail/fields.hpp");
static_assert(count_fields<nd::JointOptions<dim>>() ==
                  5 + detail::JointStateList::count + detail::JointSettingsList::count,
              "a new option of a joint needs a row in tumble/detail/fields.hpp");
static_assert(count_fields<nd::ColliderOptions<dim>>() == 2 + detail::ColliderList::count &&
                  count_fields<nd::WorldOptions<dim>>() == 4 + detail::WorldList::count &&
                  count_fields<nd::CharacterOptions<dim>>() ==
                      2 + detail::CharacterBodyList::count + detail::CharacterList::count &&
                  count_fields<nd::VehicleOptions<3>>() == 4 + detail::VehicleList::count &&
                  count_fields<EngineOptions>() == detail::EngineList::count &&
                  count_fields<nd::WheelOptions<3>>() == detail::WheelList::count &&
                  count_fields<VehicleControls>() == detail::ControlsList::count &&
                  count_fields<Material>() == 1 + detail::MaterialFieldList::count &&
                  count_fields<nd::MaterialPair<dim>>() == 2 + detail::MaterialPairList::count,
              "a new option needs a row in tumble/detail/fields.hpp");

bool accepts_field(const Call& call, const Field& field, double value) {
  const detail::ValidRange& range = field.range;
  switch (range.rule) {
    case Rule::NotNegative: return call.not_negative(field.name, value);
    case Rule::Positive: return call.positive(field.name, value);
    case Rule::Limit: return call.limit(field.name, float(value));
    case Rule::Inertia: return call.inertia(field.name, float(value));
    case Rule::Between:
      return call.finite(field.name, value) &&
             call.require(value >= range.low && value <= range.high, field.name, range.fault);
    default: return call.finite(field.name, value);
  }
}

bool accepts_field(const Call& call, const Field& field, float value) {
  // The float that is nearest to an end of the range may lie just outside it.
  const bool at_end = value == float(field.range.low) || value == float(field.range.high);
  return (field.range.rule == Rule::Between && at_end) || accepts_field(call, field, double(value));
}

bool accepts_field(const Call& call, const Field& field, int value) {
  return accepts_field(call, field, double(value));
}

bool accepts_field(const Call& call, const Field& field, const Vec& value) {
  if (field.range.rule == Rule::Direction) return call.direction(field.name, value);
  return field.range.rule == Rule::NotNegative ? call.not_negative(field.name, value) : call.finite(field.name, value);
}

bool accepts_field(const Call& call, const Field& field, const Position& value) {
  return call.finite(field.name, value);
}

bool accepts_field(const Call& call, const Field& field, const Rotation& value) {
  return call.rotation(field.name, value);
}

bool accepts_field(const Call& call, const Field& field, const LocalPose& value) {
  return call.finite(field.name, value.position) && call.rotation(field.name, value.rotation);
}

bool accepts_field(const Call& call, const Field& field, const nd::Tensor<float>& value) {
  return call.inertia(field.name, value);
}

bool accepts_field(const Call& call, const Field& /*field*/, BodyType value) { return call.body_type(value); }

bool accepts_field(const Call& call, const Field& field, VehicleType value) {
  return call.require(value <= VehicleType::Motorcycle, field.name, "is not a vehicle type");
}

bool accepts_field(const Call& call, const Field& field, const std::vector<float>& values) {
  return std::ranges::all_of(values, [&](float value) { return accepts_field(call, field, value); });
}

bool accepts_field(const Call& call, const Field& field, Combine value) {
  return call.require(value <= Combine::Max, field.name, "is not a rule");
}

bool accepts_field(const Call& call, const Field& field, const JointLimits& value) {
  return (value.lower == -infinity || call.finite(field.name, value.lower)) &&
         (value.upper == infinity || call.finite(field.name, value.upper)) &&
         call.require(value.lower <= value.upper, field.name, "must not be reversed: the lower comes first");
}

bool accepts_field(const Call& call, const Field& /*field*/, const JointMotor& value) {
  return call.finite("motor speed", value.speed) && call.limit("motor max_force", value.max_force) &&
         call.finite("motor position", value.position.value_or(0)) &&
         call.finite("motor position_speed", value.position_speed);
}

bool accepts_field(const Call& call, const Field& /*field*/, const JointSpring& value) {
  static constexpr Field slack{"slack", detail::valid::any, ""};
  return call.not_negative("stiffness", value.stiffness) && call.not_negative("damping", value.damping) &&
         call.not_negative("hertz", value.hertz) && call.not_negative("damping_ratio", value.damping_ratio) &&
         call.finite("the spring's rest", value.rest.value_or(0)) && accepts_field(call, slack, value.slack) &&
         call.require(!value.slack || !value.rest, "slack cannot be given with rest") &&
         call.require(value.hertz == 0 || value.stiffness + value.damping == 0,
                      "hertz cannot be given with stiffness or damping") &&
         call.require(value.hertz > 0 || value.damping_ratio == 0, "damping_ratio needs hertz");
}

bool accepts_field(const Call& call, const Field& /*field*/, const std::array<JointAxis, 3>& value) {
  static constexpr Field limits{"limits", detail::valid::any, ""};
  return std::ranges::all_of(value, [&](const JointAxis& axis) {
    return accepts_field(call, limits, axis.limits) && accepts_field(call, limits, axis.motor) &&
           accepts_field(call, limits, axis.spring);
  });
}

}  // namespace tumble::core::TUMBLE_DIM
