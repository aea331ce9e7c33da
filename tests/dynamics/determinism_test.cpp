// The same bits whatever the threads, the instruction set, the job system, the rollbacks or the distant bodies.
#include <atomic>
#include <cfenv>
#include <cstdlib>
#include <new>

#include "base/assert.hpp"
#include "support/random.hpp"
#include "support/scenes.hpp"

namespace {
std::atomic<size_t> allocations = 0;
}

void* operator new(size_t size) {
  ++allocations;
  return std::malloc(size);
}
void* operator new(size_t size, const std::nothrow_t& /*tag*/) noexcept { return operator new(size); }
void* operator new(size_t size, std::align_val_t alignment) {
  ++allocations;
  return std::aligned_alloc(size_t(alignment), (size + size_t(alignment) - 1) / size_t(alignment) * size_t(alignment));
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, size_t /*size*/) noexcept { std::free(memory); }
void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept { std::free(memory); }
void operator delete(void* memory, size_t /*size*/, std::align_val_t /*alignment*/) noexcept { std::free(memory); }

namespace tumble::test {
namespace {

using core::TUMBLE_DIM::Random;

/// One island large enough for all threads to share, and small ones with bounces, joints and a direct solve.
void fill(TestWorld& world, int base) {
  Random random(7);
  world.add_ground();
  for (int row = 0; row < base; ++row) {
    for (int i = 0; i < base - row; ++i)
      world.add(cube(1), {.position = at(i + row / 2.0, row + 0.5)}, {.restitution = i % 7 == 0 ? 0.5f : 0});
  }
  world.add(Shape::ball(1.5f), {.position = at(-3, 3), .velocity = vec(25), .mass = 200});
  world.add(
      Shape::box(vec(8, 0.2, 8)),
      {.type = BodyType::Kinematic, .position = at(-30, 1), .velocity = vec(0.5), .angular_velocity = about_z(0.1f)});
  // More contacts on one body than there are colours.
  world.add(Shape::box(vec(30, 0.5, 2)), {.position = at(-100, 0.25), .mass = 1});
  for (int i = 0; i < 70; ++i) world.add(cube(0.3f), {.position = at(-114 + 0.4 * i, 0.65), .mass = 1});
  Body last;
  for (int i = 0; i < 120; ++i) {
    const Shape shape = i % 3 == 0   ? Shape::ball(0.4f)
                        : i % 3 == 1 ? Shape::box(vec(0.7, 0.5, 0.3))
                                     : Shape::capsule(0.2f, 0.4f);
    const Body body = world.add(
        shape,
        {.position = at(-50 + i % 30, 2 + i / 30), .velocity = random.vec(3), .angular_velocity = random.angular(5)},
        {.restitution = 0.3f});
    if (i % 30 < 18 && i % 30 > 0)
      world.add_joint({.type = pivot, .a = last, .b = body, .anchor = body.position() - vec(0.5)});
    last = body;
  }
}

uint64_t outcome(const WorldOptions& options) {
  TestWorld world(options);
  fill(world, dimensions == 2 ? 48 : 30);
  world.run(0.7f);
  return world.hash();
}

uint64_t expected() {
  static const uint64_t hash = outcome({});
  return hash;
}

TEST(SameBits, OnEveryInstructionSet) {
  for (const Simd simd : {Simd::Scalar, Simd::Sse, Simd::Avx2, Simd::Avx512, Simd::Neon}) {
    if (!is_supported(simd)) continue;
    EXPECT_EQ(outcome({.simd = simd}), expected()) << to_string(simd);
  }
}

TEST(SameBits, OnAnyNumberOfThreads) {
  for (const int threads : {2, 7}) EXPECT_EQ(outcome({.threads = threads}), expected()) << threads;
}

TEST(SameBits, WhenAGameRunsTheTasksInlineAndBackwards) {
  struct Backwards : JobSystem {
    void run(int count, Task task, void* context) override {
      ++calls;
      while (count > 0) task(context, --count);
    }
    int calls = 0;
  } jobs;
  EXPECT_EQ(outcome({.threads = 4, .jobs = &jobs}), expected());
  EXPECT_GT(jobs.calls, 0);
}

TEST(SameBits, WhateverTheCallersRoundingMode) {
  TestWorld plain, rounded;
  fill(plain, 5);
  fill(rounded, 5);
  plain.run(0.5f);
  std::fesetround(FE_UPWARD);
  for (int step = 0; step < 30; ++step) rounded.step();
  EXPECT_EQ(std::fegetround(), FE_UPWARD);
  std::fesetround(FE_TONEAREST);
  EXPECT_EQ(rounded.hash(), plain.hash());
}

TEST(SameBits, AfterARestoreInThisWorldOrANewOne) {
  TestWorld world, other({.threads = 2});
  fill(world, 8);
  world.run(0.2f);
  const Snapshot snapshot = world.snapshot();
  const auto play = [](TestWorld& played) {
    std::vector<uint64_t> record;
    for (int step = 0; step < 90; ++step) {
      if (step % 5 == 0) record.push_back(played.add(cube(0.5f), {.position = at(step * 0.1, 12)}).id());
      if (step % 7 == 0) played.bodies()[size_t(step) + 3].remove();
      played.step();
      record.push_back(played.hash());
    }
    return record;
  };
  const std::vector<uint64_t> first = play(world);
  const Body undone = world.add_body();
  ASSERT_TRUE(world.restore(snapshot));
  ASSERT_TRUE(other.restore(snapshot));
  EXPECT_EQ(play(world), first);
  EXPECT_EQ(play(other), first);
  EXPECT_EQ(world.add_body().id(), undone.id());
  EXPECT_FALSE(undone.valid());
}

TEST(SameBits, WhateverHappensFarAway) {
  TestWorld alone, crowded;
  fill(alone, 8);
  fill(crowded, 8);
  const std::vector<Body> own = alone.bodies(), twins = crowded.bodies();
  for (int i = 0; i < 100; ++i)
    crowded.add(cube(1), {.position = at(1e4 + i % 3 * 0.4, 1 + 1.2 * i), .mass = i % 9 == 0 ? 50.0f : 1.0f});
  crowded.add(cube(100), {.type = BodyType::Static, .position = at(1e4, -50)});
  alone.run(2);
  crowded.run(2);
  for (size_t i = 0; i < own.size(); ++i) ASSERT_EQ(own[i].pose(), twins[i].pose()) << i;
}

TEST(Memory, SteadyStepAllocatesNothing) {
  if (core::checked) GTEST_SKIP() << "The validators allocate.";
  for (const int threads : {1, 2}) {
    TestWorld world({.sleep = false, .threads = threads});
    fill(world, 10);
    // Running the same stretch again needs no more room than it did the first time, whichever thread does what.
    const Snapshot start = world.snapshot();
    size_t fewest = SIZE_MAX;
    for (int round = 0; round < (threads == 1 ? 2 : 30) && fewest > 0; ++round) {
      ASSERT_TRUE(world.restore(start));
      const size_t before = allocations;
      for (int step = 0; step < 120; ++step) world.step();
      fewest = std::min(fewest, allocations - before);
    }
    EXPECT_EQ(fewest, 0U) << threads;
  }
}

}  // namespace
}  // namespace tumble::test
