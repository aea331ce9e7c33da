// Whom listeners hear, what they may do, and how long they last.
#include <algorithm>
#include <memory>

#include "support/event_log.hpp"

namespace tumble::test {
namespace {

TEST(Listeners, HearOnlyWhatTheyAskedForWithThatSideFirst) {
  TestWorld world;
  const uint64_t crates = world.add_layer("crates");
  const Body ground = world.add_ground();
  const Body plain = world.add(cube(1), {.position = at(0, 0.5)});
  const Body crate = world.add(cube(1), {.position = at(3, 0.5)}, {.category = crates});
  const Body grouped = world.add(cube(1), {.position = at(6, 0.5)}, {.group = 7});
  const std::pair<ListenOptions, std::vector<Body>> rows[] = {
      {{}, {ground, ground, ground}},
      {{.once = true}, {ground}},
      {{.body = plain}, {plain}},
      {{.collider = crate.colliders()[0]}, {crate}},
      {{.mask = crates}, {crate}},
      {{.group = 7}, {grouped}},
      {{.body = ground, .other_body = crate}, {ground}},
      {{.body = plain, .other_body = crate}, {}},
      {{.other_collider = ground.colliders()[0]}, {plain, crate, grouped}},
      {{.body = ground, .other_mask = crates}, {ground}},
  };
  std::vector<Body> heard[std::size(rows)];
  for (size_t i = 0; i < std::size(rows); ++i)
    world.on_contact_begin([&heard, i](const ContactEvent& event) { heard[i].push_back(event.body_a); }, rows[i].first);
  world.run(0.5f);
  for (size_t i = 0; i < std::size(rows); ++i) EXPECT_EQ(heard[i], rows[i].second) << i;
}

TEST(Listeners, OfALayerHearTheEndOfWhatHasLeftIt) {
  TestWorld world;
  world.add_ground({.mask = 2});
  const Body box = world.add(cube(1), {.position = at(0, 0.5)}, {.category = 2});
  int ends = 0;
  world.on_contact_end([&](const ContactEvent&) { ++ends; }, {.mask = 2});
  world.step();
  box.colliders()[0].set_category(4);
  world.step();
  EXPECT_EQ(ends, 1);
}

TEST(Listeners, HearTheBeginOfASleeperThatComesToFitThem) {
  TestWorld world;
  world.add_ground();
  const Body box = world.add(cube(1), {.position = at(0, 0.5)});
  world.on_contact_begin([](const ContactEvent&) {}, {.group = 2});
  EventLog log;
  EXPECT_EQ(log.run(world, 120), "");
  box.colliders()[0].set_group(2);
  EXPECT_EQ(log.run(world), "+c");
  EXPECT_FALSE(box.awake());
}

TEST(Listeners, MayEditAnythingWithMoreEventsQueued) {
  TestWorld world;
  world.add_ground();
  const Body sleeper = world.add(cube(1), {.position = at(9, 0.5), .mass = 1});
  world.run(2);
  const Body ball = world.add(Shape::ball(0.5f), {.position = at(0, 0.5)});
  world.add(cube(1), {.type = BodyType::Static, .position = at(0.999, 0.5)});
  int begins = 0, ends = 0;
  world.on_contact_begin(
      [&](const ContactEvent& event) {
        ++begins;
        EXPECT_EQ(event.body_a, ball);
        if (!event.body_a) return;
        ball.remove();
        sleeper.apply_impulse(vec(0, 5));
        world.add(cube(1), {.position = at(-9, 5)});
      },
      {.body = ball});
  world.on_contact_end([&](const ContactEvent&) { ++ends; }, {.body = ball});
  world.step();
  EXPECT_EQ(begins, 2);
  EXPECT_EQ(sleeper.velocity().y, 5);
  EXPECT_EQ(world.bodies().size(), 4U);
  world.step();
  EXPECT_EQ(ends, 2);
}

TEST(Listeners, RunInOrderAndMayUnsubscribeEachOther) {
  TestWorld world;
  std::string order;
  Listener second;
  world.after_step([&] {
    order += 'a';
    second.remove();
  });
  second = world.after_step([&] { order += 'x'; });
  const Listener once = world.before_step([&] { order += 'b'; }, {.once = true});
  EXPECT_TRUE(once && second);
  world.advance(2.0 / 60);
  EXPECT_EQ(order, "baa");
  EXPECT_FALSE(once || second);
}

TEST(Listeners, CannotStepAndMustBeWellFormed) {
  TestWorld world, other;
  world.after_step([&] { world.step(); }, {.once = true});
  world.step();
  EXPECT_TRUE(world.reported("from inside a listener"));
  EXPECT_EQ(world.step_count(), 1U);
  EXPECT_FALSE(world.on_contact_begin({}));
  EXPECT_TRUE(world.reported("empty function"));
  EXPECT_FALSE(world.on_contact_begin([](const ContactEvent&) {}, {.body = other.add_body()}));
  EXPECT_TRUE(world.reported("body belongs to another world"));
}

TEST(Listeners, MayReplaceTheWorld) {
  World world;
  const Body body = world.add_body();
  int calls = 0;
  for (int i = 0; i < 2; ++i) {
    world.after_step([&] {
      ++calls;
      world = World();
    });
  }
  world.advance(3.0 / 60);
  EXPECT_EQ(calls, 1);
  EXPECT_FALSE(body);
  EXPECT_EQ(world.step_count(), 0U);
}

TEST(Listeners, GoStaleWithUndoneObjectsAndCanBeMuted) {
  TestWorld world;
  world.add_ground();
  const Snapshot empty = world.snapshot();
  const Body undone = world.add(cube(1), {.position = at(0, 0.5)});
  int calls = 0;
  const Listener listener = world.on_contact_begin([&](const ContactEvent&) { ++calls; }, {.body = undone});
  ASSERT_TRUE(world.restore(empty));
  EXPECT_EQ(world.add(cube(1), {.position = at(0, 0.5)}, {.events = true}).id(), undone.id());
  EXPECT_FALSE(listener);
  const Snapshot before = world.snapshot();
  world.step();
  EXPECT_EQ(calls, 0);

  world.on_contact_begin([&](const ContactEvent&) { ++calls; });
  for (const bool muted : {true, false}) {
    ASSERT_TRUE(world.restore(before));
    world.set_muted(muted);
    EXPECT_EQ(EventLog().run(world), "+c");
    EXPECT_EQ(calls, muted ? 0 : 1);
  }
}

TEST(Listeners, OfRemovedBodiesAreFreedUnlessASnapshotCouldReviveThem) {
  TestWorld world;
  const auto token = std::make_shared<int>();
  const Body kept = world.add_body();
  const Listener revived = world.on_contact_begin([](const ContactEvent&) {}, {.body = kept});
  const Snapshot start = world.snapshot();
  kept.remove();
  for (int i = 0; i < 1000; ++i) {
    const Body bullet = world.add_body();
    world.on_contact_begin([token](const ContactEvent&) {}, {.body = bullet});
    world.step();
    bullet.remove();
  }
  EXPECT_LT(token.use_count(), 100);
  ASSERT_TRUE(world.restore(start));
  EXPECT_TRUE(revived);
}

TEST(Listeners, OfRemovedBodiesAreFreedInAGameThatRollsBackEveryFrame) {
  TestWorld world;
  const auto token = std::make_shared<int>();
  Snapshot last;
  for (int i = 0; i < 5000; ++i) {
    const Body bullet = world.add_body();
    const Listener listener = world.on_contact_begin([token](const ContactEvent&) {}, {.body = bullet});
    world.snapshot(last);
    bullet.remove();
    world.step();
    ASSERT_TRUE(world.restore(last));
    ASSERT_TRUE(listener);
    bullet.remove();
  }
  EXPECT_LT(token.use_count(), 500);
}

TEST(Listeners, AnEndThatIsPendingIsInTheSnapshot) {
  TestWorld world;
  world.add_ground();
  const Body box = world.add(cube(1), {.position = at(0, 0.5)}, {.events = true});
  world.step();
  box.remove();
  const Snapshot pending = world.snapshot();
  world.step();
  ASSERT_TRUE(world.restore(pending));
  world.step();
  ASSERT_EQ(world.events().contacts.size(), 1U);
  EXPECT_EQ(world.events().contacts[0].body_b, box);
}

TEST(Listeners, HearAJointBreak) {
  TestWorld world;
  const Body load = world.add(cube(1), {.mass = 2});
  const Joint joint = world.add_joint({.type = pivot, .b = load, .break_force = g});
  std::vector<JointBreakEvent> heard;
  world.on_joint_break([&](const JointBreakEvent& event) { heard.push_back(event); }, {.body = load});
  world.run(1);
  ASSERT_EQ(heard.size(), 1U);
  EXPECT_EQ(heard[0].joint, joint);
  EXPECT_EQ(heard[0].body_a, Body());
  EXPECT_EQ(heard[0].body_b, load);
}

TEST(Listeners, HearABodyTurnSleepySleepAndWake) {
  TestWorld world;
  world.add_ground();
  const Body box = world.add(cube(1), {.position = at(0, 1)});
  const Body idle = world.add(cube(1), {.position = at(5, 9), .awake = false});
  std::string heard;
  world.on_sleepy([&](const SleepEvent&) { heard += "sleepy "; });
  world.on_sleep([&](const SleepEvent& event) {
    heard += "sleep ";
    EXPECT_EQ(world.moved_bodies(), std::vector{event.body});
  });
  world.on_wake([&](const SleepEvent&) { heard += "wake "; }, {.body = box});
  world.run(3);
  EXPECT_TRUE(world.moved_bodies().empty());
  box.set_velocity(vec(0, 5));
  idle.wake();
  world.step();
  EXPECT_EQ(heard, "sleepy sleep wake ");
  EXPECT_EQ(world.events().sleeps.size(), 2U);
}

TEST(Listeners, HearOfAContactWithRulesThatBeganBeforeThemAwakeOrAsleep) {
  for (const float seconds : {0.2f, 3.0f}) {
    for (const bool by_flag : {false, true}) {
      TestWorld world;
      world.add_ground();
      const Body ball = world.add(Shape::ball(0.5f), {.position = at(0, 0.5)}, {.rolling_resistance = 0.1f});
      world.run(seconds);
      int begun = 0;
      if (by_flag)
        ball.colliders()[0].set_events(true);
      else
        world.on_contact_begin([](const ContactEvent&) {});
      for (int step = 0; step < 5; ++step) {
        world.step();
        begun += int(std::ranges::count(world.events().contacts, Phase::Begin, &ContactEvent::phase));
      }
      EXPECT_EQ(begun, 1);
    }
  }
}

}  // namespace
}  // namespace tumble::test
