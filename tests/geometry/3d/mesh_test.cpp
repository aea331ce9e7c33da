#include <gtest/gtest.h>

#include "geometry/primitives/geometry.hpp"

namespace tumble::core::in3d {
namespace {

Facet facet_of(const Shape& mesh, uint32_t index) { return ShapeData::of(mesh)->surface->facet(index); }

TEST(Mesh, FlawedTrianglesAreSkippedAndTheOthersKeepTheirIndices) {
  const std::vector<Vec> vertices{{0, 0, 0}, {1, 0, 0}, {0, 0, 1}, {1, 0, 0}, {0, 0, 1}, {1, 0, 1}, {2, 0, 0}};
  const Shape mesh = *Shape::mesh(vertices, {{0, 1, 3}, {0, 2, 1}, {0, 1, 6}, {0, 3, 4}, {3, 5, 4}});
  Array<uint32_t> found;
  ShapeData::of(mesh)->surface->find_facets(ShapeData::of(mesh)->core_bounds, found);
  EXPECT_EQ(found, (Array<uint32_t>{1, 4}));
  EXPECT_FALSE(facet_of(mesh, 1).has_ghost_vertex[0]);
  EXPECT_EQ(facet_of(mesh, 1).ghost_vertex[1], vertices[5]);
}

TEST(Mesh, AFloorStaysFlatWhereAWallJoinsIt) {
  const std::vector<Vec> vertices{{0, 0, 0}, {0, 0, 1}, {1, 0, 0}, {0, -1, 0}, {-1, 0, 0}};
  EXPECT_EQ(facet_of(*Shape::mesh(vertices, {{0, 1, 2}, {0, 1, 3}, {1, 0, 4}}), 0).ghost_vertex[0], vertices[4]);
}

TEST(Mesh, BordersMeetAcrossATJunction) {
  const Shape mesh =
      *Shape::mesh({{0, 0, 0}, {0, 0, 2}, {1, 0, 1}, {0, 0, 0.7f}, {-1, 0, 1}}, {{0, 1, 2}, {3, 0, 4}, {1, 3, 4}});
  for (uint32_t index = 0; index < 3; ++index) {
    EXPECT_EQ(facet_of(mesh, index).ghost_vertex[0], (Vec{index == 0 ? -1.0f : 1.0f, 0, 1}));
  }
}

TEST(Mesh, BadInputIsNamed) {
  const std::vector<Vec> vertices{{0, 0, 0}, {1, 0, 0}, {0, 0, 1}};
  EXPECT_EQ(Shape::mesh(vertices, {{0, 1, 3}}).error(),
            "mesh: triangles[0] names vertex 3, but there are only 3 vertices");
  EXPECT_EQ(Shape::mesh(vertices, {{0, 1, 1}}).error(), "mesh: every triangle is degenerate");
  EXPECT_EQ(Shape::mesh(vertices, {{0, 1, 2}}, {.materials = {1, 2}}).error(),
            "mesh: there are 2 materials for 1 triangles");
}

}  // namespace
}  // namespace tumble::core::in3d
