// Cancels the shared edges of pieces line by line, and follows what is left into rings.
#include "import/outlines/outlines.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <tuple>
#include <utility>

#include "tumble/math.hpp"

namespace tumble::io {
namespace {

/// A direction in lowest terms, and how far from 0 the line passes.
using Line = std::tuple<int32_t, int32_t, int64_t>;

/// An end of an edge. Going along the line, the count of edges that run forward less those that run back changes here.
struct Event {
  uint32_t piece;
  Line line;
  Dot at;
  int8_t change;
  bool opens;
};

struct Edge {
  Dot from;
  Dot to;

  auto operator<=>(const Edge&) const = default;
};

void add_events(std::vector<Event>& events, uint32_t piece, const Dot& from, const Dot& to) {
  const auto [low, high] = std::minmax(from, to);
  const int64_t divisor = std::gcd(high.x - low.x, high.y - low.y);
  const int64_t x = (high.x - low.x) / divisor, y = (high.y - low.y) / divisor;
  const Line line{int32_t(x), int32_t(y), x * low.y - y * low.x};
  events.push_back({piece, line, from, 1, from < to});
  events.push_back({piece, line, to, -1, to < from});
}

/// Gives the events of all pieces whose edges share some length the same `piece`, and sorts them by it.
void connect(std::vector<Event>& events, size_t piece_count) {
  std::vector<uint32_t> parents(piece_count);
  std::iota(parents.begin(), parents.end(), 0);
  const auto root = [&](uint32_t piece) {
    while (parents[piece] != piece) piece = parents[piece] = parents[parents[piece]];
    return piece;
  };
  std::ranges::sort(events, [](const Event& a, const Event& b) {
    return std::tie(a.line, a.at, a.opens) < std::tie(b.line, b.at, b.opens);
  });
  int open = 0;
  uint32_t last = 0;
  for (const Event& event : events) {
    if (event.opens && open > 0) {
      const uint32_t a = root(last), b = root(event.piece);
      parents[std::max(a, b)] = std::min(a, b);
    }
    if (event.opens) last = event.piece;
    open += event.opens ? 1 : -1;
  }
  for (Event& event : events) event.piece = root(event.piece);
  std::stable_sort(events.begin(), events.end(), [](const Event& a, const Event& b) { return a.piece < b.piece; });
}

/// What is left of the edges of the piece at `next`, which moves on to the next piece.
std::vector<Edge> rim(const std::vector<Event>& events, size_t& next) {
  std::vector<Edge> edges;
  Dot start;
  int count = 0;
  for (const uint32_t piece = events[next].piece; next < events.size() && events[next].piece == piece;) {
    const Event& first = events[next];
    int change = 0;
    while (next < events.size() && events[next].piece == piece && events[next].line == first.line &&
           events[next].at == first.at) {
      change += events[next++].change;
    }
    if (change == 0) continue;
    edges.insert(edges.end(), size_t(std::abs(count)), count > 0 ? Edge{start, first.at} : Edge{first.at, start});
    count += change;
    start = first.at;
  }
  return edges;
}

double left_turn(const Edge& in, const Edge& out) {
  const auto direction = [](const Edge& edge) {
    return nd::Vec<2, double>{double(edge.to.x - edge.from.x), double(edge.to.y - edge.from.y)};
  };
  return exact::atan2(cross(direction(in), direction(out)), dot(direction(in), direction(out)));
}

/// As many edges leave each corner as reach it, so every walk comes back. The sharpest left turn keeps to one face.
Region rings_of(std::vector<Edge> edges) {
  std::ranges::sort(edges);
  std::vector<bool> used(edges.size());
  Region rings;
  for (size_t first = 0; first < edges.size(); ++first) {
    if (used[first]) continue;
    Path& ring = rings.emplace_back();
    size_t current = first;
    do {
      const Edge& in = edges[current];
      ring.push_back(in.from);
      size_t best = edges.size();
      auto out = size_t(std::ranges::lower_bound(edges, in.to, {}, &Edge::from) - edges.begin());
      for (; out < edges.size() && edges[out].from == in.to; ++out) {
        if (!used[out] && (best == edges.size() || left_turn(in, edges[out]) > left_turn(in, edges[best]))) best = out;
      }
      current = best;
      used[current] = true;
    } while (current != first);
  }
  std::stable_partition(rings.begin(), rings.end(), [](const Path& ring) { return doubled_area(ring) > 0; });
  return rings;
}

/// Whether these are the corners of an upright rectangle, counter-clockwise from its least.
bool is_rectangle(const Dot* c) { return c[0].y == c[1].y && c[1].x == c[2].x && c[2].y == c[3].y && c[3].x == c[0].x; }

}  // namespace

double doubled_area(const Path& ring) {
  double sum = 0;
  for (size_t i = 2; i < ring.size(); ++i) {
    sum += double((ring[i - 1].x - ring[0].x) * (ring[i].y - ring[0].y)) -
           double((ring[i - 1].y - ring[0].y) * (ring[i].x - ring[0].x));
  }
  return sum;
}

void Outlines::add(Path piece) {
  const double area = doubled_area(piece);
  if (area == 0) return;
  if (area < 0) std::ranges::reverse(piece);
  std::ranges::rotate(piece, std::ranges::min_element(piece));
  if (extend_last(piece)) return;
  starts_.push_back(corners_.size());
  corners_.insert(corners_.end(), piece.begin(), piece.end());
}

// A row of full cells is kept as one rectangle, so a large solid map takes little time and memory.
bool Outlines::extend_last(const Path& piece) {
  if (piece.size() != 4 || starts_.empty() || corners_.size() - starts_.back() != 4) return false;
  Dot* last = &corners_[starts_.back()];
  if (!is_rectangle(piece.data()) || !is_rectangle(last) || last[1] != piece[0] || last[2] != piece[3]) return false;
  last[1] = piece[1];
  last[2] = piece[2];
  return true;
}

std::vector<Region> Outlines::merged() const {
  std::vector<Event> events;
  events.reserve(2 * corners_.size());
  for (uint32_t piece = 0; piece < starts_.size(); ++piece) {
    const size_t start = starts_[piece], end = piece + 1 < starts_.size() ? starts_[piece + 1] : corners_.size();
    for (size_t i = start; i < end; ++i) {
      const Dot& to = corners_[i + 1 < end ? i + 1 : start];
      if (corners_[i] != to) add_events(events, piece, corners_[i], to);
    }
  }
  connect(events, starts_.size());
  std::vector<Region> regions;
  for (size_t next = 0; next < events.size();) {
    if (Region region = rings_of(rim(events, next)); !region.empty()) regions.push_back(std::move(region));
  }
  return regions;
}

std::vector<Path> joined(std::vector<Path> lines) {
  std::multimap<Dot, size_t> by_end;
  for (size_t i = 0; i < lines.size(); ++i) by_end.insert({{lines[i].front(), i}, {lines[i].back(), i}});
  const auto grow = [&](Path& path) {
    for (auto entry = by_end.find(path.back()); entry != by_end.end(); entry = by_end.find(path.back())) {
      Path next = std::exchange(lines[entry->second], {});
      by_end.erase(entry);
      if (next.empty()) continue;
      if (next.front() != path.back()) std::ranges::reverse(next);
      path.insert(path.end(), next.begin() + 1, next.end());
    }
  };
  std::vector<Path> paths;
  for (Path& line : lines) {
    if (line.empty()) continue;
    Path& path = paths.emplace_back(std::exchange(line, {}));
    for (int end = 0; end < 2; ++end) {
      grow(path);
      std::ranges::reverse(path);
    }
  }
  return paths;
}

}  // namespace tumble::io
