#include "geometry/cutting/polytope.hpp"

#include "geometry/builders/hull_builder.hpp"
#include "geometry/builders/shape_builder.hpp"

namespace tumble::core::in2d {

Polytope::Polytope(const Hull& hull, const LocalPose& pose) : cut_(hull.vertices.size()) {
  for (const Vec& vertex : hull.vertices)
    points.push_back(cast<double>(pose.rotation) * cast<double>(vertex) + cast<double>(pose.position));
}

bool Polytope::clip(const Point& normal, double offset, double tolerance, Polytope& spare) {
  double lowest = infinity, highest = -infinity;
  for (const Point& point : points) {
    lowest = min(lowest, dot(normal, point) - offset);
    highest = max(highest, dot(normal, point) - offset);
  }
  if (highest <= tolerance) return false;
  spare.points.clear();
  spare.cut_.clear();
  const auto keep = [&](const Point& point, bool cut) {
    spare.points.push_back(point);
    spare.cut_.push_back(cut ? 1 : 0);
  };
  for (size_t i = 0; i < points.size() && lowest < -tolerance; ++i) {
    const Point &from = points[i], &to = points[i + 1 < points.size() ? i + 1 : 0];
    const double own = dot(normal, from) - offset, next = dot(normal, to) - offset;
    if (own <= tolerance) keep(from, cut_[i] != 0 || (own >= -tolerance && next > tolerance));
    if (min(own, next) < -tolerance && max(own, next) > tolerance)
      keep(from + (to - from) * (own / (own - next)), own < 0 || cut_[i] != 0);
  }
  points.swap(spare.points);
  cut_.swap(spare.cut_);
  return true;
}

std::shared_ptr<ShapeData> Polytope::geometry(const Vec& origin) const {
  Array<Vec> corners(points.size());
  for (size_t i = 0; i < points.size(); ++i) corners[i] = cast<float>(points[i] - cast<double>(origin));
  Result<Hull> hull = build_hull(corners, max_hull_vertices);
  return hull ? hull_data(std::move(*hull)) : nullptr;
}

void Polytope::add_cut_faces(CutFaces& faces) const {
  for (size_t i = 0; i < points.size(); ++i) {
    if (cut_[i] != 0) faces.push_back({cast<float>(points[i]), cast<float>(points[(i + 1) % points.size()])});
  }
}

}  // namespace tumble::core::in2d
