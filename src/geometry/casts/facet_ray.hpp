// A ray against the facets of a chain or a mesh, one at a time, for a caller that searches its tree itself.
#pragma once

#include "geometry/casts/ray.hpp"

namespace tumble::core::TUMBLE_DIM {

/// A ray in the frame of a geometry.
struct Line {
  VecOf<double> origin, direction;

  [[nodiscard]] VecOf<double> at(double distance) const { return origin + direction * distance; }
};

Line line_in(const Pose& pose, const RayInput& ray);

/// Exactly what `cast_ray` gives if this facet is the first that the ray hits.
std::optional<RayResult> cast_ray_at_facet(const Surface& surface, const Rotation& rotation, const RayInput& ray,
                                           const Line& line, uint32_t facet, const Vec* corners);

}  // namespace tumble::core::TUMBLE_DIM
