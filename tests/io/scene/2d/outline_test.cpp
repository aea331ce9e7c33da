// The shapes of scene files that only 2D has.
#include "io/scene/support.hpp"

namespace tumble::io::test {
namespace {

TEST(Outlines, APolygonWeighsItsAreaLessItsHoles) {
  const auto loaded = load(one_body(R"({"type": "polygon", "points": [[0, 0], [4, 0], [4, 4], [0, 4]],
                                        "holes": [[[1, 1], [2, 1], [2, 2], [1, 2]]]})",
                                    R"("name": "frame")"));
  ASSERT_TRUE(loaded) << loaded.error();
  EXPECT_NEAR(loaded->world.find_body("frame").mass(), 15, 1e-4);
}

TEST(Outlines, AChainCanLoop) {
  const auto loaded = load(one_body(R"({"type": "chain", "points": [[0, 0], [4, 0], [4, 4]], "loop": true})"));
  ASSERT_TRUE(loaded) << loaded.error();
  EXPECT_EQ(first_shape(*loaded).edges().size(), 3U);
}

TEST(Outlines, AHeightfieldIsOneRow) {
  const auto loaded = load(one_body(R"({"type": "heightfield", "heights": [0, 1, 5], "spacing": 2})"));
  ASSERT_TRUE(loaded) << loaded.error();
  EXPECT_EQ(first_shape(*loaded).points().back(), (nd::Vec<2>{4, 5}));
}

}  // namespace
}  // namespace tumble::io::test
