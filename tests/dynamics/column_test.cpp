// Columns that stand by taking more substeps, and what keeps the direct solver out of piles.
#include "support/scenes.hpp"

namespace tumble::test {
namespace {

std::vector<Body> add_column(TestWorld& world, int height, double x, double offset = 0) {
  std::vector<Body> boxes;
  boxes.reserve(size_t(height));
  for (int i = 0; i < height; ++i)
    boxes.push_back(world.add(cube(1), {.position = at(x + offset * (i * 7 % 3 - 1), i + 0.5)}));
  return boxes;
}

size_t solved_directly(const World& world) { return world.stats().direct_bodies; }

TEST(Column, StandsWithoutTheDirectSolverAndReportsItsWeight) {
  TestWorld world({.sleep = false});
  const Body ground = world.add_ground();
  const std::vector<Body> boxes = add_column(world, 20, 0, 0.008);
  world.run(8);
  EXPECT_EQ(solved_directly(world), 0U);
  EXPECT_LT(length(boxes.back().position() - at(0, 19.5)), 0.03f);
  EXPECT_NEAR(ground.contacts().at(0).impulse, 20 * g * step_seconds, 0.02);
}

TEST(Column, NeitherSagsNorHopsWhenItIsPutDown) {
  TestWorld world({.sleep = false});
  world.add_ground();
  world.run(0.1f);
  const Body top = add_column(world, 30, 0, 0.008).back();
  for (int step = 0; step < 60; ++step) {
    world.step();
    ASSERT_NEAR(top.position().y, 29.5, 0.012) << step;
  }
}

TEST(Column, StandsWithAJointInItsIsland) {
  TestWorld world({.sleep = false});
  world.add_ground();
  const std::vector<Body> boxes = add_column(world, 20, 0, 0.008);
  world.add_joint({.type = JointType::Fixed, .a = boxes[19], .b = world.add(cube(1), {.position = at(0, 20.5)})});
  world.run(8);
  EXPECT_LT(length(boxes.back().position() - at(0, 19.5)), 0.03f);
}

TEST(Column, OfNinetyStandsOnALift) {
  TestWorld world({.sleep = false});
  world.add(Shape::box(vec(4, 2, 4)), {.type = BodyType::Kinematic, .position = at(0, -1), .velocity = vec(0, 0.5f)});
  const std::vector<Body> boxes = add_column(world, 90, 0, 0.008);
  for (const Body& box : boxes) box.set_velocity(vec(0, 0.5f));
  world.run(6);
  EXPECT_LT(length(boxes.back().position() - at(0, 92.5)), 0.05f);
}

TEST(Column, FallsTheSameOnAnyThreadsAndWhateverStandsFarAway) {
  const auto fallen = [](int threads, bool company) {
    TestWorld world({.threads = threads});
    world.add_ground();
    std::vector<Body> boxes;
    for (int i = 0; i < 5; ++i) boxes = add_column(world, 12 + 3 * i, 1.2 * i, 0.008);
    world.add(Shape::ball(1), {.position = at(-12, 14), .velocity = vec(20), .mass = 10});
    for (int i = 0; company && i < 12; ++i)
      add_column(world, 8 + i, 80 + 3 * i, 0.008).back().set_velocity(vec(float(i % 3)));
    world.run(4);
    return boxes.back().pose();
  };
  const Pose alone = fallen(1, false);
  EXPECT_LT(alone.position.y, 20);
  EXPECT_EQ(fallen(3, true), alone);
}

TEST(Wall, ThatAHeavyBallSmashesHasFewBodiesSolvedDirectly) {
  TestWorld world({.sleep = false});
  world.add_ground();
  for (int i = 0; i < 25; ++i) add_column(world, 14, i);
  world.add(Shape::ball(2), {.position = at(-12, 4), .velocity = vec(12), .mass = 400});
  size_t total = 0;
  for (int step = 0; step < 180; ++step) {
    world.step();
    total += solved_directly(world);
  }
  EXPECT_LT(total / 180, 12U);
}

}  // namespace
}  // namespace tumble::test
