// Very many pairs at once: the limit on a pile-up, and pairs that all workers edit.
#include <set>

#include "support/random.hpp"
#include "support/scenes.hpp"
#include "world/step/simulated_world.hpp"

namespace tumble::test {
namespace {

const core::TUMBLE_DIM::Space& space_of(const World& world) { return core::TUMBLE_DIM::WorldData::of(world).space; }

void add_crowd(TestWorld& world, int count) {
  for (int i = 0; i < count; ++i) world.add(Shape::ball(0.5f), {.position = at(0, 0.5)});
}

TEST(Crowd, AtOnePointHasPairsInProportionAndIsReportedOnce) {
  TestWorld world;
  world.add_ground();
  add_crowd(world, 5000);
  world.step();
  EXPECT_TRUE(world.reported("more than 1024 others lie inside each other"));
  // The floor is counted apart, so every ball keeps it.
  uint32_t on_floor = 0;
  space_of(world).for_pairs(0, [&](uint32_t /*pair*/, int /*side*/) { ++on_floor; });
  EXPECT_EQ(on_floor, 5000U);
  world.step();
  EXPECT_LT(world.stats().pairs, 5000U * 16);
}

TEST(Crowd, IsTheSameOnAnyThreadsAndAfterARestore) {
  TestWorld alone, together({.threads = 3});
  add_crowd(alone, 1100);
  alone.step();
  ASSERT_TRUE(together.restore(alone.snapshot()));
  alone.run(0.1f);
  together.run(0.1f);
  EXPECT_EQ(alone.hash(), together.hash());
  EXPECT_EQ(alone.stats().pairs, together.stats().pairs);
  EXPECT_TRUE(alone.reported("left out"));
  EXPECT_TRUE(together.reported("left out"));
}

TEST(Crowd, GetsItsMissingPairsOnceItHasThinned) {
  TestWorld world(no_gravity);
  for (int i = 0; i < 1100; ++i) world.add(Shape::ball(0.5f), {}, {.response = false});
  world.step();
  EXPECT_TRUE(world.reported("left out"));
  const std::vector<Body> bodies = world.bodies();
  for (size_t i = 100; i < bodies.size(); ++i) bodies[i].remove();
  world.step();
  EXPECT_EQ(world.stats().pairs, 100U * 99 / 2);
}

TEST(Crowd, IsNotOneLargeBodyAmongManyNorThoseThatIgnoreEachOther) {
  TestWorld world(no_gravity);
  world.add(cube(1000), {}, {.response = false});
  for (int i = 0; i < 300; ++i) world.add(Shape::ball(0.5f), {.position = at(i * 1.5)});
  for (int i = 0; i < 300; ++i) world.add(Shape::ball(0.5f), {.position = at(0, 9)}, {.group = -1});
  world.step();
  EXPECT_EQ(world.stats().pairs, 600U);
}

TEST(Crowd, LadenBargesStillCollide) {
  for (const int count : {200, 1500}) {
    TestWorld world(no_gravity);
    Body barges[2];
    for (const int side : {-1, 1}) {
      barges[side > 0] =
          world.add(Shape::box(vec(50, 1, 2)), {.position = at(side * 25.1), .velocity = vec(-2.0f * side)});
      for (int i = 0; i < count; ++i)
        world.add(cube(0.02f), {.position = at(side * (5 + 40.0 * i / count), 0.511), .velocity = vec(-2.0f * side)});
    }
    world.run(0.3f);
    EXPECT_NEAR(barges[1].position().x - barges[0].position().x, 50, 0.02) << count;
  }
}

TEST(Crowd, SensorsSeeAllAndChangeNoMotion) {
  TestWorld seeing, blind;
  for (TestWorld* world : {&seeing, &blind}) {
    const uint64_t cubes = world->add_layer("cubes"), eyes = world->add_layer("eyes");
    world->add_ground();
    world->add(Shape::box(vec(36, 0.5, 22)), {.position = at(0, 0.25), .mass = 1000});
    for (int i = 0; i < 200; ++i) {
      const Position place = dimensions == 2 ? at(0.17 * (i - 100), 0.575) : at(i % 20 - 10, 0.575, i / 20 - 5);
      const Body unit = world->add(cube(0.15f), {.position = place, .mass = 1}, {.category = cubes});
      unit.add_collider(Shape::ball(40), {.sensor = true, .category = eyes, .mask = world == &seeing ? cubes : 0});
    }
  }
  int enters = 0;
  seeing.on_sensor_enter([&](const SensorEvent& /*event*/) { ++enters; });
  seeing.run(1);
  blind.run(1);
  EXPECT_EQ(enters, 200 * 199);
  const std::vector<Body> own = seeing.bodies(), twins = blind.bodies();
  for (size_t i = 0; i < own.size(); ++i) ASSERT_EQ(own[i].pose(), twins[i].pose()) << i;
  EXPECT_NEAR(own.back().position().y, 0.575, 0.01);
}

TEST(Pairs, ThatWorkersEditAreExactlyThoseWhoseReachesOverlap) {
  core::TUMBLE_DIM::Random random(5);
  TestWorld world({.gravity = Vec{}, .threads = 4});
  constexpr uint32_t count = 700;
  for (uint32_t i = 0; i < count; ++i) {
    const Vec place = random.vec(dimensions == 2 ? 12.0f : 4.5f);
    world.add(Shape::ball(0.5f), {.position = Position{} + place, .velocity = random.vec(12), .awake = i % 3 != 0},
              {.response = false});
  }
  const auto& space = space_of(world);
  for (int step = 0; step < 12; ++step) {
    const auto bounds = space.state().fat_bounds;
    world.step();
    // Until the first step, the fat bounds allow for no motion.
    if (step == 0) continue;
    for (uint32_t a = 0; a < count; ++a) {
      std::multiset<uint32_t> found, expected;
      space.for_pairs(a, [&](uint32_t pair, int side) {
        EXPECT_EQ(space.state().pair_entries[pair].collider[side], a);
        found.insert(space.state().pairs[pair].collider[1 - side]);
      });
      for (uint32_t b = 0; b < count; ++b) {
        const core::TUMBLE_DIM::Aabb box{bounds[a].min, bounds[a].max};
        if (a != b && overlap(box, {bounds[b].min, bounds[b].max})) expected.insert(b);
      }
      ASSERT_EQ(found, expected) << "collider " << a << " in step " << step;
    }
  }
}

}  // namespace
}  // namespace tumble::test
