// The surface of a chain or a mesh: facets over shared vertices, in a tree.
#pragma once

#include <array>
#include <string_view>

#include "geometry/primitives/geometry.hpp"
#include "geometry/surfaces/facet_pack.hpp"

namespace tumble::core::TUMBLE_DIM {

class FacetMesh final : public Surface {
 public:
  using Indices = std::array<uint32_t, dim>;

  /// The indices must be those of vertices.
  FacetMesh(std::span<const Vec> vertices, std::span<const Indices> facets, bool is_one_sided);

  [[nodiscard]] uint32_t facet_count() const override { return uint32_t(records_.size()); }
  [[nodiscard]] Facet facet(uint32_t index) const override;
  void find_facets(const Aabb& box, Array<uint32_t>& found) const override;
  float cast(const Vec& origin, const Vec& direction, const Vec& half, float limit,
             const FacetVisitor& visit) const override;
  float nearest(const Aabb& box, float limit, const FacetVisitor& visit) const override;

  [[nodiscard]] const Array<Vec>& vertices() const { return vertices_; }
  /// Each names the first of the vertices at that place.
  [[nodiscard]] const Indices& indices(uint32_t facet) const { return records_[facet].corner; }
  /// The facets that are neither degenerate nor copies, in rising order.
  [[nodiscard]] const Array<uint32_t>& live_facets() const { return live_; }
  /// For rays: the live facets again, in packs, and a tree of the packs.
  [[nodiscard]] const FacetPack& pack(uint32_t index) const { return packs_[index]; }
  [[nodiscard]] const Tree& pack_tree() const { return pack_tree_; }
  [[nodiscard]] uint32_t facet_of(uint32_t item) const { return live_.size() == records_.size() ? item : live_[item]; }
  [[nodiscard]] std::array<Vec, dim> corners(uint32_t facet) const;

 private:
  struct Record {
    Indices corner;
    Indices ghost_vertex;
  };

  void find_live_facets();
  void pack_leaves();
  void join_shared_borders();
  void join_touching_borders();
  void offer_ghost_vertex(uint32_t facet, int border, uint32_t ghost_vertex);

  Array<Vec> vertices_;
  Array<Record> records_;
  Array<uint32_t> live_;
  Tree tree_;  ///< Of indices into `live_`.
  Array<FacetPack> packs_;
  Tree pack_tree_;
};

/// A chain or a mesh, from checked input. It fails if every facet is degenerate.
Result<Shape> facet_mesh_shape(std::span<const Vec> vertices, std::span<const FacetMesh::Indices> facets,
                               bool one_sided, std::span<const uint8_t> materials);

}  // namespace tumble::core::TUMBLE_DIM
