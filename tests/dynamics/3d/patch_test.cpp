// Round patches, and friction that slides and twists at once.
#include "support/random.hpp"
#include "support/scenes.hpp"

namespace tumble::test {
namespace {

using core::in3d::Random;

TEST(RoundCap, BearsABoxAnywhereInsideItsRim) {
  Random random(1);
  for (const float radius : {0.5f, 2.0f, 10.0f}) {
    TestWorld world({.sleep = false});
    world.add(Shape::cylinder(radius, 1), {.type = BodyType::Static, .position = at(0, -0.5)});
    for (int i = 0; i < 24; ++i) {
      const float angle = 2 * pi * (float(i) + random.between(0, 0.3f)) / 24,
                  out = radius * random.between(0.93f, 0.99f);
      world.add(cube(0.06f * radius), {.position = at(out * std::cos(angle), 0.03 * radius, out * std::sin(angle))});
    }
    world.run(3);
    for (const Body& body : world.bodies()) EXPECT_LT(length(body.angular_velocity()), 0.01f) << radius;
  }
}

TEST(RoundCap, HeapOfCoinsSleepsAndNoneFallsThroughAMesh) {
  const Shape floor = *Shape::mesh({{-50, 0, -50}, {-50, 0, 50}, {50, 0, 50}, {50, 0, -50}}, {{0, 1, 2}, {0, 2, 3}});
  Random random(2);
  for (const float radius : {0.012f, 0.012f, 0.05f, 0.2f, 0.2f, 0.2f}) {
    TestWorld world;
    world.add(floor, {.type = BodyType::Static});
    std::vector<Body> coins;
    for (int i = 1; i <= 20; ++i) {
      coins.push_back(
          world.add(Shape::cylinder(radius, radius / 6),
                    {.position = at(random.between(-radius, radius), 3 * radius * i, random.between(-radius, radius)),
                     .rotation = Rotation::from_angle(random.angular(0.5f))},
                    {.rolling_resistance = 0.05f}));
    }
    world.run(30);
    for (const Body& coin : coins) {
      EXPECT_GT(coin.position().y, 0) << radius;
      EXPECT_FALSE(coin.awake()) << radius;
    }
  }
}

// With the friction of each track at its two ends, the turning rate w solves gauge (speed - gauge w) = end² w.
TEST(Tracks, ThatRunOppositeWaysTurnATank) {
  for (const float end : {1.0f, 2.5f, 4.0f}) {
    for (const float mass : {5.0f, 20000.0f}) {
      TestWorld world({.sleep = false});
      world.add_ground();
      const Body tank = world.add_body({.position = at(0, 0.4), .mass = mass});
      for (const float side : {-1.0f, 1.0f})
        tank.add_collider(Shape::box({0.1f, 0.8f, 2 * end}),
                          {.position = vec(1.5f * side), .surface_velocity = vec(0, 0, 2 * side)});
      world.run(4);
      const float rate = 1.5f * 2 / (1.5f * 1.5f + end * end);
      EXPECT_NEAR(std::abs(tank.angular_velocity().y), rate, 0.03f * rate) << end << " " << mass;
    }
  }
}

}  // namespace
}  // namespace tumble::test
