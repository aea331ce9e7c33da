#include <gtest/gtest.h>

#include "geometry/primitives/geometry.hpp"

namespace tumble::core::in2d {
namespace {

TEST(Chain, RepeatedAndClosingPointsLeaveNoOpenEnds) {
  const Shape chain = *Shape::chain({{0, 0}, {1, 0}, {1, 0}, {0, 1}, {0, 0}});
  const Surface& surface = *ShapeData::of(chain)->surface;
  Array<uint32_t> found;
  surface.find_facets(ShapeData::of(chain)->core_bounds, found);
  EXPECT_EQ(found, (Array<uint32_t>{0, 2, 3}));
  EXPECT_EQ(surface.facet(0).ghost_vertex[0], (Vec{0, 1}));
  EXPECT_EQ(surface.facet(0).ghost_vertex[1], (Vec{0, 1}));
  EXPECT_EQ(Shape::chain({{1, 1}, {1, 1}}).error(), "chain: the points all lie at one place");
}

TEST(Chain, MaterialsFollowTheirEdgesIntoAMirror) {
  const Shape loop = *Shape::chain({{0, 0}, {3, 0}, {0, 4}}, {.loop = true, .one_sided = true, .materials = {3, 5, 4}});
  const Shape mirrored = loop.scaled({-1, 1});
  const ChainOptions options = mirrored.chain_options();
  EXPECT_TRUE(options.loop && options.one_sided);
  for (uint32_t index = 0; index < 3; ++index) {
    const Facet edge = ShapeData::of(mirrored)->surface->facet(index);
    EXPECT_EQ(length(edge.corner[1] - edge.corner[0]), options.materials[index]);
  }
}

}  // namespace
}  // namespace tumble::core::in2d
