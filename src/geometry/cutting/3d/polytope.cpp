#include "geometry/cutting/polytope.hpp"

#include "geometry/builders/hull_builder.hpp"
#include "geometry/builders/shape_builder.hpp"

namespace tumble::core::in3d {

Polytope::Polytope(const Hull& hull, const LocalPose& pose) : corners_(hull.corners.begin(), hull.corners.end()) {
  for (const Vec& vertex : hull.vertices)
    points.push_back(cast<double>(pose.rotation) * cast<double>(vertex) + cast<double>(pose.position));
  for (const Hull::Face& face : hull.faces)
    faces_.push_back({pose.rotation * face.normal, uint32_t(face.first_corner + face.corner_count), false});
}

uint32_t Polytope::crossing(const Polytope& whole, uint32_t inner, uint32_t outer) {
  for (const Crossing& known : crossings_) {
    if (known.inner == inner && known.outer == outer) return known.point;
  }
  const double share = heights_[inner] / (heights_[inner] - heights_[outer]);
  crossings_.push_back({inner, outer, uint32_t(points.size())});
  points.push_back(whole.points[inner] + (whole.points[outer] - whole.points[inner]) * share);
  return crossings_.back().point;
}

/// Takes what is left of the whole's faces, and lists the edges that they have in the plane.
void Polytope::cut_faces(const Polytope& whole, double tolerance) {
  points.clear();
  faces_.clear();
  corners_.clear();
  crossings_.clear();
  rim_.clear();
  places_.resize(whole.points.size());
  for (uint32_t i = 0; i < whole.points.size(); ++i) {
    places_[i] = heights_[i] < -tolerance ? uint32_t(points.size()) : none;
    if (places_[i] != none) points.push_back(whole.points[i]);
  }
  const auto inner_count = uint32_t(points.size());
  uint32_t begin = 0;
  for (const Face& face : whole.faces_) {
    const std::span<const uint32_t> ring(whole.corners_.data() + begin, face.end - begin);
    begin = face.end;
    size_t inner = 0;
    for (const uint32_t corner : ring) inner += places_[corner] < inner_count ? 1 : 0;
    if (inner == 0) continue;
    const size_t first = corners_.size();
    uint32_t from = ring.back();
    for (const uint32_t to : ring) {
      if (inner < ring.size() && min(heights_[from], heights_[to]) < -tolerance &&
          max(heights_[from], heights_[to]) > tolerance)
        corners_.push_back(heights_[from] < 0 ? crossing(whole, from, to) : crossing(whole, to, from));
      from = to;
      if (heights_[to] > tolerance) continue;
      if (places_[to] == none) {
        places_[to] = uint32_t(points.size());
        points.push_back(whole.points[to]);
      }
      corners_.push_back(places_[to]);
    }
    faces_.push_back({face.normal, uint32_t(corners_.size()), face.cut});
    for (size_t i = first, before = corners_.size() - 1; i < corners_.size() && inner < ring.size(); before = i++) {
      if (min(corners_[before], corners_[i]) >= inner_count) rim_.emplace_back(corners_[i], corners_[before]);
    }
  }
}

/// Makes a face of the rim. False unless that is one simple loop.
bool Polytope::close(const Point& normal) {
  if (rim_.size() < 3) return false;
  places_.assign(points.size(), none);
  for (const auto& [from, to] : rim_) {
    if (std::exchange(places_[from], to) != none) return false;
  }
  uint32_t at = rim_[0].first;
  for (size_t i = 0; i < rim_.size(); ++i) {
    if (places_[at] == none) return false;
    corners_.push_back(at);
    at = std::exchange(places_[at], none);
  }
  faces_.push_back({cast<float>(normal), uint32_t(corners_.size()), true});
  return at == rim_[0].first;
}

bool Polytope::clip(const Point& normal, double offset, double tolerance, Polytope& spare) {
  // Corners that are nearly in the plane can leave the rim in a tangle. A plane that is a little deeper misses them.
  for (int attempt = 0; attempt < 16; ++attempt, offset -= 2 * tolerance) {
    double lowest = infinity, highest = -infinity;
    double* heights = at_least(spare.heights_, points.size());
    for (size_t i = 0; i < points.size(); ++i) {
      heights[i] = dot(normal, points[i]) - offset;
      lowest = min(lowest, heights[i]);
      highest = max(highest, heights[i]);
    }
    if (highest <= tolerance) return false;
    if (lowest >= -tolerance) break;
    spare.cut_faces(*this, tolerance);
    if (!spare.close(normal)) continue;
    points.swap(spare.points);
    faces_.swap(spare.faces_);
    corners_.swap(spare.corners_);
    return true;
  }
  points.clear();
  return true;
}

std::shared_ptr<ShapeData> Polytope::geometry(const Vec& origin) const {
  Hull hull{.vertices = Array<Vec>(points.size()),
            .faces = Array<Hull::Face>(faces_.size()),
            .corners = Array<uint16_t>(corners_.size())};
  for (size_t i = 0; i < points.size(); ++i) hull.vertices[i] = cast<float>(points[i] - cast<double>(origin));
  if (corners_.size() > UINT16_MAX) return nullptr;
  for (size_t i = 0; i < corners_.size(); ++i) hull.corners[i] = uint16_t(corners_[i]);
  for (uint32_t i = 0, begin = 0; i < faces_.size(); begin = faces_[i++].end)
    hull.faces[i] = {faces_[i].normal, 0, uint16_t(begin), uint16_t(faces_[i].end - begin)};
  return complete_hull(hull) ? hull_data(std::move(hull)) : nullptr;
}

void Polytope::add_cut_faces(CutFaces& faces) const {
  for (uint32_t i = 0, begin = 0; i < faces_.size(); begin = faces_[i++].end) {
    if (!faces_[i].cut) continue;
    std::vector<Vec>& face = faces.emplace_back(faces_[i].end - begin);
    for (size_t k = 0; k < face.size(); ++k) face[k] = cast<float>(points[corners_[begin + k]]);
  }
}

}  // namespace tumble::core::in3d
