// What a shape shows to a flow or a blast.
#pragma once

#include "geometry/primitives/geometry.hpp"

namespace tumble::core::TUMBLE_DIM {

/// A flat face, or what stands in for a curved one.
struct Exposure {
  Vec center;
  Vec normal;
  float area = 0;  ///< In 2D, a length.
};

/// Visits all faces of a geometry at `pose`. Those for curved ones look against the unit vector `flow`.
void for_exposures(const Geometry& geometry, const LocalPose& pose, const Vec& flow,
                   const Visitor<const Exposure&>& visit);

}  // namespace tumble::core::TUMBLE_DIM
