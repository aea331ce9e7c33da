// The tree of a glTF file's nodes: where each lies, and which are in the scene.
#pragma once

#include <vector>

#include "import/affine.hpp"
#include "import/gltf/file.hpp"

namespace tumble::io::gltf {

struct Node {
  Affine<3> to_scene;
  Pick pick = Pick::Unnamed;
  bool in_scene = false;
};

/// One for each of the file's `nodes`. The scene is the file's default, or its first; without any, it is all nodes.
std::vector<Node> place_nodes(Job& job, File& file);

/// Where a node's mesh is drawn within it: once at its origin, unless it has instances.
std::vector<Affine<3>> instances_of(File& file, const Reader& node);

/// For each joint of a skin, the map from a mesh's vertices to the scene.
std::vector<Affine<3>> joints_of(File& file, const Reader& skin, const std::vector<Node>& nodes);

/// The `name` of an object; empty if it has none.
std::string name_of(const Reader& object);

}  // namespace tumble::io::gltf
