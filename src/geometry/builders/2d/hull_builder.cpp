// Convex polygons from points.
#include "geometry/builders/hull_builder.hpp"
#include "base/sort.hpp"

#include <algorithm>
#include <queue>

#include "geometry/builders/shape_builder.hpp"
#include "geometry/primitives/moments.hpp"

namespace tumble::core::in2d {
namespace {

/// How far `b` stands out to the right of the line from `a` to `c`, times that line's length.
double bulge(const Vec& a, const Vec& b, const Vec& c) {
  return cross(cast<double>(b) - cast<double>(a), cast<double>(c) - cast<double>(a));
}

/// Andrew's monotone chain.
Array<Vec> outline_of(Array<Vec> points) {
  sort_items(points, comes_before);
  Array<Vec> outline;
  for (int side = 0; side < 2; ++side) {
    const size_t start = outline.size();
    for (const Vec& point : points) {
      while (outline.size() >= start + 2 && bulge(outline.end()[-2], outline.back(), point) <= 0) outline.pop_back();
      // Adding zero turns -0 into 0, which the sort cannot tell apart.
      outline.push_back(point + Vec{});
    }
    outline.pop_back();
    std::ranges::reverse(points);
  }
  return outline;
}

/// Drops the vertex that stands out least, while there are too many or it stands out only by rounding.
void thin_out(Array<Vec>& outline, size_t max_vertices) {
  const auto count = uint32_t(outline.size());
  Array<uint32_t> before(count), after(count);
  Array<double> heights(count);
  std::priority_queue<std::pair<double, uint32_t>, Array<std::pair<double, uint32_t>>> lowest;
  const auto measure = [&](uint32_t i) {
    const Vec &a = outline[before[i]], &b = outline[i], &c = outline[after[i]];
    const Vec64 base = cast<double>(c - a);
    const double noise = dot(abs(perpendicular(base)), cast<double>(max(abs(b), max(abs(a), abs(c))))) * 0x1p-24;
    heights[i] = max(bulge(a, b, c) - noise, 0.0) / length(base);
    lowest.emplace(-heights[i], i);
  };
  for (uint32_t i = 0; i < count; ++i) {
    before[i] = (i + count - 1) % count;
    after[i] = (i + 1) % count;
    measure(i);
  }
  for (size_t left = count; left > 2;) {
    const auto [key, i] = lowest.top();
    lowest.pop();
    if (-key != heights[i]) continue;
    if (heights[i] > 0 && left <= max_vertices) break;
    heights[i] = -1;
    after[before[i]] = after[i];
    before[after[i]] = before[i];
    if (--left == 2) break;
    measure(before[i]);
    measure(after[i]);
  }
  size_t kept = 0;
  for (uint32_t i = 0; i < count; ++i) {
    if (heights[i] >= 0) outline[kept++] = outline[i];
  }
  outline.resize(kept);
}

}  // namespace

Result<Hull> build_hull(std::span<const Vec> points, int max_vertices) {
  Hull hull{outline_of({points.begin(), points.end()}), {}};
  Array<Vec>& outline = hull.vertices;
  if (outline.size() >= 3) thin_out(outline, size_t(max_vertices));
  if (outline.size() < 3) return Error{"the points are collinear, so they enclose no area"};
  // A rotation, in a fraction of the code.
  const auto first = std::ranges::min_element(outline, comes_before);
  std::reverse(outline.begin(), first);
  std::reverse(first, outline.end());
  std::ranges::reverse(outline);
  for (size_t i = 0; i < outline.size(); ++i) {
    const Vec64 back = cast<double>(outline[i]) - cast<double>(outline[(i + 1) % outline.size()]);
    hull.normals.push_back(cast<float>(normalized(perpendicular(back))));
  }
  return hull;
}

Hull box_hull(const Vec& half) {
  return {{-half, {half.x, -half.y}, half, {-half.x, half.y}}, {{0, -1}, {1, 0}, {0, 1}, {-1, 0}}};
}

float half_thickness(const Hull& hull) {
  float least = infinity;
  for (size_t i = 0; i < hull.vertices.size(); ++i) {
    float depth = 0;
    for (const Vec& vertex : hull.vertices) depth = max(depth, dot(hull.normals[i], hull.vertices[i] - vertex));
    least = min(least, depth);
  }
  return least / 2;
}

}  // namespace tumble::core::in2d
