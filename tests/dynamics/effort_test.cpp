// Effort that follows the error: what it holds up, what it reports, and what bounds it.
#include "support/scenes.hpp"

namespace tumble::test {
namespace {

/// Returns the top, which weighs `top_mass`.
Body add_pyramid(TestWorld& world, int base, float top_mass) {
  Body last;
  for (int row = 0; row < base; ++row) {
    for (int i = 0; i < base - row; ++i)
      last = world.add(cube(1), {.position = at(i + row / 2.0, row + 0.5), .mass = row == base - 1 ? top_mass : 1});
  }
  return last;
}

TEST(Effort, IsNoneForAnEasyScene) {
  TestWorld world({.sleep = false});
  world.add_ground();
  add_pyramid(world, 6, 1);
  world.run(2);
  EXPECT_EQ(world.stats().mean_substeps, 4);
  EXPECT_EQ(world.stats().direct_bodies, 0U);
  EXPECT_LT(world.stats().solver_error, 1);
}

TEST(Effort, RisesWithALoadAndFallsOnceItIsGone) {
  TestWorld world({.sleep = false});
  world.add_ground();
  const Body top = add_pyramid(world, 9, 1000);
  world.run(2);
  EXPECT_NEAR(top.position().y, 8.5, 0.03);
  EXPECT_TRUE(world.stats().mean_substeps > 4 || world.stats().direct_bodies > 0);
  top.set_mass(1);
  world.run(3);
  EXPECT_EQ(world.stats().mean_substeps, 4);
  EXPECT_EQ(world.stats().direct_bodies, 0U);
}

TEST(Effort, WithNoBudgetIsNoneAndTheErrorIsReported) {
  TestWorld world({.sleep = false, .solver_budget = 0});
  world.add_ground();
  add_pyramid(world, 3, 100);
  world.run(2);
  EXPECT_EQ(world.stats().mean_substeps, 4);
  EXPECT_GT(world.stats().solver_error, 2);
}

TEST(Effort, FollowsTheTolerance) {
  for (const float tolerance : {0.1f, 0.01f, 0.001f}) {
    TestWorld world({.sleep = false, .solver_tolerance = tolerance});
    world.add_ground();
    const Body top = add_pyramid(world, 3, 100);
    world.run(3);
    // Three contacts in a row, each within twice the tolerance of 0.2 m.
    EXPECT_NEAR(top.position().y, 2.5, 3 * 2 * 0.2 * tolerance) << tolerance;
  }
}

TEST(Effort, BadOptionsAreNamed) {
  TestWorld world;
  world.set_options({.solver_tolerance = 0});
  EXPECT_TRUE(world.reported("solver_tolerance"));
  world.set_options({.solver_budget = not_a_number});
  EXPECT_TRUE(world.reported("solver_budget"));
}

TEST(Effort, AJamIsLeftAlone) {
  TestWorld world({.sleep = false});
  world.add_ground();
  world.add(cube(1), {.position = at(0, 0.5)});
  world.add(Shape::box(vec(4, 1, 4)), {.type = BodyType::Static, .position = at(0, 1.45)});
  world.run(3);
  EXPECT_EQ(world.stats().mean_substeps, 4);
  EXPECT_EQ(world.stats().direct_bodies, 0U);
}

TEST(Effort, AHeavyBoxThatFallsFastDoesNotPassThroughAThinLightOne) {
  TestWorld world;
  world.add_ground();
  const Body plank = world.add(Shape::box(vec(2, 0.1f, 2)), {.position = at(0, 0.05), .mass = 1});
  const Body heavy = world.add(cube(1), {.position = at(0, 6), .mass = 1000});
  for (int step = 0; step < 120; ++step) {
    world.step();
    ASSERT_GT(heavy.position().y, 0.58) << step;
  }
  EXPECT_NEAR(heavy.position().y, 0.6, 0.005);
  EXPECT_LT(length(plank.position() - at(0, 0.05)), 0.01f);
}

TEST(StepLength, OneTinyStepLeavesAStackAtRest) {
  for (const float top_mass : {1.0f, 30.0f, 1000.0f}) {
    for (const int tiny_steps : {1, 2, 3}) {
      TestWorld world({.sleep = false});
      world.add_ground();
      Body top;
      for (int i = 0; i < 5; ++i) top = world.add(cube(1), {.position = at(0, i + 0.5), .mass = i == 4 ? top_mass : 1});
      world.run(5);
      const Position start = top.position();
      for (int i = 0; i < tiny_steps; ++i) world.step(1e-4f);
      for (int step = 0; step < 300; ++step) {
        world.step();
        ASSERT_LT(length(top.position() - start), 0.01f) << top_mass << " kg, " << tiny_steps << " tiny, step " << step;
      }
    }
  }
}

TEST(StepLength, ThatChangesAllTheTimeLeavesAChainAndItsReadingsAtRest) {
  TestWorld world({.sleep = false});
  Body last;
  Joint first;
  for (int i = 0; i < 10; ++i) {
    const Body link = world.add(cube(0.2f), {.position = at(0, -0.5 - i), .mass = i == 9 ? 500.0f : 1});
    const Joint joint =
        world.add_joint({.type = pivot, .a = std::exchange(last, link), .b = link, .anchor = at(0, -i)});
    if (i == 0) first = joint;
  }
  const float lengths[] = {step_seconds, 1e-4f, 0.03f, 0.004f, 1e-6f, step_seconds, 0.05f};
  for (int step = 0; step < 210; ++step) {
    world.step(lengths[step % 7]);
    ASSERT_NEAR(last.position().y, -9.5, 1e-3) << step;
    ASSERT_NEAR(first.force().y, 509 * g, 0.01 * 509 * g) << step;
  }
}

}  // namespace
}  // namespace tumble::test
