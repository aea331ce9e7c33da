#include "geometry/builders/samples.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

/// Unit vectors spread evenly enough, the axes among them: the whole points of an octahedron, pushed outward.
Array<Vec> directions(int steps) {
  const auto bent = [&](int step) { return float(exact::sin(step * (pi / 2) / steps)); };
  Array<Vec> result;
  for (int x = -steps; x <= steps; ++x) {
    for (int y = abs(x) - steps; y <= steps - abs(x); ++y) {
      const int z = steps - abs(x) - abs(y);
      Vec direction{bent(x), bent(y)};
      if (z == 0) result.push_back(normalized(direction));
      if (z == 0 || dim == 2) continue;
      for (const int side : {-z, z}) {
        direction[dim - 1] = bent(side);
        result.push_back(normalized(direction));
      }
    }
  }
  return result;
}

}  // namespace

Array<Vec> samples_of(const Convex& convex, int steps) {
  Array<Vec> core = convex.hull != nullptr ? convex.hull->vertices : Array<Vec>{-convex.half, convex.half};
  if (convex.kind == ConvexKind::Cylinder || convex.kind == ConvexKind::Cone) {
    core.assign(1, Vec{0, convex.half.y});
    for (const Vec& direction : directions(steps)) {
      if (direction.y != 0) continue;
      core.push_back(direction * convex.half.x - core[0]);
      if (convex.kind == ConvexKind::Cylinder) core.push_back(direction * convex.half.x + core[0]);
    }
  }
  if (convex.radius == 0) return core;
  Array<Vec> samples;
  for (const Vec& direction : directions(steps)) {
    for (const Vec& point : core) samples.push_back(point + direction * convex.radius);
  }
  return samples;
}

}  // namespace tumble::core::TUMBLE_DIM
