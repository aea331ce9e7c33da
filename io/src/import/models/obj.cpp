// The objects of an OBJ file as nodes.
#include <map>

#include "import/formats.hpp"
#include "import/models/model.hpp"
#include "import/strings.hpp"

namespace tumble::io {

Draft<3> import_obj(Job& job, std::string_view bytes) {
  const ObjFile file = obj_file_of(bytes);
  std::vector<ModelNode> nodes;
  std::map<std::string, std::shared_ptr<Mesh>> meshes;
  // For each vertex, the mesh that took it last and its place there.
  std::vector<std::pair<const Mesh*, uint32_t>> taken(file.vertices.size());
  size_t unchosen = 0;
  for (size_t index = 0; index < file.parts.size(); ++index) {
    const auto& [name, first] = file.parts[index];
    const size_t end = index + 1 < file.parts.size() ? file.parts[index + 1].first_triangle : file.triangles.size();
    if (first == end) continue;
    if (!job.admits(job.pick(name, Pick::Unnamed))) {
      ++unchosen;
      continue;
    }
    std::shared_ptr<Mesh>& mesh = meshes[name];
    if (!mesh) nodes.push_back({name, {}, {{mesh = std::make_shared<Mesh>(), {}}}});
    for (Triangle triangle : std::span(file.triangles).subspan(first, end - first)) {
      for (uint32_t& corner : triangle) {
        if (taken[corner].first != mesh.get()) {
          taken[corner] = {mesh.get(), uint32_t(mesh->vertices.size())};
          mesh->vertices.push_back(file.vertices[corner]);
        }
        corner = taken[corner].second;
      }
      mesh->triangles.push_back(triangle);
    }
  }
  job.check_picks("object");
  if (unchosen > 0) job.skipped.push_back(counted(unchosen, "object") + ": not chosen");
  if (file.other_elements > 0)
    job.skipped.push_back(counted(file.other_elements, "element") + ": points, lines, curves or free-form surfaces");
  return import_nodes(job, std::move(nodes));
}

}  // namespace tumble::io
