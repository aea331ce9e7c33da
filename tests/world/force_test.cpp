// Force generators and explosions.
#include <thread>

#include "support/scenes.hpp"

namespace tumble::test {
namespace {

using Bodies = std::vector<Body>;

float tilt(const Body& body) { return length(body.world_vector(vec(0, 1)) - vec(0, 1)); }

TEST(ConstantForce, GivesNewtonsAccelerations) {
  TestWorld world(no_gravity);
  const Body body = world.add(cube(1), {.mass = 6});
  world.add_force({.force = vec(12), .torque = about_z(3)});
  world.run(1);
  EXPECT_NEAR(body.velocity().x, 2, 1e-4);
  EXPECT_NEAR(z_of(body.angular_velocity()), 3, 1e-4);
}

TEST(ConstantForce, ThrustTurnsWithTheBodyInEachSubstep) {
  TestWorld world(no_gravity);
  const Body rocket = world.add(Shape::ball(1), {.angular_velocity = about_z(10 * pi), .mass = 1});
  world.add_force({.force = vec(10 * pi), .local = true});
  world.run(0.1f);
  EXPECT_NEAR(length(rocket.velocity()), 2, 0.005);
  EXPECT_NEAR(rocket.velocity().x, 0, 0.14);
}

TEST(ConstantForce, AtAPointItTurnsTheBodyAboutItsCentreOfMass) {
  TestWorld world(no_gravity);
  const Body body = world.add(cube(1), {.mass = 6}, {.position = vec(0, 1)});
  world.add_force({.force = vec(2), .local = true, .local_point = vec(0, -0.5f)});
  world.run(1);
  EXPECT_NEAR(z_of(body.angular_velocity()), 3, 1e-3);
}

TEST(ConstantForce, AWeakOneKeepsAFreeBodyAwakeAndLetsARestingOneSleep) {
  TestWorld world;
  world.add_ground();
  const Body ship = world.add(cube(1), {.position = at(0, 9), .gravity_scale = 0});
  const Body crate = world.add(cube(1), {.position = at(0, 0.5)});
  world.add_force({.force = vec(0.01f)});
  world.run(3);
  EXPECT_NEAR(ship.velocity().x, 0.03, 1e-5);
  EXPECT_FALSE(crate.awake());
}

TEST(Drag, TerminalVelocityIsExactAndNeverPassedAtAnyStrength) {
  for (const float k : {0.5f, 50.0f, 1e4f, 1e9f}) {
    for (const bool quadratic : {false, true}) {
      TestWorld world({.sleep = false});
      const Body body = world.add(cube(1), {.velocity = vec(0, -300), .mass = 0.5f});
      world.add_force({.type = ForceType::Drag, .linear = quadratic ? 0 : k, .quadratic = quadratic ? k : 0});
      const float terminal = quadratic ? std::sqrt(0.5f * g / k) : 0.5f * g / k;
      for (int i = 0; i < 900; ++i) {
        world.step();
        ASSERT_LE(body.velocity().y, -terminal * 0.999f + 1e-4f) << k;
      }
      EXPECT_NEAR(body.velocity().y, -terminal, terminal * 1e-3 + 1e-7) << k;
    }
  }
}

TEST(Drag, BringsABodyToTheWindAlongTheClosedForm) {
  TestWorld world(no_gravity);
  const Body a = world.add(cube(1), {.mass = 2}), b = world.add(cube(1), {.position = at(0, 9), .mass = 2});
  world.add_force({.type = ForceType::Drag, .bodies = Bodies{a}, .linear = 3, .wind = vec(4)});
  world.add_force({.type = ForceType::Drag, .bodies = Bodies{b}, .quadratic = 0.5f, .wind = vec(4)});
  world.run(1);
  EXPECT_NEAR(a.velocity().x, 4 * (1 - std::exp(-1.5)), 0.01);
  EXPECT_NEAR(b.velocity().x, 2, 0.01);
}

TEST(Buoyancy, ATiltedRaftRightsItselfAtArchimedesDraughtAndSleeps) {
  TestWorld world;
  const Body raft =
      world.add(Shape::box(vec(4, 1, 4)), {.rotation = Rotation::from_angle(about_z(0.7f))}, {.density = 300});
  const Force water = world.add_force({.type = ForceType::Buoyancy, .level = 2, .density = 1000, .drag = 4});
  world.run(10);
  EXPECT_NEAR(raft.position().y, 2.2, 0.01);
  EXPECT_LT(tilt(raft), 0.01);
  EXPECT_FALSE(raft.awake());
  ForceOptions lower = water.options();
  lower.level = 1;
  water.set_options(lower);
  world.run(10);
  EXPECT_NEAR(raft.position().y, 1.2, 0.01);
}

TEST(Buoyancy, ABoxBobsWithTheClosedFormPeriod) {
  TestWorld world({.sleep = false});
  const Body box = world.add(Shape::box(vec(4, 1, 4)), {.position = at(0, 0.2)}, {.density = 0.5f});
  world.add_force({.type = ForceType::Buoyancy});
  world.run(3);
  EXPECT_NEAR(box.position().y, 0.2 * std::cos(std::sqrt(g / 0.5) * 3), 0.003);
}

TEST(Buoyancy, AVeryLightBodySettlesOnTheSurface) {
  TestWorld world({.sleep = false});
  const Body foam = world.add(Shape::box(vec(1, 0.2f, 1)), {.position = at(0, 1)}, {.density = 0.01f});
  world.add_force({.type = ForceType::Buoyancy, .density = 1000});
  for (int i = 0; i < 600; ++i) {
    world.step();
    ASSERT_LT(foam.position().y, 1.01);
  }
  EXPECT_NEAR(foam.position().y, 0.1, 0.01);
}

TEST(Buoyancy, FollowsUpAndTheCurrentAndKeepsToItsPool) {
  TestWorld world({.gravity = vec(0, g), .up = vec(0, -1)});
  const Body inside = world.add(Shape::box(vec(4, 1, 4)), {.position = at(0, 4)}, {.density = 0.25f});
  const Body outside = world.add(cube(1), {.position = at(-20, 4)}, {.density = 0.25f});
  inside.add_collider(Shape::ball(3), {.sensor = true});
  world.add_force({.type = ForceType::Buoyancy,
                   .region = Bounds{at(-10, 5, -10), at(100, 20, 10)},
                   .level = -5,
                   .drag = 3,
                   .current = vec(2)});
  world.run(8);
  EXPECT_NEAR(inside.position().y, 4.75, 0.005);
  EXPECT_NEAR(inside.velocity().x, 2, 0.005);
  EXPECT_NEAR(outside.velocity().y, 8 * g, 0.01);
}

TEST(Attractor, HoldsAnOrbitOfKeplersPeriodFarFromTheOrigin) {
  TestWorld world(no_gravity);
  const Body moon = world.add(Shape::ball(0.2f), {.position = at(1e6 + 10), .velocity = vec(0, 10 * pi), .mass = 7});
  const Body core = world.add(Shape::ball(0.2f), {.position = at(1e6)});
  world.add_force({.type = ForceType::Attractor, .position = at(1e6), .strength = 1000 * pi * pi});
  world.run(4);
  EXPECT_LT(length(moon.position() - at(1e6 + 10)), 0.05);
  EXPECT_EQ(core.position(), at(1e6));
}

TEST(Forces, ActOnChosenBodiesALayerOrARegion) {
  TestWorld world(no_gravity);
  const Body chosen = world.add(cube(1)), layered = world.add(cube(1), {.position = at(0, 5)}, {.category = 4});
  const Body crossing = world.add(cube(1), {.position = at(0, 10), .velocity = vec(3)});
  const Body kinematic = world.add(cube(1), {.type = BodyType::Kinematic, .position = at(0, 20)}, {.category = 4});
  world.add_force({.bodies = Bodies{chosen, chosen, kinematic}, .force = vec(1)});
  world.add_force({.mask = 4, .force = vec(2)});
  world.add_force({.region = Bounds{at(1, 9, -infinity), at(2, 11, infinity)}, .force = vec(8)});
  world.add_force({.bodies = Bodies{}, .force = vec(100)});
  world.run(1);
  EXPECT_NEAR(chosen.velocity().x, 1, 1e-4);
  EXPECT_NEAR(layered.velocity().x, 2, 1e-4);
  EXPECT_NEAR(crossing.velocity().x, 5, 0.04);
  EXPECT_EQ(kinematic.velocity(), Vec{});
}

TEST(Forces, ListsOfBodiesSurviveRemovals) {
  TestWorld world(no_gravity);
  const Body a = world.add(cube(1)), b = world.add(cube(1), {.position = at(0, 5)});
  const Force first = world.add_force({.bodies = Bodies{a, b}});
  const Force second = world.add_force({.name = "engine", .bodies = Bodies{a, b}, .force = vec(1), .user_data = 7});
  first.remove();
  a.remove();
  const Body successor = world.add(cube(1));
  world.run(1);
  EXPECT_EQ(successor.velocity(), Vec{});
  EXPECT_NEAR(b.velocity().x, 1, 1e-4);
  EXPECT_EQ(second.options().bodies, Bodies{b});
  EXPECT_EQ(second.options().name, "engine");
  EXPECT_EQ(second.options().user_data, 7U);
  EXPECT_EQ(world.forces(), std::vector{second});
  EXPECT_EQ(world.force(second.id()), second);
  EXPECT_FALSE(world.force(first.id()));
}

TEST(Forces, EachChangeWakesOnlyWhomItConcerns) {
  TestWorld world(no_gravity);
  const Body body = world.add(cube(1), {}, {.category = 2}), other = world.add(cube(1), {.position = at(9)});
  Force force;
  const std::function<void()> edits[] = {[&] { force = world.add_force({.mask = 2}); },
                                         [&] { force.set_enabled(false); },
                                         [&] { force.set_enabled(true); },
                                         [&] { body.colliders()[0].set_category(4); },
                                         [&] { force.set_options({.mask = 4}); },
                                         [&] { force.remove(); }};
  for (const auto& edit : edits) {
    world.run(1);
    ASSERT_FALSE(body.awake());
    edit();
    EXPECT_TRUE(body.awake()) << &edit - edits;
    EXPECT_FALSE(other.awake());
  }
}

TEST(Forces, MisuseChangesNothing) {
  TestWorld world, elsewhere;
  EXPECT_FALSE(world.add_force({.type = ForceType::Drag, .linear = -1}));
  EXPECT_TRUE(world.reported("World::add_force: linear must not be negative"));
  EXPECT_FALSE(world.add_force({.bodies = Bodies{elsewhere.add(cube(1))}}));
  EXPECT_TRUE(world.reported("another world"));
  EXPECT_FALSE(world.add_force({.region = Bounds{at(1), at(0)}}));
  EXPECT_TRUE(world.reported("region"));
  EXPECT_FALSE(world.add_force({.type = ForceType::Custom}));
  EXPECT_TRUE(world.reported("function is empty"));
  const Force force = world.add_force({.force = vec(1)});
  force.set_options({.force = vec(infinity)});
  EXPECT_TRUE(world.reported("force is not finite"));
  force.set_options({.type = ForceType::Drag});
  EXPECT_TRUE(world.reported("type cannot change"));
  EXPECT_EQ(force.options().force, vec(1));
  force.remove();
  world.add_force({});
  force.remove();
  EXPECT_TRUE(world.reported("Force::remove: the force has been removed"));
  EXPECT_EQ(world.forces().size(), 1U);
}

void add_harbour(TestWorld& world) {
  for (int i = 0; i < 900; ++i) {
    const Shape shape = i % 3 == 0 ? Shape::ball(0.5f) : cube(1);
    world.add(shape, {.position = at(i < 450 ? 0.99 * i : 3 * i, 0.001 * i)},
              {.density = 0.6f, .category = 1U + i % 2});
  }
  world.add_force({.type = ForceType::Buoyancy, .mask = 1, .drag = 1});
  world.add_force(
      {.type = ForceType::Drag, .region = Bounds{at(0, -9, -9), at(2000, 9, 9)}, .quadratic = 1, .wind = vec(-1)});
}

TEST(Forces, KeepTheirBitsAcrossThreadsInstructionSetsAndARollback) {
  TestWorld world, other({.threads = 3, .simd = is_supported(Simd::Scalar) ? Simd::Scalar : Simd::Best});
  add_harbour(world);
  add_harbour(other);
  other.run(0.1f);
  const Snapshot saved = other.snapshot();
  other.forces()[0].remove();
  const Force undone = other.add_force({.force = vec(9)});
  other.step();
  ASSERT_TRUE(other.restore(saved));
  EXPECT_FALSE(undone);
  other.run(0.1f);
  world.run(0.2f);
  EXPECT_EQ(world.hash(), other.hash());
}

TEST(CustomForce, RunsOnceAStepOnTheCallersThreadAndOutlastsARestore) {
  TestWorld world({.gravity = Vec{}, .threads = 2});
  const Body body = world.add(cube(1), {.position = at(1)});
  const Snapshot saved = world.snapshot();
  int calls = 0;
  const Force spring = world.add_force(
      {.type = ForceType::Custom, .function = [&, caller = std::this_thread::get_id()](const Body& pulled) {
         EXPECT_EQ(std::this_thread::get_id(), caller);
         ++calls;
         return Wrench{.force = (at(0) - pulled.position()) * (pi * pi)};
       }});
  ASSERT_TRUE(world.restore(saved));
  for (int frame = 0; frame < 10; ++frame) world.advance(0.05);
  EXPECT_EQ(calls, 30);
  EXPECT_NEAR(body.velocity().x, -pi, 0.07);
  spring.remove();
  world.step();
  EXPECT_EQ(calls, 30);
}

TEST(CustomForce, WakesSleepersOnlyIfAsked) {
  for (const bool wakes : {false, true}) {
    TestWorld world;
    world.add_ground();
    const Body body = world.add(cube(1), {.position = at(0, 0.5)});
    float lift = wakes ? 0 : 1;
    world.add_force(
        {.type = ForceType::Custom, .function = [&](const Body&) { return Wrench{vec(0, lift)}; }, .wakes = wakes});
    world.run(1);
    EXPECT_FALSE(body.awake());
    lift = 2 * g;
    world.run(1);
    EXPECT_NEAR(body.velocity().y, wakes ? g : 0, 0.05);
  }
}

TEST(CustomForce, CannotEditTheWorldOrPoisonIt) {
  TestWorld world(no_gravity);
  const Body body = world.add(cube(1));
  const Force editor = world.add_force({.type = ForceType::Custom, .function = [](const Body& given) {
                                          given.remove();
                                          return Wrench{};
                                        }});
  world.step();
  EXPECT_TRUE(world.reported("inside its step"));
  editor.set_options({.type = ForceType::Custom, .function = [](const Body&) { return Wrench{vec(infinity)}; }});
  world.step();
  EXPECT_TRUE(world.reported("force is not finite"));
  EXPECT_EQ(body.position(), at(0));
}

TEST(Explosion, PushesEachBodyOnceAtItsNearestPointAndFades) {
  TestWorld world(no_gravity);
  const Body near = world.add(cube(1), {.position = at(2.5), .mass = 2, .awake = false});
  near.add_collider(cube(1), {.position = vec(1)});
  const Body corner = world.add(cube(1), {.position = at(-3.5, 4.5), .mass = 6});
  const Body far = world.add(cube(1), {.position = at(9, 9)});
  const Body masked = world.add(cube(1), {.position = at(0, -3)}, {.category = 2});
  const Body around = world.add(cube(1), {.position = at(0, 0.25)});
  EXPECT_EQ(world.explode({.radius = 10, .impulse = 10, .mask = 1}), (Bodies{near, corner, around}));
  EXPECT_LT(length(near.velocity() - vec(4)), 1e-5);
  EXPECT_LT(length(corner.velocity() * 6 - vec(-3, 4)), 1e-4);
  EXPECT_NEAR(z_of(corner.angular_velocity()), 0.5, 1e-4);
  EXPECT_LT(length(around.velocity() - vec(0, 10)), 1e-5);
  EXPECT_EQ(far.velocity() + masked.velocity(), Vec{});
  world.explode({.radius = -1, .impulse = 1});
  EXPECT_TRUE(world.reported("radius must be positive"));
}

TEST(Explosion, AWallShieldsAndTheFloorDoesNot) {
  TestWorld world;
  world.add_ground();
  world.add(Shape::box(vec(0.2f, 4, 4)), {.type = BodyType::Static, .position = at(2)});
  world.add(cube(1), {.position = at(4, 0.5)});
  const Body exposed = world.add(cube(1), {.position = at(-4, 0.5)});
  EXPECT_EQ(world.explode({.position = at(0, 0.05), .radius = 9, .impulse = 3, .falloff = 0, .shield_mask = 1}),
            Bodies{exposed});
  EXPECT_NEAR(exposed.velocity().x, -3, 1e-5);
}

}  // namespace
}  // namespace tumble::test
