// A convex polygon or polyhedron in double precision, that planes cut down.
#pragma once

#include <vector>

#include "geometry/primitives/geometry.hpp"

namespace tumble::core::TUMBLE_DIM {

using CutFaces = std::vector<std::vector<Vec>>;

class Polytope {
 public:
  using Point = VecOf<double>;

  Polytope() = default;
  Polytope(const Hull& hull, const LocalPose& pose);

  /// None once it has been cut away.
  Array<Point> points;

  /// Keeps what lies where dot(normal, point) < offset. Corners within `tolerance` of that count as on it. Returns
  /// whether anything was cut off. `spare` is scratch.
  bool clip(const Point& normal, double offset, double tolerance, Polytope& spare);
  /// Measured from `origin`. Null if rounding has left it flat.
  [[nodiscard]] std::shared_ptr<ShapeData> geometry(const Vec& origin) const;
  void add_cut_faces(CutFaces& faces) const;

 private:
#if TUMBLE_DIMENSIONS == 2
  Array<uint8_t> cut_;  ///< For the edge from each point to the next.
#else
  struct Face {
    Vec normal;
    uint32_t end;  ///< Of its corners.
    bool cut;
  };
  struct Crossing {
    uint32_t inner, outer, point;
  };

  void cut_faces(const Polytope& whole, double tolerance);
  uint32_t crossing(const Polytope& whole, uint32_t inner, uint32_t outer);
  bool close(const Point& normal);

  Array<Face> faces_;
  Array<uint32_t> corners_;
  // Scratch.
  Array<uint32_t> places_;  ///< Of the whole's points among its own.
  Array<Crossing> crossings_;
  Array<std::pair<uint32_t, uint32_t>> rim_;
  Array<double> heights_;  ///< Of the whole's points.
#endif
};

}  // namespace tumble::core::TUMBLE_DIM
