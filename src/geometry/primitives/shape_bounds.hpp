// Boxes around turned shapes.
#pragma once

#include "geometry/primitives/geometry.hpp"

namespace tumble::core::TUMBLE_DIM {

/// A box around the turned shape, relative to its origin. It is tight unless the shape has many vertices or parts. That
/// of a plane reaches `far_away` in every direction but its normal's, if that lies along an axis.
Aabb bounds_at(const Geometry& geometry, const Rotation& rotation);

/// The smallest such box, whatever it costs.
Aabb tight_bounds_at(const Geometry& geometry, const Rotation& rotation);

}  // namespace tumble::core::TUMBLE_DIM
