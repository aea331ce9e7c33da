// Frames, interpolation, target poses, units and totals.
#include "support/scenes.hpp"

namespace tumble::test {
namespace {

void add_pile(TestWorld& world) {
  world.add_ground();
  for (int i = 0; i < 4; ++i) world.add(cube(1), {.position = at(0.3 * i, 1 + 1.5 * i)}, {.restitution = 0.3f});
}

float angle_between(const Rotation& a, const Rotation& b) {
  const Rotation turn = a * inverse(b);
  return std::max(length(turn * vec(1) - vec(1)), length(turn * vec(0, 1) - vec(0, 1)));
}

TEST(Time, StepsOfLengthZeroChangeNoBit) {
  uint64_t hashes[2];
  for (const int idle_steps : {0, 10}) {
    TestWorld world;
    const Body bob = world.add(Shape::ball(0.2f), {.position = at(2)});
    world.add_joint({.type = pivot, .b = bob, .anchor = at(0)});
    world.run(0.5f);
    for (int i = 0; i < idle_steps; ++i) world.step(0);
    EXPECT_EQ(world.step_count(), 30U);
    world.run(0.5f);
    hashes[idle_steps != 0] = world.hash();
  }
  EXPECT_EQ(hashes[0], hashes[1]);
}

TEST(Time, EveryFrameRateGivesTheSameStateAtTheSameStep) {
  TestWorld plain;
  add_pile(plain);
  plain.run(2);
  for (const int hertz : {30, 60, 144, 240}) {
    TestWorld world;
    add_pile(world);
    for (int frame = 0; frame < 2 * hertz; ++frame) world.advance(1.0f / float(hertz));
    EXPECT_EQ(world.step_count(), 120U) << hertz;
    EXPECT_EQ(world.hash(), plain.hash()) << hertz;
  }
}

TEST(Time, ThrustAppliedOnceAFrameIsTheSameAtEveryFrameRate) {
  for (const int hertz : {20, 30, 60, 144, 240}) {
    TestWorld world(no_gravity);
    const Body ship = world.add(cube(1), {.mass = 2});
    for (int frame = 0; frame < hertz; ++frame) {
      ship.apply_force(vec(6));
      ship.apply_torque(about_z(1));
      world.advance(1.0 / hertz);
      EXPECT_EQ(ship.force(), Vec{});
    }
    EXPECT_NEAR(ship.velocity().x, 3, 1e-4) << hertz;
    EXPECT_NEAR(z_of(ship.angular_velocity()), 3, 1e-3) << hertz;
  }
}

TEST(Time, ALongFrameIsCappedAndItsRestIsDropped) {
  TestWorld world({.max_catch_up_steps = 5});
  EXPECT_EQ(world.advance(10), 5);
  EXPECT_EQ(world.advance(1.0 / 60), 1);
  EXPECT_EQ(world.advance(1e15), 5);
  EXPECT_EQ(world.advance(0), 0);
  EXPECT_EQ(world.step_count(), 11U);
}

TEST(Time, AScaleChangesHowManyStepsAreDueAndNotTheirLength) {
  TestWorld plain, slow;
  add_pile(plain);
  add_pile(slow);
  plain.run(1);
  slow.set_time_scale(0.25);
  for (int frame = 0; frame < 240; ++frame) slow.advance(1.0 / 60);
  EXPECT_EQ(slow.hash(), plain.hash());
  EXPECT_EQ(slow.options().time_scale, 0.25);
}

TEST(Time, APauseHoldsThePictureAndGathersNeitherTimeNorForce) {
  TestWorld world(no_gravity);
  const Body body = world.add(cube(1), {.velocity = vec(6)});
  world.advance(1.5 / 60);
  const Pose shown = body.interpolated_pose();
  world.set_paused(true);
  for (int frame = 0; frame < 10; ++frame) {
    body.apply_force(vec(100));
    EXPECT_EQ(world.advance(1), 0);
  }
  EXPECT_EQ(body.interpolated_pose(), shown);
  world.set_paused(false);
  EXPECT_EQ(world.advance(0.5 / 60), 1);
  EXPECT_EQ(body.velocity(), vec(6));
}

TEST(Time, BadTimesAreRefused) {
  TestWorld world;
  EXPECT_EQ(world.advance(-1), 0);
  EXPECT_TRUE(world.reported("World::advance: frame_seconds must not be negative"));
  world.advance(std::nan(""));
  EXPECT_TRUE(world.reported("not finite"));
  world.set_time_scale(-1);
  EXPECT_TRUE(world.reported("time_scale"));
  world.set_options({.max_catch_up_steps = 0});
  EXPECT_TRUE(world.reported("max_catch_up_steps"));
  world.step(-0.1);
  EXPECT_TRUE(world.reported("World::step"));
  EXPECT_EQ(world.advance(1.0 / 60), 1);
  EXPECT_EQ(world.step_count(), 1U);
}

TEST(Time, StepsOfChangingLengthKeepAStackAtRest) {
  TestWorld world({.sleep = false});
  world.add_ground();
  Body top;
  for (int i = 0; i < 4; ++i) top = world.add(cube(1), {.position = at(0, 0.5 + i)});
  for (int i = 0; i < 300; ++i) world.step(i % 3 == 0 ? 1.0 / 45 : 1.0 / 120);
  EXPECT_LT(length(top.position() - at(0, 3.5)), 0.02);
}

TEST(Time, TheClockRollsBack) {
  TestWorld world;
  const Body body = world.add(cube(1));
  world.advance(1.75 / 60);
  const Pose shown = body.interpolated_pose();
  const Snapshot saved = world.snapshot();
  world.advance(3.5 / 60);
  ASSERT_TRUE(world.restore(saved));
  EXPECT_EQ(body.interpolated_pose(), shown);
  EXPECT_EQ(world.advance(0.25 / 60), 1);
}

TEST(Interpolation, SteadyMotionIsShownExactlyOneStepLate) {
  for (const int hertz : {25, 144}) {
    TestWorld world(no_gravity);
    const Body body = world.add(Shape::ball(0.5f), {}, {.position = vec(2)});
    body.set_velocity(vec(3));
    body.set_angular_velocity(about_z(5));
    for (int frame = 1; frame <= hertz; ++frame) {
      world.advance(1.0 / hertz);
      const double time = std::max(double(frame) / hertz - 1.0 / 60, 0.0);
      const Pose shown = body.interpolated_pose();
      EXPECT_LT(length(shown.world_point(vec(2)) - at(2 + 3 * time)), 1e-4);
      EXPECT_LT(angle_between(shown.rotation, Rotation::from_angle(about_z(float(5 * time)))), 1e-4);
    }
  }
}

TEST(Interpolation, TeleportsPlainStepsAndNewBodiesAreShownAsTheyAre) {
  TestWorld world(no_gravity);
  const Body body = world.add(cube(1), {.velocity = vec(6)});
  world.advance(1.5 / 60);
  EXPECT_NEAR(body.interpolated_pose().position.x, 0.05, 1e-6);
  body.set_rotation(Rotation::from_angle(about_z(1)));
  EXPECT_NEAR(body.interpolated_pose().position.x, 0.05, 1e-6);
  EXPECT_EQ(body.interpolated_pose().rotation, body.rotation());
  body.set_position(at(50));
  EXPECT_EQ(body.interpolated_pose(), body.pose());
  world.advance(1.0 / 60);
  EXPECT_NEAR(body.interpolated_pose().position.x, 50.05, 1e-5);
  world.step();
  EXPECT_EQ(body.interpolated_pose(), body.pose());
  world.advance(1.0 / 60);
  const Position last = body.position();
  body.remove();
  EXPECT_EQ(world.add(cube(1), {.position = last}).interpolated_pose().position, last);
}

TEST(Target, AKinematicBodyArrivesOverTheCallsStepsAndStops) {
  for (const int steps : {1, 3}) {
    TestWorld world;
    const Body body = world.add(cube(1), {.type = BodyType::Kinematic}, {.position = vec(1)});
    const Pose target{at(3, 1, -2), Rotation::from_angle(about_z(3))};
    body.set_target_pose(target);
    EXPECT_EQ(world.advance(0.25 / 60), 0);
    EXPECT_EQ(body.target_pose(), target);
    world.advance(steps / 60.0);
    EXPECT_LT(length(body.position() - target.position), 1e-4);
    EXPECT_LT(angle_between(body.rotation(), target.rotation), 1e-5);
    EXPECT_NEAR(z_of(body.angular_velocity()) * float(steps) / 60, 3, 0.01);
    EXPECT_FALSE(body.target_pose());
    world.run(1);
    EXPECT_LT(length(body.position() - target.position), 1e-4);
    EXPECT_FALSE(body.awake());
  }
}

TEST(Target, APlatformCarriesItsLoadAndATeleportDoesNot) {
  for (const int hertz : {30, 60, 240}) {
    TestWorld world;
    const Body platform = world.add(Shape::box(vec(10, 1, 10)), {.type = BodyType::Kinematic});
    const Body load = world.add(cube(1), {.position = at(0, 1)});
    world.run(1);
    ASSERT_FALSE(load.awake());
    for (int frame = 1; frame <= 2 * hertz; ++frame) {
      platform.set_target_pose({at(0.5 * frame * frame / hertz / hertz)});
      world.advance(1.0 / hertz);
    }
    EXPECT_NEAR(platform.position().x, 2, 1e-4);
    EXPECT_NEAR(load.position().x, 2, 0.02) << hertz;
    world.run(2);
    const double rest = load.position().x;
    platform.set_position(at(3));
    world.run(0.5f);
    EXPECT_NEAR(load.position().x, rest, 1e-3);
  }
}

TEST(Target, HoldingOneStillLetsTheLoadSleep) {
  TestWorld world;
  const Body platform = world.add(Shape::box(vec(10, 1, 10)), {.type = BodyType::Kinematic});
  const Body load = world.add(cube(1), {.position = at(0, 1)});
  for (int i = 0; i < 180; ++i) {
    platform.set_target_pose({at(0.013, -0.007), Rotation::from_angle(about_z(0.003f))});
    world.step();
  }
  EXPECT_FALSE(load.awake());
}

TEST(Target, ADynamicBodyIsHeldAgainstGravityButNotPulledThroughAWall) {
  TestWorld world;
  world.add(Shape::box(vec(1, 20, 20)), {.type = BodyType::Static, .position = at(3)});
  const Body body = world.add(cube(1));
  const auto hold = [&](const Position& place) {
    for (int i = 0; i < 30; ++i) {
      body.set_target_pose({place});
      world.step();
    }
  };
  hold(at(1, 2));
  EXPECT_LT(length(body.position() - at(1, 2)), 1e-4);
  body.set_max_speed(10);
  hold(at(6, 2));
  EXPECT_NEAR(body.position().x, 2, 0.02);
}

TEST(Target, OtherEditsCancelIt) {
  TestWorld world(no_gravity);
  const Body body = world.add(cube(1), {.type = BodyType::Kinematic});
  body.set_target_pose({at(1)});
  world.step();
  body.set_velocity(vec(0, 6));
  world.step();
  EXPECT_LT(length(body.position() - at(1, 0.1)), 1e-5);
  body.set_target_pose({at(9)});
  body.set_position(at(2));
  world.step();
  EXPECT_EQ(body.position(), at(2));
  body.set_target_pose({at(9)});
  body.remove();
  const Body next = world.add(cube(1), {.type = BodyType::Kinematic});
  world.step();
  EXPECT_EQ(next.position(), at(0));
  next.set_type(BodyType::Static);
  next.set_target_pose({at(1)});
  EXPECT_TRUE(world.reported("static"));
}

TEST(Units, PixelsWithYDownGiveTheSameMotion) {
  std::vector<Vec> paths[2];
  uint64_t fell_asleep[2] = {};
  for (const int pixels : {0, 1}) {
    const float k = pixels ? 30 : 1, y = pixels ? -k : k;
    World world({.up = vec(0, y), .units_per_meter = k});
    world.add_body({.type = BodyType::Static, .position = at(0, -y)})
        .add_collider(Shape::box(vec(100 * k, 2 * k, 100 * k)));
    const Body ball = world.add_body({.position = at(0, 3 * y), .velocity = vec(k), .angular_damping = 5});
    ball.add_collider(Shape::ball(0.25f * k), {.restitution = 0.5f});
    while (world.step_count() < 300) {
      world.step();
      paths[pixels].push_back(vec(float(ball.position().x) / k, float(ball.position().y) / y));
      if (ball.awake()) fell_asleep[pixels] = world.step_count();
    }
  }
  for (size_t i = 0; i < 300; ++i) EXPECT_LT(length(paths[0][i] - paths[1][i]), 2e-3) << i;
  EXPECT_LT(fell_asleep[0], 300U);
  EXPECT_EQ(fell_asleep[0], fell_asleep[1]);
}

TEST(Totals, MatchTheirClosedForms) {
  TestWorld world;
  world.add(cube(1), {.position = at(0, 5), .velocity = vec(2), .angular_velocity = about_z(3), .mass = 6});
  world.add(cube(1), {.type = BodyType::Kinematic, .position = at(9, 9), .velocity = vec(7)});
  world.add(cube(1), {.position = at(-9, 9), .velocity = vec(7), .enabled = false});
  EXPECT_NEAR(world.kinetic_energy(), 12 + 4.5, 1e-5);
  EXPECT_NEAR(world.potential_energy(), 300, 1e-5);
  EXPECT_EQ(world.momentum(), vec(12));
  EXPECT_NEAR(z_of(world.angular_momentum()), 3 - 60, 1e-5);
  EXPECT_NEAR(z_of(world.angular_momentum(at(0, 5))), 3, 1e-5);
}

}  // namespace
}  // namespace tumble::test
