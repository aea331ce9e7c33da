// Bodies that the particles resolve badly: those that lie on a wall, and the very small.
#include "support/liquid.hpp"

namespace tumble::test {
namespace {

constexpr float spacing = 0.1f;

Liquid flood(TestWorld& world, float depth) {
  add_tank(world, 1.4f, 1.2f, 0.6f);
  return add_liquid(world, block(vec(1.4f, depth, 1.2f), {}, spacing));
}

TEST(LiquidBuoyancy, LiftsWoodOffTheFloorAndLeavesStone) {
  for (const float density : {50.0f, 500.0f, 2600.0f}) {
    for (const Position& place : {at(0.7, 0.25), at(0.25, 0.25, 0.35)}) {
      TestWorld world;
      const Body crate = world.add(cube(0.5f), {.position = place}, {.density = density});
      const Liquid water = flood(world, 1);
      world.run(6);
      const double level = (water.body().mass() + crate.mass()) / 1000 / (dimensions == 2 ? 1.4 : 1.4 * 1.2);
      if (density < 1000)
        EXPECT_NEAR(crate.position().y, level + 0.25 - density / 2000, 0.1) << density << ' ' << place.x;
      else
        EXPECT_NEAR(crate.position().y, 0.25, 0.01);
    }
  }
}

TEST(LiquidBuoyancy, LiftsWoodOffAStone) {
  TestWorld world;
  const Body stone = world.add(cube(0.5f), {.position = at(0.7, 0.25)}, {.density = 2600});
  const Body crate = world.add(cube(0.5f), {.position = at(0.7, 0.75)}, {.density = 500});
  flood(world, 1.5f);
  world.run(5);
  EXPECT_GT(crate.position().y, 1.2);
  EXPECT_NEAR(stone.position().y, 0.25, 0.01);
}

TEST(LiquidBuoyancy, LiftsCratesThatArePackedInACorner) {
  TestWorld world;
  std::vector<Body> crates;
  for (int i = 0; i < 2; ++i)
    crates.push_back(world.add(cube(0.45f), {.position = at(0.225 + 0.45 * i, 0.225)}, {.density = 400}));
  flood(world, 1.2f);
  world.run(6);
  for (const Body& crate : crates) EXPECT_GT(crate.position().y, 0.8);
}

TEST(LiquidBuoyancy, LiftsAJellyOffTheFloorAndBearsALightOne) {
  for (const auto& [density, height] : {std::pair(300.0f, 0.2), {1.0f, 1.3}}) {
    TestWorld world;
    const SoftBody jelly = add_soft_body(world, {.position = at(0.7, height),
                                                 .shape = cube(0.4f),
                                                 .spacing = 0.2f,
                                                 .density = density,
                                                 .material = {.young_modulus = 2e5}});
    flood(world, 1);
    for (int step = 0; step < 480; ++step) {
      world.step();
      ASSERT_GT(jelly.body().position().y, height - 0.3) << density;
    }
    EXPECT_GT(jelly.body().position().y, 0.8) << density;
  }
}

TEST(LiquidBuoyancy, PressesAHatchOnADryPit) {
  TestWorld world;
  for (const float side : {-1.0f, 1.0f}) {
    world.add(Shape::box(vec(0.45f, 0.2f, 2)), {.type = BodyType::Static, .position = at(0.7 + side * 0.475, 0.1)});
    if (dimensions == 3)
      world.add(Shape::box(vec(2, 0.2f, 0.35f)), {.type = BodyType::Static, .position = at(0.7, 0.1, side * 0.425)});
  }
  const Body hatch = world.add(Shape::box(vec(0.7f, 0.2f, 0.7f)), {.position = at(0.7, 0.3)}, {.density = 500});
  add_tank(world, 1.4f, 1.2f);
  const Liquid water = add_liquid(world, block(vec(1.4f, 0.6f, 1.2f), vec(0, 0.2f), spacing));
  world.run(3);
  EXPECT_NEAR(hatch.position().y, 0.3, 0.01);
  EXPECT_GT(water.body().bounds().min.y, 0.1);
}

TEST(LiquidBuoyancy, ABallOfAFewSpacingsRisesOrSinksAndSleeps) {
  for (const float density : {500.0f, 2000.0f}) {
    TestWorld world;
    const Body ball = world.add(Shape::ball(0.2f), {.position = at(0.7, 0.6)}, {.density = density});
    flood(world, 1.2f);
    world.run(4);
    EXPECT_NEAR(ball.position().y, density < 1000 ? 1.15 : 0.25, 0.1);
    world.run(11);
    EXPECT_FALSE(ball.awake()) << density;
  }
}

TEST(LiquidBuoyancy, DoesNotReachAChipBehindAThinWall) {
  TestWorld world;
  world.add(Shape::box(vec(0.01f, 4, 4)), {.type = BodyType::Static, .position = at(0.805)});
  add_tank(world, 1.4f, 0.6f);
  add_liquid(world, block(vec(0.8f, 0.8f, 0.6f), {}, spacing));
  const Body chip = world.add(Shape::ball(0.03f), {.position = at(0.84, 0.03)});
  world.run(1);
  EXPECT_NEAR(chip.position().y, 0.03, 0.002);
}

TEST(LiquidBuoyancy, LiftsAChipThroughAOneWayPlatform) {
  for (const float thickness : {0.01f, 0.2f}) {
    TestWorld world;
    flood(world, 1.2f);
    world.add(Shape::box(vec(0.6f, thickness, 0.6f)), {.type = BodyType::Static, .position = at(0.7, 0.6)},
              {.one_way = vec(0, 1)});
    const Body cork = world.add(Shape::ball(0.05f), {.position = at(0.7, 0.2)}, {.density = 700});
    world.run(8);
    EXPECT_GT(cork.position().y, 1) << thickness;
  }
}

TEST(LiquidBuoyancy, GivesNoLiftToAColliderThatAHookKeepsApart) {
  TestWorld world;
  const Body crate = world.add(cube(0.4f), {.position = at(0.4, 0.2)}, {.density = 1300});
  const Collider ghost =
      crate.add_collider(Shape::box(vec(0.7f, 0.4f, 0.4f)), {.position = vec(0.55f, 0), .density = 1, .hooks = true});
  world.set_hooks({.filter_pair = [&](const Collider& a, const Collider& b) {
    return (a != ghost && b != ghost) || a.body().type() == BodyType::Static || b.body().type() == BodyType::Static;
  }});
  flood(world, 1);
  for (int step = 0; step < 240; ++step) {
    world.step();
    ASSERT_LT(crate.world_point(vec(1, 0)).y, 0.21);
  }
}

TEST(LiquidBuoyancy, FloatsAHollowChip) {
  TestWorld world;
  flood(world, 0.6f);
  const Body tin =
      world.add(Shape::hollow_box(Vec::all(0.12f)), {.position = at(0.6, 0.7), .mass = dimensions == 2 ? 4.0f : 0.5f});
  world.run(3);
  EXPECT_NEAR(tin.position().y, 0.6, 0.08);
}

TEST(LiquidBuoyancy, FloatsABoatInADockAndNotACupOnADryFloor) {
  for (const bool inside : {false, true}) {
    TestWorld world;
    const Body plug = world.add(cube(0.59f), {.type = BodyType::Static, .position = at(0.7, 0.305)});
    if (!inside) flood(world, 0.4f);
    plug.remove();
    const Body hull =
        add_flask(world, {.position = at(0.7, 0.305), .mass = dimensions == 2 ? 60.0f : 36.0f}, 0.6f, true);
    if (inside) {
      world.add_ground();
      add_liquid(world, block(vec(0.6f, 0.4f, 0.6f), vec(0.4f, 0.005f), spacing));
    }
    world.run(4);
    if (inside)
      EXPECT_NEAR(hull.position().y, 0.305, 0.005);
    else
      EXPECT_GT(hull.position().y, 0.4);
  }
}

TEST(LiquidBuoyancy, ChipsRiseOrSinkByTheirDensityAndSleep) {
  for (const float density : {1.0f, 700.0f, 1500.0f, 8000.0f}) {
    for (const float radius : {0.01f, 0.05f, 0.12f}) {
      TestWorld world;
      const Liquid water = flood(world, 0.6f);
      const Body chip = world.add(Shape::ball(radius), {.position = at(0.61, 0.3)}, {.density = density});
      world.run(10);
      EXPECT_NEAR(chip.position().y, density < 1000 ? 0.6 : radius, density < 1000 ? radius + 0.03 : 0.005) << density;
      EXPECT_FALSE(water.body().awake()) << density << ' ' << radius;
    }
  }
}

TEST(LiquidBuoyancy, ABulletIsSlowedByItsDragAndHeard) {
  for (const float speed : {30.0f, 300.0f}) {
    TestWorld world(no_gravity);
    const Liquid water = add_liquid(world, {.spacing = spacing, .fill = {{cube(1), at(0)}}});
    const Body bullet = world.add(Shape::ball(0.02f), {.position = at(-1), .velocity = vec(speed)}, {.density = 8000});
    int splashes = 0;
    world.on_contact_begin([&](const ContactEvent& /*event*/) { ++splashes; });
    world.run(0.3f);
    // A metre of it, at a drag coefficient of 1 for a cylinder and a half for a ball.
    const double decay = (dimensions == 2 ? 1 / pi : 3.0 / 16) / (8 * 0.02);
    EXPECT_NEAR(-std::log(bullet.velocity().x / speed) / decay, 1, 0.25) << speed;
    EXPECT_NEAR(bullet.velocity().x + water.body().velocity().x * water.body().mass() / bullet.mass(), speed,
                speed / 100);
    EXPECT_GE(splashes, 1) << speed;
  }
}

}  // namespace
}  // namespace tumble::test
