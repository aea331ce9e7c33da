// The core of any bounded 2D part as a ring of vertices, in the part's own frame.
#pragma once

#include "geometry/distance/support.hpp"

namespace tumble::core::in2d {

/// A point has one vertex and no edge; a segment has two of each.
class ConvexRing {
 public:
  TUMBLE_INLINE explicit ConvexRing(const Part& part) : origin(part.origin), axes(part.axes) {
    static constexpr Vec box_normals[4] = {{0, -1}, {1, 0}, {0, 1}, {-1, 0}};
    vertices = own_;
    normals = box_normals;
    if (part.core == Core::Hull) {
      vertices = part.hull->vertices.data();
      normals = part.hull->normals.data();
      count = int(part.hull->vertices.size());
    } else if (part.core == Core::Box) {
      own_[0] = -part.half;
      own_[1] = {part.half.x, -part.half.y};
      own_[2] = part.half;
      own_[3] = {-part.half.x, part.half.y};
      count = 4;
    } else if (const float half = length(part.half); part.core == Core::Segment && half > 0) {
      static constexpr Vec segment_normals[2] = {{0, -1}, {0, 1}};
      axes.column[0] = part.half / half;
      axes.column[1] = perpendicular(axes.column[0]);
      own_[0] = {-half, 0};
      own_[1] = {half, 0};
      normals = segment_normals;
      count = 2;
    }
  }
  ConvexRing(const ConvexRing&) = delete;
  ConvexRing& operator=(const ConvexRing&) = delete;

  [[nodiscard]] int next(int index) const { return index + 1 == count ? 0 : index + 1; }
  [[nodiscard]] int previous(int index) const { return (index == 0 ? count : index) - 1; }
  /// In the working frame.
  [[nodiscard]] Vec vertex(int index) const { return origin + axes * vertices[index]; }
  /// In the working frame.
  [[nodiscard]] Vec normal(int index) const { return axes * normals[index]; }

  /// The edge whose normal is nearest to a unit `direction`. Cosines would not tell nearly parallel edges apart.
  [[nodiscard]] TUMBLE_INLINE int edge_facing(const Vec& direction) const {
    const Vec local = transposed_times(axes, direction);
    int best = 0;
    float least = length_squared(normals[0] - local);
    for (int i = 1; i < count; ++i) {
      const float off = length_squared(normals[i] - local);
      best = off < least ? i : best;
      least = min(off, least);
    }
    return best;
  }

  const Vec* vertices;
  const Vec* normals;
  int count = 1;
  Vec origin;
  Matrix<2> axes;

 private:
  Vec own_[4];
};

}  // namespace tumble::core::in2d
