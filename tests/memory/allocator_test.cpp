// What comes from the game's allocator, and what does not. It is a program of its own, since it replaces `operator
// new`.
#include <atomic>
#include <cstdlib>
#include <new>

#include "base/assert.hpp"
#include "support/fair.hpp"

namespace {

/// Hands out blocks from `malloc`, and checks that each comes back as it went out.
class CountingAllocator final : public tumble::Allocator {
 public:
  void* allocate(size_t size, size_t alignment) override {
    void* start = std::malloc(sizeof(Note) + alignment + size);
    if (start == nullptr) std::abort();
    char* block = static_cast<char*>(start) + sizeof(Note);
    block += (alignment - reinterpret_cast<uintptr_t>(block) % alignment) % alignment;
    new (block - sizeof(Note)) Note{start, size, alignment};
    ++calls;
    held += size;
    return block;
  }
  void deallocate(void* block, size_t size, size_t alignment) override {
    const Note note = note_of(block);
    mismatches += note.size != size || note.alignment != alignment ? 1 : 0;
    held -= note.size;
    std::free(note.start);
  }
  void deallocate(void* block) {
    if (block != nullptr) deallocate(block, note_of(block).size, note_of(block).alignment);
  }

  std::atomic<size_t> calls = 0;
  std::atomic<size_t> held = 0;
  std::atomic<size_t> mismatches = 0;

 private:
  struct Note {
    void* start;
    size_t size;
    size_t alignment;
  };
  static const Note& note_of(void* block) { return static_cast<const Note*>(block)[-1]; }
};

/// It is never destroyed, since `operator delete` is called until the very end.
CountingAllocator& global_heap() {
  alignas(CountingAllocator) static char room[sizeof(CountingAllocator)];
  static auto* const heap = new (room) CountingAllocator;
  return *heap;
}

void* take(size_t size, size_t alignment = alignof(std::max_align_t)) {
  return global_heap().allocate(size, std::max(alignment, alignof(std::max_align_t)));
}

}  // namespace

// The engine uses no array forms. A sanitizer supplies those as a matching set of its own.
void* operator new(size_t size) { return take(size); }
void* operator new(size_t size, const std::nothrow_t& /*tag*/) noexcept { return take(size); }
void* operator new(size_t size, std::align_val_t alignment) { return take(size, size_t(alignment)); }
void operator delete(void* block) noexcept { global_heap().deallocate(block); }
void operator delete(void* block, size_t /*size*/) noexcept { global_heap().deallocate(block); }
void operator delete(void* block, std::align_val_t /*alignment*/) noexcept { global_heap().deallocate(block); }
void operator delete(void* block, size_t /*size*/, std::align_val_t /*alignment*/) noexcept {
  global_heap().deallocate(block);
}

namespace tumble::test {
namespace {

class GameAllocator : public testing::Test {
 public:
  void SetUp() override { set_allocator(&game); }
  void TearDown() override {
    set_allocator(nullptr);
    EXPECT_TRUE(game.calls > 0 || IsSkipped());
    EXPECT_EQ(game.held, 0U);
    EXPECT_EQ(game.mismatches, 0U);
  }

  /// How often `work` calls `operator new`.
  template <class Work>
  static size_t global_calls(const Work& work) {
    const size_t before = global_heap().calls;
    work();
    return global_heap().calls - before;
  }

