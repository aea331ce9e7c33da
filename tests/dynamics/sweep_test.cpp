#include "support/random.hpp"
#include "support/scenes.hpp"

namespace tumble::test {
namespace {

using core::TUMBLE_DIM::Random;

TEST(Sweep, FastSpinningBodiesStayInAHollowBox) {
  Random random(1);
  TestWorld world;
  world.add(Shape::hollow_box(Vec::all(6)), {.type = BodyType::Static});
  std::vector<Body> bodies;
  for (int i = 0; i < 25; ++i) {
    const Shape shape = i % 3 == 0 ? Shape::ball(0.1f) : i % 3 == 1 ? cube(0.3f) : Shape::capsule(0.05f, 0.6f);
    bodies.push_back(world.add(
        shape,
        {.position = at(i % 5 - 2, i / 5 - 2), .velocity = random.vec(150), .angular_velocity = random.angular(40)},
        {.restitution = 0.95f}));
  }
  for (int step = 0; step < 180; ++step) {
    world.step();
    for (const Body& body : bodies)
      ASSERT_LT(core::max_coordinate(core::abs(body.position() - Position{})), 3) << "step " << step;
  }
}

TEST(Sweep, StruckBodyStopsAtAThinWallUnlessItOptsOut) {
  for (const BodyType wall : {BodyType::Static, BodyType::Kinematic}) {
    for (const bool swept : {true, false}) {
      TestWorld world({.gravity = Vec{}});
      world.add(Shape::box(vec(0.02, 4, 4)), {.type = wall, .position = at(1)});
      const Body ball = world.add(Shape::ball(0.05f), {.mass = 1, .swept = swept});
      // A force acts inside the step, so no contact foresees this motion.
      ball.apply_force(vec(20000));
      world.run(0.2f);
      EXPECT_EQ(ball.position().x < 1, swept);
    }
  }
}

TEST(Sweep, BulletStopsAtADynamicPlate) {
  TestWorld world({.gravity = Vec{}});
  const Body plate = world.add(Shape::box(vec(0.02, 4, 4)), {.position = at(1), .mass = 9});
  const Body bullet = world.add(Shape::ball(0.05f), {.mass = 1, .bullet = true});
  bullet.apply_force(vec(18000));
  world.run(0.2f);
  EXPECT_LT(bullet.position().x, plate.position().x);
  EXPECT_NEAR(plate.velocity().x, 30, 0.1);
}

TEST(Sweep, FastBodyKeepsItsBounceAndDoesNotStall) {
  TestWorld world({.gravity = Vec{}});
  world.add(Shape::box(vec(0.02, 4, 4)), {.type = BodyType::Static, .position = at(10)});
  const Body ball = world.add(Shape::ball(0.05f), {.velocity = vec(240)}, {.restitution = 0.5f});
  world.run(0.5f);
  EXPECT_NEAR(ball.velocity().x, -120, 1e-3);
  // A bounce comes at most one substep early.
  EXPECT_NEAR(ball.position().x, 9.94 - 120 * (0.5 - 9.94 / 240), 1.5 * 240 * step_seconds / 4);
}

TEST(Sweep, FastKinematicPaddleHitsARestingBall) {
  TestWorld world({.gravity = Vec{}});
  const Body paddle = world.add(Shape::box(vec(0.02, 2, 2)), {.type = BodyType::Kinematic, .velocity = vec(100)});
  const Body ball = world.add(Shape::ball(0.05f), {.position = at(4)});
  world.run(0.2f);
  EXPECT_GT(ball.position().x, paddle.position().x);
}

TEST(Sweep, BodyMadeInsideAnotherLeavesGently) {
  TestWorld world({.gravity = Vec{}});
  const Body left = world.add(Shape::ball(0.5f), {.position = at(-0.1)}),
             right = world.add(Shape::ball(0.5f), {.position = at(0.1)});
  world.run(2);
  EXPECT_NEAR(left.position().x, -0.5, 0.005);
  EXPECT_NEAR(right.position().x, 0.5, 0.005);
  EXPECT_LT(length(right.velocity()), 1e-4f);
}

}  // namespace
}  // namespace tumble::test
