// Going back in time: the same future, listeners, muting, and naming a desync.
#include "support/fair.hpp"

namespace tumble::test {
namespace {

Id add_or_remove(World& world) {
  const uint64_t step = world.step_count();
  if (step % 23 == 0) world.bodies().at(1 + step % 20).remove();
  if (step % 19 != 0) return 0;
  const Body added = world.add_body({.position = at(0.1 * double(step % 7), 9)});
  added.add_collider(step % 2 == 0 ? cube(0.8f) : Shape::ball(0.4f), {.events = true});
  return added.id();
}

TEST(Rollback, ANewWorldGoesOnAlikeFromThreeStepsAfterABallHitsAPyramid) {
  TestWorld world({.sleep_events = true}), restored, joiner;
  world.add_ground();
  for (int row = 0; row < 8; ++row) {
    for (int i = row; i < 8; ++i)
      world.add(cube(1), {.position = at(i - 0.5 * row - 3.5, row + 0.5)}, {.events = true});
  }
  const Body ball = world.add(Shape::ball(1), {.position = at(-12, 3), .velocity = vec(30)}, {.density = 5});
  while (ball.contacts().empty() && world.step_count() < 60) world.step();
  ASSERT_LT(world.step_count(), 60U);
  for (int step = 0; step < 3; ++step) world.step();
  ASSERT_TRUE(restored.restore(world.snapshot()));
  ASSERT_TRUE(joiner.restore(sent(world.snapshot())));

  size_t events = 0;
  for (int step = 0; step < 600; ++step) {
    const Id added = add_or_remove(world);
    world.step();
    events += world.events().contacts.size();
    for (TestWorld* other : {&restored, &joiner}) {
      ASSERT_EQ(add_or_remove(*other), added);
      other->step();
      ASSERT_EQ(outcome_of(*other), outcome_of(world)) << step;
    }
  }
  EXPECT_GT(events, 1000U);
}

TEST(Rollback, MutedStepsCallNoListenerToEventsButFillTheArrays) {
  TestWorld world;
  world.add_ground();
  world.add(Shape::ball(0.5f), {.position = at(0, 0.6)});
  int hits = 0, steps = 0;
  world.on_contact_begin([&](const ContactEvent&) { ++hits; });
  world.after_step([&] { ++steps; });
  const Snapshot start = world.snapshot();
  std::vector<uint64_t> outcomes[2];
  for (const bool muted : {false, true}) {
    ASSERT_TRUE(world.restore(start));
    world.set_muted(muted);
    for (int frame = 0; frame < 3; ++frame) {
      world.advance(0.1);
      for (const uint64_t word : outcome_of(world)) outcomes[muted ? 1 : 0].push_back(word);
    }
  }
  EXPECT_EQ(hits, 1);
  EXPECT_EQ(steps, 36);
  EXPECT_EQ(outcomes[1], outcomes[0]);
  ASSERT_TRUE(world.restore(start));
  EXPECT_TRUE(world.muted());
}

TEST(Rollback, ListenersNewerThanTheSnapshotHearItsPairs) {
  for (const bool of_body : {false, true}) {
    TestWorld world;
    world.add_ground();
    const Body box = world.add(cube(1), {.position = at(0, 0.5)});
    world.step();
    const Snapshot unheard = world.snapshot();
    int begins = 0;
    const Body later = world.add(cube(1), {.position = at(5, 0.5)});
    world.on_contact_begin([](const ContactEvent&) { ADD_FAILURE(); }, {.body = later});
    world.on_contact_begin([&](const ContactEvent&) { ++begins; }, {.body = of_body ? box : Body()});
    for (int round = 1; round <= 2; ++round) {
      ASSERT_TRUE(world.restore(unheard));
      world.step();
      EXPECT_EQ(begins, round);
    }
  }
}

TEST(Difference, NamesTheFirstBodyAndItsQuantity) {
  TestWorld world;
  world.add_ground();
  const Body crate = world.add(cube(1), {.name = "crate", .velocity = vec(1)}), last = world.add(cube(1));
  const Snapshot before = world.snapshot();
  EXPECT_FALSE(first_difference(before, sent(before)));

  const std::pair<const char*, void (*)(const Body&)> edits[] = {
      {"position", [](const Body& body) { body.set_position(at(1e-12)); }},
      {"rotation", [](const Body& body) { body.set_rotation(Rotation::from_angle(about_z(1))); }},
      {"angular_velocity", [](const Body& body) { body.set_angular_velocity(about_z(1)); }},
      {"enabled", [](const Body& body) { body.set_enabled(false); }},
      {"mass", [](const Body& body) { body.set_mass(3); }},
      {"force", [](const Body& body) { body.apply_force(vec(1)); }},
      {"existence", [](const Body& body) { body.remove(); }},
      {"velocity", [](const Body& body) { body.set_velocity(vec(std::nextafter(1.0f, 2.0f))); }}};
  std::optional<Difference> found;
  for (const auto& [quantity, edit] : edits) {
    ASSERT_TRUE(world.restore(before));
    last.set_position(at(9));
    edit(crate);
    found = first_difference(before, world.snapshot());
    ASSERT_TRUE(found) << quantity;
    EXPECT_EQ(found->body, crate.id());
    EXPECT_EQ(found->name, "crate");
    EXPECT_EQ(found->quantity, quantity);
  }
  const std::string rest = dimensions == 2 ? ", 0)" : ", 0, 0)";
  EXPECT_EQ(found->message, "body 4294967297 (crate) differs in velocity: (1" + rest + " against (1.00000012" + rest);
  EXPECT_EQ(first_difference(Snapshot(), before)->message, "body 4294967296 is only in the second");
}

TEST(Difference, IsNotMisledByAMassThatAwaitsItsUpdate) {
  World world;
  const Body body = world.add_body();
  body.add_collider(Shape::ball(2));
  const Snapshot before = world.snapshot();
  body.set_linear_damping(1);
  EXPECT_EQ(first_difference(before, world.snapshot())->quantity, "linear_damping");
}

TEST(Rollback, JointsThatWereUndoneAreNotSolvedAgain) {
  const auto hash_after = [](int undone_joints) {
    World world;
    const Snapshot empty = world.snapshot();
    for (int i = 0; i < undone_joints; ++i) world.add_joint({.b = world.add_body(), .anchor = Position{1, 0}});
    world.step();
    EXPECT_TRUE(world.restore(empty));
    world.step();
    // This joint moves nothing, so it changes no tree.
    world.add_joint({.b = world.add_body({.type = BodyType::Static})});
    for (int i = 0; i < 40; ++i) world.add_body();
    world.step();
    return world.hash();
  };
  EXPECT_EQ(hash_after(20), hash_after(0));
}

}  // namespace
}  // namespace tumble::test
