// From a vehicle's options to its records, and back.
#pragma once

#include "world/common/field_checks.hpp"
#include "world/step/simulated_world.hpp"

namespace tumble::core::TUMBLE_DIM {

/// What options come to, before the world is changed.
struct VehiclePlan {
  VehicleTraits traits;
  Array<WheelTraits> wheels;
  std::optional<Vec> center;  ///< Of mass, if the chassis is to get another.
};

/// Checks the options too. If it gives nothing, the cause has been reported.
std::optional<VehiclePlan> plan_vehicle(const Call& call, const nd::VehicleOptions<dim>& options, uint32_t body);
bool accepts_engine(const Call& call, const EngineOptions& engine);
/// `radius` is the mean of the wheels'.
EngineTraits engine_traits(const EngineOptions& given, const VehicleTraits& traits, float radius);
bool accepts_controls(const Call& call, const VehicleControls& controls, const EngineTraits& engine);
/// All that the traits tell.
nd::VehicleOptions<dim> options_of_vehicle(const VehicleTraits& traits, std::span<const WheelRecord> wheels);

}  // namespace tumble::core::TUMBLE_DIM
