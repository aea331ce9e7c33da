// What a joint reports between steps.
#pragma once

#include "dynamics/graph/dynamics.hpp"

namespace tumble::core::TUMBLE_DIM {

struct Reading {
  float position = 0;
  float speed = 0;
};

/// On b and about its anchor.
struct Load {
  Vec force;
  Angular torque{};
};

Reading read_angle(const Dynamics& dynamics, uint32_t joint);
Reading read_offset(const Dynamics& dynamics, uint32_t joint);
Load read_load(const DynamicsState& state, uint32_t joint);

}  // namespace tumble::core::TUMBLE_DIM
