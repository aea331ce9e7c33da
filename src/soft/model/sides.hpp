// Which triangles meet at each edge.
#pragma once

#include "base/sort.hpp"
#include "dynamics/solver/range.hpp"
#include "tumble/shape.hpp"

namespace tumble::core::TUMBLE_DIM {

/// One triangle's side of an edge.
struct EdgeSide {
  uint32_t low;
  uint32_t high;
  uint32_t facet;
  uint32_t far;  ///< Its third corner.
  bool rising;   ///< It runs from `low` to `high`.
};

/// Those of one edge lie together.
inline Array<EdgeSide> sorted_sides(std::span<const Triangle> facets, std::span<const uint32_t> live) {
  Array<EdgeSide> sides;
  sides.reserve(3 * live.size());
  for (const uint32_t facet : live) {
    for (size_t i = 0; i < 3; ++i) {
      const uint32_t from = facets[facet][i], to = facets[facet][(i + 1) % 3];
      sides.push_back({min(from, to), max(from, to), facet, facets[facet][(i + 2) % 3], from < to});
    }
  }
  sort_by(sides, [](const EdgeSide& side) {
    return std::tuple(uint64_t{side.low} << 32 | side.high, side.facet, side.far, side.rising);
  });
  return sides;
}

/// Calls `visit(sides)` for each edge.
template <class Visit>
void for_each_edge(std::span<const EdgeSide> sides, const Visit& visit) {
  for (size_t first = 0, end = 0; first < sides.size(); first = end) {
    while (end < sides.size() && sides[end].low == sides[first].low && sides[end].high == sides[first].high) ++end;
    visit(sides.subspan(first, end - first));
  }
}

}  // namespace tumble::core::TUMBLE_DIM
