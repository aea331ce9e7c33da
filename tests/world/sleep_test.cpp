// Falling asleep, and every edit that must wake.
#include "support/scenes.hpp"

namespace tumble::test {
namespace {

/// Two boxes asleep on a shelf, and a third asleep far away.
struct Shelf {
  Shelf() {
    world.add(cube(1), {.type = BodyType::Static, .position = at(50, -0.5)});
    world.run(1.5f);
    EXPECT_FALSE(low.awake() || high.awake() || distant.awake());
  }

  TestWorld world;
  Body shelf = world.add(Shape::box(vec(4, 1, 4)), {.type = BodyType::Static, .position = at(0, -0.5)});
  Body low = world.add(cube(1), {.position = at(0, 0.5)});
  Body high = world.add(cube(1), {.position = at(0, 1.5)});
  Body distant = world.add(cube(1), {.position = at(50, 0.5)});
};

using Edit = void (*)(Shelf&);

TEST(Sleep, PassesThroughSleepyAfterTheSleepTime) {
  TestWorld world({.gravity = Vec{}, .sleep_speed = 0.2f, .sleep_time = 1});
  const Body slow = world.add(cube(1), {.velocity = vec(0.19f)});
  const Body quick = world.add(cube(1), {.position = at(0, 5), .velocity = vec(0.21f)});
  const Body turning = world.add(cube(1), {.position = at(0, 10), .angular_velocity = about_z(0.5f)});
  const Body forbidden = world.add(cube(1), {.position = at(0, 15), .allow_sleep = false});
  EXPECT_EQ(slow.sleep_state(), SleepState::Awake);
  world.run(0.9f);
  EXPECT_EQ(slow.sleep_state(), SleepState::Sleepy);
  EXPECT_NEAR(slow.idle_time(), 0.9, 1e-4);
  world.run(0.2f);
  EXPECT_EQ(slow.sleep_state(), SleepState::Asleep);
  EXPECT_EQ(slow.velocity(), Vec{});
  for (const Body& body : {quick, turning, forbidden}) EXPECT_EQ(body.sleep_state(), SleepState::Awake);
}

TEST(Sleep, ABodyThatMayNotSleepStaysAwakeWhenTheSleepSpeedIsZero) {
  TestWorld world({.gravity = Vec{}, .sleep_speed = 0});
  const Body body = world.add(cube(1), {.allow_sleep = false});
  world.run(1);
  EXPECT_TRUE(body.awake());
}

TEST(Sleep, ABodysOwnSpeedReplacesTheWorlds) {
  TestWorld world({.gravity = Vec{}, .sleep_speed = 0.2f});
  const Body lax = world.add(cube(1), {.velocity = vec(0.9f), .sleep_speed = 1});
  const Body strict = world.add(cube(1), {.position = at(0, 5), .velocity = vec(0.1f), .sleep_speed = 0.05f});
  const Body usual = world.add(cube(1), {.position = at(0, 10), .velocity = vec(0.9f)});
  const Body forbidden = world.add(cube(1), {.position = at(0, 15), .allow_sleep = false, .sleep_speed = 1});
  world.run(1);
  EXPECT_FALSE(lax.awake());
  for (const Body& body : {strict, usual, forbidden}) EXPECT_EQ(body.sleep_state(), SleepState::Awake);

  WorldOptions options = world.options();
  options.sleep_speed = 2;
  world.set_options(options);
  world.run(1);
  EXPECT_FALSE(usual.awake());
  EXPECT_EQ(strict.sleep_state(), SleepState::Awake);
  strict.set_sleep_speed(std::nullopt);
  world.run(1);
  EXPECT_FALSE(strict.awake());
}

TEST(Sleep, ABodysOwnTimeReplacesTheWorlds) {
  TestWorld world({.gravity = Vec{}, .sleep_time = 1});
  const Body early = world.add(cube(1), {.sleep_time = 0.25f}), usual = world.add(cube(1), {.position = at(5)});
  const Body late = world.add(cube(1), {.position = at(10), .sleep_time = 2});
  const Body moving = world.add(cube(1), {.position = at(0, 5), .velocity = vec(1), .sleep_time = 0});
  world.run(0.2f);
  EXPECT_TRUE(early.awake());
  world.run(0.2f);
  EXPECT_TRUE(!early.awake() && usual.awake());
  world.run(1.5f);
  EXPECT_TRUE(!usual.awake() && late.awake());
  world.run(0.2f);
  EXPECT_TRUE(!late.awake() && moving.awake());
}

TEST(Sleep, AnIslandWaitsUntilAllItsBodiesAreReady) {
  TestWorld world;
  world.add_ground();
  const Body low = world.add(cube(1), {.position = at(0, 0.5), .sleep_time = 0.1f});
  const Body high = world.add(cube(1), {.position = at(0, 1.5), .sleep_time = 2});
  world.run(1.9f);
  EXPECT_TRUE(low.awake() && high.awake());
  world.run(0.6f);
  EXPECT_FALSE(low.awake() || high.awake());
}

TEST(Sleep, AKinematicBodyHasItsOwnTimeButMustStandStill) {
  TestWorld world(no_gravity);
  const Body still = world.add(cube(1), {.type = BodyType::Kinematic, .sleep_time = 2});
  const Body creeping =
      world.add(cube(1), {.type = BodyType::Kinematic, .position = at(5), .velocity = vec(0.01f), .sleep_speed = 1});
  world.run(1.9f);
  EXPECT_TRUE(still.awake());
  world.run(0.2f);
  EXPECT_FALSE(still.awake());
  EXPECT_EQ(creeping.sleep_state(), SleepState::Awake);
  creeping.set_type(BodyType::Dynamic);
  world.run(1);
  EXPECT_FALSE(creeping.awake());
}

TEST(Sleep, ABodysOwnSettingsAreInSnapshotsAndTheirPortableForm) {
  TestWorld world(no_gravity), other;
  const Body body = world.add(cube(1), {.velocity = vec(0.5f), .sleep_speed = 1, .sleep_time = 2});
  world.step();
  const Snapshot before = world.snapshot();
  body.set_sleep_time(3);
  EXPECT_EQ(first_difference(before, world.snapshot()).value().quantity, "sleep_time");
  body.set_sleep_speed(std::nullopt);
  EXPECT_EQ(first_difference(before, world.snapshot()).value().quantity, "sleep_speed");
  ASSERT_TRUE(world.restore(before));
  ASSERT_TRUE(other.restore(*nd::from_bytes<dimensions>(nd::to_bytes(before))));
  for (TestWorld* each : {&world, &other}) {
    const Body restored = each->body(body.id());
    EXPECT_TRUE(restored.sleep_speed() == 1 && restored.sleep_time() == 2);
    each->run(1.9f);
    EXPECT_EQ(restored.sleep_state(), SleepState::Sleepy);
    each->run(0.2f);
    EXPECT_FALSE(restored.awake());
  }
}

TEST(Sleep, ByHandClearsVelocityAndForceAndHoldsInMidAir) {
  TestWorld world;
  const Body body = world.add(cube(1), {.velocity = vec(3), .angular_velocity = about_z(1)});
  const Body born_asleep = world.add(cube(1), {.position = at(9), .awake = false});
  body.apply_force(vec(5));
  body.sleep();
  EXPECT_EQ(body.force(), Vec{});
  EXPECT_EQ(body.velocity(), Vec{});
  world.advance(0.1);
  EXPECT_EQ(body.pose(), Pose{});
  EXPECT_EQ(born_asleep.position(), at(9));
  body.wake();
  world.step();
  EXPECT_LT(length(body.velocity() - vec(0, -g * step_seconds)), 1e-5);
}

TEST(Sleep, WhatLosesItsSupportFallsFromTheNextStep) {
  const Edit edits[] = {
      [](Shelf& s) { s.shelf.remove(); },
      [](Shelf& s) { s.shelf.set_enabled(false); },
      [](Shelf& s) { s.shelf.set_position(at(0, -3)); },
      [](Shelf& s) { s.shelf.set_type(BodyType::Dynamic); },
      [](Shelf& s) { s.shelf.colliders()[0].remove(); },
      [](Shelf& s) { s.shelf.colliders()[0].set_shape(cube(0.5f)); },
      [](Shelf& s) { s.shelf.colliders()[0].set_local_pose({vec(9)}); },
      [](Shelf& s) { s.low.remove(); },
      [](Shelf& s) { s.low.set_enabled(false); },
      [](Shelf& s) { s.low.set_position(at(9)); },
      [](Shelf& s) { s.low.colliders()[0].remove(); },
      [](Shelf& s) { s.low.colliders()[0].set_shape(cube(0.5f)); },
  };
  for (const Edit& edit : edits) {
    Shelf scene;
    edit(scene);
    scene.world.step();
    EXPECT_NEAR(scene.high.velocity().y, -g * step_seconds, 0.02) << &edit - edits;
    EXPECT_FALSE(scene.distant.awake());
  }
}

TEST(Sleep, EveryDisturbanceWakesItsIslandAndNoOther) {
  const Edit edits[] = {
      [](Shelf& s) { s.low.wake(); },
      [](Shelf& s) { s.low.set_velocity(vec(1)); },
      [](Shelf& s) { s.low.set_angular_velocity(about_z(1)); },
      [](Shelf& s) { s.low.apply_force(vec(1)); },
      [](Shelf& s) { s.low.apply_torque(about_z(1)); },
      [](Shelf& s) { s.low.apply_impulse(vec(1)); },
      [](Shelf& s) { s.low.apply_angular_impulse(about_z(1)); },
      [](Shelf& s) { s.low.set_rotation(Rotation::from_angle(about_z(0.1f))); },
      [](Shelf& s) { s.low.set_target_pose({at(0.1, 0.5)}); },
      [](Shelf& s) { s.low.set_mass(5); },
      [](Shelf& s) { s.low.set_inertia(s.high.inertia()); },
      [](Shelf& s) { s.low.set_local_center_of_mass(vec(2)); },
      [](Shelf& s) { s.low.set_gravity_scale(-1); },
      [](Shelf& s) { s.low.set_linear_factor(vec(1)); },
      [](Shelf& s) { s.low.set_angular_factor({}); },
      [](Shelf& s) { s.low.set_allow_sleep(false); },
      [](Shelf& s) { s.low.set_type(BodyType::Kinematic); },
      [](Shelf& s) { s.low.add_collider(cube(0.5f), {.position = vec(2)}); },
      [](Shelf& s) { s.low.colliders()[0].set_density(9); },
      [](Shelf& s) { s.shelf.colliders()[0].set_friction(0); },
      [](Shelf& s) { s.shelf.set_position(at(0, -0.4)); },
      [](Shelf& s) { s.shelf.add_collider(cube(1), {.position = vec(0.8f, 1)}); },
      [](Shelf& s) { s.world.add(cube(1), {.type = BodyType::Static, .position = at(0.8, 1.5)}); },
      [](Shelf& s) {
        s.world.add(cube(1), {.type = BodyType::Kinematic, .position = at(1.05, 1.5), .velocity = vec(-6)});
      },
      [](Shelf& s) { s.world.add(cube(1), {.position = at(1.05, 1.6), .velocity = vec(-6)}); },
      [](Shelf& s) { s.world.add_joint({.type = pivot, .b = s.low}); },
      [](Shelf& s) { s.world.explode({.position = at(-2, 0.5), .radius = 1.55f, .impulse = 1}); },
  };
  for (const Edit& edit : edits) {
    Shelf scene;
    edit(scene);
    scene.world.step();
    EXPECT_TRUE(scene.high.awake()) << &edit - edits;
    EXPECT_FALSE(scene.distant.awake()) << &edit - edits;
  }
}

TEST(Sleep, WhatDisturbsNothingWakesNothing) {
  Shelf scene;
  scene.low.set_name("low");
  scene.low.set_user_data(3);
  scene.low.apply_force({});
  scene.low.apply_impulse({});
  scene.low.set_velocity({});
  scene.low.set_angular_velocity({});
  scene.low.set_enabled(true);
  scene.world.set_gravity(scene.world.gravity());
  scene.world.set_options(scene.world.options());
  scene.world.step();
  EXPECT_FALSE(scene.low.awake());
}

TEST(Sleep, AChangeOfGravityActsFromTheNextStep) {
  Shelf scene;
  scene.world.set_gravity(vec(0, g));
  scene.world.step();
  EXPECT_NEAR(scene.high.velocity().y, g * step_seconds, 0.02);
  EXPECT_TRUE(scene.distant.awake());
}

TEST(Sleep, AForceInEveryFrameWakesASleeperAndDoesNotPileUp) {
  TestWorld world({.gravity = Vec{}});
  const Body body = world.add(cube(1), {.awake = false});
  for (int frame = 0; frame < 120; ++frame) {
    body.apply_force(vec(0.01f));
    EXPECT_EQ(body.force(), vec(0.01f));
    world.step();
  }
  EXPECT_NEAR(body.velocity().x, 0.02, 1e-6);
}

}  // namespace
}  // namespace tumble::test
