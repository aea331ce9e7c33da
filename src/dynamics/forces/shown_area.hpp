// What a whole body shows to a flow or a blast.
#pragma once

#include "collision/space/space.hpp"
#include "geometry/exposure/exposure.hpp"

namespace tumble::core::TUMBLE_DIM {

struct ShownArea {
  float area = 0;  ///< Across the flow.
  /// Of what was visited, the part that counts. Parts hide each other, so no more counts than the body's box shows.
  float share = 0;
};

/// Visits the faces of a body's colliders in `mask`. All is along its axes, and measured from its
/// centre of mass.
ShownArea expose(const Space& space, uint32_t body, uint64_t mask, const Vec& flow,
                 const Visitor<const Exposure&>& visit);

}  // namespace tumble::core::TUMBLE_DIM
