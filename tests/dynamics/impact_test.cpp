// Hits that a straight line from the start of the step does not foresee: turning, struck and rebounding bodies.
#include "support/random.hpp"
#include "support/scenes.hpp"

namespace tumble::test {
namespace {

using core::TUMBLE_DIM::Random;

const ColliderOptions elastic{.friction = 0, .restitution = 1};

TEST(Impact, BatSendsABallOffAtTwiceItsOwnSpeedAndSquareToItsFace) {
  Random random(1);
  for (int trial = 0; trial < 60; ++trial) {
    const float size = trial % 3 == 0 ? 0.2f : trial % 3 == 1 ? 1 : 5, rate = random.between(10, 60);
    const float angle = random.between(0.2f, 1.4f), reach = size * random.between(0.5f, 0.9f);
    TestWorld world({.gravity = Vec{}, .time_step = trial % 2 == 0 ? 1.0 / 60 : 1.0 / 40});
    const Body bat =
        world.add_body({.type = BodyType::Kinematic, .angular_velocity = about_z(rate), .local_center_of_mass = Vec{}});
    bat.add_collider(Shape::box(vec(1, 0.04, 0.4) * size),
                     {.position = vec(size / 2), .friction = 0, .restitution = 1});
    const Body ball = world.add(Shape::ball(0.04f * size),
                                {.position = at(reach * std::cos(angle), reach * std::sin(angle))}, elastic);
    while (ball.velocity() == Vec{} && world.step_count() < 20) world.step();
    const float struck_at = angle - std::asin(0.06f * size / reach),
                speed = 2 * rate * reach * std::cos(angle - struck_at);
    EXPECT_LT(length(ball.velocity() - vec(-std::sin(struck_at), std::cos(struck_at)) * speed), 0.02f * speed) << trial;
  }
}

TEST(Impact, FlipperThatStartsWithinTheStepNeverMisses) {
  Random random(2);
  for (int trial = 0; trial < 60; ++trial) {
    TestWorld world(no_gravity);
    const Body flipper = world.add_body({.mass = 0.1f});
    flipper.add_collider(Shape::box(vec(0.08, 0.01, 0.05)), {.position = vec(0.04)});
    JointOptions hinge{.type = JointType::Hinge, .b = flipper, .anchor = at(0)};
    if (dimensions == 3) hinge.axis = vec(0, 0, 1);
    hinge.limits = JointLimits{0, 1};
    hinge.motor = JointMotor{.speed = random.between(30, 80), .max_force = 5};
    world.add_joint(hinge);
    const float reach = random.between(0.045f, 0.07f), angle = random.between(0.45f, 0.95f);
    const Body ball = world.add(
        Shape::ball(0.0135f),
        {.position = at(reach * std::cos(angle), reach * std::sin(angle)), .mass = 0.08f, .bullet = trial % 2 == 0});
    world.run(0.1f);
    EXPECT_GT(ball.velocity().y, 0.3f) << trial;
  }
}

TEST(Impact, StruckBallHandsItsMomentumToALooseBoardAwakeOrAsleep) {
  Random random(3);
  for (int trial = 0; trial < 60; ++trial) {
    TestWorld world(no_gravity);
    const float speed = random.between(15, 120), mass = trial % 3 == 0 ? 0.5f : 30;
    const Body ball = world.add(Shape::ball(0.05f), {.mass = 0.1f}, elastic);
    world.add(Shape::ball(0.05f), {.position = at(-random.between(1, 2)), .velocity = vec(speed), .mass = 0.1f},
              elastic);
    const Body board = world.add(Shape::box(vec(0.02, 2, 2)),
                                 {.position = at(random.between(0.15f, 0.45f)), .mass = mass, .awake = trial % 2 == 0},
                                 {.events = true});
    int begins = 0;
    world.on_contact_begin([&](const ContactEvent& /*hit*/) { ++begins; }, {.body = board});
    for (int step = 0; step < 20; ++step) {
      world.step();
      ASSERT_LT(ball.position().x, board.position().x) << trial;
    }
    EXPECT_NEAR(board.velocity().x, 0.2f * speed / (0.1f + mass), 0.01f * speed / mass) << trial;
    EXPECT_NEAR(world.momentum().x, 0.1f * speed, 1e-3f * speed) << trial;
    EXPECT_EQ(begins, 1) << trial;
  }
}

TEST(Impact, BallThatIsStruckAtAWallLosesNoTime) {
  for (const float wall : {0.3f, 0.5f, 0.7f}) {
    TestWorld world({.gravity = Vec{}, .substeps = 32});
    world.add(Shape::box(vec(0.02, 4, 4)), {.type = BodyType::Static, .position = at(wall + 0.06)}, elastic);
    const Body ball = world.add(Shape::ball(0.05f), {.mass = 1}, elastic);
    // It strikes at 45 degrees, so it is out of the way when the ball comes back.
    const float aside = 0.1f * std::sqrt(0.5f), speed = 60;
    world.add(Shape::ball(0.05f), {.position = at(-aside - 0.02, -aside), .velocity = vec(2 * speed), .mass = 1},
              elastic);
    world.step();
    EXPECT_NEAR(ball.velocity().x, -speed, 0.01f * speed);
    EXPECT_NEAR(ball.position().y, speed * step_seconds, 0.05f);
    EXPECT_NEAR(ball.position().x, 2 * wall - speed * step_seconds, 0.1f);
  }
}

TEST(Impact, ThrownPolesGainNoEnergy) {
  Random random(4);
  for (int trial = 0; trial < 60; ++trial) {
    TestWorld world;
    world.add_ground();
    const float thickness = random.between(0.02f, 0.1f), height = random.between(0.5f, 3);
    world.add(trial % 2 == 0 ? Shape::box(vec(thickness, height, thickness)) : Shape::capsule(thickness / 2, height),
              {.position = at(0, height + 1),
               .rotation = random.rotation(),
               .velocity = random.vec(10) - vec(0, 8),
               .angular_velocity = random.angular(15)});
    const double start = world.kinetic_energy() + world.potential_energy();
    for (int step = 0; step < 120; ++step) {
      world.step();
      ASSERT_LT(world.kinetic_energy() + world.potential_energy(), 1.02 * start) << trial;
    }
  }
}

}  // namespace
}  // namespace tumble::test
