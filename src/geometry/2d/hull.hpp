// A convex polygon.
#pragma once

#include <vector>

#include "math/dimension.hpp"

namespace tumble::core::in2d {

struct Hull {
  /// Counter-clockwise, no three in a line.
  std::vector<Vec> vertices;
  /// Unit and outward: normal i belongs to the edge from vertex i to the next.
  std::vector<Vec> normals;
};

}  // namespace tumble::core::in2d
