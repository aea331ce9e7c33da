// The portable form gives the same future, holds its geometry, and leaves handles safe.
#include "support/fair.hpp"

namespace tumble::test {
namespace {

TEST(Portable, GivesTheSameBitsIdsEventsAndBytesFromAnyStep) {
  TestWorld world({.sleep_events = true});
  build_fair(world);
  for (int stretch = 0; stretch < 12; ++stretch) {
    // Between the edits and their step, so that much is pending.
    play_fair(world);
    TestWorld joiner({.threads = 1 + stretch % 2});
    ASSERT_TRUE(joiner.restore(sent(world.snapshot())));
    ASSERT_TRUE(to_bytes(joiner.snapshot()) == to_bytes(world.snapshot())) << stretch;
    for (int frame = 0; frame < 25; ++frame) {
      ASSERT_EQ(joiner.advance(0.02), world.advance(0.02));
      ASSERT_EQ(outcome_of(joiner), outcome_of(world)) << world.step_count();
      ASSERT_EQ(play_fair(joiner), play_fair(world));
    }
    ASSERT_TRUE(to_bytes(joiner.snapshot()) == to_bytes(world.snapshot())) << stretch;
  }
}

TEST(Portable, KeepsInterpolatedPosesNamesAndOptions) {
  TestWorld world({.units_per_meter = 2, .substeps = 3, .time_scale = 0.9});
  const Body ball = world.add(Shape::ball(1), {.name = "bäll", .velocity = vec(5), .user_data = UINT64_MAX - 3});
  world.advance(0.05);
  TestWorld joiner;
  ASSERT_TRUE(joiner.restore(sent(world.snapshot())));
  const Body twin = joiner.body(ball.id());
  EXPECT_EQ(twin.name(), "bäll");
  EXPECT_EQ(twin.user_data(), UINT64_MAX - 3);
  EXPECT_NE(twin.interpolated_pose(), twin.pose());
  EXPECT_EQ(twin.interpolated_pose(), ball.interpolated_pose());
  EXPECT_EQ(joiner.options().substeps, 3);
  EXPECT_EQ(joiner.options().units_per_meter, 2);
  EXPECT_EQ(joiner.time_scale(), 0.9);
}

void expect_alike(const Shape& a, const Shape& b) {
  ASSERT_EQ(a.type(), b.type());
  EXPECT_EQ(content_hash(a), content_hash(b));
  EXPECT_EQ(a.points(), b.points());
  EXPECT_EQ(a.holes(), b.holes());
  EXPECT_EQ(a.triangles(), b.triangles());
  EXPECT_EQ(a.radius(), b.radius());
  EXPECT_EQ(a.volume(), b.volume());
  EXPECT_EQ(a.mass_properties().inertia, b.mass_properties().inertia);
  EXPECT_EQ(a.bounds().min, b.bounds().min);
  ASSERT_EQ(a.parts().size(), b.parts().size());
  for (size_t i = 0; i < a.parts().size(); ++i) {
    EXPECT_EQ(a.parts()[i].pose, b.parts()[i].pose);
    expect_alike(a.parts()[i].shape, b.parts()[i].shape);
  }
}

TEST(Portable, HoldsEveryKindOfShapeWithItsBits) {
  for (uint64_t seed = 0; seed < 10; ++seed) {
    Random random(seed);
    std::vector<Shape> shapes = loose_shapes(random);
    for (const Shape& shape : level_shapes(random)) shapes.push_back(shape);
    for (int i = 0; i < 10; ++i)
      shapes.push_back(pebble(random, 60, {.max_vertices = 5 + 4 * i}).scaled(Vec::all(1.01f) + random.vec(1)));
    CollisionWorld world;
    const Body body = world.add_body({.type = BodyType::Static});
    for (const Shape& shape : shapes) body.add_collider(shape);
    ASSERT_EQ(shapes_of(world.snapshot()), shapes);
    const std::vector<Shape> arrived = shapes_of(sent(world.snapshot()));
    ASSERT_EQ(arrived.size(), shapes.size());
    for (size_t i = 0; i < shapes.size(); ++i) expect_alike(arrived[i], shapes[i]);
  }
}

TEST(Portable, NamesKnownShapesByTheirContent) {
  TestWorld world, other, joiner;
  const PortableOptions sender{build_fair(world)}, receiver{build_fair(other)};
  const std::vector<uint8_t> bytes = to_bytes(world.snapshot(), sender);
  const Shape& field = receiver.known_shapes[1];
  EXPECT_LT(bytes.size() + field.heights().size() * sizeof(float), to_bytes(world.snapshot()).size());

  ASSERT_TRUE(joiner.restore(*from_bytes(bytes, receiver)));
  EXPECT_EQ(joiner.find_body("ground").colliders()[1].shape(), field);
  const PortableOptions stale{{Shape::plane(), *field.with_heights({}, {9}), Shape(), receiver.known_shapes[2]}};
  EXPECT_EQ(from_bytes(bytes, stale).error(),
            "the snapshot needs a shape that is not among known_shapes: its content hash is " +
                std::to_string(content_hash(field)));
  EXPECT_EQ(content_hash(Shape::ball(-1)), 0U);
}

TEST(Portable, ServesACollisionWorldWithItsPendingExits) {
  CollisionWorld world, joiner;
  Body bodies[3];
  for (Body& body : bodies) (body = world.add_body()).add_collider(cube(1));
  world.step();
  bodies[0].remove();
  bodies[1].set_position(at(5));
  ASSERT_TRUE(joiner.restore(sent(world.snapshot())));
  world.step();
  joiner.step();
  EXPECT_EQ(joiner.events().sensors.size(), 3U);
  EXPECT_EQ(outcome_of(joiner), outcome_of(world));
  EXPECT_EQ(joiner.add_body().id(), world.add_body().id());
  EXPECT_EQ(World().restore(sent(world.snapshot())).error(), "the snapshot is of a collision world");
  EXPECT_TRUE(sent(Snapshot()).empty());
}

TEST(Portable, KeepsTheHandlesAndListenersOfSharedIdsAndNoOthers) {
  TestWorld server, client;
  // The client has made and undone more objects, so its serials are others.
  const Snapshot blank = client.snapshot();
  const Body undone = client.add_body();
  ASSERT_TRUE(client.restore(blank));
  for (TestWorld* world : {&server, &client}) {
    world->add_ground();
    world->add(Shape::ball(0.5f), {.name = "ball", .position = at(0, 1)});
  }
  const Body ball = client.find_body("ball"), gone = client.add_body();
  gone.remove();
  const Body guess = client.add_body();
  const Id news = server.add_body({.name = "news"}).id();
  ASSERT_EQ(news, gone.id());
  int hits = 0;
  client.on_contact_begin([&](const ContactEvent&) { ++hits; }, {.body = ball});

  const Snapshot truth = sent(server.snapshot());
  for (int round = 1; round <= 2; ++round) {
    ASSERT_TRUE(client.restore(truth));
    EXPECT_TRUE(ball.valid());
    EXPECT_FALSE(undone.valid() || gone.valid() || guess.valid());
    EXPECT_EQ(client.body(news).name(), "news");
    client.run(1);
    EXPECT_EQ(hits, round);
  }
}

TEST(Portable, NoHandleComesToNameTheAnchorOfAJointToTheWorld) {
  TestWorld server;
  server.add_joint({.b = server.add_body()});
  for (const Snapshot& snapshot : {server.snapshot(), sent(server.snapshot())}) {
    TestWorld client;
    client.add_body();
    const Body second = client.add_body();
    ASSERT_TRUE(client.restore(snapshot));
    EXPECT_FALSE(second.valid());
    client.joints().at(0).remove();
    EXPECT_EQ(client.stats().bodies, 1U);
  }
}

TEST(Portable, ASnapshotThatWasReadCanBeReusedAsABuffer) {
  TestWorld world;
  const Body body = world.add_body();
  Snapshot buffer = sent(world.snapshot());
  world.snapshot(buffer);
  body.remove();
  ASSERT_TRUE(world.restore(buffer));
  EXPECT_TRUE(body.valid());
}

}  // namespace
}  // namespace tumble::test
