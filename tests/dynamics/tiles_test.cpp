// A floor or a wall of separate colliders acts as one, however it is met.
#include "support/random.hpp"
#include "support/scenes.hpp"

namespace tumble::test {
namespace {

using core::TUMBLE_DIM::Random;

/// Two tiles that meet at x = 0, with their tops at y = 0: two static bodies, one compound, or two heavy loose bodies.
void add_tiles(TestWorld& world, int kind, float size) {
  if (kind == 1) {
    const Shape pair = *Shape::compound({{cube(size), {vec(-size / 2)}}, {cube(size), {vec(size / 2)}}});
    world.add(pair, {.type = BodyType::Static, .position = at(0, -size / 2)});
    return;
  }
  for (const float side : {-1.0f, 1.0f}) {
    world.add(cube(size), {.type = kind == 0 ? BodyType::Static : BodyType::Dynamic,
                           .position = at(side * size / 2, -size / 2),
                           .mass = 1e7f,
                           .gravity_scale = 0});
  }
}

TEST(Tiles, BallThatDropsBesideASeamGoesStraightUp) {
  Random random(1);
  for (int trial = 0; trial < 180; ++trial) {
    TestWorld world({.time_step = trial % 2 == 0 ? 1.0 / 60 : 1.0 / 30});
    const float radius = random.between(0.03f, 1), aside = radius * random.between(0.02f, 0.7f);
    add_tiles(world, trial % 3, 8 * radius);
    const Body ball =
        world.add(Shape::ball(radius), {.position = at(aside, radius + random.between(0.3f, 4)), .mass = 1},
                  {.restitution = trial % 5 == 0 ? 0 : 0.8f});
    world.run(1.5f);
    EXPECT_LT(std::abs(ball.velocity().x), 0.02f) << trial;
  }
}

TEST(Tiles, LevelBoxBouncesWithNoSpinFromASeamALedgeOrItsLegs) {
  Random random(2);
  for (int trial = 0; trial < 90; ++trial) {
    TestWorld world;
    const Body box = world.add_body({.position = at(random.between(-0.4f, 0.4f), random.between(1, 3))});
    const ColliderOptions bouncy{.restitution = random.between(0.3f, 1)};
    box.add_collider(Shape::box(vec(1, 0.4, 1)), bouncy);
    if (trial % 3 == 0) add_tiles(world, 0, 4);
    if (trial % 3 == 1) world.add(cube(4), {.type = BodyType::Static, .position = at(box.position().x - 1.8, -2)});
    if (trial % 3 == 2) {
      world.add_ground();
      for (int leg = 0; leg < 2 * (dimensions - 1); ++leg) {
        ColliderOptions options = bouncy;
        options.position = vec(leg % 2 == 0 ? 0.4 : -0.3, -0.3, leg < 2 ? 0.4 : -0.4);
        box.add_collider(cube(0.2f), options);
      }
    }
    while (box.velocity().y <= 0.1f && world.step_count() < 90) world.step();
    EXPECT_GT(box.velocity().y, 0.1f) << trial;
    EXPECT_LT(length(Rotation::from_angle(box.angular_velocity()) * vec(1, 1, -1) - vec(1, 1, -1)), 0.05f) << trial;
  }
}

TEST(Tiles, DrivenBoxSlidesAlongAWallHoweverHardItIsPushedIn) {
  Random random(3);
  for (int trial = 0; trial < 30; ++trial) {
    TestWorld world(no_gravity);
    const float tile = random.between(0.3f, 2), push = random.between(1, 15), slide = random.between(0.3f, 6);
    for (int i = 0; float(i) * tile < 2 * slide + 3; ++i)
      world.add(Shape::box(vec(1, tile, 4)), {.type = BodyType::Static, .position = at(0.5, (i + 0.5) * tile)},
                {.friction = 0});
    const Body box = world.add(cube(0.8f), {.position = at(-0.6, 1.3), .angular_factor = Angular{}});
    for (int step = 0; step < 120; ++step) {
      box.set_velocity(vec(push, slide));
      world.step();
    }
    EXPECT_NEAR(box.position().y - 1.3, 2 * slide, 0.01f * slide) << trial;
  }
}

TEST(Tiles, StepThatRisesAboveTheFloorStillStopsABox) {
  for (const float rise : {0.01f, 0.05f, 0.3f}) {
    TestWorld world;
    world.add(cube(4), {.type = BodyType::Static, .position = at(-2, -2)}, {.friction = 0});
    world.add(cube(4), {.type = BodyType::Static, .position = at(2, rise - 2)}, {.friction = 0});
    const Body box = world.add(cube(1), {.position = at(-2, 0.5), .velocity = vec(5), .angular_factor = Angular{}});
    world.run(1);
    EXPECT_NEAR(box.position().x, -0.5, 0.01) << rise;
  }
}

TEST(Tiles, CastThatStartsOnTheFloorPassesItsSeams) {
  for (const bool meshed : {false, true}) {
    TestWorld world;
#if TUMBLE_DIMENSIONS == 2
    const Shape floor = *Shape::chain({{-5, 0}, {-0.5f, 0}, {5, 0}});
#else
    const Shape floor = *Shape::mesh({{-5, 0, -5}, {-5, 0, 5}, {5, 0, 5}, {5, 0, -5}}, {{0, 1, 2}, {0, 2, 3}});
#endif
    meshed ? void(world.add(floor, {.type = BodyType::Static})) : add_tiles(world, 0, 5);
    world.add(Shape::box(vec(1, 4, 4)), {.type = BodyType::Static, .position = at(3)});
    const auto hit = world.cast_shape(
        {.shape = cube(1), .pose = {at(-3, 0.5)}, .direction = vec(1), .start = StartRule::HitIfClosing});
    ASSERT_TRUE(hit);
    EXPECT_NEAR(hit->distance, 5, 1e-3);
  }
}

}  // namespace
}  // namespace tumble::test
