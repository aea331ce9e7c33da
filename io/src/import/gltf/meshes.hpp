// The triangles of a glTF file as a viewer shows them at rest: with default morph weights, skins and instances.
#pragma once

#include "import/gltf/nodes.hpp"
#include "import/models/model.hpp"

namespace tumble::io::gltf {

class Meshes {
 public:
  Meshes(Job& job, File& file, const Tree& tree) : job_(job), file_(file), tree_(tree) {}

  /// Adds a node's mesh, if it has one, as if the node lay at `place`.
  void add_node(uint32_t index, const Affine<3>& place, std::vector<Piece>& pieces);
  /// The same for one of the file's meshes.
  void add_mesh(uint32_t index, const Affine<3>& place, std::vector<Piece>& pieces);

  /// Adds each vertex of a node's skinned mesh, in the scene, to the list of the joint that moves it most.
  void add_flesh(uint32_t index, std::vector<std::vector<Point<3>>>& flesh);

  size_t without_faces = 0;  ///< Primitives.

 private:
  /// What a node does to its mesh.
  struct Deformation {
    std::vector<Affine<3>> joints;
    std::optional<Reader> weights;
    std::vector<std::vector<Point<3>>>* flesh = nullptr;
  };

  std::shared_ptr<const Mesh> read(uint32_t index, Deformation deformation);
  void add(const std::shared_ptr<const Mesh>& mesh, const Affine<3>& place, std::vector<Piece>& pieces);
  void add_primitive(Object primitive, const Deformation& deformation, Mesh& mesh);
  std::vector<double> per_vertex(const Reader& index, size_t width, size_t vertices);
  void morph(Object& primitive, const std::vector<double>& weights, std::vector<Point<3>>& points);
  std::vector<Point<3>> skinned(const Reader& attributes, const Deformation& deformation,
                                const std::vector<Point<3>>& points);

  Job& job_;
  File& file_;
  const Tree& tree_;
  std::map<uint32_t, std::shared_ptr<const Mesh>> plain_;
  size_t triangles_ = 0;
  size_t vertices_ = 0;
};

}  // namespace tumble::io::gltf
