// Dominance, soft friction, and points that a hook leaves out.
#include "support/joints.hpp"

namespace tumble::test {
namespace {

TEST(Dominance, PushesAndIsNotPushed) {
  for (const float mass : {0.01f, 1.0f, 1000.0f}) {
    for (const float speed : {2.0f, 60.0f}) {
      for (const bool first : {true, false}) {
        TestWorld world(weightless);
        const Body a = world.add(
            cube(1),
            {.position = at(-2), .velocity = vec(speed), .mass = first ? 1 : mass, .dominance = first ? 1 : 0});
        const Body b = world.add(cube(1), {.mass = first ? mass : 1, .dominance = first ? -3 : 5});
        world.run(1);
        EXPECT_EQ((first ? a : b).velocity().x, first ? speed : 0);
        EXPECT_NEAR((first ? b : a).velocity().x, first ? speed : 0, 0.03 * speed)
            << mass << " " << speed << " " << first;
        EXPECT_LT(a.position().x, b.position().x - 0.95);
      }
    }
  }
}

TEST(Dominance, BearsAnyLoadAndYieldsToStaticBodies) {
  TestWorld world;
  world.add_ground();
  const Body base = world.add(cube(1), {.position = at(0, 0.6), .dominance = 127}),
             load = world.add(cube(1), {.position = at(0, 3), .mass = 1e5f});
  world.run(3);
  EXPECT_NEAR(base.position().y, 0.5, 0.005);
  EXPECT_NEAR(load.position().y, 1.5, 0.01);
  EXPECT_FALSE(load.awake());
}

TEST(SoftFriction, ShearsByHookesLawAndThenSlides) {
  for (const double hertz : {30, 60, 240}) {
    for (const float mass : {1.0f, 200.0f}) {
      TestWorld world({.time_step = 1 / hertz, .sleep = false});
      world.set_material_pair({.friction = 0.5f, .friction_stiffness = 100 * mass, .friction_damping = 20 * mass});
      world.add_ground();
      const Body box = world.add(Shape::box(vec(2, 0.2f, 2)), {.position = at(0, 0.1), .mass = mass});
      world.run(0.5f);
      const Force push = world.add_force({.force = vec(3 * mass)});
      world.run(2);
      EXPECT_NEAR(box.position().x, 0.03, 0.002) << hertz;
      push.set_options({.force = vec(7 * mass)});
      world.run(1);
      const float speed = box.velocity().x;
      world.run(1);
      EXPECT_NEAR(box.velocity().x - speed, 2, 0.05) << hertz;
    }
  }
}

TEST(Hooks, LeaveOutSinglePoints) {
  TestWorld world;
  world.add_ground();
  const Body box = world.add(cube(1), {.position = at(0, 0.5)}, {.hooks = true});
  world.set_hooks({.before_solve = [&](const ContactEvent& contact, ContactSettings& settings) {
    for (int i = 0; i < contact.point_count; ++i)
      settings.disabled_points |= box.local_point(contact.points[i].position).x > 0 ? 1U << i : 0;
  }});
  world.run(0.2f);
  EXPECT_LT(spin_of(box), -1);
  EXPECT_NEAR(box.world_point(vec(-0.5f, -0.5f)).y, 0, 0.01);
}

TEST(Collider, KeepsAGivenMassThroughAChangeOfShape) {
  TestWorld world;
  const Body body = world.add(cube(1), {}, {.mass = 3});
  const Collider other = body.add_collider(cube(2), {.position = vec(4), .mass = 1});
  other.set_shape(Shape::ball(0.1f));
  EXPECT_NEAR(body.mass(), 4, 1e-5);
  EXPECT_NEAR(body.local_center_of_mass().x, 1, 1e-5);
  other.set_density(0);
  EXPECT_NEAR(body.mass(), 3, 1e-5);
  EXPECT_FALSE(body.add_collider(cube(1), {.density = 1, .mass = 1}));
  EXPECT_TRUE(world.reported("mass"));
}

#if TUMBLE_DIMENSIONS == 2
TEST(Body, CountsWholeTurnsAtAnySpin) {
  for (const float spin : {0.5f, -20.0f, 170.0f, -400.0f}) {
    TestWorld world(weightless);
    const Body body = world.add(Shape::ball(1), {.angular_velocity = spin, .turns = 3});
    world.run(10);
    EXPECT_NEAR(body.angle(), 6 * pi + 10 * body.angular_velocity(), 0.02 + 0.002 * std::abs(spin));
    body.set_angle(-100);
    EXPECT_NEAR(world.add_body(body.options()).angle(), -100, 1e-5);
  }
}
#endif

}  // namespace
}  // namespace tumble::test
