// Assemblies of joints, against statics and conservation laws.
#include <algorithm>

#include "math/algebra.hpp"
#include "support/scenes.hpp"

namespace tumble::test {
namespace {

JointOptions hinge(const Body& a, const Body& b, const Position& anchor) {
  JointOptions options{.type = JointType::Hinge, .a = a, .b = b, .anchor = anchor};
  if (dimensions == 3) options.axis = vec(0, 0, 1);
  return options;
}

Body add_link(TestWorld& world, int index, float mass) {
  return world.add(Shape::box(vec(0.5f, 0.1f, 0.1f)), {.position = at(0.25 + index / 2.0), .mass = mass},
                   {.group = -1});
}

TEST(Machine, AnArmOfBrakesOrServosStaysLevelAndReportsTheLoadsOfStatics) {
  for (const JointMotor& motor :
       {JointMotor{}, JointMotor{.position = 0}, JointMotor{.max_force = 1e5f, .position = 0}}) {
    TestWorld world({.sleep = false});
    Body last;
    std::vector<Joint> joints;
    for (int i = 0; i < 8; ++i) {
      const Body link = add_link(world, i, i == 7 ? 200 : 1);
      JointOptions options = hinge(std::exchange(last, link), link, at(i / 2.0));
      options.motor = motor;
      joints.push_back(world.add_joint(options));
    }
    world.run(3);
    EXPECT_NEAR(last.position().y, 0, 0.005);
    for (int i = 0; i < 8; ++i) {
      const float links = float(7 - i), torque = g * (links * links / 4 + 200 * (links / 2 + 0.25f));
      EXPECT_NEAR(joints[size_t(i)].force().y, g * (links + 200), 10) << i;
      EXPECT_NEAR(z_of(joints[size_t(i)].torque()), torque, 0.005 * torque) << i;
    }
  }
}

TEST(Machine, AnArmOfServosHoldsTenThousandTimesALinksMass) {
  TestWorld world({.sleep = false});
  Body last;
  for (int i = 0; i < 10; ++i) {
    const Body link = add_link(world, i, i == 9 ? 10000 : 1);
    JointOptions options = hinge(std::exchange(last, link), link, at(i / 2.0));
    options.motor = JointMotor{.position = 0};
    world.add_joint(options);
  }
  world.run(4);
  EXPECT_NEAR(last.position().y, 0, 0.2);
  EXPECT_LT(length(last.velocity()), 0.05f);
}

TEST(Machine, AnArmGivesOnlyAtTheJointThatIsTooWeak) {
  TestWorld world({.sleep = false});
  Body last;
  std::vector<Joint> joints;
  for (int i = 0; i < 6; ++i) {
    const Body link = add_link(world, i, 2);
    JointOptions options = hinge(std::exchange(last, link), link, at(i / 2.0));
    // Joint 3 bears 45 N m.
    options.motor = JointMotor{.max_force = i == 3 ? 30.0f : 1000};
    joints.push_back(world.add_joint(options));
  }
  world.run(0.2f);
  // The three links beyond it turn about it with an inertia of 4.505 kg m².
  EXPECT_NEAR(joints[3].angular_speed(), -0.2 * 15 / 4.505, 0.03);
  for (const size_t i : {0U, 1U, 2U, 4U, 5U}) EXPECT_NEAR(joints[i].angle(), 0, 1e-3) << i;
}

TEST(Machine, AFourBarLinkageKeepsItsShapeUnderAHeavyLoad) {
  TestWorld world({.sleep = false});
  const Body bar = world.add(Shape::box(vec(2, 0.1f, 0.1f)), {.position = at(0, -1), .velocity = vec(2), .mass = 500});
  for (const double x : {-1.0, 1.0}) {
    const Body arm = world.add(Shape::box(vec(0.1f, 1, 0.1f)), {.position = at(x, -0.5), .mass = 1});
    world.add_joint(hinge({}, arm, at(x)));
    world.add_joint(hinge(arm, bar, at(x, -1)));
  }
  for (int step = 0; step < 240; ++step) {
    world.step();
    ASSERT_NEAR(length(bar.position() - Position{}), 1, 0.005) << step;
  }
}

/// Stages of two crossed bars, 2 m wide and 0.5 m high, whose feet are hinged to the ground. Returns the top two.
std::array<Body, 2> add_scissors(TestWorld& world, int stages, float load) {
  std::array<Body, 2> below;
  for (int stage = 0; stage < stages; ++stage) {
    std::array<Body, 2> bars;
    for (size_t side = 0; side < 2; ++side) {
      const float sign = side == 0 ? 1 : -1;
      bars[side] = world.add(Shape::box(vec(2.06f, 0.05f, 0.05f)),
                             {.position = at(0, 0.5 * stage + 0.25),
                              .rotation = Rotation::from_angle(about_z(sign * 0.245f)),
                              .mass = stage == stages - 1 ? load / 2 : 10},
                             {.group = -1});
      world.add_joint(hinge(below[1 - side], bars[side], at(-sign, 0.5 * stage)));
    }
    world.add_joint(hinge(bars[0], bars[1], at(0, 0.5 * stage + 0.25)));
    below = bars;
  }
  return below;
}

TEST(Machine, ALoadedScissorLiftStandsStillAtTheWorldsSubsteps) {
  for (const float rate : {30.0f, 60.0f, 240.0f}) {
    for (const auto& [stages, load] : {std::pair(2, 20.0f), {4, 500}, {6, 2000}}) {
      TestWorld world({.time_step = 1 / rate, .sleep = false});
      const Body top = add_scissors(world, stages, load)[0];
      world.run(3);
      EXPECT_NEAR(top.position().y, 0.5 * stages - 0.25, 0.01) << rate << " Hz, " << stages;
      EXPECT_LT(length(top.velocity()), 0.01f) << rate << " Hz, " << stages;
      EXPECT_EQ(world.stats().mean_substeps, 4);
    }
  }
}

TEST(Machine, LinkagesGiveTheSameBitsOnAnyThreadsAndAfterARestore) {
  std::vector<uint64_t> hashes;
  for (const int threads : {1, 3}) {
    TestWorld world({.sleep = false, .threads = threads});
    const Body top = add_scissors(world, 3, 20)[0];
    const auto shake = [&] {
      for (int step = 0; step < 200; ++step) {
        if (step == 150) top.apply_impulse(vec(500, -3000));
        world.step();
      }
      hashes.push_back(world.hash());
    };
    const Snapshot start = world.snapshot();
    shake();
    ASSERT_TRUE(world.restore(start));
    shake();
  }
  EXPECT_EQ(std::ranges::count(hashes, hashes[0]), 4);
}

TEST(Machine, RodsThatCloseALoopBreakAtTheirRating) {
  for (const float rate : {30.0f, 60.0f, 240.0f}) {
    for (const float rating : {0.95f, 1.05f}) {
      TestWorld world({.time_step = 1 / rate, .sleep = false});
      const Body beam = world.add(Shape::box(vec(1, 0.1f, 0.1f)), {.mass = 5});
      const Body weight = world.add(cube(1), {.position = at(0, -2), .mass = 100});
      world.add_joint({.type = JointType::Fixed, .b = beam});
      for (const double x : {-0.4, 0.4}) {
        world.add_joint({.type = JointType::Distance,
                         .a = beam,
                         .b = weight,
                         .anchor_a = at(x),
                         .anchor_b = at(x, -1.5),
                         .break_force = rating * 50 * g});
      }
      world.run(3);
      EXPECT_EQ(world.joints().size(), rating > 1 ? 3U : 1U) << rate;
    }
  }
}

TEST(Machine, AGearTurnsAsItsCarrierSeesItAndKeepsAngularMomentum) {
  for (const BodyType type : {BodyType::Kinematic, BodyType::Dynamic}) {
    TestWorld world({.gravity = Vec{}, .sleep = false});
    const Body carrier = world.add(cube(1), {.type = type, .angular_velocity = about_z(1), .mass = 20});
    Body wheels[2];
    Joint hinges[2];
    for (int i = 0; i < 2; ++i) {
      const float x = i == 0 ? -2 : 2;
      wheels[i] = world.add(Shape::ball(0.5f),
                            {.position = at(x), .velocity = vec(0, x), .angular_velocity = about_z(1), .mass = 3});
      hinges[i] = world.add_joint(hinge(carrier, wheels[i], at(x)));
    }
    JointOptions gear{.type = JointType::Gear, .a = wheels[0], .b = wheels[1], .ratio = -1};
    if (dimensions == 3) gear.axis = vec(0, 0, 1);
    world.add_joint(gear);
    hinges[0].set_motor(JointMotor{1});
    const auto momentum = [&] {
      float sum = 0;
      for (const Body& body : world.bodies()) {
        sum += z_of(body.inertia()) * z_of(body.angular_velocity());
        sum += body.mass() * z_of(cross(body.position() - Position{}, body.velocity()));
      }
      return sum;
    };
    const float start = momentum();
    world.run(3);
    EXPECT_NEAR(hinges[0].angle(), 3, 0.01);
    EXPECT_NEAR(hinges[1].angle(), -hinges[0].angle(), 0.002);
    if (type == BodyType::Dynamic) {
      EXPECT_NEAR(momentum(), start, 0.01 * start);
    }
  }
}

#if TUMBLE_DIMENSIONS == 3
TEST(Machine, ATargetDragsAlikeHoweverTheSceneIsTurned) {
  Vec ends[2];
  for (const int turned : {0, 1}) {
    TestWorld world(no_gravity);
    const auto turn = [&](float x, float y, float z) { return turned != 0 ? vec(z, y, -x) : vec(x, y, z); };
    const Body box = world.add(Shape::box(core::abs(turn(2, 0.2f, 0.6f))), {.mass = 1});
    const Joint joint = world.add_joint({.type = JointType::Target,
                                         .b = box,
                                         .anchor = Position{} + turn(1, 0.1f, 0.3f),
                                         .spring = JointSpring{.hertz = 1, .damping_ratio = 0.7f}});
    joint.set_target(Position{} + turn(1, 2, 1));
    world.run(0.5f);
    ends[turned] = box.position() - Position{};
  }
  EXPECT_GT(length(ends[0]), 0.3f);
  EXPECT_LT(length(ends[1] - vec(ends[0].z, ends[0].y, -ends[0].x)), 1e-3f);
}
#endif

}  // namespace
}  // namespace tumble::test
