// The surface of a heightfield. Its samples lie in the leaves of a quadtree that edited copies share.
#pragma once

#include "geometry/primitives/geometry.hpp"

namespace tumble::core::TUMBLE_DIM {

/// In 2D it has one row of samples and one of cells. Facets are numbered cell by cell, row by row; a 3D cell has two.
class Heightfield final : public Surface {
 public:
  /// From checked input, with `columns` and `row_spacing` filled in.
  Heightfield(std::span<const float> heights, const HeightfieldOptions& options);

  /// Replaces a block of samples, `columns` wide, which must lie within the field.
  void replace(const HeightRegion& region, std::span<const float> heights);

  /// The cell must be one of its own.
  void set_hole(uint32_t cell, bool open);

  [[nodiscard]] uint32_t facet_count() const override;
  [[nodiscard]] Facet facet(uint32_t index) const override;
  /// Also finds the facets above `box`, since what lies below them is solid.
  void find_facets(const Aabb& box, Array<uint32_t>& found) const override;
  float cast(const Vec& origin, const Vec& direction, const Vec& half, float limit,
             const FacetVisitor& visit) const override;
  float nearest(const Aabb& box, float limit, const FacetVisitor& visit) const override;
  [[nodiscard]] float height_at(const Vec& point) const override;
  [[nodiscard]] Aabb changes_since(const Surface& earlier) const override;
  [[nodiscard]] std::shared_ptr<const Geometry> turned_over() const override;

  [[nodiscard]] int columns() const { return columns_; }
  [[nodiscard]] int rows() const { return rows_; }
  [[nodiscard]] Vec vertex(int column, int row) const;
  /// A facet's corners, each as row * columns + column. In a hole they are all one.
  [[nodiscard]] std::array<uint32_t, dim> indices(uint32_t facet) const;
  [[nodiscard]] HeightfieldOptions options() const;
  /// Of the surface alone.
  [[nodiscard]] Aabb bounds() const;

 private:
  struct Node;
  struct Branch;
  struct Leaf;
  /// A square of cells, which may reach past the rim. Its size is a power of two.
  struct Square {
    int column, row, size;

    [[nodiscard]] Square quarter(int i) const { return {column + i % 2 * size / 2, row + i / 2 * size / 2, size / 2}; }
  };

  [[nodiscard]] bool is_mirrored() const { return (spacing_ * row_spacing_ < 0) != y_down; }
  [[nodiscard]] int cell_columns() const { return columns_ - 1; }
  [[nodiscard]] int cell_rows() const { return dim == 2 ? 1 : rows_ - 1; }
  [[nodiscard]] bool has_cells(const Square& s) const { return s.column < cell_columns() && s.row < cell_rows(); }
  [[nodiscard]] Vec place(int column, int row, float height) const;
  [[nodiscard]] Aabb box_of(const Square& square, float low, float high) const;
  [[nodiscard]] const Leaf& leaf_of(int column, int row) const;
  [[nodiscard]] std::shared_ptr<const Node> rewritten(const std::shared_ptr<const Node>& node, const Square& square,
                                                      const HeightRegion& region, std::span<const float> heights,
                                                      std::optional<bool> hole) const;
  [[nodiscard]] Aabb changes_in(const Node* node, const Node* earlier, const Square& square) const;
  template <class Distance>
  float search(const Node& node, const Square& square, const Distance& distance, float limit,
               const FacetVisitor& visit) const;

  int columns_, rows_;
  float spacing_, row_spacing_;
  uint32_t hole_count_ = 0;
  Square whole_{};
  std::shared_ptr<const Node> root_;
};

}  // namespace tumble::core::TUMBLE_DIM
