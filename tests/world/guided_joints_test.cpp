// Paths, racks, and the drives and cones of ball joints, against closed forms.
#include "support/joints.hpp"
#include "support/random.hpp"

namespace tumble::test {
namespace {

std::vector<Vec> circle(float radius, int count) {
  std::vector<Vec> points;
  for (int i = 0; i < count; ++i)
    points.push_back(vec(float(std::sin(2 * pi * i / count)), float(-std::cos(2 * pi * i / count))) * radius);
  return points;
}

TEST(PathJoint, SwingsABeadLikeAPendulum) {
  for (const float radius : {0.3f, 2.0f, 10.0f}) {
    for (const float mass : {0.01f, 1000.0f}) {
      TestWorld world(sleepless);
      const Body bead = add_weight(world, at(0, -radius), mass);
      bead.set_velocity(vec(0.1f * std::sqrt(g * radius)));
      world.add_joint(
          {.type = JointType::Path, .b = bead, .lock_rotation = false, .path = circle(radius, 64), .path_loop = true});
      const Oscillation swing =
          watch_oscillation(world, 8 * std::sqrt(radius), [&] { return float(bead.position().x); });
      EXPECT_NEAR(swing.period / (2 * pi * std::sqrt(radius / g)), 1, 0.01);
      EXPECT_NEAR(swing.last_peak / radius, 0.1, 0.005);
    }
  }
}

TEST(PathJoint, TakesACartRoundALoopAndGainsNoEnergy) {
  for (const double hertz : {30, 60, 240}) {
    TestWorld world({.time_step = 1 / hertz, .sleep = false});
    const Body cart = add_weight(world, at(0, -5), 100, 10);
    cart.set_velocity(vec(18));
    cart.set_angular_velocity(about_z(3.6f));
    const Joint joint = world.add_joint({.type = JointType::Path, .b = cart, .path = circle(5, 24), .path_loop = true});
    const double start = world.kinetic_energy() + world.potential_energy();
    for (int step = 0; step < 5 * hertz; ++step) {
      world.step();
      ASSERT_NEAR(distance(cart.position(), {}), 5, 0.01);
      ASSERT_NEAR(dot(cart.world_vector(vec(0, -1)), cart.position() - at(0)), 5, 0.01);
      ASSERT_LT(world.kinetic_energy() + world.potential_energy(), start + 0.02 * 16200);
    }
    // A bend takes the square of the angle turned in each substep: about 12,000 J × (3 rad/s)² × 5 s × the substep.
    EXPECT_GT(world.kinetic_energy() + world.potential_energy(), start - 12000 * 9 * 5 / (4 * hertz));
    EXPECT_NEAR(joint.speed(), length(cart.velocity()), 0.1);
  }
}

TEST(PathJoint, IsDrivenAlongItAndStopsAtItsEnd) {
  TestWorld world;
  const Body cart = add_weight(world, at(0, -2));
  std::vector<Vec> half = circle(2, 32);
  half.resize(17);
  const Joint joint = world.add_joint({.type = JointType::Path, .b = cart, .motor = JointMotor{2, 100}, .path = half});
  world.run(1);
  EXPECT_NEAR(joint.offset(), 2, 0.03);
  world.run(4);
  EXPECT_NEAR(joint.offset(), 2 * pi, 0.02);
  EXPECT_LT(distance(cart.position(), at(0, 2)), 0.01);
  joint.set_motor(JointMotor{.position = float(pi)});
  world.run(2);
  EXPECT_LT(distance(cart.position(), at(2)), 0.02);
}

TEST(PathJoint, KeepsMomentumOnABodyThatMoves) {
  TestWorld world(weightless);
  const Body ring = add_weight(world, {}, 3, 5), bead = add_weight(world, at(0, -1));
  bead.set_velocity(vec(2));
  world.add_joint({.type = JointType::Path, .a = ring, .b = bead, .path = circle(1, 12), .path_loop = true});
  world.run(5);
  EXPECT_LT(length(world.momentum() - vec(2)), 1e-3);
  EXPECT_NEAR(z_of(world.angular_momentum()), 2, 0.03);
}

TEST(RackAndPinion, SharesATorqueByTheClosedForm) {
  for (const float ratio : {0.05f, 0.5f, -2.0f}) {
    for (const float mass : {0.1f, 500.0f}) {
      TestWorld world(weightless);
      const Body rack = add_weight(world, at(0, -std::abs(ratio)), mass), pinion = add_weight(world, {}, 1, 2);
      world.add_joint({.type = JointType::Slider, .b = rack});
      const Joint axle = world.add_joint({.b = pinion});
      world.add_joint({.type = JointType::RackAndPinion, .a = rack, .b = pinion, .ratio = ratio});
      run_with(world, 3, [&] { pinion.apply_torque(about_z(4)); });
      EXPECT_NEAR(spin_of(pinion) * (2 + mass * ratio * ratio), 12, 0.02);
      EXPECT_NEAR(rack.position().x, ratio * axle.angle(), 1e-3);
    }
  }
}

TEST(Servo, KeepsUpWithAGoalWhoseSpeedItKnows) {
  for (const double hertz : {30, 60, 240}) {
    TestWorld world({.time_step = 1 / hertz});
    const Joint joint = world.add_joint({.b = add_weight(world)});
    for (int step = 1; step <= hertz; ++step) {
      joint.set_motor(JointMotor{.position = float(3 * step / hertz), .position_speed = 3});
      world.step();
    }
    EXPECT_NEAR(joint.angle(), 3, 0.005) << hertz;
  }
}

#if TUMBLE_DIMENSIONS == 3
TEST(BallJoint, GoesToAnOrientationByMotorOrSpring) {
  core::in3d::Random random(1);
  for (int count = 0; count < 20; ++count) {
    TestWorld world(weightless);
    const Body body = add_weight(world, {}, 1, count % 3 == 0 ? 0.01f : 30);
    JointOptions options{.type = JointType::Ball,
                         .b = body,
                         .frame_b = LocalPose{},
                         .orientation = Rotation::from_angle(random.direction() * 2.2f)};
    if (count % 2 == 0)
      options.motor = JointMotor{.max_force = 500};
    else
      options.spring = JointSpring{.hertz = 2, .damping_ratio = 1};
    world.add_joint(options);
    world.run(4);
    EXPECT_LT(length((inverse(*options.orientation) * body.rotation()).angle()), 0.005) << count;
  }
}

TEST(BallJoint, StopsOnTheEllipseOfItsCone) {
  for (const double bearing : {0.0f, 0.6f, pi / 2, 2.5f, pi}) {
    TestWorld world(weightless);
    const Body body = world.add_body({.angular_damping = 5});
    world.add_joint({.type = JointType::Ball,
                     .b = body,
                     .frame_b = LocalPose{},
                     .cone = 1,
                     .twist = JointLimits{0, 0},
                     .cone_z = 0.3f});
    run_with(world, 4, [&] { body.apply_torque(Vec{0, float(std::cos(bearing)), float(std::sin(bearing))} * 10); });
    const Vec swing = body.rotation().angle();
    EXPECT_NEAR(std::hypot(swing.y, swing.z / 0.3), 1, 0.01) << bearing;
  }
}
#endif

}  // namespace
}  // namespace tumble::test
