// A geometry at a pose in a working frame.
#include "geometry/distance/placed.hpp"

namespace tumble::core::TUMBLE_DIM {

Part Placed::part_near(const Vec& point, float range) const {
  Part result = part();
  if (result.core != Core::Box || result.size <= 4 * range) return result;
  // The cuts lie so much farther off than the nearest face that none is ever the way out of an overlap.
  const VecOf<double> at = local(point), half = cast<double>(result.half);
  const auto kept = VecOf<double>::all(4 * (range + result.radius) + abs(max_coordinate(abs(at) - half)));
  const VecOf<double> low = max(-half - at, -kept), high = min(half - at, kept);
  result.origin = point + result.axes * cast<float>((low + high) * 0.5);
  result.half = cast<float>((high - low) * 0.5);
  result.size = length(result.half) + result.radius;
  result.inner_radius = min_coordinate(result.half) + result.radius;
  return result;
}

}  // namespace tumble::core::TUMBLE_DIM
