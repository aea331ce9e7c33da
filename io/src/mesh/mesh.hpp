// Triangles as they come out of a mesh file.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tumble/shape.hpp"

namespace tumble::io {

/// Its vertices are doubles, since a survey or a CAD file may lie far from the origin.
struct Mesh {
  std::vector<nd::Vec<3, double>> vertices;
  std::vector<Triangle> triangles;
};

/// Adds the triangles that cover a face, concave or not, with its winding. Throws a `Failure` if that takes too long.
void add_face(Mesh& mesh, std::span<const uint32_t> corners);

struct ObjFile : Mesh {
  /// The triangles up to the next one's first belong to an object or, outside any, to a group.
  struct Part {
    std::string name;
    size_t first_triangle = 0;
  };
  std::vector<Part> parts{1};
  size_t other_elements = 0;  ///< Points, lines, curves and free-form surfaces, which are left out.
};

/// The faces of a Wavefront OBJ text. Throws a `Failure` that names the line.
ObjFile obj_file_of(std::string_view bytes);
/// The same as a shape.
nd::Shape<3> mesh_of_obj(std::string_view bytes, const MeshOptions& options);

}  // namespace tumble::io
