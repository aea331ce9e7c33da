// Splits a face into triangles by clipping ears. A fan, or a quad's shorter diagonal, would cover a concave notch.
#include <cmath>

#include "failure.hpp"
#include "mesh/mesh.hpp"

namespace tumble::io {
namespace {

using Point = nd::Vec<2, double>;

constexpr size_t max_point_tests = 200'000'000;

/// The face seen along the axis nearest its normal, from the side where it runs counter-clockwise.
std::vector<Point> flatten(const Mesh& mesh, std::span<const uint32_t> corners) {
  const auto offset = [&](size_t corner) { return mesh.vertices[corners[corner]] - mesh.vertices[corners[0]]; };
  nd::Vec<3, double> normal;
  for (size_t i = 2; i < corners.size(); ++i) normal += cross(offset(i - 1), offset(i));
  int axis = std::abs(normal.x) > std::abs(normal.y) ? 0 : 1;
  if (std::abs(normal.z) > std::abs(normal[axis])) axis = 2;

  std::vector<Point> points;
  points.reserve(corners.size());
  for (size_t i = 0; i < corners.size(); ++i) {
    points.push_back({offset(i)[(axis + 1) % 3], offset(i)[(axis + 2) % 3] * (normal[axis] < 0 ? -1 : 1)});
  }
  return points;
}

bool covers(const Point& a, const Point& b, const Point& c, const Point& point) {
  if (point == a || point == b || point == c) return false;
  return cross(b - a, point - a) >= 0 && cross(c - b, point - b) >= 0 && cross(a - c, point - c) >= 0;
}

}  // namespace

void add_face(Mesh& mesh, std::span<const uint32_t> corners) {
  if (corners.size() == 3) {
    mesh.triangles.push_back({corners[0], corners[1], corners[2]});
    return;
  }
  const std::vector<Point> points = flatten(mesh, corners);
  std::vector<size_t> next(corners.size());
  for (size_t i = 0; i < next.size(); ++i) next[i] = (i + 1) % next.size();

  size_t tests = 0;
  const auto is_ear = [&](size_t a, size_t b, size_t c) {
    if (cross(points[b] - points[a], points[c] - points[b]) <= 0) return false;
    for (size_t other = next[c]; other != a; other = next[other]) {
      if (++tests > max_point_tests)
        throw Failure("a face of " + std::to_string(next.size()) + " corners is too large");
      if (covers(points[a], points[b], points[c], points[other])) return false;
    }
    return true;
  };

  // A face that crosses itself or has no area can lack an ear. What is left of it becomes a fan.
  bool earless = false;
  size_t misses = 0;
  for (size_t a = 0, left = corners.size(); left >= 3;) {
    const size_t b = next[a];
    const size_t c = next[b];
    if (earless || is_ear(a, b, c)) {
      mesh.triangles.push_back({corners[a], corners[b], corners[c]});
      next[a] = c;
      --left;
      misses = 0;
    } else {
      a = b;
      earless = ++misses > left;
    }
  }
}

}  // namespace tumble::io
