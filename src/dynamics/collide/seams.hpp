// Seams between colliders that lie flush. The narrow phase sees one pair at a time, so it takes the edge of the next
// tile for a corner that can be hit.
#pragma once

#include "dynamics/graph/dynamics.hpp"

namespace tumble::core::TUMBLE_DIM {

/// Whether a gap may close in this step, in which the present velocities take `closing` from it.
inline bool is_closing(const Dynamics& dynamics, float gap, float closing, float slop) {
  const float fall = length(dynamics.settings().gravity) * square(dynamics.space.time_step());
  return closing > slop / 4 && closing + fall + slop / 4 > gap;
}

/// Whether one of the contact's colliders first meets a flat face that the other does not rise above.
bool lies_in_seam(const Dynamics& dynamics, uint32_t contact);

}  // namespace tumble::core::TUMBLE_DIM
