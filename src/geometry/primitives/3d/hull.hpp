// A convex polyhedron.
#pragma once

#include "base/array.hpp"

#include "math/dimension.hpp"

namespace tumble::core::in3d {

/// Four vectors, coordinate by coordinate, for the baseline wide float.
struct alignas(16) FourVecs {
  float x[4];
  float y[4];
  float z[4];
};

struct Hull {
  /// A convex polygon: coplanar triangles are merged.
  struct Face {
    Vec normal;    ///< Unit and outward.
    float offset;  ///< The face lies where dot(normal, point) is this.
    uint16_t first_corner;
    uint16_t corner_count;
  };
  /// Runs from `vertex[0]` to `vertex[1]` in `face[0]`, and back in `face[1]`.
  struct Edge {
    uint16_t vertex[2];
    uint16_t face[2];
  };

  Array<Vec> vertices;
  Array<Face> faces;
  /// Each face's vertex indices, counter-clockwise seen from outside.
  Array<uint16_t> corners;
  Array<Edge> edges;
  /// The vertices and the face normals again, padded with copies of the first.
  Array<FourVecs> wide_vertices;
  Array<FourVecs> wide_normals;
  /// Its faces were given, so its vertices alone might not give the same again.
  bool is_cut = false;
};

}  // namespace tumble::core::in3d
