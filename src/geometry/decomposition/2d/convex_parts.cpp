// Joins triangles into convex polygons: flips them towards Delaunay's, which are fat, and then removes each diagonal
// that no corner needs (Hertel and Mehlhorn 1983).
#include <algorithm>

#include "base/sort.hpp"
#include "geometry/decomposition/2d/outline_graph.hpp"

namespace tumble::core::in2d {
namespace {

/// Keeps the cost of one contact low.
constexpr size_t max_part_vertices = 64;
/// Flips only improve the parts, so they may stop early.
constexpr size_t flips_per_side = 16;

class ConvexPartition {
 public:
  ConvexPartition(const OutlineGraph& graph, const Array<std::array<uint32_t, 3>>& triangles) : graph_(graph) {
    Array<std::pair<uint64_t, uint32_t>> by_ends;
    for (const auto& triangle : triangles) {
      const auto first = uint32_t(sides_.size());
      for (uint32_t i = 0; i < 3; ++i) {
        const uint32_t from = triangle[i], to = triangle[(i + 1) % 3];
        sides_.push_back({from, first + (i + 1) % 3, first + (i + 2) % 3});
        by_ends.emplace_back(uint64_t(min(from, to)) << 32 | max(from, to), first + i);
      }
    }
    sort_items(by_ends);
    for (size_t i = 1; i < by_ends.size(); ++i) {
      if (by_ends[i - 1].first != by_ends[i].first) continue;
      sides_[by_ends[i - 1].second].twin = by_ends[i].second;
      sides_[by_ends[i].second].twin = by_ends[i - 1].second;
      diagonals_.push_back(by_ends[i].second);
    }
  }

  void fatten() {
    Array<uint32_t> pending = diagonals_;
    for (size_t i = 0, flips = 0; i < pending.size() && flips < flips_per_side * sides_.size(); ++i) {
      const uint32_t side = pending[i], twin = sides_[side].twin;
      if (twin == none || !should_flip(side)) continue;
      const Side own = sides_[side], other = sides_[twin];
      sides_[side].from = sides_[other.previous].from;
      sides_[twin].from = sides_[own.previous].from;
      link_triangle(side, own.previous, other.next);
      link_triangle(twin, other.previous, own.next);
      pending.insert(pending.end(), {own.next, own.previous, other.next, other.previous});
      ++flips;
    }
  }

  /// The longest go first, which leaves cuts across the narrows.
  void remove_diagonals() {
    sort_by(diagonals_, [&](uint32_t side) {
      return std::pair(-length_squared(start_of(side) - start_of(sides_[side].twin)), side);
    });
    for (const uint32_t side : diagonals_) {
      const uint32_t twin = sides_[side].twin;
      if (!is_convex_without(side) || !is_convex_without(twin)) continue;
      link(sides_[side].previous, sides_[twin].next);
      link(sides_[twin].previous, sides_[side].next);
      sides_[side].from = sides_[twin].from = none;
    }
  }

  Array<Ring> take_parts() {
    Array<Ring> parts;
    for (uint32_t first = 0; first < sides_.size(); ++first) {
      Ring ring;
      for (uint32_t side = first; sides_[side].from != none; side = sides_[side].next) {
        ring.push_back(graph_.point(sides_[side].from));
        sides_[side].from = none;
      }
      if (ring.empty()) continue;
      const size_t steps = ring.size() - 2, wedges = (steps - 1) / (max_part_vertices - 2) + 1;
      for (size_t i = 0; i < wedges; ++i) {
        Ring& part = parts.emplace_back(1, ring[0]);
        for (uint64_t k = uint64_t(steps) * i / wedges; k <= uint64_t(steps) * (i + 1) / wedges; ++k) {
          part.push_back(ring[size_t(k + 1)]);
        }
      }
    }
    return parts;
  }

 private:
  /// Of a polygon, counter-clockwise.
  struct Side {
    uint32_t from, next, previous;
    uint32_t twin = none;
  };

  [[nodiscard]] const Vec64& start_of(uint32_t side) const { return graph_.vertices[sides_[side].from]; }

  void link(uint32_t side, uint32_t next) {
    sides_[side].next = next;
    sides_[next].previous = side;
  }

  void link_triangle(uint32_t a, uint32_t b, uint32_t c) {
    link(a, b);
    link(b, c);
    link(c, a);
  }

  /// Whether the angles across from the diagonal add up to clearly more than half a turn.
  [[nodiscard]] bool should_flip(uint32_t side) const {
    const uint32_t twin = sides_[side].twin;
    const Vec64 a = start_of(side), b = start_of(twin);
    const Vec64 c = start_of(sides_[side].previous), d = start_of(sides_[twin].previous);
    const double first = cross(a - c, b - c) * dot(b - d, a - d), second = dot(a - c, b - c) * cross(b - d, a - d);
    return first + second < -1e-9 * (abs(first) + abs(second));
  }

  /// At the side's start.
  [[nodiscard]] bool is_convex_without(uint32_t side) const {
    const Vec64 in = start_of(side) - start_of(sides_[side].previous);
    const Vec64 out = start_of(sides_[sides_[sides_[side].twin].next].next) - start_of(side);
    return cross(in, out) > 0 || (cross(in, out) == 0 && dot(in, out) > 0);
  }

  const OutlineGraph& graph_;
  Array<Side> sides_;
  Array<uint32_t> diagonals_;  ///< One side of each.
};

}  // namespace

Array<Ring> convex_parts(const OutlineGraph& graph, const Array<std::array<uint32_t, 3>>& triangles) {
  ConvexPartition partition(graph, triangles);
  partition.fatten();
  partition.remove_diagonals();
  return partition.take_parts();
}

}  // namespace tumble::core::in2d
