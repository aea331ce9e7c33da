// Makes hulls, and measures them.
#pragma once

#include <span>

#include "geometry/primitives/convex.hpp"
#include "tumble/result.hpp"

namespace tumble::core::TUMBLE_DIM {

/// The corners of a hull with this many vertices still fit 16-bit indices.
inline constexpr int max_hull_vertices = 8192;

/// The hull of finite points. Its vertices are some of them, and give the same hull again.
Result<Hull> build_hull(std::span<const Vec> points, int max_vertices);

#if TUMBLE_DIMENSIONS == 3
/// Fills in the rest of a hull that has its vertices, its corners, and its faces but for their offsets. It is far
/// quicker than a search for them. False unless the faces are closed.
bool complete_hull(Hull& hull);
#endif

Hull box_hull(const Vec& half);

/// Half the hull's least thickness, or a little less.
float half_thickness(const Hull& hull);

}  // namespace tumble::core::TUMBLE_DIM
