// Free rotation in space, against the solutions of Euler's equations.
#include "support/scenes.hpp"

namespace tumble::test {
namespace {

TEST(Gyroscope, ASymmetricTopPrecessesAtEulersRate) {
  TestWorld world({.gravity = Vec{}});
  const Body top = world.add_body({.angular_velocity = {1, 4, 0}, .inertia = Inertia{2, 3, 2}});
  world.run(2);
  // In its own frame the spin circles the axis at (3 - 2) / 2 * 4 radians a second.
  const Vec expected{std::cos(4.0f), 4, -std::sin(4.0f)};
  EXPECT_LT(length(top.local_vector(top.angular_velocity()) - expected), 0.01);
}

TEST(Gyroscope, ABoxFlipsAboutItsMiddleAxisAndKeepsEnergyAndMomentum) {
  TestWorld world({.gravity = Vec{}});
  const Body box = world.add(Shape::box({1, 2, 3}), {.angular_velocity = {0.05f, 8, 0}});
  const double energy = world.kinetic_energy();
  const Vec momentum = world.angular_momentum();
  float lowest = 1;
  for (int i = 0; i < 1200; ++i) {
    world.step();
    lowest = std::min(lowest, box.world_vector({0, 1, 0}).y);
  }
  EXPECT_LT(lowest, -0.99);
  EXPECT_NEAR(world.kinetic_energy(), energy, 2e-3 * energy);
  EXPECT_LT(length(world.angular_momentum() - momentum), 2e-3 * length(momentum));
}

TEST(Gyroscope, ATiltedBodyLockedToOneAxisHasTheInertiaAboutThatAxis) {
  TestWorld world({.gravity = Vec{}});
  const Body body = world.add_body(
      {.rotation = Rotation::from_angle({0, 0, pi / 4}), .inertia = Inertia{1, 9, 9}, .angular_factor = {0, 1, 0}});
  body.apply_angular_impulse({3, 5, 7});
  world.run(1);
  EXPECT_LT(length(body.angular_velocity() - Vec{0, 1, 0}), 1e-3);
}

}  // namespace
}  // namespace tumble::test
