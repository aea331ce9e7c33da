// The triangles of a convex hull, by Quickhull (Barber, Dobkin and Huhdanpaa 1996). Points are rounded to a grid on
// which every test is exact, so no input can break the result.
#pragma once

#include <span>

#include "base/array.hpp"

#include "math/dimension.hpp"

namespace tumble::core::in3d {

class Quickhull {
 public:
  using GridPoint = VecOf<int64_t>;

  struct Face {
    uint32_t vertex[3];
    /// Neighbour i lies across the edge from vertex i to the next.
    uint32_t neighbor[3];
    GridPoint normal;  ///< Outward, and twice the area long.
    int64_t farthest_height = 0;
    uint32_t farthest = none;
    uint32_t first_outside = none;
    bool is_live = true;
  };

  /// Returns how many dimensions the points span; there is a hull only if that is 3. The points that stand out most
  /// are taken first. Beyond `few_vertices`, those that stand out by less than `slack` are not.
  int build(std::span<const Vec> points, int max_vertices, int few_vertices = 0, float slack = 0);

  /// Those that are not live are no part of the hull.
  [[nodiscard]] const Array<Face>& faces() const { return faces_; }
  [[nodiscard]] const GridPoint& grid_point(uint32_t index) const { return grid_[index]; }
  [[nodiscard]] double volume() const;
  /// The face's normal outside the grid; not of unit length.
  [[nodiscard]] VecOf<double> true_normal(const Face& face) const { return cast<double>(face.normal) * scale_; }
  /// Whether only rounding keeps a point off the face's plane.
  [[nodiscard]] bool is_on_plane(const Face& face, uint32_t point) const {
    return double(abs(height(face, point))) <= dot(abs(cast<double>(face.normal)), noise_);
  }

 private:
  [[nodiscard]] int64_t height(const Face& face, uint32_t point) const {
    return dot(face.normal, grid_[point] - grid_[face.vertex[0]]);
  }
  void round_to_grid(std::span<const Vec> points);
  int start();
  void add_face(uint32_t a, uint32_t b, uint32_t c);
  void assign(uint32_t point, size_t first_face);
  void enqueue(size_t first_face);
  bool pick_outlier(Face& holder, float slack);
  void add_vertex(uint32_t face);

  VecOf<double> scale_;  ///< Cells to a unit of length.
  VecOf<double> noise_;  ///< In cells.
  Array<GridPoint> grid_;
  Array<Face> faces_;
  size_t live_count_ = 0;
  Array<uint32_t> next_outside_;
  Array<uint32_t> face_from_;  ///< Of each vertex on the horizon, the new face whose first vertex it is.
  Array<uint32_t> visible_;
  Array<std::pair<double, uint32_t>> queue_;
};

}  // namespace tumble::core::in3d
