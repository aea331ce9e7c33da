// Liquids among the world's other features.
#include "support/liquid.hpp"

namespace tumble::test {
namespace {

TEST(LiquidInAWorld, FallsThroughWhatItsMaskLeavesOut) {
  TestWorld world;
  const Body shelf = world.add(cube(2), {.position = at(0, -1.5), .gravity_scale = 0}, {.category = 2});
  LiquidOptions options = block(Vec::all(0.2f));
  options.mask = 1;
  const Liquid drop = add_liquid(world, options);
  world.run(1);
  EXPECT_NEAR(drop.body().velocity().y, -g, 0.01);
  EXPECT_EQ(shelf.velocity(), Vec{});
}

TEST(LiquidInAWorld, ANozzleGivesItsFlowAndDrainsAndAgeTakeIt) {
  TestWorld world(no_gravity);
  const Liquid jet = add_liquid(world, {.nozzles = {{at(0), vec(2), 0.3f}}});
  world.run(1);
  const int full = jet.particle_count();
  EXPECT_NEAR(jet.body().mass() / (2000 * (dimensions == 2 ? 0.3 : pi * 0.15 * 0.15)), 1, 0.2);
  jet.set_drains({Bounds{at(1, -9, -9), at(9, 9, 9)}});
  world.run(0.5f);
  EXPECT_NEAR(jet.particle_count(), full / 2.0, 0.05 * full);
  jet.set_material({.lifetime = 0.25f});
  world.run(0.5f);
  EXPECT_NEAR(jet.particle_count(), full / 4.0, 0.05 * full);
}

TEST(LiquidInAWorld, AJetStopsAtAWallBeforeItsMouth) {
  for (const float speed : {3.0f, 10.0f, 30.0f}) {
    TestWorld world(no_gravity);
    world.add(Shape::box(vec(0.005f, 99, 99)), {.type = BodyType::Static, .position = at(0.1)});
    const Liquid jet = add_liquid(world, {.nozzles = {{at(0), vec(speed)}}});
    world.run(0.5f);
    EXPECT_GT(jet.particle_count(), 5) << speed;
    EXPECT_LT(std::ranges::max(jet.points(), {}, &Position::x).x, 0.1) << speed;
  }
}

TEST(LiquidInAWorld, ASpringFlowsUnderWater) {
  for (const float speed : {0.5f, 3.0f}) {
    TestWorld world;
    add_tank(world, 1, 0.3f);
    const Liquid water = add_liquid(world, block(vec(1, 0.5f, 0.3f)));
    const float before = water.body().mass();
    water.set_nozzles({Nozzle{at(0.2, 0.2), vec(speed), 0.1f}});
    world.run(1);
    EXPECT_GT(water.body().mass() - before, 1000 * speed / 3 * (dimensions == 2 ? 0.1 : pi * 0.0025)) << speed;
  }
}

TEST(LiquidInAWorld, ASpringInADeepPoolGivesAllItsFlow) {
  for (const float speed : {0.5f, 3.0f}) {
    TestWorld world;
    add_tank(world, 1, 0.2f);
    const Liquid water = add_liquid(world, block(vec(1, 1.5f, 0.2f)));
    const int before = water.particle_count();
    water.set_nozzles({Nozzle{at(0.2, 0.2), vec(speed), 0.05f}});
    world.run(1);
    EXPECT_NEAR(water.particle_count() - before, speed / 0.05, 1.5) << speed;
  }
}

TEST(LiquidInAWorld, AJetFillsAClosedFlaskAndNoMore) {
  for (const float speed : {4.0f, 30.0f}) {
    TestWorld world;
    const Body flask = add_flask(world, {.type = BodyType::Static}, 0.3f);
    const Liquid water = add_liquid(world, {.nozzles = {{at(0), vec(speed), 0.1f}}});
    world.run(2);
    EXPECT_EQ(leaked(water, flask, 0.3f), 0) << speed;
    EXPECT_NEAR(water.body().mass() / (1000 * std::pow(0.3, dimensions)), 1, 0.25) << speed;
  }
}

TEST(LiquidInAWorld, IsPouredAgainOnceItsLastDropHasFallenFar) {
  for (const bool tap : {false, true}) {
    TestWorld world;
    const Liquid water = add_liquid(world, {.position = at(0, -1e4), .positions = {Vec{}}});
    world.step();
    if (tap)
      water.set_nozzles({Nozzle{at(0), vec(0, -2)}});
    else
      EXPECT_GT(water.fill({cube(0.2f)}), 0);
    world.run(0.2f);
    EXPECT_GT(water.particle_count(), 1);
    EXPECT_GT(water.body().bounds().min.y, -1);
  }
}

TEST(LiquidInAWorld, KeepsWhatLiesOrIsCarriedFarFromItsTap) {
  for (const float speed : {0.0f, 20.0f}) {
    TestWorld world;
    add_flask(world, {.type = BodyType::Kinematic, .velocity = vec(speed)});
    const Liquid water =
        add_liquid(world, {.fill = {{Shape::box(vec(0.6f, 0.3f, 0.6f)), at(0, -0.15), {}, vec(speed)}}});
    const int count = water.particle_count();
    water.set_nozzles({Nozzle{at(-1e4), vec(0, -2)}});
    world.run(0.2f);
    EXPECT_EQ(water.particle_count(), count);
    EXPECT_NEAR(water.body().position().x, 0.2 * speed, 0.05);
  }
}

TEST(LiquidInAWorld, IsFoundByABoxThatHoldsAParticle) {
  TestWorld world;
  const Liquid water = add_liquid(world, {.fill = {{cube(0.2f), at(5)}, {cube(0.2f), at(9)}}});
  EXPECT_EQ(world.overlap_box({at(4, -1, -1), at(6, 1, 1)}), std::vector{water.collider()});
  EXPECT_TRUE(world.overlap_box({at(6, -1, -1), at(8, 1, 1)}).empty());
}

TEST(LiquidInAWorld, ASensorHearsItAndCountsIt) {
  TestWorld world(no_gravity);
  const Body gate = world.add(cube(1), {.type = BodyType::Static, .position = at(1.5)}, {.sensor = true});
  const Liquid drop = add_liquid(world, {.fill = {{cube(0.4f), at(0), {}, vec(1)}}});
  std::vector<uint64_t> steps;
  world.on_sensor_enter([&](const SensorEvent& /*event*/) { steps.push_back(world.step_count()); });
  world.on_sensor_exit([&](const SensorEvent& /*event*/) { steps.push_back(world.step_count()); });
  world.run(1);
  EXPECT_EQ(drop.count_in(gate.colliders()[0]), drop.particle_count() / 2);
  world.run(1.5f);
  ASSERT_EQ(steps.size(), 2);
  EXPECT_NEAR(double(steps[0]), 0.825 * 60, 1.5);
  EXPECT_NEAR(double(steps[1]), 2.175 * 60, 1.5);
}

TEST(LiquidInAWorld, AContactTellsOfItsSplash) {
  TestWorld world;
  world.add_ground();
  const Liquid drop = add_liquid(world, {.fill = {{cube(0.2f), at(3, 1.9)}}, .events = true});
  std::vector<ContactEvent> events;
  world.on_contact_begin([&](const ContactEvent& event) { events.push_back(event); }, {.body = drop.body()});
  world.run(0.65f);
  ASSERT_EQ(events.size(), 1);
  EXPECT_NEAR(events[0].approach_speed, 6, 0.3);
  EXPECT_LT(length(events[0].point - at(3)), 0.01);
}

TEST(LiquidInAWorld, GathersRoundAnAttractor) {
  TestWorld world(no_gravity);
  world.add(Shape::ball(0.3f), {.type = BodyType::Static}, {.friction = 1});
  world.add_force({.type = ForceType::Attractor, .strength = 3});
  const Liquid sea = add_liquid(
      world, {.spacing = 0.06f, .material = {.viscosity = 20}, .fill = {{cube(0.6f), at(0.62)}}, .damping = 2});
  world.run(5);
  EXPECT_LT(length(sea.body().position() - Position{}), 0.04);
}

TEST(LiquidInAWorld, ABlastPushesWhatItReaches) {
  TestWorld world(no_gravity);
  world.add(cube(0.5f), {.type = BodyType::Static, .position = at(-0.5)}, {.category = 2});
  const Liquid bare = add_liquid(world, {.fill = {{cube(0.1f), at(1)}, {cube(0.1f), at(3)}}});
  const Liquid shielded = add_liquid(world, {.fill = {{cube(0.1f), at(-1)}}});
  EXPECT_EQ(world.explode({.radius = 2, .impulse = 10, .falloff = 0, .shield_mask = 2}), std::vector{bare.body()});
  EXPECT_NEAR(world.momentum().x, 10, 0.02);
  EXPECT_LT(length(bare.velocities().back()), 1e-5);
  EXPECT_EQ(mean_speed(shielded), 0);
}

TEST(LiquidInAWorld, WakesAndRunsOutWhereItsBedIsDug) {
  TestWorld world;
  add_tank(world, 1, 0.3f);
  const Body bed =
      world.add(*Terrain::grid({1}, {.columns = 4, .rows = 1, .layers = dimensions - 1, .cell_size = Vec::all(0.25f)}),
                {.type = BodyType::Static, .position = at(0, 1, -0.25)});
  const Liquid water = add_liquid(world, block(vec(1, 0.3f, 0.3f), vec(0, 1.25f)));
  world.run(5);
  ASSERT_FALSE(water.body().awake());
  EXPECT_NEAR(water.body().position().y, 1.4, 0.005);
  Terrain::dig(bed.colliders()[0], Shape::box(vec(0.5f, 1, 1)), {at(0.5, 1)});
  world.run(3);
  EXPECT_LT(water.body().position().y, 0.25);
}

TEST(LiquidInAWorld, FlowsAlikeInPixels) {
  double reach[2];
  for (const int pixels : {0, 1}) {
    const float meter = pixels == 1 ? 64 : 1;
    TestWorld world({.gravity = vec(0, -10 * meter), .units_per_meter = meter});
    world.add(Shape::hollow_box(vec(4, 4, 0.2f) * meter),
              {.type = BodyType::Static, .position = at(2 * meter, 2 * meter)});
    const Liquid honey =
        add_liquid(world, block(vec(0.4f, 0.8f, 0.2f) * meter, {}, 0.05f * meter, {.type = LiquidType::Honey}));
    world.run(0.6f);
    reach[pixels] = honey.body().position().x / meter;
  }
  EXPECT_GT(reach[0], 0.3);
  EXPECT_NEAR(reach[1], reach[0], 0.005);
}

/// Enough to be shared among threads, with oil, sand and a crate.
void add_pond(TestWorld& world) {
  const float spacing = dimensions == 2 ? 0.025f : 0.08f;
  add_tank(world, 2, 1, 0.5f);
  add_liquid(world, block(Vec::all(1), {}, spacing));
  add_liquid(world,
             block(Vec::all(0.4f), vec(1.1f), 1.25f * spacing, {.type = LiquidType::Oil, .surface_tension = 20}));
  add_liquid(world, block(Vec::all(0.4f), vec(1.6f), spacing, {.type = LiquidType::Sand}));
  world.add(cube(0.3f), {.position = at(0.5, 1.16), .mass = 20});
}

uint64_t hash_after(const WorldOptions& options) {
  TestWorld world(options);
  add_pond(world);
  world.run(0.15f);
  return world.hash();
}

TEST(LiquidBits, AreTheSameOnAnyThreadsAndInstructions) {
  const uint64_t expected = hash_after({});
  EXPECT_EQ(hash_after({.threads = 3}), expected);
  for (const Simd simd : {Simd::Scalar, Simd::Sse, Simd::Avx2, Simd::Avx512, Simd::Neon}) {
    if (is_supported(simd)) {
      EXPECT_EQ(hash_after({.simd = simd}), expected) << to_string(simd);
    }
  }
}

TEST(LiquidBits, AreTheSameAfterARollback) {
  TestWorld world, far;
  add_pond(world);
  world.run(0.1f);
  const Snapshot kept = world.snapshot();
  world.run(0.1f);
  const uint64_t expected = world.hash();
  liquids(world)[1].remove();
  ASSERT_TRUE(world.restore(kept));
  const Result<Snapshot> read = from_bytes(to_bytes(kept));
  ASSERT_TRUE(read) << read.error();
  ASSERT_TRUE(far.restore(*read));
  for (TestWorld* each : {&world, &far}) {
    each->run(0.1f);
    EXPECT_EQ(each->hash(), expected);
  }
}

}  // namespace
}  // namespace tumble::test
