// Cuts outlines where they touch or cross, until their edges meet only at their ends.
#include "geometry/decomposition/2d/outline_graph.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <tuple>

#include "base/sort.hpp"
#include "geometry/builders/shape_builder.hpp"

namespace tumble::core::in2d {
namespace {

// In cells, each the last place of the largest coordinate. A vertex this near an edge touches it.
constexpr double touch_distance = 1.5;
/// Twice that, so that no two vertices each touch the other's edge.
constexpr double weld_distance = 3;
/// A cut bends both edges a little, which can make new crossings.
constexpr int max_passes = 32;
constexpr size_t max_pair_tests = 500'000'000;
constexpr size_t max_cuts = 1'000'000;

/// Whether `point` lies on the way from `a` to `b`, but for rounding.
bool touches(const Vec64& a, const Vec64& b, const Vec64& point) {
  return square(cross(b - a, point - a)) <= square(touch_distance) * length_squared(b - a) &&
         dot(point - a, point - b) < 0;
}

class GraphBuilder {
 public:
  GraphBuilder(double cell, bool repair) : cell_(cell), repair_(repair) {}

  void add_ring(const Ring& ring, uint32_t ring_index) {
    Array<std::pair<uint32_t, uint32_t>> corners;  // Vertex, and index in the ring.
    for (uint32_t i = 0; i < ring.size(); ++i) {
      const uint32_t vertex = vertex_at(cast<double>(ring[i]) / cell_);
      while (corners.size() >= 2 && is_between(corners.end()[-2].first, corners.back().first, vertex)) {
        corners.pop_back();
      }
      if (corners.empty() || corners.back().first != vertex) corners.emplace_back(vertex, i);
    }
    while (corners.size() > 2 && (corners.back().first == corners[0].first ||
                                  is_between(corners.end()[-2].first, corners.back().first, corners[0].first))) {
      corners.pop_back();
    }
    if (corners.size() > 2 && is_between(corners.back().first, corners[0].first, corners[1].first)) {
      corners.erase(corners.begin());
    }
    if (corners.size() < 3) return;
    double area = 0;
    for (size_t i = 0; i < corners.size(); ++i) {
      area += cross(vertices_[corners[i].first], vertices_[corners[(i + 1) % corners.size()].first]);
    }
    const int sign = area < 0 ? -1 : 1;
    for (size_t i = 0; i < corners.size(); ++i) {
      edges_.push_back({corners[i].first,
                        corners[(i + 1) % corners.size()].first,
                        {ring_index == 0 ? sign : 0, ring_index == 0 ? 0 : sign},
                        ring_index,
                        corners[i].second});
    }
  }

  Result<OutlineGraph> build() {
    for (int pass = 0; pass < max_passes; ++pass) {
      merge_edges();
      const Result<> found = find_cuts();
      if (!found) return Error{found.error()};
      if (cuts_.empty()) return sorted_graph();
      apply_cuts();
    }
    return Error{"the outline is too tangled near " + to_text(place(vertices_[last_cut_]))};
  }

 private:
  struct Edge {
    uint32_t from, to;
    OutlineGraph::Winding step;
    uint32_t ring, point;  ///< Where it starts in the input.
    bool is_new = true;

    void point_up() {
      if (from > to) *this = {to, from, {-step.outline, -step.holes}, ring, point, is_new};
    }
  };

  [[nodiscard]] Vec place(const Vec64& point) const { return cast<float>(point * cell_); }
  [[nodiscard]] bool is_between(uint32_t a, uint32_t b, uint32_t c) const {
    return touches(vertices_[a], vertices_[c], vertices_[b]);
  }

  uint32_t vertex_at(const Vec64& exact) {
    const Vec64 point{std::floor(exact.x + 0.5), std::floor(exact.y + 0.5)};
    const auto bucket = [](double x) { return int(std::floor(x / 64)); };
    for (int column = bucket(point.x - weld_distance); column <= bucket(point.x + weld_distance); ++column) {
      const auto end = places_.upper_bound({column, point.y + weld_distance});
      for (auto near = places_.lower_bound({column, point.y - weld_distance}); near != end; ++near) {
        if (length_squared(vertices_[near->second] - point) <= square(weld_distance)) return near->second;
      }
    }
    places_.emplace(std::pair(bucket(point.x), point.y), uint32_t(vertices_.size()));
    vertices_.push_back(point);
    return uint32_t(vertices_.size() - 1);
  }

  /// Edges with the same ends become one, or none if they cancel.
  void merge_edges() {
    for (Edge& edge : edges_) edge.point_up();
    sort_by(edges_, [](const Edge& e) { return std::tuple(e.from, e.to, e.is_new, e.ring, e.point); });
    Array<Edge> merged;
    for (const Edge& edge : edges_) {
      if (merged.empty() || merged.back().from != edge.from || merged.back().to != edge.to) {
        merged.push_back(edge);
        continue;
      }
      merged.back().step.outline += edge.step.outline;
      merged.back().step.holes += edge.step.holes;
    }
    merged.erase_if([](const Edge& edge) { return edge.step.outline == 0 && edge.step.holes == 0; });
    edges_ = std::move(merged);
  }

  void cut(uint32_t edge, uint32_t vertex) {
    const Vec64& from = vertices_[edges_[edge].from];
    if (vertex == edges_[edge].from || vertex == edges_[edge].to) return;
    cuts_.emplace_back(edge, dot(vertices_[vertex] - from, vertices_[edges_[edge].to] - from), vertex);
    last_cut_ = vertex;
  }

