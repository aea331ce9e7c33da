// Soft bodies as parts of a world: sleep, filters, events, queries, forces, characters and units.
#include "support/event_log.hpp"
#include "support/soft.hpp"

namespace tumble::test {
namespace {

/// One of each kind, level and about a metre wide, with its underside at a height.
std::vector<SoftBodyOptions> kinds(float height) {
  std::vector<SoftBodyOptions> all{jelly(at(0, height + 0.5)),
                                   rope_between(vec(-0.5f, height + 0.02f), vec(0.5f, height + 0.02f), 10)};
  if (dimensions == 3) all.push_back(sheet(vec(-0.5f, height + 0.005f, -0.5f), vec(1), vec(0, 0, 1), 8, 8));
  return all;
}

TEST(SoftBodies, FallThroughASensorWithOneEnterAndOneExit) {
  for (const SoftBodyOptions& options : kinds(2)) {
    for (const float size : {0.1f, 1.5f}) {
      TestWorld world;
      world.add(cube(size), {.type = BodyType::Static, .position = at(0.02, 0, 0.01)}, {.sensor = true});
      const SoftBody soft = add_soft_body(world, options);
      const double height = highest(soft) - lowest(soft);
      EXPECT_EQ(EventLog().run(world, 70), "+s-s") << int(options.type) << ", " << size;
      EXPECT_NEAR(highest(soft) - lowest(soft), height, 1e-3);
    }
  }
}

TEST(SoftBodies, ReportTheirContactsAndSleep) {
  for (SoftBodyOptions options : kinds(0.01f)) {
    TestWorld world;
    const Body ground = world.add_ground();
    options.events = true;
    options.damping = 2;
    const SoftBody soft = add_soft_body(world, options);
    ContactEvent last;
    world.on_contact_stay([&](const ContactEvent& event) { last = event; }, {.body = ground});
    EventLog log;
    EXPECT_TRUE(log.run(world, 240).ends_with("+c"));
    EXPECT_FALSE(soft.body().awake());
    EXPECT_EQ(last.body_b, soft.body());
    EXPECT_NEAR(last.normal.y, 1, 1e-4);
    EXPECT_NEAR(last.point.y, 0, 0.005);
    EXPECT_NEAR(last.impulse * 60 / (soft.body().mass() * g), 1, 0.1);
    ground.remove();
    EXPECT_EQ(log.run(world, 30), "-c");
    EXPECT_LT(soft.body().velocity().y, -3);
  }
}

TEST(SoftBodies, WakeForWhatLandsOnThemOrMovesThem) {
  for (const SoftBodyOptions& options : kinds(0)) {
    for (int cause = 0; cause < 4; ++cause) {
      TestWorld world;
      const Body ground = world.add_ground(), holder = world.add_body({.type = BodyType::Static});
      const SoftBody soft = add_soft_body(world, pinned(options, 0, cause == 3 ? 1 : 0, holder));
      world.run(3);
      ASSERT_FALSE(soft.body().awake());
      if (cause == 0) world.add(cube(0.3f), {.position = at(0, 1.3), .velocity = vec(0, -9)});
      if (cause == 1) world.add(cube(0.3f), {.type = BodyType::Kinematic, .position = at(-1), .velocity = vec(2)});
      if (cause == 2) ground.set_position(at(0, -2));
      if (cause == 3) holder.set_position(at(0, 0.2));
      world.run(0.3f);
      EXPECT_TRUE(soft.body().awake()) << int(options.type) << ", " << cause;
    }
  }
}

TEST(SoftBodies, ObeyFiltersAndOneWayColliders) {
  for (SoftBodyOptions options : kinds(0.2f)) {
    for (int rule = 0; rule < 6; ++rule) {
      TestWorld world;
      world.add(Shape::box(vec(4, 0.1f, 4)), {.type = rule % 2 == 0 ? BodyType::Static : BodyType::Kinematic},
                {.category = 2,
                 .group = -3,
                 .one_way = rule >= 4 ? nd::OptionalVector<Vec>(vec(0, rule == 4 ? 1 : -1)) : std::nullopt,
                 .hooks = true});
      options.mask = rule == 1 ? 1 : all_categories;
      options.group = rule == 2 ? -3 : 0;
      if (rule == 3) world.set_hooks({.filter_pair = [](const Collider&, const Collider&) { return false; }});
      const SoftBody soft = add_soft_body(world, options);
      world.run(1);
      EXPECT_EQ(lowest(soft) > 0, rule == 0 || rule == 4) << int(options.type) << ", " << rule;
    }
  }
}

TEST(SoftBodies, AreFoundByQueriesWhereTheyAreNow) {
  for (const SoftBodyOptions& options : kinds(1)) {
    TestWorld world;
    world.add_ground();
    const SoftBody soft = add_soft_body(world, options);
    const Shape before = soft.collider().shape();
    const Bounds bounds = before.bounds();
    world.run(4);
    const QueryFilter own{.predicate = [&](const Collider& collider) { return collider == soft.collider(); }};
    const std::optional<Hit> hit = world.cast_ray({at(0.03, 5), vec(0, -1)}),
                             cast = world.cast_shape({Shape::ball(0.2f), {at(0, 5)}, vec(0, -1)});
    ASSERT_TRUE(hit && cast);
    EXPECT_EQ(soft_body_of(hit->body), soft);
    EXPECT_NEAR(hit->point.y, highest(soft), 0.025);
    EXPECT_NEAR(cast->point.y, highest(soft), 0.025);
    EXPECT_EQ(world.overlap_shape(cube(0.1f), {soft.body().position()}, own).size(), 1U);
    EXPECT_EQ(world.overlap_point(soft.body().position(), 0.021f, own).size(), 1U);
    EXPECT_TRUE(world.overlap_box({at(-1, 1.05, -1), at(1, 3, 1)}).empty());
    EXPECT_NEAR(world.nearest(at(0, 3))->distance, 3 - highest(soft), 0.025);
    EXPECT_EQ(before.bounds().max, bounds.max);
    EXPECT_FALSE(tessellate(soft.collider().shape()).faces.empty());
  }
}

TEST(SoftBodies, FeelForcesAsAWhole) {
  for (const SoftBodyOptions& options : kinds(0)) {
    TestWorld world(no_gravity);
    const SoftBody soft = add_soft_body(world, options);
    const Body body = soft.body();
    world.add_force({.force = vec(body.mass())});
    world.add_force({.type = ForceType::Attractor, .position = at(0, 1000), .strength = 2e6f});
    world.add_force(
        {.type = ForceType::Custom, .function = [](const Body& own) { return Wrench{vec(own.mass() * 2)}; }});
    world.run(1);
    EXPECT_LT(length(body.velocity() - vec(3, 2)), 0.01);
    for (const Force& force : world.forces()) force.remove();
    soft.apply_impulse(0, vec(0, -0.01f) * body.mass());
    body.apply_impulse(vec(-1, -1.99f) * body.mass());
    world.add_force({.type = ForceType::Drag, .linear = body.mass()});
    world.run(1);
    EXPECT_LT(length(body.velocity() - vec(2 * std::exp(-1.0f))), 0.01);
  }
}

TEST(SoftBodies, FloatAtArchimedesDepth) {
  for (const float density : {250.0f, 600.0f}) {
    TestWorld world;
    world.add_force({.type = ForceType::Buoyancy, .density = 1000, .drag = 4});
    const SoftBody raft = add_soft_body(world, {.shape = Shape::box(vec(2, 0.5f, 2)),
                                                .spacing = 0.125f,
                                                .density = density,
                                                .material = {.young_modulus = 1e6f}});
    world.run(5);
    EXPECT_NEAR(lowest(raft), -0.5 * density / 1000, 0.02);
  }
}

TEST(SoftBodies, RideAConveyor) {
  for (const SoftBodyOptions& options : kinds(0)) {
    TestWorld world;
    world.add_ground({.surface_velocity = vec(1)});
    const SoftBody soft = add_soft_body(world, options);
    world.run(4);
    EXPECT_NEAR(soft.body().velocity().x, 1, 0.05);
  }
}

TEST(SoftBodies, BearACharacterAndGiveWayToIt) {
  TestWorld world;
  world.add_ground();
  const SoftBody mattress = add_soft_body(world, {.position = at(0, 0.25),
                                                  .shape = Shape::box(vec(4, 0.5f, 2)),
                                                  .spacing = 0.25f,
                                                  .density = 200,
                                                  .material = {.young_modulus = 5e4f, .internal_damping = 100}});
  SoftBodyOptions curtain = dimensions == 2
                                ? pinned(rope_between(vec(4, 2.5f), vec(4, 0.3f), 20), 0, 1)
                                : pinned(sheet(vec(4, 2.5f, -1), vec(0, 0, 2), vec(0, -2.2f), 16, 16), 0, 16);
  add_soft_body(world, curtain);
  add_soft_body(world, jelly(at(9, 0.5), 1e6f, 1000));
  const Character hero = world.add_character({.position = at(0, 1.6), .mass = 80});
  world.run(3);
  EXPECT_TRUE(hero.grounded());
  EXPECT_EQ(hero.ground()->body, mattress.body());
  EXPECT_NEAR(hero.body().position().y, 1.35, 0.05);
  EXPECT_LT(length(hero.body().velocity()), 0.05);
  hero.jump(5);
  world.run(0.4f);
  EXPECT_GT(hero.body().position().y, 2.2);
  world.run(1.5f);
  hero.set_wanted_velocity(vec(3));
  world.run(2.4f);
  EXPECT_GT(hero.body().position().x, 6);
  world.run(2);
  EXPECT_NEAR(hero.body().position().x, 8.2, 0.1);
}

TEST(SoftBodies, BehaveAlikeInPixelsAndFarAway) {
  std::vector<double> heights;
  for (const auto& [pixels, far] : {std::pair(0.0f, 0.0), {50.0f, 0.0}, {0.0f, 1e6}}) {
    World world({.pixels_per_meter = pixels > 0 ? std::optional(pixels) : std::nullopt});
    const float meter = pixels > 0 ? pixels : 1, up = pixels > 0 ? -meter : 1;
    world.add_body({.type = BodyType::Static, .position = at(far, far)}).add_collider(Shape::plane());
    const SoftBody solid = add_soft_body(world, {.position = at(far, far + up), .shape = cube(meter)});
    const SoftBody rope = add_soft_body(world, {.type = SoftType::Rope,
                                                .position = at(far, far + 2 * up),
                                                .points = {vec(-0.3f * meter), vec(0.3f * meter)},
                                                .spacing = 0.1f * meter});
    for (int step = 0; step < 400; ++step) world.step();
    EXPECT_NEAR(rope.body().mass(), 0.06, 1e-5);
    EXPECT_FALSE(solid.body().awake());
    heights.push_back((solid.body().position().y - far) / up);
    EXPECT_NEAR(heights.back(), heights[0], 0.002);
  }
}

TEST(SoftBodies, AreDrawnBetweenSteps) {
  for (SoftBodyOptions options : kinds(0)) {
    TestWorld world(no_gravity);
    options.velocity = vec(6);
    const SoftBody soft = add_soft_body(world, options);
    const Vec start = soft.vertices()[0];
    world.advance(2.25 / 60);
    EXPECT_NEAR(soft.vertices()[0].x - start.x, 0.125, 1e-4);
    EXPECT_EQ(soft.normals().size(), soft.vertices().size());
  }
}

TEST(SoftBodies, ARigidBodyTurnsSoft) {
  TestWorld world;
  world.add_ground();
  const Body crate =
      world.add(cube(1), {.name = "crate", .position = at(0, 1), .mass = 7}, {.position = vec(2), .friction = 0.9f});
  const SoftBody soft = add_soft_body(world, {.body = crate});
  world.run(3);
  EXPECT_EQ(soft.body(), world.find_body("crate"));
  EXPECT_EQ(crate.mass(), 7);
  EXPECT_EQ(soft.collider().friction(), 0.9f);
  EXPECT_LT(length(crate.position() - at(2, 0.49)), 0.02);
}

}  // namespace
}  // namespace tumble::test
