// The part of a shape that lies under a level surface.
#pragma once

#include "geometry/primitives/geometry.hpp"

namespace tumble::core::TUMBLE_DIM {

struct Immersion {
  float volume = 0;
  Vec moment;  ///< The volume times its centroid.

  void operator+=(const Immersion& other) {
    volume += other.volume;
    moment += other.moment;
  }
};

/// Of a geometry at `pose`, the part where dot(up, point) < level. `up` is a unit vector.
Immersion immersion(const Geometry& geometry, const LocalPose& pose, const Vec& up, float level);

/// The same for a convex part that the surface may cut, in its own frame. Each dimension has its own.
Immersion cut_convex(const Geometry& geometry, const Vec& up, float level);

/// Sums the submerged part of a closed boundary, facet by facet. Each is the base of a cone whose apex lies in the
/// surface, so the cut itself adds nothing.
class Waterline {
 public:
  /// `near` is any point of the shape.
  Waterline(const Vec& up, float level, const Vec& near) : up_(up), apex_(near + up * (level - dot(up, near))) {}

  /// Counter-clockwise around the shape in 2D, and as seen from outside in 3D.
  void add_facet(const Vec (&corners)[dim]);
  /// Scaled so that the whole has `volume`, which facets that stand in for a curve fall short of.
  [[nodiscard]] Immersion result(float volume) const;

 private:
  Vec up_;
  Vec apex_;
  float whole_ = 0;
  Immersion under_;
};

}  // namespace tumble::core::TUMBLE_DIM
