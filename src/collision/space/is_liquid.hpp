#pragma once

#include "collision/space/space.hpp"
#include "geometry/surfaces/soft_surface.hpp"

namespace tumble::core::TUMBLE_DIM {

inline bool is_liquid(const Space& space, uint32_t body) {
  return space.is_soft(body) && soft_surface(space.geometry(space.body(body).first_collider)).flows;
}

}  // namespace tumble::core::TUMBLE_DIM
