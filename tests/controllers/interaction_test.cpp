// A character among things that move.
#include "controllers/playground.hpp"

namespace tumble::test {
namespace {

using Riding = Figure;
INSTANTIATE_TEST_SUITE_P(Shapes, Riding, testing::Range(0, 3));

TEST_P(Riding, StaysAtOneHeightOnALiftAndWalksOnWhenItStops) {
  Playground world;
  const Body lift = world.add_block(-3, 3, 4, 5, BodyType::Kinematic);
  const Character hero = world.stand(at(0, 5), {.shape = shape()});
  for (int step = 1; step <= 1200; ++step) {
    lift.set_velocity(vec(0, float(4.5 + 2 * std::sin(step / 60.0) - lift.position().y) * 60));
    world.step();
    ASSERT_TRUE(hero.grounded());
    ASSERT_NEAR(feet_of(hero), lift.position().y + 0.5, 1e-3);
  }
  lift.set_velocity({});
  world.run(0.5f);
  hero.set_wanted_velocity(vec(1));
  EXPECT_TRUE(world.run_grounded(hero, 1));
  EXPECT_NEAR(hero.position().x, 1, 1e-3);
}

TEST_P(Riding, KeepsThePlatformsVelocityThroughAJump) {
  Playground world;
  const Body platform = world.add_block(-1, 1, 4, 5, BodyType::Kinematic);
  const Character hero = world.stand(at(0, 5), {.shape = shape()});
  platform.set_velocity(vec(30, 2));
  world.run(0.5f);
  ASSERT_TRUE(hero.jump(5));
  world.run(0.5f);
  EXPECT_NEAR(feet_of(hero) - platform.position().y - 0.5, 1.25, 0.01);
  world.run(1);
  ASSERT_TRUE(hero.grounded());
  EXPECT_NEAR(hero.position().x, platform.position().x, 0.01);
}

TEST_P(Riding, TurnsWithAPlatform) {
  Playground world;
  const Body platform = world.add_block(-5, 5, 9, 10, BodyType::Kinematic);
  const Character hero = world.stand(at(3, 10), {.shape = shape()});
  // A turntable in space, a tilting plank in the plane.
  platform.set_angular_velocity(dimensions == 3 ? cross(vec(0, 0, 1), vec(1)) : about_z(0.1f));
  EXPECT_TRUE(world.run_grounded(hero, 3));
  const Vec feet = platform.local_point(hero.position() - vec(0, half_height));
  EXPECT_LT(length(feet - vec(3, 0.5f)), dimensions == 3 ? 0.02 : 0.12);
  const Vec facing = dimensions == 3 ? platform.world_vector(vec(1)) : vec(1);
  EXPECT_LT(length(hero.body().world_vector(vec(1)) - facing), 1e-3);
}

TEST_P(Riding, IsCarriedByAConveyor) {
  Playground world;
  world.add_block(-10, 10, 0, 1, BodyType::Static, {.surface_velocity = vec(2)});
  const Character hero = world.stand(at(0, 1), {.shape = shape()});
  hero.set_wanted_velocity(vec(-0.5f));
  world.run(2);
  EXPECT_NEAR(hero.position().x, 3, 1e-3);
  hero.jump(3);
  EXPECT_LT(length(hero.air_velocity() - vec(2, 3)), 1e-4);
}

TEST_P(Riding, IsPushedByAWallAndCrushedOnlyWithNowhereToGo) {
  for (const float speed : {2.0f, 60.0f}) {
    Playground world;
    const Body pusher = world.add_block(-2, -1.9f, 0.1f, 3, BodyType::Kinematic);
    world.add_block(10, 10.1f, 0, 3);
    const Character hero = world.stand({}, {.shape = shape()});
    pusher.set_velocity(vec(speed));
    world.run(10 / speed);
    EXPECT_NEAR(hero.position().x, 8.4 + skin, 2e-3);
    EXPECT_FALSE(hero.crushed());
    pusher.set_velocity(vec(1));
    world.run(1.4f);
    EXPECT_TRUE(hero.crushed());
    EXPECT_LT(hero.position().x, 9.7);
  }
}

TEST_P(Riding, IsCrushedByAPressWithoutSinkingIntoTheFloor) {
  Playground world;
  world.add_block(-3, 3, 2, 3, BodyType::Kinematic).set_velocity(vec(0, -0.5f));
  const Character hero = world.stand({}, {.shape = shape()});
  world.run(0.75f);
  EXPECT_TRUE(hero.crushed());
  EXPECT_TRUE(hero.at_ceiling());
  EXPECT_NEAR(feet_of(hero), 0, skin);
}

TEST_P(Riding, PushesWithNoMoreThanItsForce) {
  for (const float mass : {10.0f, 50.0f, 200.0f}) {
    SCOPED_TRACE(mass);
    Playground world;
    const Body crate = world.add(Shape::box(vec(3, 1.5f, 3)), {.position = at(1.82, 0.75), .mass = mass});
    const Character hero = world.stand({}, {.shape = shape(), .mass = 80, .max_push_force = 300});
    hero.set_wanted_velocity(vec(2));
    world.run(1);
    const float speed = std::clamp(300 / mass - 0.5f * g, 0.0f, 2.0f);
    EXPECT_NEAR(crate.velocity().x, speed, 0.15);
    world.run(4);
    EXPECT_NEAR(crate.position().x - hero.position().x, 1.82, 0.05);
    if (speed == 0) {
      EXPECT_NEAR(crate.position().x, 1.82, 2e-3);
    }
  }
}

TEST_P(Riding, StepsOntoAHeavySlabWithoutShovingIt) {
  Playground world;
  const Body slab = world.add(Shape::box(vec(4, 0.25f, 4)), {.position = at(3, 0.125), .mass = 500});
  const Character hero = world.stand({}, {.shape = shape(), .mass = 80, .wanted_velocity = vec(6)});
  world.run(0.5f);
  EXPECT_EQ(hero.ground()->body, slab);
  EXPECT_TRUE(world.run_grounded(hero, 1));
  EXPECT_NEAR(slab.position().x, 3, 2e-3);
}

TEST_P(Riding, WeighsOnWhatItStandsOn) {
  Playground world;
  // A balloon whose lift is just the character's weight.
  const Body raft = world.add(Shape::box(vec(4, 1, 4)), {.position = at(0, 10), .mass = 40, .gravity_scale = -2});
  const Character hero = world.stand(at(0, 10.5), {.shape = shape(), .mass = 80});
  world.run(1);
  const float speed = raft.velocity().y;
  EXPECT_TRUE(world.run_grounded(hero, 1));
  EXPECT_NEAR(raft.velocity().y, speed, 0.01);
  hero.remove();
  world.run(0.5f);
  EXPECT_NEAR(raft.velocity().y, speed + g, 0.02);
}

TEST_P(Riding, LetsALightCrateSleepUnderIt) {
  Playground world;
  const Body crate = world.add(cube(1), {.position = at(0, 0.5), .mass = 4});
  const Character hero = world.stand(at(0.1, 1), {.shape = shape(), .mass = 80});
  EXPECT_TRUE(world.run_grounded(hero, 5));
  EXPECT_FALSE(crate.awake());
  EXPECT_FALSE(hero.body().awake());
  EXPECT_NEAR(feet_of(hero), 1, 0.02);
  crate.remove();
  EXPECT_FALSE(hero.grounded());
  world.run(1);
  EXPECT_NEAR(feet_of(hero), 0, 1e-3);
}

TEST(Meeting, LightBodiesBounceOffAndHeavyOnesMoveIt) {
  for (const float mass : {1.0f, 1000.0f}) {
    Playground world;
    const Character hero = world.stand({}, {.mass = 80});
    const Body ball =
        world.add(Shape::ball(0.5f), {.position = at(-2, 1), .velocity = vec(4), .mass = mass, .gravity_scale = 0},
                  {.restitution = mass < 80 ? 1.0f : 0});
    world.run(1);
    // The heavy one drags it along against its friction for the 0.7 s that are left.
    const float shared = 4 * mass / (mass + 80), slowing = 0.5f * 80 * g / (mass + 80);
    EXPECT_NEAR(ball.velocity().x, mass < 80 ? -3.9 : shared - slowing * 0.7, 0.03);
    EXPECT_NEAR(hero.position().x, mass < 80 ? 0 : (shared - slowing * 0.35) * 0.7, 0.08);
  }
}

TEST_P(Riding, WithNoForceStopsAtAnotherCharacterUnlessFilteredOut) {
  for (const int group : {0, -1}) {
    Playground world;
    const Character left = world.stand(at(-2), {.shape = shape(), .max_push_force = 0, .group = group});
    const Character right = world.stand(at(2), {.shape = shape(), .max_push_force = 0, .group = group});
    left.set_wanted_velocity(vec(5));
    right.set_wanted_velocity(vec(-5));
    world.run(1);
    EXPECT_NEAR(right.position().x - left.position().x, group == 0 ? 0.6 + skin : -6, 2e-3);
    if (group != 0) continue;
    ASSERT_FALSE(left.hits().empty());
    EXPECT_EQ(world.character_of(left.hits()[0].body), right);
  }
}

TEST(Meeting, RaysHitIt) {
  Playground world;
  const Character hero = world.stand({}, {.wanted_velocity = vec(6)});
  world.run(1);
  const auto hit = world.cast_ray({.origin = at(0, 1), .direction = vec(1)});
  ASSERT_TRUE(hit);
  EXPECT_EQ(world.character_of(hit->body), hero);
  EXPECT_NEAR(hit->point.x, hero.position().x - 0.3, 1e-4);
}

TEST(CharacterPose, IsInterpolatedBetweenSteps) {
  Playground world;
  const Character hero = world.stand();
  hero.set_wanted_velocity(vec(6));
  hero.set_target_rotation(Rotation::from_angle(cross(vec(0, 0, 1), vec(1))));
  world.advance(1.25 / 60);
  EXPECT_NEAR(hero.interpolated_pose().position.x, 0.025, 1e-4);
  EXPECT_NEAR(hero.body().world_vector(vec(1)).x, dimensions == 3 ? std::cos(1) : 1, 1e-3);
}

TEST(CharacterState, RollsBackExactly) {
  Playground world;
  world.add_ramp(4, 0.5f);
  world.add_block(-8, -3, 0, 0.2f, BodyType::Kinematic).set_velocity(vec(0.3f));
  for (int i = 0; i < 4; ++i) world.add(cube(0.7f), {.position = at(2 * i - 3, 3)});
  for (int i = 0; i < 3; ++i) world.stand(at(2 * i - 2), {.shape = figures()[size_t(i)]});
  const auto play = [&] {
    for (int step = 0; step < 300; ++step) {
      for (const Character& hero : world.characters()) {
        const auto phase = double(world.step_count() + hero.id() % 7 * 40);
        hero.set_wanted_velocity(vec(float(4 * std::sin(phase / 40)), 0, float(std::cos(phase / 9))));
        if (int(phase) % 70 == 0) hero.jump(5);
      }
      if (step == 100) world.characters()[0].try_shape(Shape::ball(0.3f));
      if (step == 200) world.characters()[1].remove();
      world.step();
    }
    return world.hash();
  };
  play();
  const Snapshot before = world.snapshot();
  const uint64_t hash = play();
  const Character undone = world.add_character();
  ASSERT_TRUE(world.restore(before));
  EXPECT_FALSE(undone.valid());
  EXPECT_EQ(play(), hash);
}

TEST(CharacterOptions, BadOnesAreRefusedAndGoodOnesReadBack) {
  TestWorld world;
  EXPECT_FALSE(world.add_character({.shape = Shape::plane()}));
  EXPECT_TRUE(world.reported("shape must be one convex part"));
  EXPECT_FALSE(world.add_character({.up = Vec{}}));
  EXPECT_TRUE(world.reported("up has no length"));
  EXPECT_FALSE(world.add_character({.max_slope = 45}));
  EXPECT_TRUE(world.reported("max_slope must lie between"));
  EXPECT_TRUE(world.bodies().empty());

  const Character hero = world.add_character({.name = "hero", .step_height = 0.5f, .mass = 70});
  hero.set_wanted_velocity(vec(NAN));
  EXPECT_TRUE(world.reported("velocity is not finite"));
  hero.set_options({.step_height = -1});
  EXPECT_TRUE(world.reported("step_height must not be negative"));
  const CharacterOptions options = world.add_character(hero.options()).options();
  EXPECT_EQ(options.name, "hero");
  EXPECT_EQ(options.snap_distance, 0.5f);
  EXPECT_EQ(options.max_push_force, 70 * 9.81f);
  EXPECT_EQ(world.character(hero.id()), hero);

  hero.body().colliders()[0].remove();
  world.step();
  hero.body().remove();
  EXPECT_FALSE(hero.jump(1));
  EXPECT_TRUE(world.reported("the character has been removed"));
}

}  // namespace
}  // namespace tumble::test
