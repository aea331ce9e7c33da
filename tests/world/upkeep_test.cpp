// The indices and the put-off work that keep edits and look-ups cheap give what the plain way would.
#include <algorithm>

#include "support/random.hpp"
#include "support/scenes.hpp"

namespace tumble::test {
namespace {

using core::TUMBLE_DIM::Random;

TEST(Upkeep, FindBodyGivesTheFirstOfThatNameThroughEditsAndRestores) {
  Random random(1);
  TestWorld world;
  const auto any_name = [&] { return "n" + std::to_string(random.below(40)); };
  Snapshot snapshot = world.snapshot();
  for (int edit = 0; edit < 2000; ++edit) {
    const std::vector<Body> bodies = world.bodies();
    const uint32_t kind = bodies.empty() ? 0 : random.below(40);
    if (kind < 20)
      world.add_body({.name = any_name()});
    else if (kind < 28)
      bodies[random.below(uint32_t(bodies.size()))].set_name(any_name());
    else if (kind < 38)
      bodies[random.below(uint32_t(bodies.size()))].remove();
    else if (kind == 38)
      snapshot = world.snapshot();
    else
      ASSERT_TRUE(world.restore(snapshot));
    const std::string name = any_name();
    const std::vector<Body> now = world.bodies();
    const auto first = std::ranges::find(now, name, &Body::name);
    ASSERT_EQ(world.find_body(name), first != now.end() ? *first : Body{}) << edit;
  }
}

TEST(Upkeep, BodyWhoseCollidersHaveJustChangedReadsAndMovesWithTheNewMass) {
  TestWorld world(no_gravity);
  const Body body = world.add_body({.velocity = vec(0, 1)});
  for (int i = 0; i < 4; ++i) body.add_collider(cube(1), {.position = vec(float(i))});
  EXPECT_NEAR(world.momentum().y, 4, 1e-5);
  EXPECT_NEAR(z_of(world.angular_momentum(at(0))), 6, 1e-5);
  const Snapshot snapshot = world.snapshot();
  for (int pass = 0; pass < 2; ++pass) {
    body.apply_impulse(vec(0, 4), at(1.5));
    EXPECT_NEAR(body.velocity().y, 2, 1e-5);
    EXPECT_NEAR(z_of(body.angular_velocity()), 0, 1e-5);
    ASSERT_TRUE(world.restore(snapshot));
  }
}

TEST(Upkeep, EachBallFeelsOnlyTheRegionsThatItIsIn) {
  TestWorld world(no_gravity);
  std::vector<Body> balls;
  std::vector<Force> regions;
  for (int i = 0; i < 60; ++i) {
    balls.push_back(world.add(Shape::ball(0.1f), {.position = at(3 * i), .mass = 1}));
    regions.push_back(
        world.add_force({.region = Bounds{at(3 * i - 1, -500, -1), at(3 * i + 4, 500, 1)}, .force = vec(0, float(i))}));
  }
  world.run(0.5f);
  regions[10].remove();
  world.run(0.5f);
  for (int i = 1; i < 60; ++i)
    EXPECT_NEAR(balls[size_t(i)].velocity().y, 2 * i - 1 - (i == 10 || i == 11 ? 5 : 0), 0.01) << i;
}

TEST(Upkeep, EditOfAHeightfieldWakesOnlyWhatIsNear) {
  TestWorld world;
  const std::vector<float> heights(dimensions == 2 ? 101 : 101 * 5, 0);
  const Body level = world.add_body({.type = BodyType::Static, .position = at(-7, 0, -2)});
  const Collider terrain = level.add_collider(*Shape::heightfield(heights, {.spacing = 1, .columns = 101}));
  std::vector<Body> balls;
  for (int i = 0; i < 50; ++i) balls.push_back(world.add(Shape::ball(0.3f), {.position = at(2 * i - 5, 0.3)}));
  world.run(2);
  terrain.set_shape(
      *terrain.shape().with_heights({.column = 4, .row = dimensions == 2 ? 0 : 2, .columns = 1}, {-0.2f}));
  world.run(0.3f);
  EXPECT_LT(balls[1].position().y, 0.2);
  for (size_t i = 0; i < balls.size(); ++i) EXPECT_EQ(balls[i].awake(), i == 1) << i;
}

TEST(Upkeep, StaticSensorsStayOnlyForAListenerAndASleeperAlways) {
  TestWorld world(no_gravity);
  const Collider first = world.add_body({.type = BodyType::Static}).add_collider(cube(4), {.sensor = true});
  world.add(cube(4), {.type = BodyType::Static, .position = at(3)}, {.sensor = true});
  world.add(cube(1), {.position = at(-1)});
  world.run(2);
  EXPECT_EQ(world.events().sensors.size(), 1U);
  EXPECT_EQ(first.sensor_overlaps().size(), 2U);
  int stays = 0;
  world.on_sensor_stay([&](const SensorEvent& /*event*/) { ++stays; });
  world.step();
  EXPECT_EQ(stays, 2);
}

TEST(Upkeep, BodyThatWouldLeaveTheRangeOfPositionsStopsInsideIt) {
  TestWorld world(no_gravity);
  const Body ball = world.add(Shape::ball(1), {.position = at(1e15), .velocity = vec(1e3)});
  world.run(1);
  EXPECT_TRUE(world.reported("overflowed"));
  EXPECT_LE(ball.position().x, 1e15);
}

}  // namespace
}  // namespace tumble::test
