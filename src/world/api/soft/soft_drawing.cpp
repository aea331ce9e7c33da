// The API of a soft body as a mesh to draw.
#include <numeric>

#include "world/api/soft/soft_call.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

/// Where the vertices to draw are in the body's frame, a share `back` of the last step ago.
void find_vertices(const SoftShape& shape, float back, Array<Vec>& found) {
  const SoftModel& model = *shape.model;
  const auto place = [&](uint32_t particle) {
    return back > 0 ? shape.motion.positions[particle] - shape.motion.moves[particle] * back
                    : shape.motion.positions[particle];
  };
  found.clear();
  for (const CellPlace& binding : model.bindings) {
    Vec modes[cell_corners];
    model.find_modes(binding.cell, place, modes);
    found.push_back(point_in_cell(modes, binding.at));
  }
  for (size_t point = 0; model.bindings.empty() && point < model.particle_of.size(); ++point)
    found.push_back(place(model.particle_of[point]));
}

/// Each is the last one, made square to the rope again, so that a tube drawn round it does not twist.
void find_rope_normals(std::span<const Vec> at, std::span<Vec> normals) {
  Vec last;
  for (size_t i = 0; i < at.size(); ++i) {
    Vec along = normalized(at[min(i + 1, at.size() - 1)] - at[i > 0 ? i - 1 : 0]);
    if (along == Vec{}) along = unit_axis(0);
    last -= along * dot(last, along);
    normals[i] = last = dim == 3 && length_squared(last) > 1e-4f ? normalized(last) : perpendicular(along);
  }
}

/// A cloth is smooth across its seams, and each vertex keeps the side that its own triangles give it.
void find_normals(const SoftShape& shape, std::span<const Vec> at, std::span<Vec> normals, Array<Vec>& smooth) {
  const SoftModel& model = *shape.model;
  if (model.type() == SoftType::Rope) return find_rope_normals(at, normals);
  for (size_t index = 0; dim == 3 && index < model.recipe.triangles.size(); ++index) {
    const Triangle& triangle = model.recipe.triangles[index];
    const Vec area = area_vector(triangle, [&](uint32_t vertex) { return at[vertex]; });
    for (const uint32_t vertex : triangle) normals[vertex] += area;
  }
  if (!model.bindings.empty()) return;
  smooth.assign(model.size(), {});
  for (const uint32_t facet : model.patches.facets) {
    const Vec area = area_vector(model.facets[facet], [&](uint32_t particle) { return at[model.point_of[particle]]; });
    for (const uint32_t particle : model.corners(facet)) smooth[particle] += area;
  }
  for (size_t point = 0; point < normals.size(); ++point) {
    const Vec& own = smooth[model.particle_of[point]];
    normals[point] = dot(normals[point], own) < 0 ? -own : own;
  }
}

float share_back(const SoftCall& call) {
  const SoftMotion& motion = call.shape().motion;
  const bool moved = !motion.moves.empty() && motion.moved_at == call.space().step_count();
  return moved ? 1 - static_cast<const SimulatedWorld&>(call.world()).state.clock.fraction() : 0;
}

}  // namespace
}  // namespace tumble::core::TUMBLE_DIM

namespace tumble::nd {

using namespace core;
using namespace core::TUMBLE_DIM;

template <int D>
List<Vec<D>> SoftBody<D>::vertices(const Position<D>& origin) const {
  const SoftCall call(*this, "SoftBody::vertices");
  if (!call || !call.finite("origin", origin)) return {};
  Array<Vec<D>>& found = call.soft().slot(call.index()).vertices;
  find_vertices(call.shape(), share_back(call), found);
  const Pose<D> pose = call.space().body_pose(call.index());
  const Vec<D> offset = pose.position - origin;
  const bool turned = pose.rotation != Rotation<D>{};
  for (Vec<D>& vertex : found) vertex = offset + (turned ? pose.rotation * vertex : vertex);
  return found;
}

template <int D>
List<Vec<D>> SoftBody<D>::normals() const {
  const SoftCall call(*this, "SoftBody::normals");
  if (!call) return {};
  SoftWorld& soft = call.soft();
  Array<Vec<D>>& found = soft.slot(call.index()).normals;
  find_vertices(call.shape(), share_back(call), soft.drawn);
  found.assign(soft.drawn.size(), {});
  find_normals(call.shape(), soft.drawn, found, soft.smoothed);
  const Rotation<D>& rotation = call.space().motion(call.index()).at.rotation;
  for (Vec<D>& normal : found) normal = normal != Vec<D>{} ? rotation * normalized(normal) : unit_axis(1);
  return found;
}

template <int D>
std::vector<Triangle> SoftBody<D>::triangles() const {
  const SoftCall call(*this, "SoftBody::triangles");
  if (!call) return {};
  const SoftModel& model = call.model();
  if (model.type() != SoftType::Solid || !model.bindings.empty())
    return {model.recipe.triangles.begin(), model.recipe.triangles.end()};
  return model.triangles();
}

template <int D>
std::vector<uint32_t> SoftBody<D>::sources() const {
  const SoftCall call(*this, "SoftBody::sources");
  if (!call) return {};
  const SoftRecipe& recipe = call.model().recipe;
  if (!recipe.sources.empty()) return {recipe.sources.begin(), recipe.sources.end()};
  std::vector<uint32_t> own(recipe.vertices.empty() ? recipe.points.size() : recipe.vertices.size());
  std::iota(own.begin(), own.end(), 0U);
  return own;
}

template <int D>
uint32_t SoftBody<D>::revision() const {
  const SoftCall call(*this, "SoftBody::revision");
  return call ? call.shape().setup.revision : 0;
}

TUMBLE_INSTANTIATE(SoftBody)

}  // namespace tumble::nd
