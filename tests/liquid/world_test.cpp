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

TEST(LiquidInAWorld, BadOptionsAddNothing) {
  TestWorld world;
  EXPECT_FALSE(add_liquid(world, block(Vec::all(1e4f))));
  EXPECT_TRUE(world.reported("limit"));
  EXPECT_FALSE(add_liquid(world, {.spacing = 0}));
  EXPECT_TRUE(world.reported("spacing"));
  EXPECT_TRUE(world.bodies().empty());
}

/// Enough to be shared among threads, with oil, sand and a crate.
void add_pond(TestWorld& world) {
  const float spacing = dimensions == 2 ? 0.025f : 0.08f;
  add_tank(world, 2, 1, 0.5f);
  add_liquid(world, block(Vec::all(1), {}, spacing));
  add_liquid(world, block(Vec::all(0.4f), vec(1.1f), spacing, {.type = LiquidType::Oil}));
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
