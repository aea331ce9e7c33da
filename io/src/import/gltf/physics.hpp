// glTF's physics: KHR_physics_rigid_bodies with KHR_implicit_shapes, and OMI_physics_body with OMI_physics_shape and
// OMI_physics_joint. The two families differ in little but their names and defaults.
#pragma once

#include "import/gltf/meshes.hpp"

namespace tumble::io::gltf {

struct Model {
  Job& job;
  File& file;
  const Tree& tree;
  Meshes& meshes;

  /// From a node's frame to the scene.
  [[nodiscard]] Affine<3> place_of(uint32_t node) const { return model_to_scene(job) * tree.nodes[node].to_scene; }
  /// The item of a list in one of the file's own extensions. None for an index of -1.
  [[nodiscard]] std::optional<Reader> item(std::string_view family, std::string_view list, const Reader& index) const;
};

template <class T>
T value_or(const Reader& owner, std::string_view key, T usual) {
  Object(owner).read(key, usual);
  return usual;
}

/// Whether some node has a body, a collider or a trigger.
bool has_physics(File& file);
Draft<3> import_physics(const Model& model);

/// The shape and pose of a node's collider or trigger on a body. None if it has no geometry, or a scale of zero.
std::optional<DraftCollider<3>> collider_of(const Model& model, const Reader& source, bool omi, uint32_t node,
                                            const Rigid& body, bool dynamic);

/// The keys of the joints that stand for a description, between frames in their two bodies.
std::vector<Keys> joints_for(const Model& model, const Reader& description, bool omi, std::array<Rigid, 2> frames);

}  // namespace tumble::io::gltf
