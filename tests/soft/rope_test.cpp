// Ropes against closed forms.
#include "support/fair.hpp"
#include "support/random.hpp"
#include "support/soft.hpp"

namespace tumble::test {
namespace {

/// From a weight on the left, over the top of a peg at the origin, to one on the right.
SoftBody rope_over(TestWorld& world, float radius, float spacing, const Body& left, const Body& right, float friction) {
  SoftBodyOptions rope{.type = SoftType::Rope,
                       .points = {left.position() - Position{}},
                       .spacing = spacing,
                       .mass = 0.05f,
                       .friction = friction};
  const int pieces = std::max(2, int(std::lround(pi * radius / spacing)));
  for (int i = 0; i <= pieces; ++i)
    rope.points.push_back(vec(-std::cos(pi * float(i) / float(pieces)), std::sin(pi * float(i) / float(pieces))) *
                          radius);
  rope.points.push_back(right.position() - Position{});
  rope.pins = {{0, left}, {-1, right}};
  return add_soft_body(world, rope);
}

TEST(Rope, SagsAsACatenaryWhateverItsSpacing) {
  for (const int segments : {20, 200}) {
    TestWorld world;
    const SoftBody rope = add_soft_body(world, {.type = SoftType::Rope,
                                                .points = {vec(0), vec(10)},
                                                .spacing = 10.1f / float(segments),
                                                .length = 10.1f,
                                                .density = 0.1f,
                                                .pins = {{0}, {-1}},
                                                .damping = 2});
    world.run(2);
    EXPECT_NEAR(lowest(rope), -0.614, 0.003) << segments;
    EXPECT_NEAR(rope.pin_force(0).x, 20.4, 0.2) << segments;
    EXPECT_NEAR(rope.pin_force(-1).y, -5.05, 0.05) << segments;
    EXPECT_FALSE(rope.body().awake());
  }
}

TEST(Rope, CarriesAnyLoadThroughASwingAndAJerk) {
  for (const float mass : {0.01f, 10.0f, 1e4f}) {
    for (const int segments : {5, 60}) {
      for (const double hertz : {30.0, 120.0}) {
        for (const float slack : {0.0f, 3.0f}) {
          TestWorld world({.time_step = 1 / hertz});
          const Body load = world.add(Shape::ball(0.1f), {.position = at(5 - slack), .mass = mass});
          SoftBodyOptions options = rope_between(vec(0), vec(5 - slack), segments, 0.2f);
          options.length = 5;
          options.pins = {{0}, {-1, load}};
          const SoftBody rope = add_soft_body(world, options);
          const double start = energy_of(world);
          double longest = 0, most = start, leftmost = 0;
          for (int step = 0; step < 2 * hertz; ++step) {
            world.step();
            longest = std::max(longest, length_of(rope));
            most = std::max(most, energy_of(world));
            leftmost = std::min(leftmost, load.position().x);
          }
          SCOPED_TRACE(testing::Message() << mass << " kg, " << segments << " at " << hertz << " Hz, slack " << slack);
          EXPECT_LT(longest, 5.05);
          EXPECT_LT(most - start, 0.02 * (mass + 0.2) * g);
          EXPECT_LT(leftmost, slack == 0 && mass > 1 ? -3.8 : 0);
        }
      }
    }
  }
}

TEST(Rope, StretchesByItsStiffness) {
  for (const int segments : {4, 50}) {
    TestWorld world;
    const Body load = world.add(Shape::ball(0.1f), {.position = at(0, -2), .mass = 20, .linear_damping = 8});
    SoftBodyOptions options = rope_between(vec(0), vec(0, -2), segments, 0.01f);
    options.material.stretch_stiffness = 4000;
    options.pins = {{0}, {-1, load}};
    add_soft_body(world, options);
    world.run(3);
    EXPECT_NEAR(load.position().y, -2.1, 0.002);
  }
}

TEST(Rope, DroopsAsACantilever) {
  for (const int segments : {10, 40}) {
    TestWorld world({.sleep = false});
    const float piece = 0.1f / float(segments);
    SoftBodyOptions options = pinned(rope_between(vec(-piece), vec(0.1f), segments + 1, 0.1f * (0.1f + piece)), 0, 2);
    options.radius = 0.001f;
    options.material.bend_stiffness = 0.0025f;
    options.damping = 20;
    const SoftBody rope = add_soft_body(world, options);
    world.run(1);
    EXPECT_NEAR(rope.point(-1).y, -0.005, 0.0002) << segments;
  }
}

// Atwood's machine with the capstan's law: the tensions differ by exp(μ π).
TEST(Rope, SlidesOverAPegByTheCapstanLaw) {
  for (const float friction : {0.0f, 0.15f, 0.3f, 0.4f}) {
    for (const float mass : {1.0f, 300.0f}) {
      for (const float spacing : {0.04f, 0.1f}) {
        TestWorld world;
        add_peg(world, 0.48f, {}, friction);
        const Body left = world.add(Shape::ball(0.1f), {.position = at(-0.5, -3), .mass = mass});
        const Body right = world.add(Shape::ball(0.1f), {.position = at(0.5, -3), .mass = 3 * mass});
        rope_over(world, 0.5f, spacing, left, right, friction);
        world.run(0.6f);
        // Each side has half the rope.
        const double held = std::exp(friction * pi) * (mass + 0.025), heavy = 3 * mass + 0.025;
        const double fall = std::max(g * (heavy - held) / (heavy + held), 0.0) * 0.18;
        EXPECT_NEAR(-3 - right.position().y, fall, 0.025) << friction << ", " << mass << " kg, " << spacing;
      }
    }
  }
}

TEST(Rope, HoldsOnAPegThatIsThinnerThanItsSpacing) {
  TestWorld world;
  add_peg(world, 0.01f, {}, 0.5f);
  const Body left = world.add(Shape::ball(0.05f), {.position = at(-2.05, 0.1), .mass = 50});
  const Body right = world.add(Shape::ball(0.05f), {.position = at(2.05, 0.1), .mass = 50});
  SoftBodyOptions options = rope_between(vec(-2.05f, 0.1f), vec(2.05f, 0.1f), 21, 0.1f);
  options.pins = {{0, left}, {-1, right}};
  const SoftBody rope = add_soft_body(world, options);
  world.run(3);
  EXPECT_NEAR(highest(rope), 0, 0.15);
  EXPECT_LT(length_of(rope), 4.12);
}

TEST(Rope, BearsALooseWheelInItsBight) {
  TestWorld world;
  const Body wheel = add_peg(world, 0.28f, at(0, -2), 0.5f, {.mass = 500, .linear_damping = 2});
  SoftBodyOptions options{
      .type = SoftType::Rope, .points = {vec(-0.3f)}, .spacing = 0.08f, .mass = 0.2f, .pins = {{0}, {-1}}};
  for (int i = 0; i <= 12; ++i)
    options.points.push_back(vec(0, -2) - vec(std::cos(pi * float(i) / 12), std::sin(pi * float(i) / 12)) * 0.3f);
  options.points.push_back(vec(0.3f));
  const SoftBody rope = add_soft_body(world, options);
  world.run(0.5f);
  EXPECT_NEAR(wheel.position().y, -2, 0.01);
  EXPECT_NEAR(rope.pin_force(0).y + rope.pin_force(-1).y, -5002, 100);
}

TEST(Rope, HangsFromALightHookOrHoldsItsLoadByOne) {
  for (const float mass : {0.05f, 1.0f, 300.0f}) {
    for (const bool above : {true, false}) {
      TestWorld world;
      const Body load = world.add(cube(0.5f), {.position = at(0, -3.3), .velocity = vec(2), .mass = 1000});
      const Body hook = world.add(Shape::ball(0.1f), {.position = at(0, above ? -0.2 : -2.9), .mass = mass});
      world.add_joint({.type = pivot, .a = above ? Body() : load, .b = hook, .anchor = at(0, above ? 0 : -3.05)});
      SoftBodyOptions options = rope_between(vec(0, above ? -0.3f : 0), vec(0, above ? -3.3f : -2.8f), 20, 0.3f);
      options.pins = {{0, above ? hook : Body()}, {-1, above ? load : hook}};
      add_soft_body(world, options);
      const double start = energy_of(world);
      for (int step = 0; step < 240; ++step) {
        world.step();
        ASSERT_LT(length(load.position() - Position{}), 3.35) << mass << " kg, " << above << ", " << step;
        ASSERT_LT(energy_of(world), start + 100) << mass << " kg, " << above << ", " << step;
      }
    }
  }
}

Joint add_axle(TestWorld& world, const Body& frame, const Body& wheel) {
  return world.add_joint({.type = JointType::Hinge, .a = frame, .b = wheel, .anchor = wheel.position()});
}

TEST(Rope, RunsOverAPulleyOfAnyMassOnAnyFrame) {
  for (const float mass : {0.1f, 30.0f, 300.0f}) {
    for (const bool framed : {false, true}) {
      TestWorld world;
      world.add(Shape::box(vec(8, 1, 8)), {.type = BodyType::Static, .position = at(0, 1.5)});
      const Body frame = framed ? world.add(cube(2), {.position = at(0, 3), .mass = 3000}) : Body();
      const Body wheel = add_peg(world, 0.48f, {}, 1, {.mass = mass});
      add_axle(world, frame, wheel);
      const Body left = world.add(Shape::ball(0.1f), {.position = at(-0.5, -3), .mass = 400});
      const Body right = world.add(Shape::ball(0.1f), {.position = at(0.5, -3), .mass = 600});
      rope_over(world, 0.5f, 0.1f, left, right, 1);
      world.run(1);
      const double fall = 200 * g / (1000 + mass / 2) / 2;
      // An implicit step takes a little from a rope that turns.
      EXPECT_NEAR(-3 - right.position().y, fall - 0.03, 0.03) << mass << " kg, " << framed;
      EXPECT_NEAR(left.position().y + right.position().y, -6, 0.03) << mass << " kg, " << framed;
    }
  }
}

TEST(Rope, WindsOntoADrumAsFarAsItsMotorIsStrong) {
  for (const auto& [mass, strength] : {std::pair(0.5f, 2e4f), {0.5f, infinity}, {200.0f, 2e4f}, {0.5f, 4500.0f}}) {
    TestWorld world;
    const Body drum = add_peg(world, 0.48f, {}, 1, {.mass = mass});
    add_axle(world, {}, drum).set_motor(JointMotor{.speed = 2, .max_force = strength});
    const Body load = world.add(cube(0.3f), {.position = at(0.5, -4), .velocity = vec(0, 1), .mass = 1000});
    SoftBodyOptions options = rope_between(vec(0.5f), vec(0.5f, -4), 40, 0.4f);
    options.pins = {{.point = 0, .body = drum, .collide = true}, {-1, load}};
    add_soft_body(world, options);
    world.run(1.5f);
    EXPECT_NEAR(load.position().y, strength > 5000 ? -2.5 : -2.5 - 1.125, strength > 5000 ? 0.03 : 0.2)
        << mass << " kg, " << strength;
  }
}

/// Returns in how many steps a rope was stretched by 1%.
int swing_among_pegs(uint32_t seed) {
  SCOPED_TRACE(seed);
  Random random(seed);
  int stretched = 0;
  for (int round = 0; round < 24; ++round) {
    TestWorld world;
    world.add(Shape::plane(), {.type = BodyType::Static, .position = at(0, -4)});
    for (int i = 0; i < 3; ++i) {
      // As arguments, each compiler would draw them in an order of its own.
      const float radius = random.between(0.02f, 0.4f), shift = random.between(0, 0.2f);
      const float depth = random.between(0.5f, 2.5f), friction = random.between(0, 1);
      add_peg(world, radius, at(float(0.5 + i + shift), -depth), friction);
    }
    const float mass = std::pow(10.0f, random.between(-1, 3));
    const Body load =
        world.add(cube(0.3f), {.position = at(4.15), .velocity = vec(0, random.between(-8, 3)), .mass = mass});
    const Body crate = world.add(
        cube(0.5f), {.position = at(random.between(1, 3), 0.6), .mass = std::pow(10.0f, random.between(-1, 2))});
    SoftBodyOptions options = rope_between(vec(0), vec(4), 10 + 4 * round, 0.4f);
    options.pins = {{0}, {-1, load}};
    const SoftBody rope = add_soft_body(world, options);
    const double start = energy_of(world);
    double most = start, longest = 0;
    for (int step = 0; step < 150; ++step) {
      world.step();
      most = std::max(most, energy_of(world));
      longest = std::max(longest, length_of(rope));
      stretched += length_of(rope) > 4.04 ? 1 : 0;
    }
    EXPECT_LT(most - start, 0.05 * g * (mass + crate.mass())) << round;
    EXPECT_LT(longest, 4.2) << round;
  }
  return stretched;
}

TEST(Rope, AmongPegsAndCratesNeitherGainsEnergyNorStretches) {
  // Only for a moment, where a crate crushes it against a peg.
  EXPECT_LT(swing_among_pegs(7), 24 * 150 / 200);
}

TEST(Rope, ThatIsPinchedDoesNotFlingItsLoad) {
  // In 2D, each has a pinch in which Newton's method does not settle.
  for (const uint32_t seed : {13U, 56U, 84U}) swing_among_pegs(seed);
}

TEST(Rope, ReelsInAndOutAtItsSpeed) {
  for (const float speed : {-1.5f, -0.1f, 2.0f}) {
    TestWorld world;
    const Body load = world.add(cube(0.5f), {.position = at(0, -4), .velocity = vec(0, -speed), .mass = 1000});
    SoftBodyOptions options = rope_between(vec(0), vec(0, -4), 20, 0.4f);
    options.material.reel_speed = speed;
    options.pins = {{0}, {-1, load}};
    const SoftBody rope = add_soft_body(world, options);
    world.run(2);
    EXPECT_NEAR(load.position().y, -4 - 2 * speed, 0.01) << speed;
    EXPECT_NEAR(load.velocity().y, -speed, 0.05) << speed;
    EXPECT_NEAR(rope.rest_length(), 4 + 2 * speed, 1e-3);
    EXPECT_NEAR(rope.body().mass(), 0.1 * rope.rest_length(), 1e-3);
    EXPECT_NEAR(rope.point_count(), rope.rest_length() / 0.2 + 1, 1);
    EXPECT_EQ(rope.pins().back().point, rope.point_count() - 1);
  }
}

TEST(Rope, ReelsManyPointsInOneStep) {
  TestWorld world({.gravity = Vec{}});
  SoftBodyOptions options = rope_between(vec(0), vec(0, -4), 400, 1);
  options.material.reel_speed = -60;
  options.pins = {{0}, {150}, {-1}};
  const SoftBody rope = add_soft_body(world, options);
  world.step();
  EXPECT_NEAR(rope.rest_length(), 3, 1e-3);
  EXPECT_NEAR(rope.point_count(), 301, 1);
  world.step();
  EXPECT_NEAR(rope.rest_length(), 2.5, 0.011) << "A pin stops the reel.";
  EXPECT_EQ(rope.pins()[1].point, 1);

  options = rope_between(vec(2), vec(2, -4), 400, 1);
  options.material.reel_speed = 30;
  options.pins = {{0}, {-1}};
  const SoftBody other = add_soft_body(world, options);
  world.step();
  world.step();
  EXPECT_NEAR(other.rest_length(), 5, 2e-3);
  EXPECT_NEAR(other.point_count(), 451, 1);
  EXPECT_EQ(other.pins().back().point, other.point_count() - 1);
}

TEST(Rope, ReelsOutOfALongSegmentAThousandPointsAtATime) {
  TestWorld world({.gravity = Vec{}});
  SoftBodyOptions options = rope_between(vec(0), vec(0, -4), 40000, 1);
  options.positions = options.points;
  options.material.reel_speed = 0.6f;
  const SoftBody rope = add_soft_body(world, options);
  for (int step = 1; step <= 3; ++step) {
    world.step();
    EXPECT_EQ(rope.point_count(), 2 + 1000 * step);
    EXPECT_NEAR(rope.rest_length(), 4 + 0.01 * step, 1e-3);
  }
}

TEST(Rope, ThatIsCrushedBreaksIntoNoMorePiecesThanSegments) {
  for (const float height : {0.05f, 1.0f}) {
    TestWorld world;
    world.add_ground();
    SoftBodyOptions options = rope_between(vec(0, height), vec(1.5f, height), 4, 5);
    options.pins = {{0}, {-1}};
    options.material.tear_strength = 5;
    add_soft_body(world, options);
    world.add(Shape::ball(0.5f), {.position = at(0.7, 3), .mass = 500});
    world.run(2);
    EXPECT_GT(soft_bodies(world).size(), 1U);
    EXPECT_LE(soft_bodies(world).size(), 4U);
  }
}

TEST(Rope, OfOneSegmentBreaksBetweenItsPins) {
  TestWorld world;
  const Body load = world.add(Shape::ball(0.1f), {.position = at(0, -2), .mass = 30});
  SoftBodyOptions options = rope_between(vec(0), vec(0, -2), 1);
  options.pins = {{0}, {-1, load}};
  options.material.tear_strength = 200;
  add_soft_body(world, options);
  world.run(1);
  EXPECT_EQ(soft_bodies(world).size(), 2U);
  EXPECT_NEAR(load.velocity().y, -g, 0.5);
}

TEST(Rope, IsCutAndBreaks) {
  for (const bool breaks : {false, true}) {
    TestWorld world;
    const Body load = world.add(Shape::ball(0.1f), {.position = at(0, -2), .mass = 10});
    SoftBodyOptions options = rope_between(vec(0), vec(0, -2), 10);
    options.pins = {{0}, {-1, load}};
    options.material.tear_strength = 200;
    const SoftBody rope = add_soft_body(world, options);
    world.run(1);
    ASSERT_EQ(soft_bodies(world).size(), 1U);
    breaks ? load.set_mass(30) : void(rope.cut(at(0.1, -0.8)));
    world.run(1);
    ASSERT_EQ(soft_bodies(world).size(), 2U);
    const SoftBody end = soft_bodies(world)[1];
    EXPECT_EQ(end.torn_from(), rope);
    EXPECT_NEAR(rope.rest_length() + end.rest_length(), 2, 1e-5);
    EXPECT_NEAR(rope.body().mass() + end.body().mass(), 1, 1e-5);
    EXPECT_NEAR(load.velocity().y, -g, 0.3);
    EXPECT_NEAR(lowest(rope), -rope.rest_length(), 0.01);
    EXPECT_NEAR(length(end.point(-1) - load.position()), 0, 0.01);
  }
}

TEST(Rope, DroppedOnItsEndLiesDownAndSleeps) {
  TestWorld world;
  world.add_ground();
  const SoftBody rope = add_soft_body(world, rope_between(vec(0, 0.5f), vec(0, 3.5f), 30));
  world.run(8);
  EXPECT_LT(highest(rope), 0.45);
  EXPECT_GT(lowest(rope), 0.019);
  EXPECT_NEAR(length_of(rope), 3, 0.03);
  EXPECT_FALSE(rope.body().awake());
}

#if TUMBLE_DIMENSIONS == 3
TEST(Rope, BearsAnotherThatIsTaut) {
  for (const float mass : {0.1f, 200.0f}) {
    TestWorld world;
    SoftBodyOptions line = rope_between(vec(-2), vec(2), 21, 0.2f),
                    sling{.type = SoftType::Rope, .spacing = 0.1f, .mass = 0.1f};
    line.length = 4.2f;
    line.pins = {{0}, {-1}};
    const SoftBody held = add_soft_body(world, line);
    const Body load = world.add(cube(0.2f), {.position = at(0, -1.5), .mass = mass, .linear_damping = 1});
    sling.points = {vec(0, -1.4f, -0.1f), vec(0, -0.4f, -0.05f), vec(0, -0.4f, 0.05f), vec(0, -1.4f, 0.1f)};
    sling.pins = {{0, load}, {-1, load}};
    add_soft_body(world, sling);
    world.run(3);
    EXPECT_NEAR(load.position().y, lowest(held) - 1.1, 0.1) << mass;
    EXPECT_LT(length_of(held), 4.22);
  }
}
#endif

TEST(Rope, KeepsItsLengthInAHeap) {
  for (const float spacing : {0.035f, 0.05f}) {
    TestWorld world;
    world.add_ground();
    const SoftBody rope =
        add_soft_body(world, {.type = SoftType::Rope, .points = {vec(0, 0.1f), vec(0.05f, 5)}, .spacing = spacing});
    world.run(4);
    const std::vector<Position> points = rope.points();
    for (size_t i = 1; i < points.size(); ++i) EXPECT_LT(length(points[i] - points[i - 1]), 1.05 * spacing) << i;
  }
}

}  // namespace
}  // namespace tumble::test
