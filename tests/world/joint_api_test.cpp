// Making, changing and removing joints, and the same bits from every way of running them.
#include <random>

#include "support/joints.hpp"

namespace tumble::test {
namespace {

/// Each type, and each option on some type.
std::vector<JointOptions> specimens(const Position& near) {
  const JointLimits range{-0.3f, 0.4f};
  const JointMotor motor{1, 5};
  const JointSpring spring{40, 1}, tuned{.hertz = 3, .damping_ratio = 0.5f};
  using enum JointType;
  std::vector<JointOptions> all = {
      {.type = pivot, .anchor = near},
      {.type = pivot, .anchor = near, .break_force = 60},
      {.type = Hinge, .anchor = near, .limits = range},
      {.type = Hinge, .anchor = near, .motor = motor, .max_force = 30},
      {.type = Hinge, .anchor = near, .start_angle = 7, .spring = tuned},
      {.type = Hinge, .motor = JointMotor{2, 20, 1}},
      {.type = Fixed, .anchor = near},
      {.type = Fixed, .max_force = 20, .max_torque = 2},
      {.type = Fixed, .spring = tuned},
      {.type = Slider, .axis = vec(1, 2, 3), .limits = range, .motor = motor},
      {.type = Slider, .spring = spring, .lock_rotation = false},
      {.type = Groove, .from = near, .to = near + vec(1, -1, 1)},
      {.type = Distance, .anchor_a = near},
      {.type = Distance, .anchor_a = near, .limits = JointLimits{0, 2}},
      {.type = Spring, .anchor_a = near, .spring = spring},
      {.type = RotarySpring, .spring = spring},
      {.type = RotaryLimit, .limits = range},
      {.type = Ratchet, .phase = 0.1f, .step = -0.2f},
      {.type = Gear, .ratio = -1.5f, .phase = 0.2f},
      {.type = Motor, .motor = motor},
      {.type = Wheel, .suspension_axis = vec(1, 3), .limits = range, .motor = motor, .spring = tuned},
      {.type = Target, .anchor = near, .max_force = 25},
      {.type = Pulley, .anchor_a = near, .ratio = 2, .pulley_a = near + vec(0, 3), .pulley_b = near + vec(1, 3)}};
  if (dimensions == 3) {
    all.push_back({.type = Ball, .anchor = near, .axis = vec(1, 1), .cone = 0.4f, .twist = range});
    all.push_back({.type = Ball, .anchor = near, .motor = motor, .spring = spring});
    all.push_back({.type = SixAxis,
                   .linear = {locked_axis, {range}, {{}, {}, spring}},
                   .angular = {{{{}, motor}, locked_axis, {range}}}});
  }
  return all;
}

/// Many short chains of random joints, so that each batch has lanes with different options.
void build_menagerie(World& world, int chains) {
  std::minstd_rand random(5);
  const auto some = [&] { return float(random() % 201) / 100 - 1; };
  for (int chain = 0; chain < chains; ++chain) {
    Body above;
    for (int link = 0; link < 4; ++link) {
      const Position place = at(chain * 5 + link, -link);
      const Body body = add_weight(world, place, 1.5f + some(), 0.5f);
      body.set_velocity(vec(some(), some(), some()));
      body.set_angular_velocity(cross(vec(some(), some(), some()), vec(1, 2, 3)));
      const std::vector<JointOptions> all = specimens(place + vec(-0.5f, 0.5f));
      JointOptions options = all[random() % all.size()];
      options.a = std::exchange(above, body);
      options.b = body;
      world.add_joint(options);
    }
  }
}

uint64_t menagerie_hash(const WorldOptions& options) {
  TestWorld world(options);
  build_menagerie(world, 120);
  world.run(1);
  return world.hash();
}

TEST(JointBits, AreTheSameWithAnyThreadsAndInstructionSet) {
  const uint64_t expected = menagerie_hash({});
  EXPECT_EQ(menagerie_hash({.threads = 3}), expected);
  for (const Simd simd : {Simd::Scalar, Simd::Sse, Simd::Avx2, Simd::Avx512, Simd::Neon}) {
    if (!is_supported(simd)) continue;
    EXPECT_EQ(menagerie_hash({.simd = simd}), expected) << to_string(simd);
  }
}

TEST(JointBits, SurviveARollbackOverEditsAndBreaks) {
  TestWorld world;
  build_menagerie(world, 60);
  world.step();
  const Snapshot snapshot = world.snapshot();
  world.run(1);
  const uint64_t expected = world.hash();
  for (const Joint& joint : world.joints()) {
    if (joint.type() == JointType::Hinge) joint.set_motor(JointMotor{3});
    if (joint.type() == JointType::Gear) joint.remove();
  }
  world.run(0.2f);
  ASSERT_TRUE(world.restore(snapshot));
  world.run(1);
  EXPECT_EQ(world.hash(), expected);
}

TEST(JointOptions, SettingThemAsTheyAreChangesNothing) {
  TestWorld world(sleepless), untouched(sleepless);
  for (TestWorld* each : {&world, &untouched}) {
    build_menagerie(*each, 60);
    each->run(0.5f);
  }
  for (const Joint& joint : world.joints()) joint.set_options(joint.options());
  world.run(0.1f);
  untouched.run(0.1f);
  const std::vector<Body> bodies = world.bodies(), expected = untouched.bodies();
  for (size_t i = 0; i < bodies.size(); ++i) EXPECT_LT(distance(bodies[i].position(), expected[i].position()), 1e-4);
}

TEST(JointOptions, MakeTheSameJointAgain) {
  TestWorld world;
  build_menagerie(world, 60);
  world.run(1);
  for (const Joint& joint : world.joints()) {
    const Joint copy = world.add_joint(joint.options());
    EXPECT_NEAR(copy.offset(), joint.offset(), 1e-4);
    EXPECT_EQ(copy.pose_a(), joint.pose_a());
    EXPECT_EQ(copy.pose_b(), joint.pose_b());
    EXPECT_EQ(copy.options().limits, joint.options().limits);
    EXPECT_EQ(copy.options().spring, joint.options().spring);
    EXPECT_NEAR(copy.options().start_angle.value_or(0), joint.options().start_angle.value_or(0), 1e-4);
  }
}

TEST(JointOptions, LocalFramesDrawTheBodiesTogether) {
  TestWorld world;
  const Body post = world.add_body({.type = BodyType::Static, .position = at(5, 5)}),
             body = add_weight(world, at(6, 4));
  const Rotation turn = Rotation::from_angle(about_z(1));
  world.add_joint({.type = JointType::Fixed,
                   .a = post,
                   .b = body,
                   .frame_a = LocalPose{vec(1), turn},
                   .frame_b = LocalPose{vec(0, 1)}});
  world.run(1);
  EXPECT_LT(distance(body.world_point(vec(0, 1)), at(6, 5)), 1e-3);
  EXPECT_NEAR(z_of(body.rotation().angle()), 1, 1e-3);
}

TEST(JointOptions, AChangeWakesTheBodiesAndKeepsThePlace) {
  TestWorld world;
  const Body bob = add_weight(world, at(0, -2));
  const Joint joint = world.add_joint({.type = JointType::Distance, .b = bob, .anchor_a = at(0, 1)});
  world.run(1);
  ASSERT_FALSE(bob.awake());
  joint.set_options({.name = "rod", .type = JointType::Distance, .b = bob, .length = 1});
  world.run(1);
  EXPECT_NEAR(bob.position().y, 0, 1e-3);
  EXPECT_EQ(joint.name(), "rod");
  joint.set_limits(JointLimits{0, 2});
  world.run(1);
  EXPECT_NEAR(bob.position().y, -1, 1e-3);
}

TEST(JointOptions, CollideMayBeChanged) {
  TestWorld world;
  const Body ground = world.add_ground(), box = world.add(cube(1), {.position = at(0, 0.5)});
  const Joint joint =
      world.add_joint({.type = JointType::Slider, .a = ground, .b = box, .axis = vec(0, 1), .collide = true});
  world.run(1);
  EXPECT_NEAR(box.position().y, 0.5, 0.01);
  JointOptions options = joint.options();
  options.collide = false;
  joint.set_options(options);
  world.run(1);
  EXPECT_LT(box.position().y, -4);
}

TEST(JointOptions, FarFromTheOriginAreAsExact) {
  TestWorld world;
  const Body a = add_weight(world, at(1e7, 1e7)), b = add_weight(world, at(1e7 + 1, 1e7));
  world.add_joint({.type = JointType::Fixed, .b = a});
  world.add_joint(
      {.type = JointType::Pulley, .a = a, .b = b, .pulley_a = at(1e7, 1e7 + 0.3), .pulley_b = at(1e7 + 1, 1e7 + 0.3)});
  world.run(1);
  EXPECT_LT(distance(b.position(), at(1e7 + 1, 1e7)), 1e-3);
}

TEST(JointOptions, ThatAreBadAreRefusedWithTheCause) {
  TestWorld world, other;
  const Body b = add_weight(world);
  using enum JointType;
  const std::pair<JointOptions, const char*> cases[] = {
      {{.a = b, .b = b}, "itself"},
      {{.a = add_weight(other), .b = b}, "another world"},
      {{.type = JointType(99), .b = b}, "not a joint type"},
      {{.type = Slider, .b = b, .axis = Vec{}}, "axis has no length"},
      {{.b = b, .limits = JointLimits{1, 0}}, "reversed"},
      {{.b = b, .limits = JointLimits{NAN, 0}}, "limits is not finite"},
      {{.b = b, .motor = JointMotor{1, -1}}, "motor max_force"},
      {{.b = b, .spring = JointSpring{.stiffness = 1, .hertz = 1}}, "hertz cannot"},
      {{.b = b, .ratio = 2}, "ratio has no meaning for a hinge joint"},
      {{.type = Gear, .b = b, .anchor = at(0)}, "anchor has no meaning"},
      {{.b = b, .anchor = at(0), .frame_b = LocalPose{}}, "frames cannot"},
      {{.type = Ratchet, .b = b}, "needs step"},
      {{.type = Ratchet, .b = b, .step = 0}, "step must"},
      {{.type = Groove, .b = b, .from = at(1), .to = at(1)}, "same point"},
      {{.type = Distance, .b = b}, "no length"},
      {{.type = Distance, .b = b, .anchor_a = at(-9e14), .anchor_b = at(9e14)}, "length is beyond the limit"},
      {{.type = Groove, .b = b, .from = at(-9e14), .to = at(9e14)}, "length is beyond the limit"},
      {{.b = b, .anchor_a = at(9e14), .frame_a = LocalPose{vec(9e14f)}}, "offset from a body is beyond the limit"},
      {{.b = b, .break_force = -1}, "break_force"}};
  for (const auto& [options, cause] : cases) {
    EXPECT_FALSE(world.add_joint(options));
    EXPECT_TRUE(world.reported(cause));
  }
  EXPECT_EQ(world.stats().joints, 0);
  EXPECT_EQ(world.stats().bodies, 1);

  const Joint joint = world.add_joint({.b = b, .limits = JointLimits{0, 1}});
  joint.set_limits(JointLimits{2, 1});
  EXPECT_TRUE(world.reported("Joint::set_limits: limits"));
  joint.set_options({.type = Fixed, .b = b});
  EXPECT_TRUE(world.reported("type of a joint"));
  EXPECT_EQ(joint.options().limits, (JointLimits{0, 1}));
}

TEST(JointHandles, GoWithEitherBody) {
  TestWorld world;
  const Body a = add_weight(world), b = add_weight(world, at(1));
  const Joint held = world.add_joint({.b = a, .motor = JointMotor{}}),
              between = world.add_joint({.a = a, .b = b, .break_force = 99});
  world.step();
  a.remove();
  world.step();
  EXPECT_FALSE(held || between);
  EXPECT_TRUE(b.joints().empty());
  EXPECT_EQ(between.angle(), 0);
  EXPECT_TRUE(world.reported("has been removed"));
}

}  // namespace
}  // namespace tumble::test
