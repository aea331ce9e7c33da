// When contacts begin and end, and what their events hold.
#include "support/event_log.hpp"

namespace tumble::test {
namespace {

TEST(ContactEvents, EveryWayOfLeavingEndsEachPairOnceAndNamesBothSides) {
  const std::function<void(const Body&)> ways[] = {
      [](const Body& box) { box.remove(); },
      [](const Body& box) { box.colliders()[0].remove(); },
      [](const Body& box) { box.set_enabled(false); },
      [](const Body& box) { box.set_position(at(50, 50)); },
      [](const Body& box) { box.colliders()[0].set_mask(0); },
  };
  for (const auto& leave : ways) {
    for (const int rest : {5, 120}) {
      TestWorld world;
      const Body ground = world.add_ground();
      const Body zone = world.add(cube(3), {.type = BodyType::Static, .position = at(0, 1)}, {.sensor = true});
      const Body box = world.add(cube(1), {.position = at(0, 0.5)}, {.events = true});
      EventLog log;
      EXPECT_EQ(log.run(world, rest), "+c+s");
      leave(box);
      ASSERT_EQ(log.run(world), "-c-s");
      EXPECT_EQ(world.events().contacts[0].body_a, ground);
      EXPECT_EQ(world.events().contacts[0].body_b, box);
      EXPECT_EQ(world.events().sensors[0].body_a, zone);
      EXPECT_EQ(world.events().sensors[0].body_b, box);
      EXPECT_EQ(log.run(world, 20), "");
    }
  }
}

TEST(ContactEvents, SleepingAndWakingAreNoEvent) {
  TestWorld world;
  world.add_ground();
  world.add(cube(3), {.type = BodyType::Static}, {.sensor = true});
  const Body box = world.add(cube(1), {.position = at(0, 0.5)}, {.events = true});
  EventLog log;
  EXPECT_EQ(log.run(world, 120), "+c+s");
  ASSERT_FALSE(box.awake());
  box.wake();
  EXPECT_EQ(log.run(world, 120), "");
}

TEST(ContactEvents, NearIsNotTouching) {
  TestWorld world({.gravity = Vec{}});
  world.add(Shape::ball(0.01f), {}, {.events = true});
  world.add(Shape::ball(0.01f), {.position = at(0.025)});
  world.add(cube(1), {.position = at(5)}, {.events = true});
  world.add(cube(1), {.position = at(6.003)});
  EXPECT_EQ(EventLog().run(world, 60), "");
}

TEST(ContactEvents, ABounceCarriesItsPointSpeedAndImpulse) {
  for (const float speed : {3.0f, 200.0f}) {
    TestWorld world({.gravity = Vec{}});
    world.add_ground();
    const Body ball =
        world.add(Shape::ball(0.5f), {.position = at(0, 2.52), .velocity = vec(speed / 2, -speed), .mass = 2},
                  {.friction = 0.0f, .restitution = 0.5f});
    std::vector<ContactEvent> hits;
    world.on_contact_begin([&](const ContactEvent& hit) { hits.push_back(hit); }, {.body = ball});
    EXPECT_EQ(EventLog().run(world, 60), "+c-c");
    ASSERT_EQ(hits.size(), 1U);
    const ContactEvent& hit = hits[0];
    EXPECT_EQ(hit.body_a, ball);
    EXPECT_TRUE(hit.first);
    EXPECT_EQ(hit.step, uint64_t(std::ceil(2.02f / speed * 60)));
    EXPECT_NEAR(hit.normal.y, -1, 1e-5);
    EXPECT_NEAR(dot(hit.tangent, hit.normal), 0, 1e-5);
    EXPECT_NEAR(length(hit.point - at(1.01, 0)), 0, 0.01);
    EXPECT_NEAR(hit.approach_speed, speed, 1e-3 * speed);
    EXPECT_NEAR(hit.impulse, 2 * 1.5 * speed, 0.01 * speed);
  }
}

TEST(ContactEvents, ASlidingBoxStaysWithItsWeightAndItsFriction) {
  TestWorld world;
  world.add_ground({.events = true});
  world.add(cube(1), {.position = at(0, 0.5), .velocity = vec(5), .mass = 3});
  EXPECT_EQ(EventLog().run(world, 30), "+c");
  ASSERT_EQ(world.events().contacts.size(), 1U);
  const ContactEvent& stay = world.events().contacts[0];
  EXPECT_EQ(stay.phase, Phase::Stay);
  EXPECT_FALSE(stay.first);
  EXPECT_EQ(stay.point_count, dimensions == 2 ? 2 : 4);
  EXPECT_NEAR(stay.impulse, 3 * g * step_seconds, 0.005);
  EXPECT_NEAR(stay.friction_impulse.x, -0.5 * 3 * g * step_seconds, 0.005);
}

TEST(ContactEvents, RollingIsOneTouchAndSoIsAPairOfManyParts) {
  TestWorld world;
  world.add(Shape::hollow_box(vec(20, 4, 20)), {.type = BodyType::Static, .position = at(0, 2)}, {.events = true});
  const Body ball = world.add(Shape::ball(0.5f), {.position = at(0, 0.5), .velocity = vec(6)}, {.friction = 0.05f});
  EventLog log;
  std::string words;
  for (int step = 0; step < 60; ++step) words += log.run(world);
  ball.set_angular_velocity({});
  ball.colliders()[0].set_friction(0);
  for (int step = 0; step < 240; ++step) {
    ball.apply_force(vec(3));
    words += log.run(world);
  }
  EXPECT_EQ(words, "+c");
  EXPECT_EQ(ball.contacts().size(), 2U);
}

TEST(ContactEvents, NameThePartAndTheFacetAsARayDoes) {
  TestWorld world;
  const Shape ground = *Shape::heightfield(std::vector<float>(dimensions == 2 ? 4 : 16), {.columns = 4});
  const Shape stilt = *Shape::compound({{Shape::ball(0.1f), {vec(0, 1)}}, {Shape::ball(0.1f)}});
  const Body level = world.add(ground, {.type = BodyType::Static});
  const Body body = world.add(stilt, {.position = at(2.7, 0.1, 1.2)});
  world.step();
  const auto below = world.cast_ray({.origin = at(2.7, 0.1, 1.2), .direction = vec(0, -1)}, {.ignore = body});
  ASSERT_TRUE(below && below->facet > 0);
  ASSERT_EQ(body.contacts().size(), 1U);
  const ContactEvent own = body.contacts()[0], other = level.contacts().at(0);
  EXPECT_EQ(std::tuple(own.part_a, own.facet_a, own.part_b, own.facet_b), std::tuple(1, -1, -1, below->facet));
  EXPECT_EQ(std::tuple(other.part_b, other.facet_b, other.part_a, other.facet_a), std::tuple(1, -1, -1, below->facet));
}

TEST(ContactEvents, AdvanceKeepsTheEventsOfAllItsSteps) {
  TestWorld world;
  world.add_ground();
  world.add(cube(1), {.position = at(0, 0.5)}, {.events = true});
  ASSERT_EQ(world.advance(3.0 / 60), 3);
  ASSERT_EQ(world.events().contacts.size(), 3U);
  for (size_t i = 0; i < 3; ++i) EXPECT_EQ(world.events().contacts[i].step, i + 1);
  ASSERT_EQ(world.advance(0.001), 0);
  EXPECT_TRUE(world.events().contacts.empty());
}

TEST(ContactEvents, TheEventMaskHidesContactsThatStillHappen) {
  TestWorld world;
  world.add_ground({.category = 2});
  const Body box = world.add(cube(1), {.position = at(0, 0.5)}, {.events = true, .event_mask = 1});
  EventLog log;
  EXPECT_EQ(log.run(world, 120), "");
  EXPECT_NEAR(box.position().y, 0.5, 0.01);
  box.colliders()[0].set_event_mask(all_categories);
  EXPECT_EQ(log.run(world), "+c");
  box.colliders()[0].set_events(false);
  box.remove();
  EXPECT_EQ(log.run(world), "-c");
}

TEST(ContactEvents, WithoutResponseItPassesAndStillReportsPoints) {
  for (const float speed : {2.0f, 300.0f}) {
    TestWorld world({.gravity = Vec{}});
    world.add(cube(1), {.type = BodyType::Static}, {.response = false});
    const Body ball = world.add(Shape::ball(0.1f), {.position = at(-2), .velocity = vec(speed)});
    ContactEvent hit;
    world.on_contact_begin([&](const ContactEvent& event) { hit = event; }, {.body = ball});
    EXPECT_EQ(EventLog().run(world, 120), "+c-c");
    EXPECT_EQ(ball.velocity().x, speed);
    EXPECT_NEAR(hit.point.x, -0.5, 0.04);
    EXPECT_NEAR(hit.normal.x, 1, 1e-3);
    EXPECT_NEAR(hit.approach_speed, speed, 1e-3 * speed);
    EXPECT_EQ(hit.impulse, 0);
  }
}

TEST(BodyContacts, TellTheSlopeOfTheGroundWithoutEvents) {
  TestWorld world;
  const Rotation tilt = Rotation::from_angle(about_z(0.3f));
  const Body slope = world.add(Shape::plane(), {.type = BodyType::Static, .rotation = tilt});
  const Body box = world.add(cube(1), {.position = at(0) + tilt * vec(0, 0.515f), .rotation = tilt, .mass = 1});
  world.step();
  EXPECT_TRUE(box.contacts().empty());
  world.run(2);
  const std::vector<ContactEvent> contacts = box.contacts();
  ASSERT_EQ(contacts.size(), 1U);
  EXPECT_EQ(contacts[0].body_b, slope);
  EXPECT_NEAR(std::acos(-contacts[0].normal.y), 0.3, 1e-3);
  EXPECT_NEAR(contacts[0].impulse, g * std::cos(0.3) * step_seconds, 1e-3);
  EXPECT_EQ(slope.contacts().at(0).normal.y, -contacts[0].normal.y);
}

}  // namespace
}  // namespace tumble::test
