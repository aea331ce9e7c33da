// Meshes and hollow boxes.
#include "base/float_mode.hpp"
#include "geometry/builders/shape_builder.hpp"
#include "geometry/surfaces/facet_mesh.hpp"

namespace tumble::nd {

using namespace core::in3d;

template <int D>
Result<Shape<D>> Shape<D>::make_mesh(List<Vec<D>> vertices, List<Triangle> triangles, const MeshOptions& options) {
  const core::StandardFloatMode float_mode;
  std::string fault = check_count("triangles", triangles.size(), 1);
  if (fault.empty()) fault = check_count("vertices", vertices.size(), 3);
  if (fault.empty()) fault = check_points("vertices", vertices);
  if (fault.empty()) fault = check_materials(options.materials.size(), triangles.size(), "triangles");
  if (!fault.empty()) return Error{"mesh: " + fault};
  for (size_t i = 0; i < triangles.size(); ++i) {
    for (const uint32_t vertex : triangles[i]) {
      if (vertex < vertices.size()) continue;
      return Error{"mesh: triangles[" + std::to_string(i) + "] names vertex " + std::to_string(vertex) +
                   ", but there are only " + std::to_string(vertices.size()) + " vertices"};
    }
  }
  return facet_mesh_shape(vertices, triangles, options.one_sided, options.materials);
}

template <int D>
Shape<D> Shape<D>::hollow_box(const Vec<D>& size) {
  const Shape solid = box(size);
  if (!solid) return failed_shape(ShapeType::Mesh, "hollow_box", solid.error().substr(sizeof "box:"));
  const Result<Shape> walls = mesh(solid.points(), solid.triangles());
  return walls ? *walls : failed_shape(ShapeType::Mesh, "hollow_box", "it is too thin: " + to_text(size));
}

template Result<Shape<3>> Shape<3>::make_mesh(List<Vec<3>>, List<Triangle>, const MeshOptions&);
template Shape<3> Shape<3>::hollow_box(const Vec<3>&);

}  // namespace tumble::nd