  [[nodiscard]] std::string crossing_fault(Edge a, Edge b, const Vec64& point) const {
    if (std::tie(b.ring, b.point) < std::tie(a.ring, a.point)) std::swap(a, b);
    const auto list = [](const Edge& edge) {
      return edge.ring == 0 ? std::string("points") : "holes[" + std::to_string(edge.ring - 1) + "]";
    };
    const auto name = [&](const Edge& edge) { return edge.ring == 0 ? "the outline" : list(edge); };
    const auto start = [&](const Edge& edge) { return list(edge) + "[" + std::to_string(edge.point) + "]"; };
    return name(b) + " crosses " + (a.ring == b.ring ? "itself" : name(a)) + " at " + to_text(place(point)) +
           ", on the edges from " + start(a) + " and " + start(b);
  }

  /// Returns false for a crossing that may not be repaired.
  bool meet(uint32_t first, uint32_t second) {
    const Edge &p = edges_[first], &q = edges_[second];
    const Vec64 a = vertices_[p.from], b = vertices_[p.to], c = vertices_[q.from], d = vertices_[q.to];
    const double c_side = cross(b - a, c - a), d_side = cross(b - a, d - a);
    const double range = touch_distance * (abs(b.x - a.x) + abs(b.y - a.y));
    if (min(c_side, d_side) > range || max(c_side, d_side) < -range) return true;
    const size_t before = cuts_.size();
    if (touches(a, b, c)) cut(first, q.from);
    if (touches(a, b, d)) cut(first, q.to);
    if (touches(c, d, a)) cut(second, p.from);
    if (touches(c, d, b)) cut(second, p.to);
    if (cuts_.size() > before || c_side * d_side >= 0 || cross(d - c, a - c) * cross(d - c, b - c) >= 0) return true;
    const Vec64 point = c + (d - c) * (c_side / (c_side - d_side));
    if (!repair_) {
      fault_ = crossing_fault(p, q, point);
      return false;
    }
    const uint32_t vertex = vertex_at(point);
    cut(first, vertex);
    cut(second, vertex);
    return true;
  }

  Result<> find_cuts() {
    Array<Aabb> boxes;
    for (const Edge& edge : edges_) {
      const Vec a = cast<float>(vertices_[edge.from]), b = cast<float>(vertices_[edge.to]);
      boxes.push_back(grown({min(a, b), max(a, b)}, 1));
    }
    Tree tree;
    tree.build(boxes);
    for (uint32_t i = 0; i < edges_.size(); ++i) {
      if (!edges_[i].is_new) continue;
      const auto visit = [&](uint32_t k) {
        ++pair_tests_;
        return (k <= i && edges_[k].is_new) || meet(i, k);
      };
      if (!tree.query(boxes[i], visit)) return Error{fault_};
      if (pair_tests_ > max_pair_tests || cuts_.size() > max_cuts) {
        return Error{"the outline is too tangled: too many of its edges cross or pass close by each other"};
      }
    }
    return {};
  }

  void apply_cuts() {
    for (Edge& edge : edges_) edge.is_new = false;
    sort_items(cuts_);
    for (const auto& [index, along, vertex] : cuts_) {
      if (edges_[index].from == vertex) continue;
      edges_[index].is_new = true;
      Edge head = edges_[index];
      head.to = edges_[index].from = vertex;
      edges_.push_back(head);
    }
    cuts_.clear();
  }

  OutlineGraph sorted_graph() {
    Array<uint32_t> order(vertices_.size()), rank(vertices_.size());
    std::iota(order.begin(), order.end(), 0U);
    sort_by(order, [&](uint32_t i) { return std::pair(vertices_[i].x, vertices_[i].y); });
    OutlineGraph graph{.cell = cell_};
    for (const uint32_t vertex : order) {
      rank[vertex] = uint32_t(graph.vertices.size());
      graph.vertices.push_back(vertices_[vertex]);
    }
    for (Edge& edge : edges_) {
      edge.from = rank[edge.from];
      edge.to = rank[edge.to];
    }
    merge_edges();
    for (const Edge& edge : edges_) graph.edges.push_back({edge.from, edge.to, edge.step});
    return graph;
  }

  double cell_;
  bool repair_;
  Array<Vec64> vertices_;
  std::multimap<std::pair<int, double>, uint32_t> places_;  ///< By a band of X, and by Y.
  Array<Edge> edges_;
  Array<std::tuple<uint32_t, double, uint32_t>> cuts_;  ///< An edge, how far along it, and the vertex there.
  uint32_t last_cut_ = 0;
  size_t pair_tests_ = 0;
  std::string fault_;
};

}  // namespace

Result<OutlineGraph> outline_graph(const Array<Ring>& rings, bool repair) {
  float largest = min_shape_size;
  for (const Ring& ring : rings) {
    for (const Vec& point : ring) largest = max(largest, max_coordinate(abs(point)));
  }
  int exponent = 0;
  std::frexp(largest, &exponent);
  GraphBuilder builder(std::ldexp(1.0, exponent - 24), repair);
  for (uint32_t i = 0; i < rings.size(); ++i) builder.add_ring(rings[i], i);
  return builder.build();
}

}  // namespace tumble::core::in2d