  CountingAllocator game;
};

size_t array_bytes(const Events& events) {
  const auto bytes = [](const auto& array) { return array.capacity() * sizeof(array.front()); };
  return bytes(events.contacts) + bytes(events.sensors) + bytes(events.sleeps) + bytes(events.joint_breaks) +
         bytes(events.body_breaks);
}

TEST_F(GameAllocator, HoldsAllOfWorldsShapesAndSnapshotsButTheEventArrays) {
  const size_t before = global_heap().held;
  World world({.sleep_events = true});
  CollisionWorld overlaps;
  for (const Shape& shape : build_fair(world))
    overlaps.add_body({.name = std::string(100, 'n'), .type = BodyType::Kinematic}).add_collider(shape);
  Snapshot ring[4];
  for (size_t frame = 0; frame < 100; ++frame) {
    play_fair(world);
    world.advance(0.02);
    overlaps.step();
    world.snapshot(ring[frame % std::size(ring)]);
  }
  World joiner;
  const Snapshot arrived = *from_bytes(to_bytes(ring[0]));
  const bool restored = joiner.restore(arrived) && world.restore(ring[1]);
  const size_t held = global_heap().held - before;
  EXPECT_TRUE(restored);
  EXPECT_EQ(held, array_bytes(world.events()) + array_bytes(overlaps.events()));
  EXPECT_GT(game.held, 100'000U);
}

TEST_F(GameAllocator, GivesAllThatStepsSnapshotsAndRestoresTakeButTheEventArrays) {
  for (const int threads : {1, 3}) {
    World world({.sleep_events = true, .threads = threads});
    build_fair(world);
    // Enough listeners, soon orphans, that a step clears them out.
    for (int i = 0; i < 100; ++i) {
      const Body brief = world.add_body();
      world.on_contact_begin([](const ContactEvent&) {}, {.body = brief});
      brief.remove();
    }
    world.on_contact_stay([](const ContactEvent&) {});
    world.set_hooks({.accept_contact = [](const ContactEvent&) { return true; }});
    world.add_force({.type = ForceType::Custom, .function = [](const Body&) { return Wrench{vec(0.01f)}; }});
    // The arrays are the game's to read, so only a test would give them their room like this.
    auto& arrays = const_cast<Events&>(world.events());
    const auto reserve = [](auto&... array) { (array.reserve(1000), ...); };
    reserve(arrays.contacts, arrays.sensors, arrays.sleeps, arrays.joint_breaks, arrays.body_breaks);
    Snapshot snapshot;
    for (int frame = 0; frame < 200; ++frame) {
      play_fair(world);
      bool restored = false, broke = false;
      const auto work = [&] {
        world.snapshot(snapshot);
        world.step();
        broke = !world.events().body_breaks.empty();
        restored = bool(world.restore(snapshot));
        world.advance(0.02);
      };
      // The event of a break has arrays of its own.
      const size_t calls = global_calls(work);
      ASSERT_TRUE(calls == 0 || broke || !world.events().body_breaks.empty()) << frame;
      ASSERT_TRUE(restored);
    }
  }
}

TEST_F(GameAllocator, GivesAPileUpLittleForEachPair) {
  World world;
  for (int i = 0; i < 300; ++i) world.add_body({}).add_collider(Shape::ball(0.5f));
  world.step();
  ASSERT_EQ(world.stats().pairs, 300U * 299 / 2);
  EXPECT_LT(game.held / world.stats().pairs, 2500U);
}

TEST_F(GameAllocator, IsNotCalledInASteadyRingOfSnapshots) {
  if (core::checked) GTEST_SKIP() << "The validators allocate.";
  World world({.sleep = false});
  world.add_body({.type = BodyType::Static}).add_collider(Shape::plane());
  for (int i = 0; i < 200; ++i) world.add_body({.position = at(2 * i, 0.5)}).add_collider(cube(1));
  Snapshot ring[8];
  const auto run = [&] {
    for (size_t frame = 0; frame < 80; ++frame) {
      world.snapshot(ring[frame % std::size(ring)]);
      if (frame % 8 == 7 && !world.restore(ring[4])) ADD_FAILURE();
      world.step();
    }
  };
  run();
  const size_t before = game.calls;
  EXPECT_EQ(global_calls(run), 0U);
  EXPECT_EQ(game.calls, before);
}

TEST_F(GameAllocator, GetsItsBlocksBackAfterAnotherHasTakenOver) {
  CountingAllocator next;
  Body outliving;
  {
    World world;
    outliving = world.add_body();
    set_allocator(&next);
    build_fair(world);
    world.step();
    EXPECT_GT(next.held, 0U);
  }
  set_allocator(nullptr);
  EXPECT_EQ(next.held, 0U);
  // A handle keeps a few bytes of its world.
  EXPECT_GT(game.held, 0U);
  EXPECT_LT(game.held, 100U);
}

}  // namespace
}  // namespace tumble::test
