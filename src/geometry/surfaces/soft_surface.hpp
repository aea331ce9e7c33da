// What a shape tells of a soft body or a liquid. It is an interface, so that a game that has none links none.
#pragma once

#include "geometry/primitives/geometry.hpp"
#include "tumble/debug_draw.hpp"

namespace tumble::core::TUMBLE_DIM {

class SoftSurface : public Surface {
 public:
  struct Contents {
    std::vector<Vec> points;
    std::vector<Triangle> triangles;  ///< In 2D they fill it.
    std::vector<std::array<uint32_t, 2>> edges;
  };

  struct Points {
    std::span<const Vec> positions;
    std::span<const Vec> velocities;
  };
  /// In its body's frame, and over that body's velocity.
  struct FacetMotion {
    Vec velocity;
    float mass_share = 0;
  };

  bool flows = false;  ///< It is a liquid.

  [[nodiscard]] virtual Contents contents() const = 0;
  [[nodiscard]] virtual Points points() const = 0;
  /// Of those points, in its body's frame.
  [[nodiscard]] virtual VecOf<double> origin() const { return {}; }
  [[nodiscard]] virtual std::optional<Color> own_color() const { return std::nullopt; }
  [[nodiscard]] virtual FacetMotion motion_of(uint32_t /*facet*/) const { return {}; }
};

/// Of one whose type is `Soft`.
inline const SoftSurface& soft_surface(const Geometry& geometry) {
  return static_cast<const SoftSurface&>(*geometry.surface);
}

}  // namespace tumble::core::TUMBLE_DIM
