// The plane has no vehicles with cast wheels: a 2D car is bodies on wheel joints.
#pragma once

#include "dynamics/graph/dynamics.hpp"

namespace tumble::core::in2d {

struct VehiclesState {
  IndexPool pool;
};

struct Vehicles : VehiclesState {
  explicit Vehicles(Dynamics& /*dynamics*/) {}

  void step() {}
  void body_ending(uint32_t /*body*/) {}
};

}  // namespace tumble::core::in2d
