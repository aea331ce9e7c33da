// Triangles as they come out of a mesh file.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "tumble/shape.hpp"

namespace tumble::io {

struct Mesh {
  std::vector<nd::Vec<3>> vertices;
  std::vector<Triangle> triangles;
  size_t other_elements = 0;  ///< The points, lines, curves and free-form surfaces of an OBJ file, which are left out.
};

/// Adds the triangles that cover a face, concave or not, with its winding. Throws a `Failure` if that takes too long.
void add_face(Mesh& mesh, std::span<const uint32_t> corners);

/// The faces of all objects in a Wavefront OBJ text. Throws a `Failure` that names the line.
Mesh parse_obj(std::string_view bytes);

}  // namespace tumble::io
