#include "geometry/terrain/2d/slabs.hpp"

#include "base/sort.hpp"

namespace tumble::core::in2d {
namespace {

class SlabSweep {
 public:
  SlabSweep(std::span<const SlabEdge> edges, double width, InsideTest is_inside)
      : edges_(edges), width_(width), tolerance_(2e-6 * width), is_inside_(is_inside) {}

  std::optional<Array<Slab>> run() {
    Array<double> stops{width_};
    Array<std::pair<double, uint32_t>> starts;
    for (uint32_t i = 0; i < edges_.size(); ++i) {
      if (!(edges_[i].left.x < edges_[i].right.x)) continue;
      starts.emplace_back(edges_[i].left.x, i);
      for (const double x : {edges_[i].left.x, edges_[i].right.x}) {
        if (x > tolerance_ && x < width_ - tolerance_) stops.push_back(x);
      }
    }
    sort_items(stops);
    sort_items(starts);
    const auto* next = starts.begin();
    double x = 0;
    int crossings = 0;
    for (const double stop : stops) {
      if (stop - x <= tolerance_) continue;
      const double middle = (x + stop) / 2;
      for (; next != starts.end() && next->first < middle; ++next) active_.emplace_back(0, next->second);
      active_.erase_if([&](const auto& edge) { return edges_[edge.second].right.x <= middle; });
      while (x < stop) {
        const double end = order_edges(x, stop);
        if (end < stop && ++crossings > 10'000) return std::nullopt;
        add_slab(x, end);
        x = end;
      }
    }
    return std::move(slabs_);
  }

 private:
  /// Sorts the active edges from below, and returns how far that order holds.
  double order_edges(double x, double end) {
    for (double before = infinity; end < before;) {
      before = end;
      for (auto& [height, edge] : active_) height = edges_[edge].height_at((x + end) / 2);
      sort_items(active_);
      for (size_t i = 1; i < active_.size(); ++i) {
        const SlabEdge &below = edges_[active_[i - 1].second], &above = edges_[active_[i].second];
        const double left = above.height_at(x) - below.height_at(x),
                     right = above.height_at(before) - below.height_at(before);
        if (min(left, right) >= -tolerance_ || max(left, right) <= 0) continue;
        const double crossing = x + (before - x) * left / (left - right);
        if (crossing > x + tolerance_ && crossing < before - tolerance_) end = min(end, crossing);
      }
    }
    return end;
  }

  void add_slab(double x, double end) {
    open_.swap(last_open_);
    open_.clear();
    candidate_ = 0;
    int windings[3] = {};
    const std::pair<double, uint32_t>* bottom = nullptr;
    for (size_t i = 0; i < active_.size(); ++i) {
      const SlabEdge& edge = edges_[active_[i].second];
      windings[edge.operand] += edge.winding;
      // Edges that lie on each other are crossed together.
      if (i + 1 < active_.size() && active_[i + 1].first - active_[i].first <= tolerance_) continue;
      if (is_inside_(windings) == (bottom != nullptr)) continue;
      if (bottom != nullptr) add_span(x, end, edges_[bottom->second], edge);
      bottom = bottom != nullptr ? nullptr : &active_[i];
    }
  }

  /// Whether a chain stays convex with one more point. `side` is 1 for a lower chain, and -1 for an upper.
  [[nodiscard]] bool stays_convex(const Array<Point64>& chain, const Point64& next, double side) const {
    return bulge(chain, next, side) >= -tolerance_;
  }
  static double bulge(const Array<Point64>& chain, const Point64& next, double side) {
    const Point64& before = chain.end()[-2];
    return side * cross(chain.back() - before, normalized(next - before));
  }
  void extend(Array<Point64>& chain, const Point64& next, double side) const {
    if (bulge(chain, next, side) <= tolerance_) chain.pop_back();
    chain.push_back(next);
  }

  void add_span(double x, double end, const SlabEdge& bottom, const SlabEdge& top) {
    const Point64 low[2] = {{x, bottom.height_at(x)}, {end, bottom.height_at(end)}};
    const Point64 high[2] = {{x, top.height_at(x)}, {end, top.height_at(end)}};
    // A steep edge is as far out in height as its slope makes of a rounding in x.
    const auto meets = [&](const Point64& own, const Point64* side) {
      return abs(own.y - side[0].y) <= 2 * tolerance_ * (1 + min(abs(side[1].y - side[0].y) / (end - x), 100.0));
    };
    while (candidate_ < last_open_.size() && slabs_[last_open_[candidate_]].upper.back().y <= low[0].y + tolerance_)
      ++candidate_;
    if (candidate_ < last_open_.size() && high[0].y - low[0].y > tolerance_) {
      Slab& slab = slabs_[last_open_[candidate_]];
      if (meets(slab.lower.back(), low) && meets(slab.upper.back(), high) && stays_convex(slab.lower, low[1], 1) &&
          stays_convex(slab.upper, high[1], -1)) {
        extend(slab.lower, low[1], 1);
        extend(slab.upper, high[1], -1);
        return open_.push_back(last_open_[candidate_++]);
      }
    }
    open_.push_back(uint32_t(slabs_.size()));
    slabs_.push_back({{low[0], low[1]}, {high[0], high[1]}});
  }

  std::span<const SlabEdge> edges_;
  double width_, tolerance_;
  InsideTest is_inside_;
  Array<std::pair<double, uint32_t>> active_;  ///< Each edge with its height in the middle of the slab.
  Array<Slab> slabs_;
  Array<uint32_t> open_, last_open_;  ///< The slabs that reach the present x, from below.
  size_t candidate_ = 0;
};

}  // namespace

std::optional<Array<Slab>> find_slabs(std::span<const SlabEdge> edges, double width, InsideTest is_inside) {
  return SlabSweep(edges, width, is_inside).run();
}

}  // namespace tumble::core::in2d
