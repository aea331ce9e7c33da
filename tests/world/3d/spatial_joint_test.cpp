// The joints that only space has, and the axes that the others gain there.
#include "support/joints.hpp"

namespace tumble::test {
namespace {

constexpr float degree = pi / 180;

TEST(BallJoint, ARodRestsOnItsConeFromAnyBearing) {
  for (float bearing = 0; bearing < 2 * pi; bearing += 0.55f) {
    const Vec lean{std::cos(bearing), 0, std::sin(bearing)};
    TestWorld world({.gravity = (lean * std::sin(60 * degree) + Vec{0, -0.5f, 0}) * g});
    const Body rod =
        world.add(Shape::capsule(0.05f, 1), {.position = {0, -0.5, 0}, .linear_damping = 1, .angular_damping = 1});
    world.add_joint({.type = JointType::Ball, .b = rod, .anchor = at(0), .axis = Vec{0, -1, 0}, .cone = 30 * degree});
    world.run(4);
    const Vec expected = lean * 0.5f + Vec{0, -std::cos(30 * degree), 0};
    EXPECT_LT(length(rod.world_vector({0, -1, 0}) - expected), 2e-3);
    EXPECT_FALSE(rod.awake());
  }
}

TEST(BallJoint, StopsItsTwistWhileSwungFarOver) {
  TestWorld world(weightless);
  const Body body = add_weight(world);
  const Joint joint = world.add_joint({.type = JointType::Ball, .b = body, .twist = JointLimits{-0.2f, 0.5f}});
  body.set_rotation(Rotation::from_angle({1.5f, 0, 0}));
  body.set_angular_damping(5);
  run_with(world, 1.5f, [&] {
    body.apply_local_torque({0, 0, 3});
    ASSERT_LT(joint.angle(), 0.502);
  });
  EXPECT_NEAR(joint.angle(), 0.5, 2e-3);
}

TEST(BallJoint, ItsSpringAndItsBrakeActAboutEveryAxis) {
  TestWorld world(weightless);
  const Body sprung = add_weight(world), braked = add_weight(world);
  world.add_joint({.type = JointType::Ball, .b = sprung, .spring = JointSpring{10, 6}});
  world.add_joint({.type = JointType::Ball, .b = braked, .motor = JointMotor{0, 2}});
  braked.set_angular_velocity({0.5f, -1, 0.7f});
  run_with(world, 5, [&] { sprung.apply_torque({3, 4, 0}); });
  EXPECT_LT(length(sprung.rotation().angle() - Vec{0.3f, 0.4f, 0}), 1e-3);
  EXPECT_LT(length(braked.angular_velocity()), 1e-4);
}

TEST(HingeJoint, ADoorHangsTrueOnAnyAxis) {
  TestWorld world(sleepless);
  const Body door = world.add(Shape::box({1, 2, 0.05f}), {.position = {0.5, 0, 0}, .mass = 20});
  const Joint joint = world.add_joint({.b = door, .anchor = at(0), .axis = Vec{0, 5, 0}, .motor = JointMotor{1, 50}});
  world.run(8);
  EXPECT_LT(length(door.world_vector({0, 1, 0}) - Vec{0, 1, 0}), 1e-3);
  EXPECT_NEAR(joint.angle(), 8, 0.1);
  EXPECT_NEAR(length(joint.torque()), 20 * g * 0.5, 0.5);
}

TEST(GearJoint, TurnsACornerAsABevelGear) {
  TestWorld world(weightless);
  const Body a = add_weight(world), b = add_weight(world, at(1));
  const Joint first = world.add_joint({.b = a, .axis = Vec{1, 0, 0}, .motor = JointMotor{2, 100}});
  const Joint second = world.add_joint({.b = b, .axis = Vec{0, 1, 0}});
  world.add_joint({.type = JointType::Gear, .a = a, .b = b, .axis = Vec{1, 0, 0}, .axis_b = Vec{0, 1, 0}, .ratio = 3});
  world.run(5);
  EXPECT_NEAR(second.angle(), 3 * first.angle(), 1e-3);
  EXPECT_NEAR(b.angular_velocity().y, 6, 1e-3);
}

TEST(SixAxisJoint, EachAxisIsFreeLimitedOrLocked) {
  for (size_t axis = 0; axis < 6; ++axis) {
    for (const std::optional<JointLimits> limits :
         {std::optional<JointLimits>(), std::optional(JointLimits{-1, 0.5f})}) {
      TestWorld world(weightless);
      JointOptions options{.type = JointType::SixAxis, .b = add_weight(world)};
      options.linear.fill(locked_axis);
      options.angular.fill(locked_axis);
      (axis < 3 ? options.linear : options.angular)[axis % 3] = {limits};
      world.add_joint(options);
      options.b.set_velocity(Vec::all(1));
      options.b.set_angular_velocity(Vec::all(1));
      world.run(2);
      Vec expected;
      expected[int(axis % 3)] = limits ? 0.5f : 2;
      EXPECT_LT(length(options.b.position() - Position{} - (axis < 3 ? expected : Vec{})), 5e-3) << axis;
      EXPECT_LT(length(options.b.rotation().angle() - (axis < 3 ? Vec{} : expected)), 5e-3) << axis;
    }
  }
}

TEST(SixAxisJoint, EachAxisHasItsOwnMotorAndSpring) {
  TestWorld world(sleepless);
  const Body body = add_weight(world);
  world.add_joint({.type = JointType::SixAxis,
                   .b = body,
                   .linear = {{{.motor = JointMotor{0, 50, 2}}, {.spring = JointSpring{100, 20}}, {JointLimits{1, 1}}}},
                   .angular = {locked_axis, {.motor = JointMotor{0, 50, 0.6f}}, {.motor = JointMotor{0, 50, -0.8f}}}});
  world.run(3);
  EXPECT_LT(distance(body.position(), {2, -0.1, 1}), 1e-3);
  EXPECT_LT(length(body.rotation().angle() - Vec{0, 0.6f, -0.8f}), 1e-3);
}

}  // namespace
}  // namespace tumble::test
