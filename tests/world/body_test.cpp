// A body's mass and free motion, and its motion on a floor, against closed forms.
#include "support/scenes.hpp"

namespace tumble::test {
namespace {

TEST(Mass, FollowsOffsetCollidersByTheParallelAxisTheorem) {
  TestWorld world;
  const Body body = world.add(cube(1), {.position = at(5, 5)});
  const Collider heavy = body.add_collider(cube(1), {.position = vec(4), .density = 3});
  EXPECT_FLOAT_EQ(body.mass(), 4);
  EXPECT_EQ(body.center_of_mass(), at(8, 5));
  EXPECT_EQ(body.position(), at(5, 5));
  EXPECT_NEAR(z_of(body.inertia()), 4.0 / 6 + 9 + 3, 1e-5);
  body.set_mass(8);
  EXPECT_NEAR(z_of(body.inertia()), 2 * (4.0 / 6 + 12), 1e-5);
  heavy.set_density(1);
  EXPECT_FLOAT_EQ(body.mass(), 8);
  EXPECT_EQ(body.center_of_mass(), at(7, 5));
  body.set_mass(std::nullopt);
  heavy.remove();
  EXPECT_FLOAT_EQ(body.mass(), 1);
  EXPECT_EQ(body.center_of_mass(), at(5, 5));
}

TEST(Mass, ABodyTurnsAboutItsCentreAndNotItsOrigin) {
  TestWorld world(no_gravity);
  const Body body = world.add(cube(1), {.local_center_of_mass = vec(2)});
  body.set_angular_velocity(about_z(pi));
  EXPECT_LT(length(body.velocity_at(at(0)) - vec(0, -2 * pi)), 1e-5);
  world.run(1);
  EXPECT_LT(length(body.position() - at(4)), 1e-3);
}

TEST(Mass, TheVelocityGivenAtBirthIsThatOfTheCentreThatTheCollidersGive) {
  TestWorld world(no_gravity);
  const Body body = world.add(cube(1), {.velocity = vec(1), .angular_velocity = about_z(2)}, {.position = vec(3)});
  EXPECT_EQ(body.velocity(), vec(1));
  world.step();
  const Position point = body.world_point(vec(3));
  const Vec before = body.velocity_at(point);
  body.add_collider(cube(1), {.position = vec(-3)});
  EXPECT_LT(length(body.velocity_at(point) - before), 1e-5);
}

TEST(Mass, AKinematicArrowKeepsItsMassAndVelocityWhenLoosed) {
  TestWorld world;
  const Body arrow = world.add(cube(1), {.type = BodyType::Kinematic, .velocity = vec(3), .mass = 0.5f});
  arrow.apply_impulse(vec(0, 9));
  world.run(1);
  EXPECT_LT(length(arrow.position() - at(3)), 1e-5);
  arrow.set_type(BodyType::Dynamic);
  arrow.apply_impulse(vec(1));
  world.run(1);
  EXPECT_LT(length(arrow.velocity() - vec(5, -g)), 1e-3);
  arrow.set_type(BodyType::Static);
  EXPECT_EQ(arrow.velocity(), Vec{});
  EXPECT_EQ(arrow.mass(), 0.5f);
}

TEST(Push, EveryFormOfImpulseAndForceAgrees) {
  // A quarter turn takes the body's X to the world's Y. Each form pushes by (0, 6), 2 to the right of the centre.
  const Vec push = vec(0, 6), local_push = vec(6), local_point = vec(1, -2);
  const std::function<void(const Body&)> forms[] = {
      [&](const Body& body) { body.apply_impulse(push, at(2, 1)); },
      [&](const Body& body) { body.apply_local_impulse(local_push, local_point); },
      [&](const Body& body) { body.apply_impulse(push), body.apply_angular_impulse(about_z(12)); },
      [&](const Body& body) { body.apply_local_impulse(local_push), body.apply_local_angular_impulse(about_z(12)); },
      [&](const Body& body) { body.apply_force(push * 60, at(2, 1)); },
      [&](const Body& body) { body.apply_local_force(local_push * 60, local_point); },
      [&](const Body& body) { body.apply_force(push * 60), body.apply_torque(about_z(720)); },
      [&](const Body& body) { body.apply_local_force(local_push * 60), body.apply_local_torque(about_z(720)); }};
  for (const auto& form : forms) {
    SCOPED_TRACE(&form - forms);
    TestWorld world(no_gravity);
    const Body body =
        world.add(cube(1), {.rotation = Rotation::from_angle(about_z(pi / 2)), .mass = 6}, {.position = vec(1)});
    form(body);
    const bool forced = &form - forms >= 4;
    EXPECT_NEAR(body.force().y, forced ? 360 : 0, 1e-3);
    EXPECT_NEAR(z_of(body.torque()), forced ? 720 : 0, 1e-3);
    world.run(0.1f);
    EXPECT_LT(length(body.velocity() - vec(0, 1)), 1e-5);
    EXPECT_NEAR(z_of(body.angular_velocity()), 12, 1e-3);
  }
}

TEST(Motion, FreeFallIsSemiImplicitEulerBySubstep) {
  TestWorld world;
  const Body body = world.add(cube(1), {.gravity_scale = 0.5f});
  world.run(2);
  EXPECT_NEAR(body.position().y, -0.5 * g * 2 * (2 + 1.0 / 240) / 2, 1e-4);
}

TEST(Motion, DampingIsExponentialAtAnyStepAndStrength) {
  for (const double time_step : {1.0 / 20, 1.0 / 240}) {
    TestWorld world({.gravity = Vec{}, .time_step = time_step, .sleep = false});
    const Body body = world.add(
        cube(1), {.velocity = vec(5), .angular_velocity = about_z(4), .linear_damping = 2, .angular_damping = 1});
    world.run(1);
    EXPECT_NEAR(body.velocity().x, 5 * std::exp(-2), 1e-3);
    EXPECT_NEAR(z_of(body.angular_velocity()), 4 * std::exp(-1), 1e-3);
    body.set_linear_damping(1e15f);
    world.step();
    EXPECT_NEAR(body.velocity().x, 0, 1e-9);
  }
}

TEST(Motion, FactorsScaleTheResponseAndZeroLocks) {
  TestWorld world;
  const Body body =
      world.add(cube(1), {.velocity = vec(0, 3), .linear_factor = vec(0.5f, 0, 1), .angular_factor = about_z(0.25f)});
  body.apply_impulse(vec(2, 2));
  body.apply_angular_impulse(about_z(1));
  world.run(1);
  EXPECT_EQ(body.velocity(), vec(1));
  EXPECT_EQ(body.position().y, 0);
  EXPECT_NEAR(z_of(body.angular_velocity()), 1.5, 1e-5);
  body.set_angular_factor({});
  EXPECT_EQ(body.angular_velocity(), Angular{});
}

TEST(Motion, LocksHoldThroughContacts) {
  TestWorld world;
  world.add_ground();
  const Rotation tilted = Rotation::from_angle(about_z(0.5f));
  const Body box =
      world.add(cube(1), {.position = at(0, 2), .rotation = tilted, .linear_factor = vec(0, 1), .angular_factor = {}});
  world.add(Shape::ball(0.3f), {.position = at(-2, 1.2), .velocity = vec(4), .mass = 20});
  world.run(3);
  EXPECT_EQ(box.position().x, 0);
  EXPECT_LT(length(box.world_vector(vec(1)) - tilted * vec(1)), 1e-5);
  EXPECT_NEAR(box.position().y, (std::sin(0.5) + std::cos(0.5)) / 2, 0.005);
}

TEST(Motion, TheSpeedLimitHolds) {
  TestWorld world;
  const Body body = world.add(cube(1), {.max_speed = 2});
  world.run(1);
  const double before = body.position().y;
  world.run(1);
  EXPECT_NEAR(body.velocity().y, -2, 1e-5);
  EXPECT_NEAR(body.position().y - before, -2, 1e-4);
}

TEST(Motion, ADisabledBodyWaitsAndGoesOnAsItWas) {
  TestWorld world(no_gravity);
  const Body body = world.add(cube(1), {.velocity = vec(2)});
  const Body passer = world.add(cube(1), {.position = at(0, -2), .velocity = vec(0, 4)});
  body.set_enabled(false);
  body.apply_force(vec(1000));
  world.run(1);
  EXPECT_EQ(passer.velocity(), vec(0, 4));
  body.set_enabled(true);
  world.run(1);
  EXPECT_LT(length(body.position() - at(2)), 1e-5);
}

TEST(Motion, ASlowKinematicBodyNeverFallsAsleep) {
  TestWorld world;
  const Body lift = world.add(cube(2), {.type = BodyType::Kinematic, .velocity = vec(0.01f)});
  const Body load = world.add(cube(1), {.position = at(0, 1.5)});
  world.run(10);
  EXPECT_NEAR(lift.position().x, 0.1, 1e-5);
  EXPECT_NEAR(load.position().x, 0.1, 0.003);
}

TEST(Friction, ABoxStopsAtTheCoulombDistanceOnceBothSidesGetFriction) {
  TestWorld world;
  const Body ground = world.add_ground({.friction = 0});
  const Body box = world.add(cube(1), {.position = at(0, 0.5), .velocity = vec(4)}, {.friction = 0});
  world.run(1);
  for (const Body& body : {ground, box}) body.colliders()[0].set_friction(0.5f);
  world.run(2);
  EXPECT_NEAR(box.position().x, 5.6, 0.02);
}

TEST(Friction, HoldsOnASlopeUpToItsAngle) {
  for (const float slope : {0.48f, 0.6f}) {
    TestWorld world({.gravity = vec(slope * g, -g), .sleep = false});
    world.add_ground();
    const Body box = world.add(Shape::box(vec(2, 1, 2)), {.position = at(0, 0.5)});
    world.run(2);
    EXPECT_NEAR(box.velocity().x, std::max(slope - 0.5f, 0.0f) * g * 2, 0.02);
  }
}

TEST(Friction, ASlidingBallEndsUpRollingAndRollsOn) {
  TestWorld world;
  world.add_ground();
  const Body ball = world.add(Shape::ball(0.5f), {.position = at(0, 0.5), .velocity = vec(6)});
  world.run(10);
  const double rolling = dimensions == 2 ? 6.0 * 2 / 3 : 6.0 * 5 / 7;
  EXPECT_NEAR(ball.velocity().x, rolling, 0.02);
  EXPECT_NEAR(z_of(ball.angular_velocity()), -2 * rolling, 0.04);
}

TEST(Restitution, ABallRisesToTheSquareOfIt) {
  for (const float restitution : {0.5f, 0.8f, 1.0f}) {
    TestWorld world;
    world.add_ground();
    const Body ball = world.add(Shape::ball(0.5f), {.position = at(0, 5.5)}, {.restitution = restitution});
    world.run(1.1f);
    double highest = 0;
    for (int i = 0; i < 70; ++i) {
      world.step();
      highest = std::max(highest, ball.position().y - 0.5);
    }
    EXPECT_NEAR(highest, 5 * restitution * restitution, 0.05);
  }
}

TEST(Restitution, AHeadOnImpactKeepsMomentum) {
  TestWorld world(no_gravity);
  const Body light = world.add(Shape::ball(0.5f), {.velocity = vec(8), .mass = 1}, {.restitution = 0.5f});
  const Body heavy = world.add(Shape::ball(0.5f), {.position = at(3), .mass = 3});
  world.run(1);
  EXPECT_NEAR(light.velocity().x, -1, 0.01);
  EXPECT_NEAR(heavy.velocity().x, 3, 0.01);
  EXPECT_NEAR(world.momentum().x, 8, 1e-4);
}

}  // namespace
}  // namespace tumble::test
