// Checks options against the valid ranges of tumble/detail/fields.hpp.
#pragma once

#include "tumble/detail/fields.hpp"
#include "world/common/call.hpp"

namespace tumble::core::TUMBLE_DIM {

using detail::Field;

// Each of these reports the fault and returns false if the value is out of range.
bool accepts_field(const Call& call, const Field& field, double value);
bool accepts_field(const Call& call, const Field& field, float value);
bool accepts_field(const Call& call, const Field& field, int value);
bool accepts_field(const Call& call, const Field& field, const Vec& value);
bool accepts_field(const Call& call, const Field& field, const Position& value);
bool accepts_field(const Call& call, const Field& field, const Rotation& value);
bool accepts_field(const Call& call, const Field& field, const LocalPose& value);
bool accepts_field(const Call& call, const Field& field, const nd::Tensor<float>& value);
bool accepts_field(const Call& call, const Field& field, BodyType value);
bool accepts_field(const Call& call, const Field& field, VehicleType value);
bool accepts_field(const Call& call, const Field& field, const std::vector<float>& values);
bool accepts_field(const Call& call, const Field& field, Combine value);
bool accepts_field(const Call& call, const Field& field, const JointLimits& value);
bool accepts_field(const Call& call, const Field& field, const JointMotor& value);
bool accepts_field(const Call& call, const Field& field, const JointSpring& value);
bool accepts_field(const Call& call, const Field& field, const std::array<JointAxis, 3>& value);
inline bool accepts_field(const Call& /*call*/, const Field& /*field*/, bool /*value*/) { return true; }
inline bool accepts_field(const Call& /*call*/, const Field& /*field*/, uint64_t /*value*/) { return true; }
inline bool accepts_field(const Call& /*call*/, const Field& /*field*/, const std::string& /*value*/) { return true; }
template <class T>
bool accepts_field(const Call& call, const Field& field, const std::optional<T>& value) {
  return !value || accepts_field(call, field, *value);
}

/// Reports the first fault among the fields of a list.
template <class List, class Options>
bool accepts_fields(const Call& call, List list, const Options& options) {
  bool accepted = true;
  list([&](const Field& field, const auto& value) { accepted = accepted && accepts_field(call, field, value); },
       options);
  return accepted;
}

}  // namespace tumble::core::TUMBLE_DIM
