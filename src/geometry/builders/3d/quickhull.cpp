// Quickhull on a grid.
#include "geometry/builders/3d/quickhull.hpp"

#include <algorithm>

#include "geometry/builders/shape_builder.hpp"
#include "geometry/primitives/moments.hpp"

namespace tumble::core::in3d {
namespace {

/// A determinant of differences this large fits 63 bits.
constexpr double grid_size = 0x1p20;

/// The last index with the greatest measure. Among sorted points, that is a corner of any flat that ties.
template <class Measure>
uint32_t greatest(size_t count, const Measure& measure) {
  uint32_t best = 0;
  auto most = measure(0);
  for (uint32_t i = 1; i < count; ++i) {
    if (const auto value = measure(i); value >= most) {
      most = value;
      best = i;
    }
  }
  return best;
}

}  // namespace

void Quickhull::round_to_grid(std::span<const Vec> points) {
  const Aabb box = bounds_of_points(points);
  const Vec64 low = cast<double>(box.min), size = cast<double>(box.max) - low;
  // Each axis has its own scale, within reason: noise about a plane must not pass for thickness.
  const double least_size = max(max_coordinate(size) * 0x1p-7, 1e-30);
  for (int axis = 0; axis < 3; ++axis) {
    scale_[axis] = grid_size / max(size[axis], least_size);
    noise_[axis] = 4 + max(abs(box.min[axis]), abs(box.max[axis])) * 0x1p-22 * scale_[axis];
  }
  grid_.resize(points.size());
  for (size_t i = 0; i < points.size(); ++i) {
    grid_[i] = cast<int64_t>((cast<double>(points[i]) - low) * scale_ + Vec64::all(0.5));
  }
}

void Quickhull::add_face(uint32_t a, uint32_t b, uint32_t c) {
  faces_.push_back({{a, b, c}, {}, cross(grid_[b] - grid_[a], grid_[c] - grid_[a])});
  ++live_count_;
}

int Quickhull::start() {
  const size_t count = grid_.size();
  const uint32_t a = greatest(count, [&](uint32_t i) { return length_squared(grid_[i] - grid_[0]); });
  uint32_t b = greatest(count, [&](uint32_t i) { return length_squared(grid_[i] - grid_[a]); });
  const GridPoint line = grid_[b] - grid_[a];
  if (line == GridPoint{}) return 0;
  const auto off_line = [&](uint32_t i) { return length_squared(cast<double>(cross(line, grid_[i] - grid_[a]))); };
  uint32_t c = greatest(count, off_line);
  if (off_line(c) <= double(length_squared(line)) * square(min_coordinate(noise_) * 2)) return 1;
  const Face base{{a, b, c}, {}, cross(line, grid_[c] - grid_[a])};
  const uint32_t d = greatest(count, [&](uint32_t i) { return abs(height(base, i)); });
  if (is_on_plane(base, d)) return 2;
  if (height(base, d) > 0) std::swap(b, c);

  add_face(a, b, c);
  add_face(b, a, d);
  add_face(c, b, d);
  add_face(a, c, d);
  constexpr uint32_t neighbors[4][3] = {{1, 2, 3}, {0, 3, 2}, {0, 1, 3}, {0, 2, 1}};
  for (int i = 0; i < 4; ++i) std::ranges::copy(neighbors[i], faces_[i].neighbor);
  for (uint32_t i = 0; i < count; ++i) assign(i, 0);
  enqueue(0);
  return 3;
}

void Quickhull::assign(uint32_t point, size_t first_face) {
  for (size_t i = first_face; i < faces_.size(); ++i) {
    Face& face = faces_[i];
    const int64_t above = height(face, point);
    if (above <= 0) continue;
    next_outside_[point] = face.first_outside;
    face.first_outside = point;
    if (above > face.farthest_height || (above == face.farthest_height && point > face.farthest)) {
      face.farthest_height = above;
      face.farthest = point;
    }
    return;
  }
}

void Quickhull::enqueue(size_t first_face) {
  for (size_t i = first_face; i < faces_.size(); ++i) {
    const Face& face = faces_[i];
    if (face.farthest == none) continue;
    queue_.emplace_back(square(double(face.farthest_height)) / length_squared(true_normal(face)), uint32_t(i));
    std::ranges::push_heap(queue_);
  }
}

void Quickhull::add_vertex(uint32_t face) {
  const uint32_t apex = faces_[face].farthest;
  const size_t first_new = faces_.size();
  faces_[face].is_live = false;
  visible_.assign(1, face);
  for (size_t i = 0; i < visible_.size(); ++i) {
    for (int side = 0; side < 3; ++side) {
      const Face& seen = faces_[visible_[i]];
      const uint32_t beyond = seen.neighbor[side], from = seen.vertex[side], to = seen.vertex[(side + 1) % 3];
      Face& other = faces_[beyond];
      if (!other.is_live) continue;
      if (height(other, apex) > 0) {
        other.is_live = false;
        visible_.push_back(beyond);
        continue;
      }
      face_from_[from] = uint32_t(faces_.size());
      other.neighbor[other.vertex[0] == to ? 0 : other.vertex[1] == to ? 1 : 2] = face_from_[from];
      add_face(from, to, apex);
      faces_.back().neighbor[0] = beyond;
    }
  }
  for (size_t i = first_new; i < faces_.size(); ++i) {
    const uint32_t next = face_from_[faces_[i].vertex[1]];
    faces_[i].neighbor[1] = next;
    faces_[next].neighbor[2] = uint32_t(i);
  }
  live_count_ -= visible_.size();
  for (const uint32_t gone : visible_) {
    for (uint32_t point = faces_[gone].first_outside; point != none;) {
      const uint32_t next = next_outside_[point];
      if (point != apex) assign(point, first_new);
      point = next;
    }
  }
  enqueue(first_new);
}

/// A point that is low over the face that holds it may yet be high over another.
bool Quickhull::pick_outlier(Face& holder, float slack) {
  for (const Face& face : faces_) {
    if (!face.is_live) continue;
    const double limit = slack * length(true_normal(face));
    for (uint32_t point = holder.first_outside; point != none; point = next_outside_[point]) {
      if (double(height(face, point)) <= limit) continue;
      holder.farthest = point;
      return true;
    }
  }
  return false;
}

int Quickhull::build(std::span<const Vec> points, int max_vertices, int few_vertices, float slack) {
  faces_.clear();
  queue_.clear();
  live_count_ = 0;
  if (points.empty()) return 0;
  round_to_grid(points);
  next_outside_.resize(points.size());
  face_from_.resize(points.size());
  if (const int spanned = start(); spanned < 3) return spanned;
  // By Euler's formula, a hull of n vertices has 2n - 4 triangles.
  while (!queue_.empty() && live_count_ / 2 + 2 < size_t(max_vertices)) {
    const bool is_slight = queue_[0].first < square(double(slack)) && live_count_ / 2 + 2 >= size_t(few_vertices);
    std::ranges::pop_heap(queue_);
    const uint32_t face = queue_.back().second;
    queue_.pop_back();
    if (faces_[face].is_live && (!is_slight || pick_outlier(faces_[face], slack))) add_vertex(face);
  }
  return 3;
}

double Quickhull::volume() const {
  double sum = 0;
  for (const Face& face : faces_) {
    if (face.is_live) sum -= double(height(face, faces_[0].vertex[0]));
  }
  return sum == 0 ? 0 : sum / (6 * scale_.x * scale_.y * scale_.z);
}

}  // namespace tumble::core::in3d
