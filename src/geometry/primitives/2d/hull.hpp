// A convex polygon.
#pragma once

#include "base/array.hpp"

#include "math/dimension.hpp"

namespace tumble::core::in2d {

struct Hull {
  /// Counter-clockwise, no three in a line.
  Array<Vec> vertices;
  /// Unit and outward: normal i belongs to the edge from vertex i to the next.
  Array<Vec> normals;
};

}  // namespace tumble::core::in2d
