// One step of one vehicle.
//
// The tyres are solved as constraints on the velocity that the chassis will have when the step ends, and their impulses
// are then spread over the step as forces. So a parked vehicle feels no net force, and does not creep.
#pragma once

#include "controllers/sensing/surroundings.hpp"
#include "controllers/vehicle/3d/vehicles.hpp"

namespace tumble::core::in3d {

/// One direction in which a tyre pushes on the chassis.
struct TyreRow {
  Vec direction;
  Vec axis;  ///< Of the torque, scaled as `InertiaRootOf` has it.
  float ground_speed = 0;
  float inverse_mass = 0;  ///< Of the chassis and the ground together.
  float ground_inverse_mass = 0;
  float last_impulse = 0;
  float impulse = 0;
};

/// A wheel as the solve sees it. Torques are angular impulses over the step.
struct Tyre {
  uint32_t ground = none;
  TyreRow normal, forward, side;
  float grip = 0;
  float inertia = 0;
  float spring = 0;      ///< The normal impulse if the suspension does not move.
  float damping = 0;     ///< What it loses for each unit of speed away from the ground.
  float bump_speed = 0;  ///< The least speed away from the ground that the bump stop allows.
  float rolling_speed = 0;
  float engine = 0;
  float brake = 0;
  float handbrake = 0;
  float spin = 0;  ///< When the step ends.
  bool locked = false;
};

/// Working memory, kept so that a steady step allocates nothing.
struct DriveScratch : OnHeap {
  explicit DriveScratch(const Dynamics& dynamics) : surroundings(dynamics) {}

  Surroundings surroundings;
  Array<Tyre> tyres;
};

void drive(Dynamics& dynamics, VehicleRecord& vehicle, std::span<WheelRecord> wheels, DriveScratch& scratch);

}  // namespace tumble::core::in3d
