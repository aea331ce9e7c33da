// A character on a level that stands still.
#include "controllers/playground.hpp"

namespace tumble::test {
namespace {

using Walking = Figure;
INSTANTIATE_TEST_SUITE_P(Shapes, Walking, testing::Range(0, 3));

TEST_P(Walking, FallsFreelyLandsAndWalksAtTheWantedSpeed) {
  Playground world;
  const Character hero = world.add_character({.shape = shape(), .position = at(0, 10)});
  world.run(1);
  EXPECT_NEAR(hero.position().y, 10 - g / 2, 1e-3);
  EXPECT_FALSE(hero.grounded());
  world.run(1);
  ASSERT_TRUE(hero.grounded());
  EXPECT_EQ(hero.ground()->body, world.floor);
  EXPECT_NEAR(hero.ground()->normal.y, 1, 1e-5);
  hero.set_wanted_velocity(vec(3, 7));
  EXPECT_TRUE(world.run_grounded(hero, 2));
  EXPECT_NEAR(hero.position().x, 6, 1e-3);
  EXPECT_NEAR(feet_of(hero), 0, 1e-3);
  EXPECT_FALSE(hero.at_wall() || hero.at_ceiling() || hero.crushed());
}

TEST_P(Walking, ClimbsOnlyLedgesWithinItsStepHeight) {
  for (const float speed : {0.2f, 1.0f, 4.0f, 15.0f}) {
    for (const float height : {0.05f, 0.25f, 0.3f, 0.35f}) {
      SCOPED_TRACE(testing::Message() << speed << " m/s at " << height << " m");
      Playground world;
      world.add_block(1, 50, 0, height);
      const Character hero = world.stand({}, {.shape = shape()});
      hero.set_wanted_velocity(vec(speed));
      EXPECT_TRUE(world.run_grounded(hero, 3 / speed));
      const bool climbs = height <= 0.3f;
      EXPECT_NEAR(feet_of(hero), climbs ? height : 0, 2e-3);
      EXPECT_NEAR(hero.position().x, climbs ? 3 : 0.69, 0.02);
      EXPECT_EQ(hero.at_wall(), !climbs);
    }
  }
}

TEST_P(Walking, ClimbsOnlySlopesWithinItsLimitAndStaysPutOnThem) {
  for (const float speed : {1.0f, 6.0f}) {
    for (const float angle : {40.0f, 50.0f}) {
      Playground world;
      world.add_ramp(1, angle * degrees);
      const Character hero = world.stand({}, {.shape = shape()});
      hero.set_wanted_velocity(vec(speed));
      EXPECT_TRUE(world.run_grounded(hero, 6 / speed));
      if (angle > 45) {
        EXPECT_NEAR(feet_of(hero), 0, 2e-3);
        EXPECT_TRUE(hero.at_wall());
        continue;
      }
      EXPECT_NEAR(hero.position().x, 6, 0.01);
      EXPECT_NEAR(hero.ground()->normal.y, std::cos(angle * degrees), 1e-3);
      hero.set_wanted_velocity({});
      const Position rest = hero.position();
      EXPECT_TRUE(world.run_grounded(hero, 10));
      EXPECT_LT(length(hero.position() - rest), 1e-4);
      hero.set_wanted_velocity(vec(-10));
      EXPECT_TRUE(world.run_grounded(hero, 1));
      EXPECT_NEAR(feet_of(hero), 0, 2e-3);
    }
  }
}

TEST_P(Walking, SlidesOffASteepSlopeAndCannotJumpUpIt) {
  Playground world;
  world.add_ramp(0, 55 * degrees);
  const Character hero = world.add_character({.shape = shape(), .position = at(4, 8), .wanted_velocity = vec(3)});
  world.run(0.7f);
  EXPECT_FALSE(hero.grounded());
  world.run(2);
  EXPECT_NEAR(feet_of(hero), 0, 2e-3);
  for (int step = 0; step < 300; ++step) {
    hero.jump(4);
    world.step();
    ASSERT_LT(feet_of(hero), 4 * 4 / (2 * g) + 0.01);
  }
}

TEST_P(Walking, GoesUpAndDownStairsOnFootButFallsOffACliff) {
  Playground world;
  for (int step = 0; step < 10; ++step) world.add_block(1 + 0.3f * float(step), 6, 0, 0.2f * float(step + 1));
  const Character hero = world.stand({}, {.shape = shape()});
  for (const float speed : {2.5f, -2.5f, 2.5f}) {
    hero.set_wanted_velocity(vec(speed));
    EXPECT_TRUE(world.run_grounded(hero, 2));
    EXPECT_NEAR(hero.position().x, speed > 0 ? 5 : 0, 0.05);
    EXPECT_NEAR(feet_of(hero), speed > 0 ? 2 : 0, 2e-3);
  }
  EXPECT_FALSE(world.run_grounded(hero, 2));
  EXPECT_NEAR(feet_of(hero), 0, 2e-3);
}

TEST_P(Walking, GlidesOverTheSeamsOfTiles) {
  Playground world;
  for (int tile = -1; tile < 30; ++tile) world.add_block(0.5f * float(tile), 0.5f * float(tile + 1), 0, 1);
  const Character hero = world.stand(at(0, 1), {.shape = shape(), .step_height = 0});
  hero.set_wanted_velocity(vec(3));
  for (int step = 0; step < 240; ++step) {
    world.step();
    ASSERT_LT(length(hero.velocity() - vec(3)), 0.02);
    ASSERT_TRUE(hero.hits().empty());
  }
}

// With no gravity the same holds in the plane, seen from above.
TEST_P(Walking, SlidesAlongAWallAndClearsItsEnd) {
  for (const float angle : {30 * degrees, 85 * degrees}) {
    Playground world;
    constexpr int across = dimensions - 1;
    Vec size = vec(6, 4), wanted = vec(4 * std::cos(angle));
    Position wall = at(0, dimensions == 2 ? 20 : 2), start = at(0, dimensions == 2 ? 20 : half_height + skin);
    size[across] = 1;
    start[across] -= 1.5;
    wanted[across] = 4 * std::sin(angle);
    const Body body = world.add(Shape::box(size), {.type = BodyType::Static, .position = wall});
    const Character hero = world.add_character(
        {.shape = shape(), .position = start, .gravity_scale = dimensions == 2 ? 0.0f : 1, .wanted_velocity = wanted});
    world.run(0.5f);
    EXPECT_NEAR(length(hero.velocity()), 4 * std::cos(angle), 0.005);
    ASSERT_EQ(hero.hits().size(), 1U);
    EXPECT_EQ(hero.hits()[0].body, body);
    EXPECT_NEAR(hero.hits()[0].normal[across], -1, 1e-4);
    world.run(11);
    EXPECT_LT(length(hero.velocity() - wanted), 1e-3);
    EXPECT_GT(hero.position()[across], wall[across] + 1);
    EXPECT_NEAR(dimensions == 3 ? feet_of(hero) : 0, 0, 1e-3);
  }
}

TEST_P(Walking, RestsInASharpCornerAndLeavesIt) {
  Playground world;
  world.add(Shape::box(vec(20, 1, 20)),
            {.type = BodyType::Static, .position = at(5, 2.5), .rotation = Rotation::from_angle(about_z(-0.2f))});
  const Character hero = world.stand({}, {.shape = shape()});
  hero.set_wanted_velocity(vec(5));
  world.run(2);
  const Position wedged = hero.position();
  EXPECT_TRUE(world.run_grounded(hero, 1));
  EXPECT_LT(length(hero.position() - wedged), 1e-4);
  EXPECT_TRUE(hero.at_ceiling());
  EXPECT_FALSE(hero.crushed());
  hero.set_wanted_velocity(vec(-1));
  world.run(1);
  EXPECT_NEAR(hero.position().x, wedged.x - 1, 1e-3);
}

TEST_P(Walking, CanJumpOutOfAPitBetweenSteepSlopes) {
  Playground world;
  world.add_ramp(0, 65 * degrees);
  world.add_ramp(0, -65 * degrees);
  const Character hero = world.add_character({.shape = shape(), .position = at(0.5, 4)});
  world.run(2);
  EXPECT_TRUE(world.run_grounded(hero, 1));
  EXPECT_TRUE(hero.jump(3));
}

TEST_P(Walking, JumpsToTheBallisticHeightOrToTheCeiling) {
  Playground world;
  const Character hero = world.stand({}, {.shape = shape()});
  ASSERT_TRUE(hero.jump(5));
  EXPECT_FALSE(hero.jump(5));
  world.run(0.5f);
  EXPECT_NEAR(feet_of(hero), 1.25, 1e-3);
  world.run(1);
  world.add_block(-2, 2, 2.3f, 3);
  ASSERT_TRUE(hero.jump(5));
  for (int step = 0; step < 20 && !hero.at_ceiling(); ++step) world.step();
  EXPECT_TRUE(hero.at_ceiling());
  EXPECT_NEAR(feet_of(hero), 0.5 - 2 * skin, 1e-3);
  EXPECT_LE(hero.air_velocity().y, 0);
}

TEST(Jumping, LeansTowardsTheGroundsNormal) {
  for (const float lean : {0.0f, 0.5f, 1.0f}) {
    Playground world;
    world.add_ramp(0, 30 * degrees);
    const Character hero = world.add_character({.position = at(5, 5)});
    world.run(1);
    ASSERT_TRUE(hero.jump(4, lean));
    const float angle = 30 * degrees * lean;
    world.run(0.1f);
    EXPECT_LT(length(hero.air_velocity() - vec(-4 * std::sin(angle), 4 * std::cos(angle) - g * 0.1f)), 1e-3);
  }
}

TEST(Crouching, KeepsTheFeetInPlaceAndStandsUpOnlyWithRoom) {
  Playground world;
  world.add_block(2, 4, 1.2f, 2);
  const Character hero = world.stand();
  const Shape tall = *hero.options().shape;
  hero.set_wanted_velocity(vec(2));
  world.run(2);
  EXPECT_LT(hero.position().x, 2);
  ASSERT_TRUE(hero.try_shape(Shape::capsule(0.3f, 0.4f)));
  EXPECT_NEAR(hero.body().bounds().min.y, skin, 1e-3);
  EXPECT_TRUE(world.run_grounded(hero, 0.6f));
  EXPECT_FALSE(hero.try_shape(tall));
  EXPECT_NEAR(hero.body().bounds().max.y, 1 + skin, 1e-3);
  world.run(1);
  EXPECT_TRUE(hero.try_shape(tall));
  EXPECT_NEAR(hero.body().bounds().max.y, 1.8 + skin, 1e-3);
}

TEST_P(Walking, JumpsUpThroughOneWayPlatformsAndDropsThroughOne) {
  Playground world;
  const Body lower = world.add_block(-2, 2, 0.9f, 1, BodyType::Static, {.one_way = vec(0, 1)});
  const Body upper = world.add_block(-2, 2, 1.9f, 2, BodyType::Static, {.one_way = vec(0, 1)});
  const Character hero = world.stand(at(-4), {.shape = shape(), .wanted_velocity = vec(4)});
  world.run(1);
  EXPECT_NEAR(hero.position().x, 0, 0.1);
  hero.set_wanted_velocity({});
  hero.jump(7);
  for (const Body& ground : {upper, lower, world.floor, world.floor}) {
    world.run(1.5f);
    ASSERT_TRUE(hero.grounded());
    EXPECT_EQ(hero.ground()->body, ground);
    hero.drop_through();
  }
}

TEST_P(Walking, SetsOffASensorAndIsNotStoppedByIt) {
  Playground world;
  world.add_block(-1, 1, 0.5f, 1.5f, BodyType::Static, {.sensor = true});
  const Character hero = world.stand(at(-4), {.shape = shape(), .wanted_velocity = vec(4)});
  std::string seen;
  world.on_sensor_enter([&](const SensorEvent& /*event*/) { seen += "enter "; });
  world.on_sensor_exit([&](const SensorEvent& /*event*/) { seen += "exit"; });
  world.run(2);
  EXPECT_EQ(seen, "enter exit");
  EXPECT_NEAR(hero.position().x, 4, 0.1);
}

TEST_P(Walking, TakesAnyDirectionAsUpFarFromTheOriginAndInAnyUnits) {
  constexpr float meter = 30;
  const Rotation tilt = Rotation::from_angle(about_z(2.2f));
  const Pose frame{at(3e6, -2e6), tilt};
  TestWorld world({.gravity = vec(0, -g * meter), .units_per_meter = meter});
  const Body level = world.add_body({.type = BodyType::Static, .position = frame.position, .rotation = tilt});
  level.add_collider(Shape::plane());
  level.add_collider(Shape::box(vec(4, 0.5f, 4) * meter), {.position = vec(3 * meter)});
  const Character hero = world.add_character({.shape = shape().scaled(Vec::all(meter)),
                                              .position = frame.world_point(vec(0, 2 * meter)),
                                              .up = tilt * vec(0, 1)});
  world.run(1);
  hero.set_wanted_velocity(tilt * vec(3 * meter));
  world.run(1);
  EXPECT_LT(length(frame.local_point(hero.position()) / meter - vec(3, 0.25f + half_height + skin)), 0.02);
}

TEST_P(Walking, NeverPassesAThinWallAtAnySpeed) {
  Playground world;
  world.add_block(5, 5.001f, 0, 5);
  const Character hero = world.stand({}, {.shape = shape(), .wanted_velocity = vec(5000)});
  world.run(0.2f);
  EXPECT_NEAR(hero.position().x, 4.7 - skin, 1e-3);
}

TEST_P(Walking, ComesOutOfWhatItIsTeleportedInto) {
  Playground world;
  const Character hero = world.stand({}, {.shape = shape()});
  hero.set_position(at(7, 0.4));
  EXPECT_EQ(hero.interpolated_pose().position, at(7, 0.4));
  EXPECT_FALSE(hero.grounded());
  world.run(0.1f);
  EXPECT_LT(length(hero.position() - at(7, half_height + skin)), 1e-3);

  const std::vector<float> heights(dimensions == 2 ? 3 : 9, 8.0f);
  world.add(*Shape::heightfield(heights, {.spacing = 4, .columns = 3}), {.type = BodyType::Static, .position = at(20)});
  hero.set_position(at(23, 3, 3));
  world.run(0.1f);
  EXPECT_NEAR(feet_of(hero), 8, 1e-3);
}

}  // namespace
}  // namespace tumble::test
