// A glTF file's scene: by its physics if it has any, and else by its meshes and their names.
#include <algorithm>

#include "failure.hpp"
#include "import/formats.hpp"
#include "import/gltf/physics.hpp"
#include "import/gltf/skins.hpp"
#include "import/strings.hpp"

namespace tumble::io::gltf {
namespace {

// Tools move a mesh to a child without a name, and artists put a suffix on a group.
std::vector<ModelNode> named_nodes(Job& job, File& file, const Tree& tree, Meshes& meshes) {
  std::vector<ModelNode> named;
  std::vector<size_t> owners(tree.nodes.size());
  size_t unchosen = 0;
  for (const uint32_t index : tree.order) {
    const Node& node = tree.nodes[index];
    Object source(file.all("nodes")[index]);
    const std::optional<Reader> mesh = source.find("mesh");
    std::string name = name_of(source.value());
    const ModelNode* outer = node.parent == Node::no_node ? nullptr : &named[owners[node.parent]];
    const bool is_group = outer != nullptr && !Object(file.all("nodes")[node.parent]).find("mesh");
    const bool inherits = outer != nullptr && (names_nothing(outer->name) || (is_group && name.empty()));
    if (const std::string own = mesh && node.in_scene ? name_of(file.at("meshes", *mesh)) : "";
        !names_nothing(name) && !names_collision(name) && (names_collision(own) || (name.empty() && !inherits))) {
      name = own;
    }
    const bool follows = is_group && names_collision(outer->name) && !names_nothing(name);
    if ((inherits || follows) && (!names_collision(name) || names_nothing(outer->name))) {
      owners[index] = owners[node.parent];
    } else {
      owners[index] = named.size();
      named.push_back({name, node.to_scene});
    }
    if (!node.in_scene || !mesh) continue;
    if (job.admits(node.pick)) meshes.add_node(index, node.to_scene, named[owners[index]].pieces);
    unchosen += job.admits(node.pick) ? 0 : 1;
  }
  for (uint32_t index = 0; tree.nodes.empty() && index < file.all("meshes").size(); ++index)
    meshes.add_mesh(index, {}, named.emplace_back(ModelNode{name_of(file.all("meshes")[index])}).pieces);
  std::erase_if(named, [](const ModelNode& node) { return node.pieces.empty(); });
  if (named.empty())
    throw Failure(unchosen > 0 ? "the nodes that were chosen have no triangles" : "its scene has no triangles");
  if (unchosen > 0) job.skipped.push_back(counted(unchosen, "node") + ": not chosen");
  if (meshes.without_faces > 0)
    job.skipped.push_back(counted(meshes.without_faces, "primitive") + ": only points or lines");
  return named;
}

}  // namespace
}  // namespace tumble::io::gltf

namespace tumble::io {

Draft<3> import_gltf(Job& job, std::string_view bytes) {
  gltf::File file(job, bytes);
  const gltf::Tree tree = gltf::place_nodes(job, file);
  job.check_picks("node");
  gltf::Meshes meshes(job, file, tree);
  if (job.options.shape == ImportShape::Ragdoll) return gltf::import_skins(job, file, tree, meshes);
  if (!job.options.shape && !job.options.body_type && gltf::has_physics(file))
    return gltf::import_physics({job, file, tree, meshes});
  return import_nodes(job, gltf::named_nodes(job, file, tree, meshes));
}

}  // namespace tumble::io
