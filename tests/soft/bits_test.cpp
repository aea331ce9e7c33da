// Soft bodies keep their bits across threads, instruction sets, a rollback and the portable form.
#include "support/soft.hpp"

namespace tumble::test {
namespace {

/// Large and small, free and among rigid bodies, with some that tear, reel and dent.
void add_yard(TestWorld& world) {
  world.add_ground();
  for (int i = 0; i < 4; ++i) {
    SoftBodyOptions solid = jelly(at(0.3 * i, 0.6 + 1.1 * i, 0.1 * i), 5e4f, 100, 0.34f);
    solid.material.yield_strain = i == 0 ? 0.02f : infinity;
    add_soft_body(world, solid);
    world.add(cube(0.5f), {.position = at(1.2 - 0.1 * i, 1 + i), .velocity = vec(-1), .mass = 20});
  }
  for (const double x : {20.0, 30.0}) {
    SoftBodyOptions large = jelly(at(x, 0.55), 2e4f, 100, dimensions == 2 ? 0.02f : 0.08f);
    if (dimensions == 3 && x > 25) large = pinned(sheet(vec(29.5f, 1, -0.5f), vec(1), vec(0, 0, 1), 46, 46), 0, 46);
    large.material.bend_stiffness = 1e-5f;
    add_soft_body(world, large);
    add_soft_body(world, jelly(at(x + 5, 1), 2e4f, 100, dimensions == 2 ? 0.02f : 0.08f));
    world.add(Shape::ball(0.2f), {.position = at(x, 1.3), .mass = 1});
  }
  const Body load = world.add(cube(0.3f), {.position = at(-8, 3), .mass = 80});
  SoftBodyOptions rope = rope_between(vec(-10, 3), vec(-8, 3), 17);
  rope.pins = {{0}, {-1, load}};
  rope.material = {.tear_strength = 700, .reel_speed = -0.3f};
  add_soft_body(world, rope);
  if (dimensions == 2) return;
  SoftBodyOptions cloth = pinned(pinned(sheet(vec(-20, 1), vec(1), vec(0, 0, 1), 10, 10), 0, 10), 90, 10);
  cloth.material.tear_strength = 300;
  add_soft_body(world, cloth);
  world.add(Shape::ball(0.2f), {.position = at(-19.5, 1.3, 0.5), .mass = 30});
}

uint64_t hash_after(const WorldOptions& options) {
  TestWorld world(options);
  add_yard(world);
  world.run(0.5f);
  return world.hash();
}

TEST(SoftBits, AreTheSameOnAnyThreadsAndInstructions) {
  const uint64_t expected = hash_after({});
  for (const int threads : {2, 3}) EXPECT_EQ(hash_after({.threads = threads}), expected) << threads;
  for (const Simd simd : {Simd::Scalar, Simd::Sse, Simd::Avx2, Simd::Avx512, Simd::Neon}) {
    if (is_supported(simd)) {
      EXPECT_EQ(hash_after({.simd = simd}), expected) << to_string(simd);
    }
  }
}

TEST(SoftBits, AreTheSameAfterARollback) {
  TestWorld world, other, far;
  add_yard(world);
  world.run(0.2f);
  const Snapshot kept = world.snapshot();
  const std::vector<uint8_t> bytes = to_bytes(kept);
  const size_t count = soft_bodies(world).size();
  soft_bodies(world)[1].apply_impulse(0, vec(1));
  soft_bodies(world)[2].remove();
  ASSERT_TRUE(first_difference(kept, world.snapshot()));
  ASSERT_TRUE(world.restore(kept));
  ASSERT_TRUE(other.restore(kept));
  const Result<Snapshot> read = from_bytes(bytes);
  ASSERT_TRUE(read) << read.error();
  ASSERT_TRUE(far.restore(*read));
  TestWorld straight;
  add_yard(straight);
  straight.run(0.2f);
  for (TestWorld* each : {&straight, &world, &other, &far}) {
    each->run(0.5f);
    EXPECT_EQ(each->hash(), straight.hash());
    EXPECT_EQ(to_bytes(each->snapshot()), to_bytes(straight.snapshot()));
  }
  EXPECT_GT(soft_bodies(far).size(), count);
  EXPECT_EQ(to_bytes(kept), bytes);
}

#if TUMBLE_DIMENSIONS == 3
TEST(SoftBits, AreTheSameOnOneLaneOnceAPinIsAdded) {
  const auto hash_on = [](Simd simd) {
    TestWorld world({.simd = simd});
    const SoftBody cloth = add_soft_body(world, pinned(sheet({}, vec(1), vec(0, 0, 1), 4, 4), 0, 1));
    for (int point = 1; point < 6; ++point) {
      cloth.apply_impulse(-1, vec(1, -5, 1));
      world.run(0.1f);
      cloth.pin({point});
    }
    return world.hash();
  };
  EXPECT_EQ(hash_on(Simd::Scalar), hash_on(Simd::Best));
}
#endif

}  // namespace
}  // namespace tumble::test
