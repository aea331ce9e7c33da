// The tree of a glTF file's nodes: where each lies, and which are in the scene.
#pragma once

#include <vector>

#include "import/affine.hpp"
#include "import/gltf/file.hpp"

namespace tumble::io::gltf {

struct Node {
  static constexpr uint32_t no_node = UINT32_MAX;

  Affine<3> to_scene;
  Affine<3> local;
  uint32_t parent = no_node;
  Pick pick = Pick::Unnamed;
  bool in_scene = false;
};

struct Tree {
  std::vector<Node> nodes;      ///< One for each of the file's.
  std::vector<uint32_t> order;  ///< Depth first, with each parent before its children.
};

/// The scene is the file's default, or its first; without any, it is all nodes.
Tree place_nodes(Job& job, File& file);

/// Where a node's mesh is drawn within it: once at its origin, unless it has instances.
std::vector<Affine<3>> instances_of(File& file, const Reader& node);

/// For each joint of a skin, the map from a mesh's vertices to the scene.
std::vector<Affine<3>> joints_of(File& file, const Reader& skin, const std::vector<Node>& nodes);

/// The `name` of an object; empty if it has none.
std::string name_of(const Reader& object);

}  // namespace tumble::io::gltf
