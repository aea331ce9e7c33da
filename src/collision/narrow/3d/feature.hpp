// The face, line or point with which a convex part meets a direction.
#pragma once

#include "collision/narrow/patch.hpp"

namespace tumble::core::in3d {

/// A face with more corners is stood in for by this many of them.
inline constexpr int max_feature_corners = 32;

/// Clipping one feature by another adds at most a corner for each side.
using Polygon = SmallList<Vec, 2 * max_feature_corners + 2>;

struct Feature {
  /// Of the core, counter-clockwise about `normal`.
  Polygon corners;
  /// Outward, if it is a face.
  Vec normal;
  /// Of `normal` with the direction; -1 for a line or a point.
  float alignment = -1;
  /// The radius of the curved side that a line lies on.
  float curve_radius = 0;
  /// Of a cap, whose corners are only eight points of its rim. Otherwise 0.
  float disc_radius = 0;
  /// It is the side of a cone or a tilted rim, whose corners are other points of the part once it has rolled.
  bool rolls = false;
};

/// Fills an empty feature. `point` is the point of the core known to lie farthest along the unit `direction`, or null.
void find_feature(const Part& part, const Vec& direction, const Vec* point, Feature& feature);

/// Adds the outline of what of `other` lies over `face`, looking along `direction`, where one or both are caps.
void clip_with_discs(const Feature& face, const Feature& other, const Vec& direction, float tolerance, Polygon& over);

}  // namespace tumble::core::in3d
