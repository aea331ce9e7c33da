// Outlines as a graph whose edges meet only at their ends, on a grid where every test is exact.
#pragma once

#include <array>

#include "base/array.hpp"

#include "geometry/primitives/moments.hpp"
#include "tumble/result.hpp"

namespace tumble::core::in2d {

using Ring = Array<Vec>;

struct OutlineGraph {
  /// How many times the outline and the holes wind around a place.
  struct Winding {
    int outline = 0;
    int holes = 0;
  };
  /// `from` is the lesser index. `step` is the winding on its left less that on its right, and is not zero.
  struct Edge {
    uint32_t from, to;
    Winding step;
  };

  /// Whole numbers of cells, small enough for cross products to be exact, sorted by X and then by Y.
  Array<Vec64> vertices;
  /// Sorted by their ends.
  Array<Edge> edges;
  double cell = 0;

  [[nodiscard]] Vec point(uint32_t vertex) const { return cast<float>(vertices[vertex] * cell); }
  /// Positive for a left turn.
  [[nodiscard]] double turn(uint32_t a, uint32_t b, uint32_t c) const {
    return cross(vertices[b] - vertices[a], vertices[c] - vertices[a]);
  }
};

/// The first ring is the outline. Each is wound to count as 1 inside. Edges that cross are refused, or cut if `repair`.
Result<OutlineGraph> outline_graph(const Array<Ring>& rings, bool repair);

/// Counter-clockwise triangles that cover what is solid. Unless `repair`, that must be wound around exactly once.
Result<Array<std::array<uint32_t, 3>>> triangulate(const OutlineGraph& graph, bool repair);

/// Joins triangles into few convex polygons.
Array<Ring> convex_parts(const OutlineGraph& graph, const Array<std::array<uint32_t, 3>>& triangles);

}  // namespace tumble::core::in2d
