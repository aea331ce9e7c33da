// Makes a body of a model's triangles: a mesh, a hull or convex parts.
#include <map>

#include "failure.hpp"
#include "import/formats.hpp"
#include "import/strings.hpp"

namespace tumble::io {
namespace {

using nd::Shape;

/// The mesh moved into the scene, with each vertex once, and without those that no triangle uses.
Mesh welded(const Mesh& mesh, const Affine<3>& to_scene) {
  constexpr uint32_t unseen = UINT32_MAX;
  Mesh result;
  std::vector<uint32_t> new_indices(mesh.vertices.size(), unseen);
  std::map<std::array<float, 3>, uint32_t> by_place;
  for (Triangle triangle : mesh.triangles) {
    for (uint32_t& corner : triangle) {
      if (new_indices[corner] == unseen) {
        const nd::Vec<3>& given = mesh.vertices[corner];
        const nd::Vec<3> place = narrowed(to_scene({given.x, given.y, given.z}));
        const auto [entry, added] = by_place.try_emplace({place.x, place.y, place.z}, uint32_t(by_place.size()));
        if (added) result.vertices.push_back(place);
        new_indices[corner] = entry->second;
      }
      corner = new_indices[corner];
    }
    const auto [a, b, c] = triangle;
    if (a != b && b != c && c != a) result.triangles.push_back(triangle);
  }
  return result;
}

Shape<3> built(const Result<Shape<3>>& shape) {
  if (!shape) throw Failure(shape.error());
  return *shape;
}

std::string size_of(const Shape<3>& shape) {
  const nd::Bounds<3> bounds = shape.bounds();
  const nd::Vec<3> size = bounds.max - bounds.min;
  std::array<char, 64> text{};
  std::snprintf(text.data(), text.size(), "%.4g x %.4g x %.4g", double(size.x), double(size.y), double(size.z));
  return text.data();
}

}  // namespace

Draft<3> import_model(Job& job, const Mesh& mesh, const std::string& name) {
  const ImportOptions& options = job.options;
  const ImportShape form =
      options.shape.value_or(options.body_type == BodyType::Dynamic ? ImportShape::Parts : ImportShape::Mesh);
  const BodyType type = options.body_type.value_or(form == ImportShape::Mesh ? BodyType::Static : BodyType::Dynamic);
  if (form == ImportShape::Mesh && type == BodyType::Dynamic) {
    throw Failure("a mesh has no mass; import a dynamic body as a hull or as parts");
  }

  Affine<3> to_scene = Affine<3>::scaling(Point<3>::all(options.scale.value_or(options.units_per_meter)));
  if (options.z_up) to_scene = to_scene * Affine<3>{{{{1, 0, 0}, {0, 0, -1}, {0, 1, 0}}}};
  const Mesh clean = welded(mesh, to_scene);
  if (clean.triangles.empty()) throw Failure("none of its triangles has an area");
  if (const size_t lost = mesh.triangles.size() - clean.triangles.size(); lost > 0) {
    job.skipped.push_back(counted(lost, "triangle") + ": no area");
  }
  if (mesh.other_elements > 0) {
    job.skipped.push_back(counted(mesh.other_elements, "element") + ": points, lines, curves or free-form surfaces");
  }

  Shape<3> shape = built(form == ImportShape::Hull ? Shape<3>::convex(clean.vertices, options.hull)
                                                   : Shape<3>::mesh(clean.vertices, clean.triangles));
  std::string account = "a mesh";
  if (form == ImportShape::Hull) account = "a hull with " + counted(shape.points().size(), "corner");
  if (form == ImportShape::Parts) {
    shape = built(Shape<3>::decomposed(shape, options.parts));
    account = counted(std::max(shape.parts().size(), size_t{1}), "convex part");
  }

  DraftBody<3> body{.name = name, .colliders = {{.shape = shape}}};
  const std::string word = type == BodyType::Static ? "static" : type == BodyType::Dynamic ? "dynamic" : "kinematic";
  body.traits.set(Trait::Type, word);
  job.taken.push_back(counted(clean.triangles.size(), "triangle") + " as " + account + " on a " + word + " body, " +
                      size_of(shape) + " in size");
  return {body};
}

}  // namespace tumble::io
