// Sensors, and the world that has nothing else.
#include "support/event_log.hpp"

namespace tumble::test {
namespace {

TEST(Sensors, HaveNoMass) {
  TestWorld world({.gravity = Vec{}});
  const Body box = world.add(cube(1));
  const Collider sensor = box.add_collider(Shape::ball(2), {.position = vec(3), .sensor = true});
  box.apply_impulse(vec(0, 1), at(0));
  world.step();
  EXPECT_NEAR(box.velocity().y, 1, 1e-6);
  EXPECT_EQ(box.angular_velocity(), Angular{});
  sensor.set_sensor(false);
  EXPECT_GT(box.mass(), 10);
}

TEST(Sensors, SeeSensorsAndKinematicAndSleepingBodiesButNotTheLevel) {
  TestWorld world({.gravity = Vec{}});
  world.add(cube(1), {.type = BodyType::Static, .position = at(-3)});
  std::vector<Collider> inside;
  for (const Body& body : {world.add(cube(1), {.type = BodyType::Static, .position = at(-1)}, {.sensor = true}),
                           world.add(cube(1), {.type = BodyType::Kinematic, .position = at(1)}),
                           world.add(cube(1), {.position = at(3), .awake = false})})
    inside.push_back(body.colliders()[0]);
  world.step();
  const Body zone = world.add(cube(10), {.type = BodyType::Static}, {.sensor = true});
  EventLog log;
  EXPECT_EQ(log.run(world), "+s+s+s");
  EXPECT_EQ(zone.colliders()[0].sensor_overlaps(), inside);
  EXPECT_FALSE(inside[2].body().awake());
  EXPECT_EQ(log.run(world, 100), "");
  // The two static ones have a stay event only for a listener.
  EXPECT_EQ(world.events().sensors.size(), 2U);
  world.on_sensor_stay([](const SensorEvent& /*event*/) {});
  world.step();
  EXPECT_EQ(world.events().sensors.size(), 3U);
  zone.set_position(at(0, 5.51));
  EXPECT_EQ(log.run(world), "-s-s-s");
}

TEST(Sensors, OnAMovingBodySeeTheLevelInTheStepThatTheyReachIt) {
  TestWorld world;
  world.add_ground();
  const Body probe =
      world.add(Shape::ball(0.5f), {.type = BodyType::Kinematic, .position = at(0, 1.05), .velocity = vec(0, -6)},
                {.sensor = true});
  EventLog log;
  EXPECT_EQ(log.run(world, 5), "");
  EXPECT_EQ(log.run(world), "+s");
  EXPECT_EQ(world.events().sensors[0].body_a, probe);
}

TEST(Sensors, SeeABulletThatCrossesWithinOneStepAndNotOneThatMisses) {
  TestWorld world({.gravity = Vec{}});
  world.add(Shape::box(vec(0.01f, 2, 2)), {.type = BodyType::Static, .position = at(5)}, {.sensor = true});
  const Body bullet = world.add(Shape::ball(0.02f), {.velocity = vec(600)});
  world.add(Shape::ball(0.02f), {.position = at(0, 0.1), .velocity = vec(600, 120)});
  EXPECT_EQ(EventLog().run(world), "+s-s");
  EXPECT_EQ(world.events().sensors.at(0).body_b, bullet);
  EXPECT_NEAR(bullet.position().x, 10, 1e-4);
}

TEST(Sensors, SeeWhatIsStruckAcrossThemWithinOneStep) {
  TestWorld world({.gravity = Vec{}});
  world.add(Shape::box(vec(0.01f, 2, 2)), {.type = BodyType::Static, .position = at(3)}, {.sensor = true, .mask = 2});
  world.add(Shape::ball(0.1f), {.position = at(-0.3), .velocity = vec(300), .mass = 100}, {.restitution = 1.0f});
  const Body struck = world.add(Shape::ball(0.1f), {.mass = 1}, {.category = 2});
  EXPECT_EQ(EventLog().run(world), "+s-s");
  EXPECT_GT(struck.position().x, 5);
}

TEST(Sensors, LeaveBeforeTheyEnter) {
  TestWorld world({.gravity = Vec{}});
  for (const double x : {0.0, 1.01})
    world.add(cube(1), {.type = BodyType::Static, .position = at(x)}, {.sensor = true});
  const Body walker = world.add(Shape::ball(0.01f), {.position = at(0.53)});
  EventLog log;
  EXPECT_EQ(log.run(world), "+s");
  walker.set_position(at(0.48));
  EXPECT_EQ(log.run(world), "-s+s");
}

TEST(CollisionWorld, ReportsEveryOverlapAndMovesNothing) {
  CollisionWorld world;
  const Body wall = world.add_body({.type = BodyType::Static}), other = world.add_body({.type = BodyType::Static});
  const Body player = world.add_body({.position = at(5)});
  for (const Body& body : {wall, other, player}) body.add_collider(cube(1));
  EventLog log;
  EXPECT_EQ(log.run(world, 3), "+s");
  const Snapshot apart = world.snapshot();
  player.set_position(at(0.99));
  EXPECT_EQ(log.run(world, 3), "+s+s");
  EXPECT_EQ(player.position(), at(0.99));
  player.set_position(at(1.001));
  EXPECT_EQ(log.run(world, 3), "-s-s");

  ASSERT_TRUE(world.restore(apart));
  EXPECT_EQ(player.position(), at(5));
  other.remove();
  EXPECT_EQ(log.run(world), "-s");
  EXPECT_FALSE(World().restore(apart));
  EXPECT_FALSE(world.restore(World().snapshot()));
}

TEST(CollisionWorld, RefusesWhatNeedsDynamics) {
  std::string cause;
  CollisionWorld world({.on_error = [&](const Misuse& misuse) { cause = misuse.cause; }});
  world.add_body().apply_impulse(vec(1));
  EXPECT_EQ(cause, "this world has no dynamics");
}

}  // namespace
}  // namespace tumble::test
