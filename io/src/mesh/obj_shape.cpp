// An OBJ file as a shape.
#include "failure.hpp"
#include "mesh/mesh.hpp"
#include "text.hpp"
#include "tumble/io/scene.hpp"

namespace tumble::io {

nd::Shape<3> mesh_of_obj(std::string_view bytes, const MeshOptions& options) {
  const ObjFile mesh = obj_file_of(bytes);
  std::vector<nd::Vec<3>> vertices;
  vertices.reserve(mesh.vertices.size());
  for (const auto& [x, y, z] : mesh.vertices) vertices.push_back({float(x), float(y), float(z)});
  const Result<nd::Shape<3>> built = nd::Shape<3>::mesh(vertices, mesh.triangles, options);
  if (!built) throw Failure(built.error());
  return *built;
}

Result<nd::Shape<3>> read_obj(std::string_view path, const MeshOptions& options) {
  return guarded<nd::Shape<3>>(path, [&] { return mesh_of_obj(read_file(path), options); });
}

Result<nd::Shape<3>> parse_obj(std::string_view text, const MeshOptions& options) {
  return guarded<nd::Shape<3>>("OBJ", [&] { return mesh_of_obj(text, options); });
}

}  // namespace tumble::io
