// Chains and hollow boxes.
#include "base/float_mode.hpp"
#include "geometry/builders/shape_builder.hpp"
#include "geometry/surfaces/facet_mesh.hpp"

namespace tumble::nd {

using namespace core::in2d;

template <int D>
Result<Shape<D>> Shape<D>::make_chain(List<Vec<D>> points, const ChainOptions& options) {
  const core::StandardFloatMode float_mode;
  const size_t edge_count = points.size() - (options.loop ? 0 : 1);
  std::string fault = check_count("points", points.size(), options.loop ? 3 : 2);
  if (fault.empty()) fault = check_points("points", points);
  if (fault.empty()) fault = check_materials(options.materials.size(), edge_count, "edges");
  if (!fault.empty()) return Error{"chain: " + fault};
  core::Array<FacetMesh::Indices> edges(edge_count);
  for (uint32_t i = 0; i < edge_count; ++i) edges[i] = {i, uint32_t((i + 1) % points.size())};
  return facet_mesh_shape(points, edges, options.one_sided, options.materials);
}

template <int D>
Shape<D> Shape<D>::hollow_box(const Vec<D>& size) {
  const Shape solid = box(size);
  if (!solid) return failed_shape(ShapeType::Chain, "hollow_box", solid.error().substr(sizeof "box:"));
  return *chain(solid.data_->hull->vertices, {.loop = true});
}

template Result<Shape<2>> Shape<2>::make_chain(List<Vec<2>>, const ChainOptions&);
template Shape<2> Shape<2>::hollow_box(const Vec<2>&);

}  // namespace tumble::nd
