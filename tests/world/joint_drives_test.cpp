// Limits, motors, springs, and joints that give way or break.
#include "support/joints.hpp"

namespace tumble::test {
namespace {

TEST(JointLimits, StopALongLeverDeadAndMayBeOpenOnOneSide) {
  TestWorld world(weightless);
  const Body lever = add_weight(world, at(3), 1, 0.01f);
  const Joint joint = world.add_joint({.b = lever, .anchor = at(0), .limits = JointLimits{.upper = 1}});
  lever.apply_impulse(vec(0, 15));
  run_with(world, 1, [&] { ASSERT_LT(joint.angle(), 1.002); });
  EXPECT_NEAR(joint.angle(), 1, 0.01);
  EXPECT_NEAR(joint.angular_speed(), 0, 0.01);
  lever.apply_impulse(lever.world_vector(vec(0, -6)));
  world.run(5);
  EXPECT_LT(joint.angle(), -8);
}

TEST(JointLimits, LieBeyondWholeTurnsAndHoldAnyMotor) {
  TestWorld world({.gravity = Vec{}});
  const Body wheel = add_weight(world);
  const Joint joint = world.add_joint(
      {.type = JointType::RotaryLimit, .b = wheel, .limits = JointLimits{-1, 14}, .motor = JointMotor{10}});
  world.run(3);
  EXPECT_NEAR(joint.angle(), 14, 1e-3);
  EXPECT_FALSE(wheel.awake());
}

TEST(JointSlack, LetsABodyFallFreelyAndThenSagsByHooke) {
  for (const int hertz : {30, 60, 240}) {
    for (const float mass : {0.01f, 1.0f, 500.0f}) {
      for (const float rate : {5.0f, 40.0f, 3000.0f}) {
        for (const JointType type : {JointType::Spring, JointType::Slider}) {
          SCOPED_TRACE(testing::Message() << hertz << " Hz, " << mass << " kg, " << rate << " rad/s");
          TestWorld world({.time_step = 1.0 / hertz, .sleep = false});
          const Body jumper = add_weight(world, at(0, -1), mass);
          const bool cord = type == JointType::Spring;
          JointOptions options{.type = type, .b = jumper};
          options.spring = {.stiffness = mass * rate * rate, .damping = mass * rate};
          options.spring->slack = cord ? JointLimits{0, 4} : JointLimits{.lower = -3};
          if (!cord) options.axis = vec(0, 1);
          world.add_joint(options);
          world.run(0.5f);
          EXPECT_NEAR(jumper.velocity().y, -g / 2, 1e-3);
          run_with(world, 12, [&] { ASSERT_LT(jumper.position().y, -1); });
          EXPECT_NEAR(jumper.position().y, -4 - g / (rate * rate), 2e-3);
        }
      }
    }
  }
}

TEST(JointSlack, ThrowsAWheelBackFromEitherEndWithNoMoreEnergy) {
  for (const float stiffness : {100.0f, 1e4f, 1e8f}) {
    TestWorld world(weightless);
    const Body wheel = add_weight(world);
    const Joint joint =
        world.add_joint({.b = wheel, .spring = JointSpring{.stiffness = stiffness, .slack = JointLimits{-1, 2}}});
    wheel.set_angular_velocity(about_z(4));
    const float reach = 4 / std::sqrt(stiffness) + 0.02f;
    run_with(world, 10, [&] {
      ASSERT_LT(std::abs(joint.angle() - 0.5f), 1.5f + 1.1f * reach);
      ASSERT_LT(std::abs(spin_of(wheel)), 4.1f);
    });
    const double stretch = std::max(std::abs(joint.angle() - 0.5) - 1.5, 0.0);
    EXPECT_GE(world.kinetic_energy() + stiffness / 2 * stretch * stretch, stiffness == 100 ? 7 : 0);
  }
}

TEST(JointMotor, GainsSpeedAtTorqueOverInertiaAboutTheHinge) {
  TestWorld world(weightless);
  const Body lever = add_weight(world, at(2), 1, 0.01f);
  const Joint joint = world.add_joint({.b = lever, .anchor = at(0), .motor = JointMotor{2, 4.01f}});
  world.run(1);
  EXPECT_NEAR(joint.angular_speed(), 1, 0.005);
  EXPECT_NEAR(z_of(joint.torque()), 4.01, 1e-3);
  world.run(2);
  EXPECT_NEAR(joint.angular_speed(), 2, 1e-3);
}

TEST(JointMotor, TurnsBothBodiesAndKeepsTheirMomentum) {
  TestWorld world(weightless);
  const Body a = add_weight(world, at(0), 1, 3), b = add_weight(world, at(5));
  world.add_joint({.type = JointType::Motor, .a = a, .b = b, .motor = JointMotor{4, 10}});
  world.run(1);
  EXPECT_NEAR(spin_of(a), -1, 1e-3);
  EXPECT_NEAR(spin_of(b), 3, 1e-3);
}

TEST(JointMotor, AsABrakeHoldsALeverWithoutCreeping) {
  TestWorld world(sleepless);
  const Joint joint =
      world.add_joint({.b = add_weight(world, at(2), 1, 0.01f), .anchor = at(0), .motor = JointMotor{0, 21}});
  world.run(30);
  EXPECT_NEAR(joint.angle(), 0, 1e-3);
}

TEST(JointMotor, GoesToAPositionWithinItsSpeedAndDoesNotOvershoot) {
  for (const JointType type : {JointType::Hinge, JointType::Slider, JointType::Motor}) {
    TestWorld world;
    const Body body = add_weight(world);
    body.set_gravity_scale(0);
    const Joint joint = world.add_joint({.type = type, .b = body, .motor = JointMotor{4, 10, 9}});
    const auto position = [&] { return type == JointType::Slider ? joint.offset() : joint.angle(); };
    run_with(world, 5, [&] {
      ASSERT_LT(position(), 9.002);
      ASSERT_LT(joint.speed() + joint.angular_speed(), 4.001);
    });
    EXPECT_NEAR(position(), 9, 1e-3);
    EXPECT_FALSE(body.awake());
  }
}

TEST(JointMotor, WindsUpAWinch) {
  TestWorld world;
  const Joint joint = world.add_joint(
      {.type = JointType::Distance, .b = add_weight(world, at(0, -5), 2), .motor = JointMotor{-1, 100}});
  world.run(2);
  EXPECT_NEAR(joint.offset(), 3, 0.02);
  EXPECT_NEAR(joint.force().y, 2 * g, 0.01);
}

TEST(JointMotor, IsNotPutToSleepHoweverSlow) {
  TestWorld world;
  const Joint joint = world.add_joint({.b = world.add(cube(1)), .motor = JointMotor{0.002f, 100}});
  world.run(5);
  EXPECT_NEAR(joint.angle(), 0.01, 1e-4);
}

TEST(JointSpring, KeepsItsPeriodAndItsAmplitude) {
  for (const float stiffness : {20.0f, 600.0f}) {
    TestWorld world(weightless);
    const Joint joint = world.add_joint({.type = JointType::Spring,
                                         .b = add_weight(world, at(2.5), 2),
                                         .spring = JointSpring{.stiffness = stiffness, .rest = 2}});
    const Oscillation swing = watch_oscillation(world, 20, [&] { return joint.offset() - 2; });
    EXPECT_NEAR(swing.period / (2 * pi * std::sqrt(2 / stiffness)), 1, 1e-3);
    EXPECT_NEAR(swing.last_peak, 0.5, 0.01);
  }
}

TEST(JointSpring, DecaysAtItsDamping) {
  TestWorld world(weightless);
  const Joint joint =
      world.add_joint({.type = JointType::RotarySpring,
                       .b = add_weight(world, at(0), 1, 2),
                       .spring = JointSpring{.stiffness = 2 * (4 * pi * pi + 0.25f), .damping = 2, .rest = 8}});
  world.run(3);
  EXPECT_NEAR(joint.angle(), 8 - 8 * std::exp(-1.5), 0.02);
}

TEST(JointSpring, InHertzSwingsAlikeWhateverTheMassAndLever) {
  for (const float mass : {0.01f, 500.0f}) {
    TestWorld world(weightless);
    const Joint joint = world.add_joint({.b = add_weight(world, at(1), mass, mass / 10),
                                         .anchor = at(0),
                                         .start_angle = 0.1f,
                                         .spring = JointSpring{.hertz = 2}});
    const Oscillation swing = watch_oscillation(world, 5, [&] { return joint.angle(); });
    EXPECT_NEAR(swing.period, 0.5, 0.002);
    EXPECT_NEAR(swing.last_peak, 0.1, 0.005);
  }
}

TEST(JointSpring, SagsByHookesLawHoweverStiff) {
  for (const float stiffness : {1e2f, 1e4f, 1e6f, 1e12f}) {
    TestWorld world(sleepless);
    const Joint joint = world.add_joint(
        {.type = JointType::Spring, .b = add_weight(world, at(0, -1)), .spring = JointSpring{stiffness, 15}});
    world.run(4);
    EXPECT_NEAR(joint.offset(), 1 + g / stiffness, 1e-5);
    EXPECT_NEAR(joint.speed(), 0, 1e-3);
  }
}

TEST(JointStrength, GivesWayAtItsMaximumForce) {
  for (const JointType type : {pivot, JointType::Fixed, JointType::Distance, JointType::Slider}) {
    TestWorld world;
    const Body weak = add_weight(world, at(0, -1), 2), strong = add_weight(world, at(0, -1), 2);
    const Joint joint = world.add_joint({.type = type, .b = weak, .max_force = 15});
    world.add_joint({.type = type, .b = strong, .max_force = 21});
    world.run(1);
    EXPECT_NEAR(weak.velocity().y, -2.5, 0.01);
    EXPECT_NEAR(joint.force().y, 15, 0.01);
    EXPECT_NEAR(strong.position().y, -1, 1e-3);
  }
}

TEST(JointStrength, BendsAtItsMaximumTorqueAndStillHoldsThePoint) {
  TestWorld world(weightless);
  const Body body = add_weight(world, at(1));
  const Joint joint = world.add_joint({.type = JointType::Fixed, .b = body, .anchor = at(0), .max_torque = 3});
  run_with(world, 1, [&] { body.apply_torque(about_z(5)); });
  EXPECT_NEAR(spin_of(body), 1, 0.02);
  EXPECT_LT(anchor_gap(joint), 2e-3);
}

TEST(JointStrength, ComesBackOnceTheLoadIsGone) {
  TestWorld world(weightless);
  const Body body = add_weight(world);
  const Joint joint = world.add_joint({.type = pivot, .b = body, .max_force = 10});
  body.set_velocity(vec(3, 4));
  world.run(0.5f);
  EXPECT_NEAR(anchor_gap(joint), 1.25, 0.03);
  world.run(3);
  EXPECT_LT(anchor_gap(joint), 1e-3);
}

TEST(JointStrength, BreaksAboveItsForceOrTorque) {
  TestWorld world;
  const auto cantilever = [&](float force, float torque) {
    return world.add_joint({.type = JointType::Fixed,
                            .b = add_weight(world, at(2)),
                            .anchor = at(0),
                            .break_force = force,
                            .break_torque = torque});
  };
  const Joint holds = cantilever(1.1f * g, 2.2f * g), by_force = cantilever(0.9f * g, infinity),
              by_torque = cantilever(infinity, 1.9f * g);
  const Joint pin = world.add_joint({.type = pivot, .b = add_weight(world), .break_force = 5 * g});
  world.run(2);
  EXPECT_TRUE(holds && pin);
  EXPECT_FALSE(by_force || by_torque);
  pin.b().apply_impulse(vec(1));
  world.step();
  EXPECT_FALSE(pin);
}

}  // namespace
}  // namespace tumble::test
