// Concave polygons with holes.
#include <algorithm>

#include "base/float_mode.hpp"
#include "base/sort.hpp"
#include "geometry/builders/hull_builder.hpp"
#include "geometry/builders/shape_builder.hpp"
#include "geometry/decomposition/2d/outline_graph.hpp"

namespace tumble::core::in2d {
namespace {

constexpr size_t max_polygon_points = 1'000'000;

double distance_squared(const Vec64& a, const Vec64& b, const Vec64& point) {
  const double along = a == b ? 0 : clamp(dot(point - a, b - a) / length_squared(b - a), 0, 1);
  return length_squared(point - a - (b - a) * along);
}

/// Douglas and Peucker's method: adds to `kept` the points needed after `first` and before `last`.
void keep_needed(const Ring& ring, size_t first, size_t last, float tolerance, int depth, Ring& kept) {
  const Vec64 a = cast<double>(ring[first]), b = cast<double>(ring[last % ring.size()]);
  size_t farthest = first;
  double most = square(double(tolerance));
  for (size_t i = first + 1; i < last; ++i) {
    if (const double away = distance_squared(a, b, cast<double>(ring[i])); away > most) {
      most = away;
      farthest = i;
    }
  }
  if (farthest == first) return;
  // A zigzag sheds one point at each level; halving bounds the work.
  if (depth > 48) farthest = (first + last) / 2;
  keep_needed(ring, first, farthest, tolerance, depth + 1, kept);
  kept.push_back(ring[farthest]);
  keep_needed(ring, farthest, last, tolerance, depth + 1, kept);
}

/// A ring that would vanish is left as it is.
Ring simplified(Ring ring, float tolerance) {
  if (ring.size() <= 3) return ring;
  std::ranges::rotate(ring, std::ranges::min_element(ring, comes_before));
  Ring kept{ring[0]};
  keep_needed(ring, 0, ring.size(), tolerance, 0, kept);
  return kept.size() >= 3 ? kept : ring;
}

/// The graph of the solid's rim alone, without the crossed edges within it.
OutlineGraph rim_of(OutlineGraph graph, const Array<Triangle>& triangles) {
  Array<std::array<uint32_t, 3>> sides;
  for (const Triangle& triangle : triangles) {
    for (int i = 0; i < 3; ++i) {
      const uint32_t from = triangle[i], to = triangle[(i + 1) % 3];
      sides.push_back({min(from, to), max(from, to), from < to});
    }
  }
  sort_items(sides);
  graph.edges.clear();
  for (const auto& [from, to, is_forward] : sides) {
    if (!graph.edges.empty() && graph.edges.back().from == from && graph.edges.back().to == to) {
      graph.edges.pop_back();
    } else {
      graph.edges.push_back({from, to, {is_forward != 0 ? 1 : -1, 0}});
    }
  }
  return graph;
}

Result<Shape> polygon_shape(const Array<Ring>& rings, bool repair) {
  Result<OutlineGraph> graph = outline_graph(rings, repair);
  if (!graph) return Error{"polygon: " + graph.error()};
  Result<Array<Triangle>> triangles = triangulate(*graph, repair);
  if (triangles && repair) triangles = triangulate(rim_of(*graph, *triangles), true);
  if (!triangles) return Error{"polygon: " + triangles.error()};
  Array<Geometry::Child> children;
  for (const Ring& part : convex_parts(*graph, *triangles)) {
    // A part fails only if it is no thicker than rounding.
    if (Result<Hull> hull = build_hull(part, max_hull_vertices)) children.push_back({hull_data(std::move(*hull))});
  }
  if (children.empty()) return Error{"polygon: the outline encloses no area"};
  auto data = compound_data(ShapeType::Polygon, std::move(children));
  const std::string fault = check_size("its size", 2 * max_coordinate(data->core_bounds.half()));
  if (!fault.empty()) return Error{"polygon: " + fault};
  data->outlines = rings;
  data->polygon_options.repair = repair;
  return ShapeData::wrap(std::move(data));
}

}  // namespace
}  // namespace tumble::core::in2d

namespace tumble::nd {

using namespace core::in2d;

template <int D>
Result<Shape<D>> Shape<D>::make_polygon(List<Vec<D>> points, List<std::vector<Vec<D>>> holes,
                                        const PolygonOptions& options) {
  const core::StandardFloatMode float_mode;
  size_t count = points.size();
  std::string fault = check_count("points", count, 3);
  if (fault.empty()) fault = check_size("simplify", options.simplify, true);
  if (fault.empty()) fault = check_points("points", points);
  for (size_t i = 0; i < holes.size() && fault.empty(); ++i) {
    fault = check_points("holes[" + std::to_string(i) + "]", holes[i]);
    count += holes[i].size();
  }
  if (fault.empty()) fault = check_count("points", count, 3, max_polygon_points);
  if (!fault.empty()) return Error{"polygon: " + fault};

  core::Array<Ring> rings{Ring(points.begin(), points.end())};
  for (const std::vector<Vec<D>>& hole : holes) rings.emplace_back(hole.begin(), hole.end());
  if (options.simplify == 0) return polygon_shape(rings, options.repair);
  core::Array<Ring> simple;
  simple.reserve(rings.size());
  for (const Ring& ring : rings) simple.push_back(simplified(ring, options.simplify));
  if (Result<Shape> shape = polygon_shape(simple, options.repair); shape || options.repair) return shape;
  // Only the faults of the points as given count: those that simplifying made are repaired.
  if (Result<Shape> given = polygon_shape(rings, false); !given) return given;
  return polygon_shape(simple, true);
}

template Result<Shape<2>> Shape<2>::make_polygon(List<Vec<2>>, List<std::vector<Vec<2>>>, const PolygonOptions&);

}  // namespace tumble::nd
