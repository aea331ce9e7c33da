// Shapes on the bodies of a running world.
#include "support/scenes.hpp"

namespace tumble::test {
namespace {

TEST(LiveShapes, AScaledBoxIsHitAndWeighedAtOnce) {
  TestWorld world;
  const Body box = world.add(cube(1));
  box.colliders()[0].set_shape(cube(1).scaled(Vec::all(2)));
  EXPECT_EQ(world.cast_ray({at(0, 10), vec(0, -1)}).value().distance, 9);
  EXPECT_NEAR(box.mass_properties().mass, dimensions == 2 ? 4 : 8, 1e-5);
  EXPECT_NEAR(z_of(box.mass_properties().inertia), dimensions == 2 ? 8.0 / 3 : 16.0 / 3, 1e-5);
}

TEST(LiveShapes, AMirroredShapeIsSolidAndWeighsTheSame) {
  const Shape wedge = *Shape::convex({vec(0), vec(3), vec(0, 3), vec(0, 0, 3)});
  TestWorld world;
  const Body mirrored = world.add(wedge.scaled(vec(-1, 1, 1)));
  EXPECT_NEAR(mirrored.mass_properties().mass, 4.5, 1e-5);
  EXPECT_EQ(world.overlap_point(at(-0.5, 0.5, 0.5)).size(), 1U);
  EXPECT_TRUE(world.overlap_point(at(0.5, 0.5, 0.5)).empty());
}

TEST(LiveShapes, BallsMadeInEachOtherPartAndGainNoSpeed) {
  TestWorld world({.gravity = Vec{}});
  const Body left = world.add(Shape::ball(0.5f), {.position = at(-0.1)});
  const Body right = world.add(Shape::ball(0.5f), {.position = at(0.1)});
  world.run(3);
  EXPECT_NEAR(left.position().x, -0.5, 0.01);
  EXPECT_NEAR(right.position().x, 0.5, 0.01);
  EXPECT_LT(length(left.velocity()) + length(right.velocity()), 1e-3);
}

#if TUMBLE_DIMENSIONS == 2
TEST(LiveShapes, ACombHasItsAreaAndItsGaps) {
  TestWorld world;
  const Body comb = world.add(*Shape::polygon(
      {{0, 0}, {5, 0}, {5, 3}, {4, 3}, {4, 1}, {3, 1}, {3, 3}, {2, 3}, {2, 1}, {1, 1}, {1, 3}, {0, 3}}));
  EXPECT_NEAR(comb.mass_properties().mass, 11, 1e-5);
  EXPECT_LT(length(comb.mass_properties().local_center_of_mass - Vec{2.5f, 14.5f / 11}), 1e-5);
  EXPECT_TRUE(world.overlap_point({1.5, 2}).empty());
  EXPECT_EQ(world.overlap_point({2.5, 2}).size(), 1U);
}
#else
TEST(LiveShapes, AnUprightCylinderDoesNotWalk) {
  TestWorld world({.sleep = false});
  world.add_ground();
  const Body cylinder = world.add(Shape::cylinder(0.5f, 1), {.position = at(0, 0.5)});
  world.run(60);
  EXPECT_LT(std::hypot(cylinder.position().x, cylinder.position().z), 1e-3);
  EXPECT_LT(length(cylinder.rotation().angle()), 1e-3);
}
#endif

}  // namespace
}  // namespace tumble::test
