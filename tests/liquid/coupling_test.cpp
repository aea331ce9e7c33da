// Liquids among other bodies.
#include "support/liquid.hpp"

namespace tumble::test {
namespace {

constexpr float spacing = dimensions == 2 ? 0.05f : 0.075f;

TEST(LiquidAndBodies, RaftsFloatAtArchimedesDepthAndSleep) {
  for (const float density : {1.0f, 300.0f, 800.0f, 3000.0f}) {
    TestWorld world;
    add_tank(world, 1.5f, 0.9f, 0.5f);
    const Liquid water = add_liquid(world, block(vec(1.5f, 0.6f, 0.9f), {}, spacing));
    const Body raft = world.add(Shape::box(vec(0.9f, 0.3f, 0.6f)), {.position = at(0.75, 0.8)}, {.density = density});
    world.run(12);
    const double sunk = 0.3 * density / 1000, level = 0.6 + sunk * 0.6 * (dimensions == 2 ? 1 : 2.0 / 3);
    EXPECT_NEAR(raft.position().y, density < 1000 ? level - sunk + 0.15 : 0.15, spacing * (density < 1000 ? 0.5 : 1))
        << density;
    EXPECT_FALSE(raft.awake() || water.body().awake()) << density;
  }
}

TEST(LiquidAndBodies, ShareTheirMomentumInABlow) {
  for (const float mass : {0.1f, 30.0f}) {
    TestWorld world(no_gravity);
    const Body ball = world.add(Shape::ball(0.2f), {.position = at(0.6, 0.1), .mass = mass});
    const Vec size = dimensions == 2 ? vec(0.1f, 0.1f) : vec(0.25f, 0.2f, 0.2f);
    const Liquid water =
        add_liquid(world, {.spacing = 0.025f, .fill = {{.shape = Shape::box(size), .velocity = vec(4)}}});
    for (int step = 0; step < 40; ++step) {
      world.step();
      ASSERT_NEAR(world.momentum().x, 40, 0.05) << mass;
      ASSERT_LT(world.kinetic_energy(), 80.1) << mass;
      ASSERT_EQ(water.count_in(ball.colliders()[0]), 0) << mass;
    }
    EXPECT_GT(ball.velocity().x, 0.3);
  }
}

TEST(LiquidAndBodies, ACupOfAnyMassWeighsWhatItHolds) {
  for (const float mass : {0.1f, 50.0f}) {
    TestWorld world;
    const Body ground = world.add_ground({.events = true}),
               cup = add_flask(world, {.position = at(0, 0.305), .mass = mass}, 0.6f, true);
    const Liquid water = add_liquid(world, block(vec(0.6f, 0.45f, 0.6f), vec(-0.3f, 0.005f), spacing));
    float weight = 0;
    world.on_contact_stay([&](const ContactEvent& event) { weight += event.body_b == cup ? event.impulse * 60 : 0; },
                          {.body = ground});
    world.run(0.4f);
    weight = 0;
    world.run(0.2f);
    EXPECT_NEAR(weight / 12 / (g * (mass + water.body().mass())), 1, 0.05) << mass;
    world.run(5);
    EXPECT_EQ(leaked(water, cup), 0);
    EXPECT_NEAR(water.body().position().y, 0.23, 0.006) << mass;
    EXPECT_LT(length(cup.position() - at(0, 0.305)), 0.02) << mass;
    EXPECT_FALSE(cup.awake()) << mass;
  }
}

void throw_flask(float mass) {
  for (const float speed : {3.0f, 15.0f}) {
    TestWorld world;
    world.add(Shape::hollow_box(Vec::all(4)), {.type = BodyType::Static});
    const Body flask = add_flask(world, {.velocity = vec(speed), .angular_velocity = about_z(2), .mass = mass});
    LiquidOptions options = block(vec(0.6f, 0.3f, 0.6f), vec(-0.3f, -0.3f), spacing);
    options.fill[0].velocity = vec(speed);
    const Liquid water = add_liquid(world, options);
    const double start = energy_of(world);
    for (int step = 0; step < 150; ++step) {
      world.step();
      ASSERT_EQ(leaked(water, flask), 0) << mass << " kg at " << speed << ", " << step;
      ASSERT_LT(energy_of(world), start + 0.1 * water.body().mass() * speed * speed)
          << mass << " kg at " << speed << ", " << step;
    }
  }
}

TEST(LiquidAndBodies, AFlaskThatIsThrownAtAWallDoesNotLeak) { throw_flask(100); }
TEST(LiquidAndBodies, NorDoesALightOne) { throw_flask(0.5f); }

TEST(LiquidAndBodies, SlidesOverSeamsAndStaysInAMesh) {
  for (const bool tiled : {false, true}) {
    TestWorld world;
    for (int tile = 0; tile < 60 && tiled; ++tile)
      world.add(Shape::box(vec(0.2f, 1, 9)), {.type = BodyType::Static, .position = at(tile * 0.2 - 3, -0.5)},
                {.friction = 0});
    if (!tiled)
      world.add(
          *Shape::heightfield(std::vector<float>(dimensions == 2 ? 60 : 60 * 40), {0.2f, dimensions == 2 ? 0 : 60}),
          {.type = BodyType::Static, .position = at(-3, 0, -4)}, {.friction = 0});
    LiquidOptions options = block(Vec::all(0.2f));
    options.fill[0].velocity = vec(4);
    const Liquid water = add_liquid(world, options);
    world.run(1);
    EXPECT_NEAR(water.body().velocity().x, 4, 0.04) << tiled;
    EXPECT_NEAR(water.body().position().y, 0.02, 0.006) << tiled;
  }
}

TEST(LiquidAndBodies, APressShootsNoParticleOutOfAPuddle) {
  TestWorld world;
  add_tank(world, 1.5f, 0.5f, 0.5f);
  const Liquid water = add_liquid(world, block(vec(1.5f, 0.1f, 0.5f)));
  const Body press = world.add(Shape::box(vec(0.8f, 0.5f, 0.3f)),
                               {.type = BodyType::Kinematic, .position = at(0.75, 0.35), .velocity = vec(0, -0.05f)});
  for (int step = 0; step < 135; ++step) {
    if (step == 120) press.set_velocity({});
    world.step();
    for (const Vec& velocity : water.velocities()) ASSERT_LT(length(velocity), 4) << step;
  }
}

TEST(LiquidAndBodies, AJetTurnsAWheel) {
  for (const float mass : {0.2f, 40.0f}) {
    TestWorld world(no_gravity);
    const Body wheel = world.add_body({.mass = mass});
    for (const Vec& size : {vec(1.4f, 0.04f, 0.5f), vec(0.04f, 1.4f, 0.5f)}) wheel.add_collider(Shape::box(size));
    world.add_joint({.type = JointType::Hinge, .b = wheel, .anchor = at(0)});
    add_liquid(world, {.material = {.lifetime = 1}, .nozzles = {{at(-1, 0.5), vec(3), 0.15f}}});
    world.run(5);
    // Its paddles come up to the speed of the jet, where that meets them.
    EXPECT_NEAR(z_of(wheel.angular_velocity()), -4.5, 2) << mass;
    EXPECT_LT(length(wheel.position() - Position{}), 1e-3);
  }
}

TEST(LiquidAndBodies, ACharacterSwimsUpAndIsSweptAlong) {
  TestWorld world;
  add_tank(world, 3, 0.9f);
  const Character hero = world.add_character({.position = at(1.5, 0.9), .mass = dimensions == 2 ? 500.0f : 200.0f});
  const Liquid water = add_liquid(world, block(vec(3, 2.1f, 0.9f), {}, 0.15f));
  world.run(5);
  EXPECT_NEAR(hero.body().position().y, 1.93, 0.15);
  for (int step = 0; step < 30; ++step) {
    water.stir(hero.body().position(), 1.2f, vec(2));
    world.step();
  }
  EXPECT_GT(hero.body().velocity().x, 0.4);
}

TEST(LiquidAndBodies, ACharacterWadesAndWalksOnSandAndJumps) {
  for (const LiquidType type : {LiquidType::Water, LiquidType::Sand}) {
    TestWorld world;
    add_tank(world, 6, 1.2f, 0.5f);
    const float depth = type == LiquidType::Sand ? 0.4f : 0.2f;
    const Character hero = world.add_character({.position = at(0.6, 1.35), .mass = dimensions == 2 ? 300.0f : 80.0f});
    add_liquid(world, block(vec(6, depth, 1.2f), {}, 0.1f, {.type = type}));
    world.run(1);
    hero.set_wanted_velocity(vec(2));
    int grounded = 0;
    for (int step = 0; step < 90; ++step) {
      world.step();
      grounded += hero.grounded() ? 1 : 0;
    }
    EXPECT_GT(hero.body().position().x, 2.6) << int(type);
    EXPECT_GT(grounded, 70) << int(type);
    EXPECT_NEAR(hero.body().position().y, type == LiquidType::Sand ? 1.25 : 0.91, 0.15) << int(type);
    hero.set_wanted_velocity({});
    world.run(0.5f);
    const double before = hero.body().position().y;
    ASSERT_TRUE(hero.jump(4)) << int(type);
    world.run(0.4f);
    EXPECT_GT(hero.body().position().y, before + 0.5) << int(type);
  }
}

TEST(LiquidAndBodies, AJellyFloats) {
  TestWorld world;
  add_tank(world, 1.5f, 0.9f, 0.5f);
  add_liquid(world, block(vec(1.5f, 0.6f, 0.9f), {}, spacing));
  const SoftBody raft = add_soft_body(world, {.position = at(0.75, 0.8),
                                              .shape = Shape::box(vec(0.9f, 0.3f, 0.6f)),
                                              .spacing = 0.15f,
                                              .density = 400,
                                              .material = {.young_modulus = 2e5f}});
  world.run(6);
  EXPECT_NEAR(raft.body().position().y, 0.63 + 0.072 * (dimensions == 2 ? 1 : 2.0 / 3), 0.04);
}

TEST(LiquidAndBodies, AJellyThatIsPutIntoItPushesItOut) {
  TestWorld world;
  add_tank(world, 1.2f, 0.8f);
  const Liquid water = add_liquid(world, block(vec(1.2f, 0.8f, 0.8f), {}, 0.1f));
  const SoftBody jelly = add_soft_body(
      world, {.type = SoftType::Solid, .position = at(0.6, 0.4), .shape = cube(0.4f), .spacing = 0.1f, .mass = 100});
  world.run(1);
  for (const Position& point : water.points()) ASSERT_GT(length(point - jelly.body().position()), 0.17);
}

TEST(LiquidAndBodies, ARopeIsReeledOutThroughIt) {
  TestWorld world;
  add_tank(world, 1.2f, 0.4f);
  const Liquid water = add_liquid(world, block(vec(1.2f, 0.5f, 0.4f), {}, 0.1f));
  const int count = water.particle_count();
  SoftBodyOptions rope = rope_between(vec(0.6f, 0.6f), vec(0.6f, 0.1f), 5, 2);
  rope.pins = {{0}};
  rope.material.reel_speed = 3;
  add_soft_body(world, rope);
  world.run(1);
  EXPECT_EQ(water.particle_count(), count);
  EXPECT_GT(water.body().bounds().min.y, -0.1);
}

TEST(LiquidAndBodies, AHammockHoldsItsWeight) {
  TestWorld world;
  SoftBodyOptions bag = sheet(vec(-0.6f, 0, -0.6f), vec(1.2f), vec(0, 0, 1.2f), 11, 11, 0.5f);
  for (size_t i = 0; i < bag.vertices.size(); ++i) {
    Vec& vertex = bag.vertices[i];
    vertex.y = -0.6f * (1 - std::pow(std::abs(vertex.x) / 0.6f, 3.0f)) *
               (1 - std::pow(std::abs(vertex[dimensions - 1]) / 0.6f, 3.0f));
    if (vertex.y > -1e-4f) bag.pins.push_back({int(i)});
  }
  if (dimensions == 2)
    bag = {.type = SoftType::Rope,
           .points = {vec(-0.6f), vec(-0.4f, -0.6f), vec(0.4f, -0.6f), vec(0.6f)},
           .spacing = 0.1f,
           .pins = {{0}, {-1}}};
  const SoftBody hammock = add_soft_body(world, bag);
  const Liquid water = add_liquid(world, block(vec(0.45f, 0.3f, 0.45f), vec(-0.225f, -0.4f), spacing));
  const int poured = water.particle_count();
  // A few splash over its rim.
  water.set_drains({Bounds{at(-99, -99, -99), at(99, -1.5, 99)}});
  world.run(3);
  float borne = 0;
  hammock.body().wake();
  for (int step = 0; step < 30; ++step) {
    world.step();
    for (const SoftPin& pin : hammock.pins()) borne -= hammock.pin_force(pin.point).y / 30;
  }
  EXPECT_NEAR(borne / (g * (water.body().mass() + hammock.body().mass())), 1, 0.05);
  EXPECT_GT(water.body().bounds().min.y, lowest(hammock) - spacing);
  EXPECT_GT(water.particle_count(), 0.95 * poured);
  world.run(6);
  EXPECT_LT(mean_speed(water), 0.02);
}

#if TUMBLE_DIMENSIONS == 3
/// A ball of cloth, and the water in it.
std::pair<SoftBody, Liquid> add_bag(TestWorld& world, const Position& place, const Vec& velocity) {
  const Tessellation ball = tessellate(Shape::ball(0.4f));
  SoftBodyOptions skin{
      .type = SoftType::Cloth, .position = place, .velocity = velocity, .vertices = ball.points, .mass = 0.3f};
  for (const std::vector<uint32_t>& face : ball.faces) {
    for (size_t i = 2; i < face.size(); ++i) skin.triangles.push_back({face[0], face[i - 1], face[i]});
  }
  const SoftBody bag = add_soft_body(world, skin);
  return {bag, add_liquid(world, {.spacing = spacing, .fill = {{Shape::ball(0.35f), place, {}, velocity}}})};
}

TEST(LiquidAndBodies, ABagOfWaterFallsFreelyAndLandsWhole) {
  TestWorld world;
  world.add_ground();
  const auto [bag, water] = add_bag(world, at(0, 1.7), {});
  world.run(0.45f);
  EXPECT_NEAR(water.body().velocity().y, -0.45 * g, 0.9);
  world.run(1);
  for (const Position& point : water.points()) ASSERT_LT(length(point - bag.body().position()), 0.65);
}

TEST(LiquidAndBodies, ABagThatIsHurledAtTheGroundDoesNotLeak) {
  for (const float speed : {12.0f, 25.0f}) {
    TestWorld world;
    world.add_ground();
    const auto [bag, water] = add_bag(world, at(0, 0.7), vec(speed / 3, -speed));
    world.run(0.7f);
    for (const Position& point : water.points()) ASSERT_LT(length(point - bag.body().position()), 0.75) << speed;
  }
}
#endif

}  // namespace
}  // namespace tumble::test
