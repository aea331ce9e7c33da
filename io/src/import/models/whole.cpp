// Makes one body of a whole model. As a mesh, each of its nodes is a collider with the node's name.
#include <algorithm>

#include "failure.hpp"
#include "import/models/model.hpp"
#include "import/strings.hpp"

namespace tumble::io {
namespace {

std::string size_of(const DraftBody<3>& body) {
  nd::Bounds<3> all = body.colliders[0].shape.bounds();
  for (const DraftCollider<3>& collider : body.colliders) {
    const auto [low, high] = collider.shape.bounds();
    for (int axis = 0; axis < 3; ++axis) {
      all.min[axis] = std::min(all.min[axis], low[axis]);
      all.max[axis] = std::max(all.max[axis], high[axis]);
    }
  }
  const nd::Vec<3> size = all.max - all.min;
  std::array<char, 64> text{};
  std::snprintf(text.data(), text.size(), "%.4g x %.4g x %.4g", double(size.x), double(size.y), double(size.z));
  return text.data();
}

std::string account_of(const DraftBody<3>& body, ImportShape form) {
  const nd::Shape<3>& shape = body.colliders[0].shape;
  if (form == ImportShape::Hull) return "a hull with " + counted(shape.points().size(), "corner");
  if (form == ImportShape::Parts) return counted(std::max(shape.parts().size(), size_t{1}), "convex part");
  return body.colliders.size() == 1 ? "a mesh" : std::to_string(body.colliders.size()) + " meshes";
}

}  // namespace

Draft<3> import_whole(Job& job, const std::vector<ModelNode>& nodes) {
  const ImportOptions& options = job.options;
  const ImportShape form =
      options.shape.value_or(options.body_type == BodyType::Dynamic ? ImportShape::Parts : ImportShape::Mesh);
  const BodyType type = options.body_type.value_or(form == ImportShape::Mesh ? BodyType::Static : BodyType::Dynamic);
  if (form == ImportShape::Mesh && type == BodyType::Dynamic) {
    throw Failure("a mesh has no mass; import a dynamic body as a hull or as parts");
  }

  std::vector<ModelNode> whole(1);
  for (const ModelNode& node : nodes)
    whole[0].pieces.insert(whole[0].pieces.end(), node.pieces.begin(), node.pieces.end());
  DraftBody<3> body{.name = job.stem(), .position = origin_near(whole[0].pieces, model_to_scene(job))};
  body.traits.set(Trait::Type, word_of(type));
  const Affine<3> to_body = Affine<3>::shift(-body.position) * model_to_scene(job);
  size_t triangles = 0, lost = 0;
  for (const ModelNode& node : form == ImportShape::Mesh ? nodes : whole) {
    Surface surface = welded(node.pieces, to_body);
    triangles += surface.triangles.size();
    lost += surface.lost;
    if (surface.triangles.empty()) continue;
    body.colliders.push_back({.shape = shape_of(std::move(surface), form, options), .name = node.name});
  }
  if (triangles == 0) throw Failure("none of its triangles has an area");
  if (lost > 0) job.skipped.push_back(counted(lost, "triangle") + ": no area");
  job.taken.push_back(counted(triangles, "triangle") + " as " + account_of(body, form) + " on a " +
                      std::string(word_of(type)) + " body, " + size_of(body) + " in size");
  return {{body}};
}

}  // namespace tumble::io
