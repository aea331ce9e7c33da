// What each type of joint holds, against closed forms.
#include "support/joints.hpp"

namespace tumble::test {
namespace {

TEST(FixedJoint, HoldsACantileverAndReportsItsLoad) {
  TestWorld world;
  const Body beam = add_weight(world, at(2), 3, 0.5f);
  const Joint joint = world.add_joint({.type = JointType::Fixed, .b = beam, .anchor = at(0)});
  world.run(2);
  EXPECT_LT(distance(beam.position(), at(2)), 1e-3);
  EXPECT_NEAR(length(joint.force() - vec(0, 3 * g)), 0, 0.03);
  EXPECT_NEAR(z_of(joint.torque()), 6 * g, 0.06);
  EXPECT_FALSE(beam.awake());
}

TEST(FixedJoint, MakesTwoBodiesMoveAsOne) {
  TestWorld world(weightless);
  const Body a = add_weight(world, at(-1)), b = add_weight(world, at(1));
  world.add_joint({.type = JointType::Fixed, .a = a, .b = b});
  b.apply_impulse(vec(0, 4));
  world.run(2);
  EXPECT_NEAR(spin_of(a), 1, 0.01);
  EXPECT_NEAR(spin_of(b), 1, 0.01);
  EXPECT_NEAR(length(world.momentum() - vec(0, 4)), 0, 1e-3);
}

TEST(FixedJoint, WithASpringSagsByItsFrequency) {
  TestWorld world(sleepless);
  const Body body = add_weight(world, at(0), 7);
  const Joint joint =
      world.add_joint({.type = JointType::Fixed, .b = body, .spring = JointSpring{.hertz = 1, .damping_ratio = 1}});
  run_with(world, 4, [&] { body.apply_torque(about_z(4)); });
  EXPECT_NEAR(body.position().y, -g / (4 * pi * pi), 1e-3);
  EXPECT_NEAR(z_of(body.rotation().angle()), 1 / (pi * pi), 1e-3);
  EXPECT_NEAR(joint.force().y, 7 * g, 0.1);
}

TEST(HingeJoint, SwingsWithThePeriodOfAPhysicalPendulum) {
  for (const std::optional<JointLimits> limits : {std::optional<JointLimits>(), std::optional(JointLimits{-1, 1})}) {
    TestWorld world(sleepless);
    const Body bob = add_weight(world, at(2 * std::sin(0.05), -2 * std::cos(0.05)), 1, 0.5f);
    world.add_joint({.b = bob, .anchor = at(0), .limits = limits});
    const Oscillation swing = watch_oscillation(world, 12, [&] { return float(bob.position().x); });
    EXPECT_NEAR(swing.period, 2 * pi * std::sqrt(4.5f / (2 * g)), 0.005);
    EXPECT_NEAR(swing.last_peak, 0.1, 0.001);
  }
}

TEST(HingeJoint, CountsWholeTurnsAtAnySpeed) {
  for (const float spin : {-7.0f, 250.0f}) {
    TestWorld world(weightless);
    const Body wheel = add_weight(world);
    wheel.set_rotation(Rotation::from_angle(about_z(2.5f)));
    wheel.set_angular_velocity(about_z(spin));
    const Joint joint = world.add_joint({.b = wheel});
    world.run(1);
    EXPECT_NEAR(joint.angle(), spin, std::abs(spin) * 0.01);
    EXPECT_NEAR(joint.angular_speed(), spin, 0.01);
    const float angle = joint.angle();
    joint.set_limits(JointLimits{});
    EXPECT_NEAR(joint.angle(), angle, 1e-4);
    joint.set_limits({});
    EXPECT_NEAR(joint.angle(), angle, 1e-4);
  }
}

TEST(HingeJoint, FollowsAKinematicBody) {
  TestWorld world(weightless);
  const Body table = world.add_body({.type = BodyType::Kinematic, .velocity = vec(1), .angular_velocity = about_z(1)});
  const Body rider = add_weight(world, at(2));
  const Joint joint = world.add_joint({.a = table, .b = rider, .anchor = at(1), .motor = JointMotor{}});
  world.run(3);
  EXPECT_LT(anchor_gap(joint), 1e-3);
  EXPECT_NEAR(spin_of(rider), 1, 1e-3);
  EXPECT_NEAR(joint.angle(), 0, 0.01);
}

TEST(SliderJoint, RunsDownItsAxisWithoutTurning) {
  TestWorld world;
  const Body body = add_weight(world, at(0, 1), 2);
  const Joint joint = world.add_joint({.type = JointType::Slider, .b = body, .anchor = at(0), .axis = vec(3, -4)});
  world.run(1);
  EXPECT_NEAR(joint.speed(), 0.8 * g, 0.01);
  EXPECT_NEAR(joint.offset(), 0.4 * g, 0.03);
  EXPECT_NEAR(joint.angle(), 0, 1e-3);
  EXPECT_NEAR(length(joint.force()), 2 * g * 0.6, 0.05);
}

TEST(SliderJoint, MayLeaveRotationFree) {
  TestWorld world;
  const Body body = add_weight(world);
  body.set_angular_velocity(about_z(2));
  world.add_joint({.type = JointType::Slider, .b = body, .lock_rotation = false});
  world.run(1);
  EXPECT_NEAR(spin_of(body), 2, 1e-4);
  EXPECT_NEAR(body.position().y, 0, 1e-3);
}

TEST(SliderJoint, OnATurningRodThrowsABeadOutAsCosh) {
  TestWorld world(weightless);
  const Body rod = world.add_body({.type = BodyType::Kinematic, .angular_velocity = about_z(1)});
  const Body bead = add_weight(world, at(1));
  bead.set_velocity(vec(0, 1));
  const Joint joint = world.add_joint({.type = JointType::Slider, .a = rod, .b = bead});
  world.run(2);
  EXPECT_NEAR(1 + joint.offset(), std::cosh(2), 0.04);
}

TEST(GrooveJoint, StopsAtEitherEnd) {
  for (const float push : {-3.0f, 3.0f}) {
    TestWorld world;
    const Body pin = add_weight(world);
    pin.set_velocity(vec(push));
    const Joint joint = world.add_joint({.type = JointType::Groove, .b = pin, .from = at(-1), .to = at(2)});
    world.run(1);
    EXPECT_LT(distance(pin.position(), at(push < 0 ? -1 : 2)), 1e-3);
    EXPECT_NEAR(joint.offset(), push < 0 ? 0 : 3, 1e-3);
  }
}

TEST(DistanceJoint, CarriesTheCentripetalForce) {
  TestWorld world(weightless);
  const Body stone = add_weight(world, at(2), 3);
  stone.set_velocity(vec(0, 2));
  const Joint joint = world.add_joint({.type = JointType::Distance, .b = stone});
  world.run(1);
  EXPECT_NEAR(joint.offset(), 2, 1e-3);
  EXPECT_NEAR(length(joint.force()), 6, 0.06);
}

TEST(DistanceJoint, ARopeLetsABodyFallThroughItsAnchorAndDoesNotBounce) {
  TestWorld world(sleepless);
  const Body stone = add_weight(world, at(0, 1));
  world.add_joint({.type = JointType::Distance, .b = stone, .limits = JointLimits{0, 2}});
  world.run(0.7f);
  EXPECT_NEAR(stone.velocity().y, -0.7 * g, 1e-3);
  world.run(0.1f);
  run_with(world, 1, [&] { ASSERT_NEAR(stone.position().y, -2, 2e-3); });
}

TEST(GearJoint, SharesMomentumByItsRatioAndKeepsItsPhase) {
  TestWorld world(weightless);
  const Body a = add_weight(world, at(-1)), b = add_weight(world, at(1));
  const Joint first = world.add_joint({.b = a}), second = world.add_joint({.b = b});
  const Joint gear = world.add_joint({.type = JointType::Gear, .a = a, .b = b, .ratio = -2, .phase = 0.5f});
  a.apply_angular_impulse(about_z(25));
  world.run(20);
  EXPECT_NEAR(spin_of(a), 5, 1e-3);
  EXPECT_NEAR(second.angle(), -2 * first.angle() + 0.5, 1e-3);
  EXPECT_NEAR(gear.angle(), 0.5, 1e-4);
}

TEST(RatchetJoint, FallsBackToTheLastTooth) {
  for (const float sign : {-1.0f, 1.0f}) {
    TestWorld world(weightless);
    const Body wheel = add_weight(world);
    const Joint joint =
        world.add_joint({.type = JointType::Ratchet, .b = wheel, .phase = 0.1f * sign, .step = 0.5f * sign});
    wheel.set_angular_velocity(about_z(sign * std::sqrt(4 * 7.4f)));
    run_with(world, 5, [&] { wheel.apply_torque(about_z(-2 * sign)); });
    EXPECT_NEAR(joint.angle(), 7.1 * sign, 1e-3);
    EXPECT_NEAR(z_of(joint.torque()), 2 * sign, 1e-3);
  }
}

TEST(RatchetJoint, HoldsOnTheToothThatItStartsOn) {
  TestWorld world(weightless);
  const Body wheel = add_weight(world);
  wheel.set_rotation(Rotation::from_angle(about_z(1.234f)));
  const Joint joint = world.add_joint({.type = JointType::Ratchet, .b = wheel, .step = 0.5f});
  run_with(world, 1, [&] { wheel.apply_torque(about_z(-2)); });
  EXPECT_NEAR(joint.angle(), 0, 1e-3);
}

TEST(WheelJoint, SagsOnItsSuspensionWhileItsMotorTurnsIt) {
  TestWorld world;
  const Body wheel = add_weight(world, at(0), 2);
  const Joint joint = world.add_joint({.type = JointType::Wheel,
                                       .b = wheel,
                                       .suspension_axis = vec(3, 4),
                                       .motor = JointMotor{3, 10},
                                       .spring = JointSpring{100, 20}});
  world.run(4);
  EXPECT_NEAR(joint.offset(), -2 * g * 0.8 / 100, 1e-3);
  EXPECT_NEAR(wheel.position().x, joint.offset() * 0.6, 1e-3);
  EXPECT_NEAR(joint.angular_speed(), 3, 1e-3);
  joint.set_limits(JointLimits{-0.1f, 0.1f});
  world.run(1);
  EXPECT_NEAR(joint.offset(), -0.1, 1e-3);
}

TEST(TargetJoint, DragsABodyByThePointThatWasGrabbed) {
  TestWorld world({.gravity = Vec{}});
  const Body body = add_weight(world, at(0), 50, 10);
  body.set_angular_damping(5);
  const Joint joint = world.add_joint({.type = JointType::Target, .b = body, .anchor = at(0.5)});
  world.run(1);
  ASSERT_FALSE(body.awake());
  joint.set_target(at(3, 2, 1));
  world.run(3);
  EXPECT_LT(distance(body.world_point(vec(0.5f)), at(3, 2, 1)), 2e-3);
}

TEST(TargetJoint, PullsTheSameWhicheverWayTheWorldsAxesLie) {
  const auto pulled = [](const Rotation& turn) {
    TestWorld world(weightless);
    const Body body = world.add(Shape::box(vec(2, 0.3f, 0.3f)), {.rotation = turn});
    world
        .add_joint({.type = JointType::Target,
                    .b = body,
                    .anchor = body.world_point(vec(1)),
                    .spring = JointSpring{.hertz = 0.5f}})
        .set_target(body.world_point(vec(2, 2)));
    world.run(1);
    return inverse(turn) * (body.position() - Position{});
  };
  EXPECT_LT(length(pulled({}) - pulled(Rotation::from_angle(about_z(0.7f)))), 1e-3);
}

TEST(TargetJoint, PullsNoHarderThanItsMaximumForce) {
  TestWorld world(weightless);
  const Body body = add_weight(world, at(0), 2);
  world.add_joint({.type = JointType::Target, .b = body, .max_force = 10}).set_target(at(30, 40));
  world.run(1);
  EXPECT_LT(length(body.velocity() - vec(3, 4)), 0.02);
}

TEST(PulleyJoint, AcceleratesAsAtwoodsMachineAndGoesSlack) {
  TestWorld world;
  const Body a = add_weight(world, at(-1), 3), b = add_weight(world, at(1), 2);
  const Joint joint = world.add_joint(
      {.type = JointType::Pulley, .a = a, .b = b, .ratio = 2, .pulley_a = at(-1, 10), .pulley_b = at(1, 10)});
  world.run(1);
  const float acceleration = g * (3 - 2 / 2.0f) / (3 + 2 / 4.0f);
  EXPECT_NEAR(a.velocity().y, -acceleration, 0.01);
  EXPECT_NEAR(b.velocity().y, acceleration / 2, 0.01);
  EXPECT_NEAR(joint.offset(), 30, 1e-3);
  a.set_velocity(vec(0, 5));
  world.run(0.1f);
  EXPECT_EQ(length(joint.force()), 0);
}

TEST(Joints, TheTopOfAChainReportsAllThatHangsFromIt) {
  TestWorld world(sleepless);
  Body above;
  for (int link = 0; link <= 20; ++link) {
    const Body body =
        world.add(Shape::ball(0.1f),
                  {.position = at(0, -0.25 * (link + 0.5)), .mass = link < 20 ? 0.1f : 50.0f, .linear_damping = 2});
    world.add_joint({.type = pivot, .a = above, .b = body, .anchor = at(0, -0.25 * link)});
    above = body;
  }
  world.run(10);
  EXPECT_NEAR(world.joints().front().force().y, 520, 2);
}

}  // namespace
}  // namespace tumble::test
