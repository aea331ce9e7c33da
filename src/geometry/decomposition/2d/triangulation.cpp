// Sweeps a line across an outline graph, counting windings and covering the solid with triangles.
#include <algorithm>
#include <tuple>

#include "base/sort.hpp"
#include "geometry/builders/shape_builder.hpp"
#include "geometry/decomposition/2d/outline_graph.hpp"

namespace tumble::core::in2d {
namespace {

using Triangles = Array<std::array<uint32_t, 3>>;
using Winding = OutlineGraph::Winding;

/// The fronts of the covered area. Each runs up from the start of one edge to that of the next, and bulges to the
/// right.
class Fronts {
 public:
  struct Front {
    uint32_t bottom = none, top = none;
    uint32_t latest = none;  ///< The rightmost link, which any later vertex between the two edges can see.

    explicit operator bool() const { return bottom != none; }
  };

  Fronts(const OutlineGraph& graph, Triangles& triangles) : graph_(graph), triangles_(triangles) {}

  Front start(uint32_t vertex) {
    const uint32_t link = add({vertex, none, none});
    return {link, link, link};
  }

  Front with_top(Front front, uint32_t vertex) {
    while (front.top != front.bottom && cover(links_[front.top].below, front.top, vertex)) {
      front.top = links_[front.top].below;
    }
    const uint32_t link = add({vertex, front.top, none});
    links_[front.top].above = link;
    return {front.bottom, link, link};
  }

  Front with_bottom(Front front, uint32_t vertex) {
    while (front.top != front.bottom && cover(front.bottom, links_[front.bottom].above, vertex)) {
      front.bottom = links_[front.bottom].above;
    }
    const uint32_t link = add({vertex, none, front.bottom});
    links_[front.bottom].below = link;
    return {link, front.top, link};
  }

  /// The parts below and above its latest link, which both have.
  std::pair<Front, Front> split(const Front& front) {
    const uint32_t copy = add(links_[front.latest]);
    if (front.latest != front.top) links_[links_[copy].above].below = copy;
    return {{front.bottom, front.latest}, {copy, front.latest == front.top ? copy : front.top}};
  }

  /// `lower` ends at the vertex at which `upper` starts.
  Front join(const Front& lower, const Front& upper) {
    links_[lower.top].above = links_[upper.bottom].above;
    links_[links_[upper.bottom].above].below = lower.top;
    return {lower.bottom, upper.top, lower.top};
  }

 private:
  struct Link {
    uint32_t vertex, below, above;
  };

  uint32_t add(Link link) {
    links_.push_back(link);
    return uint32_t(links_.size() - 1);
  }

  bool cover(uint32_t lower, uint32_t upper, uint32_t vertex) {
    if (graph_.turn(links_[lower].vertex, vertex, links_[upper].vertex) <= 0) return false;
    triangles_.push_back({links_[lower].vertex, vertex, links_[upper].vertex});
    return true;
  }

  const OutlineGraph& graph_;
  Triangles& triangles_;
  Array<Link> links_;
};

/// What lies above an edge under the sweep line. It has a front if it is solid.
struct SweepGap {
  uint32_t from = none, to = none;
  Winding winding;
  Fronts::Front front;
};

const char* winding_fault(const Winding& winding) {
  if (winding.outline < 0 || winding.outline > 1) return "the outline crosses or overlaps itself";
  if (winding.holes < 0) return "a hole crosses itself";
  if (winding.holes > 1) return "a hole overlaps another, or itself,";
  if (winding.holes > winding.outline) return "a hole lies outside the outline";
  return nullptr;
}

}  // namespace

Result<Triangles> triangulate(const OutlineGraph& graph, bool repair) {
  Triangles triangles;
  Fronts fronts(graph, triangles);
  Array<SweepGap> gaps(1), opened;  // The first lies below all edges.
  Array<OutlineGraph::Edge> leaving;
  auto next_edge = graph.edges.begin();
  for (uint32_t vertex = 0; vertex < graph.vertices.size(); ++vertex) {
    leaving.clear();
    for (; next_edge != graph.edges.end() && next_edge->from == vertex; ++next_edge) leaving.push_back(*next_edge);
    sort_items(leaving, [&](const auto& a, const auto& b) { return graph.turn(vertex, a.to, b.to) > 0; });
    const auto first = std::partition_point(
        gaps.begin() + 1, gaps.end(), [&](const SweepGap& gap) { return graph.turn(gap.from, gap.to, vertex) > 0; });
    const auto end = std::find_if(first, gaps.end(), [&](const SweepGap& gap) { return gap.to != vertex; });
    if (first == end && leaving.empty()) continue;

    Fronts::Front lower = first[-1].front, upper = end[-1].front;
    if (first == end && lower) std::tie(lower, upper) = fronts.split(lower);
    if (lower) lower = fronts.with_top(lower, vertex);
    if (upper) upper = fronts.with_bottom(upper, vertex);
    for (auto closed = first; closed < end - 1; ++closed) {
      if (closed->front) fronts.with_top(closed->front, vertex);
    }
    first[-1].front = leaving.empty() && lower ? fronts.join(lower, upper) : lower;

    opened.clear();
    Winding winding = first[-1].winding;
    for (const OutlineGraph::Edge& edge : leaving) {
      winding = {winding.outline + edge.step.outline, winding.holes + edge.step.holes};
      if (const char* fault = winding_fault(winding); fault != nullptr && !repair) {
        return Error{fault + (" at " + to_text(graph.point(vertex)))};
      }
      const bool is_solid = winding.outline != 0 && winding.holes == 0;
      opened.push_back({vertex, edge.to, winding, is_solid ? fronts.start(vertex) : Fronts::Front{}});
    }
    if (!opened.empty()) opened.back().front = upper;
    if (opened.size() == size_t(end - first)) {
      std::ranges::copy(opened, first);
    } else {
      gaps.insert(gaps.erase(first, end), opened.begin(), opened.end());
    }
  }
  return triangles;
}

}  // namespace tumble::core::in2d
