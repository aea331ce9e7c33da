// `Character::move`, for a game that works out the motion itself.
#include "controllers/playground.hpp"

namespace tumble::test {
namespace {

class Moving : public Figure {
 protected:
  Playground world;
  const Character hero = world.stand({}, {.shape = shape(), .gravity_scale = 0});
};
INSTANTIATE_TEST_SUITE_P(Figures, Moving, testing::Values(0, 1, 2));

TEST_P(Moving, GoesAllTheWayInTheOpenAndLandsFromAnyHeight) {
  for (const float height : {0.05f, 2.0f, 300.0f}) {
    EXPECT_EQ(hero.move(vec(1, height)), vec(1, height));
    EXPECT_FALSE(hero.grounded());
    EXPECT_NEAR(hero.move(vec(0, -1000)).y, -height, 1e-3);
    EXPECT_TRUE(hero.grounded());
    ASSERT_EQ(hero.hits().size(), 1);
    EXPECT_EQ(hero.hits()[0].body, world.floor);
  }
  world.run(1);
  EXPECT_NEAR(hero.position().x, 3, 1e-5);
  EXPECT_NEAR(feet_of(hero), 0, 1e-3);
}

TEST_P(Moving, ClimbsALedgeAndStopsAtAWallInStridesOfAnyLength) {
  world.add_block(1, 9, 0, 0.25f);
  const Body wall = world.add_block(5, 5.01f, 0, 3);
  for (const float stride : {0.01f, 0.1f, 2.0f, 50.0f}) {
    for (const float sink : {0.0f, 0.003f, 1.0f}) {
      SCOPED_TRACE(testing::Message() << stride << " m, sinking " << sink);
      hero.set_position(at(0, half_height + skin));
      hero.move({});
      for (float gone = 0; gone < 8; gone += stride) hero.move(vec(stride, -sink));
      EXPECT_NEAR(hero.position().x, 5 - 0.3 - skin, 2e-3);
      EXPECT_NEAR(feet_of(hero), 0.25, 2e-3);
      EXPECT_TRUE(hero.grounded() && hero.at_wall());
      ASSERT_FALSE(hero.hits().empty());
      EXPECT_EQ(hero.hits()[0].body, wall);
    }
  }
}

TEST_P(Moving, StandsOnAGentleSlopeAndSlidesOffASteepOne) {
  world.add_ramp(2, 30 * degrees);
  world.add_ramp(-2, -60 * degrees);
  for (const double x : {6.0, -6.0}) {
    hero.set_position(at(x, 12));
    for (int frame = 0; frame < 200; ++frame) hero.move(vec(0, -0.2f));
    EXPECT_TRUE(hero.grounded());
    EXPECT_NEAR(hero.position().x, x > 0 ? x : -1.8, x > 0 ? 1e-3 : 0.2);
  }
}

TEST_P(Moving, KeepsEachOnesHitsWhileTheWorldIsPaused) {
  const Body wall = world.add_block(1, 2, 0, 3);
  const Character other = world.stand(at(-5), {.gravity_scale = 0});
  hero.move(vec(2));
  for (int frame = 0; frame < 1000; ++frame) other.move(vec(0, -1));
  ASSERT_EQ(hero.hits().size(), 1);
  EXPECT_EQ(hero.hits()[0].body, wall);
  EXPECT_EQ(other.hits()[0].body, world.floor);
}

}  // namespace
}  // namespace tumble::test
