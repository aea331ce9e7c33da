// What a shape tells of a soft body's surface. It is an interface, so that a game that has none links none.
#pragma once

#include "geometry/primitives/geometry.hpp"

namespace tumble::core::TUMBLE_DIM {

class SoftSurface : public Surface {
 public:
  struct Contents {
    std::vector<Vec> points;
    std::vector<Triangle> triangles;  ///< In 2D they fill it.
    std::vector<std::array<uint32_t, 2>> edges;
  };

  [[nodiscard]] virtual Contents contents() const = 0;
};

}  // namespace tumble::core::TUMBLE_DIM
