// The drag and the lift of a wind on a body's faces.
#pragma once

#include "dynamics/bodies/body_table.hpp"
#include "dynamics/forces/generators.hpp"

namespace tumble::core::TUMBLE_DIM {

struct BlownBody {
  Rotation rotation;
  Vec velocity;
  Angular spin;
  const InertiaRootOf<float>& root;
  float mass;
  float substep;
};

struct WindLoad {
  Vec force;
  Angular torque{};
};

WindLoad find_wind_load(const Space& space, uint32_t body, const Generator& air, const BlownBody& blown);

}  // namespace tumble::core::TUMBLE_DIM
