// Bodies that are far lighter than the particles which they meet.
#include "support/liquid.hpp"
#include "support/random.hpp"

namespace tumble::test {
namespace {

using core::TUMBLE_DIM::Random;

constexpr float fine = dimensions == 2 ? 0.05f : 0.1f;

TEST(LightBodies, LeaveAPuddleOrAThinBedOfSandNoFasterThanTheyCame) {
  for (int trial = 0; trial < (dimensions == 2 ? 240 : 60); ++trial) {
    TestWorld world;
    add_tank(world, 2, 1, 0.5f);
    add_liquid(world, block(vec(2, fine * float(1 + trial / 2 % 2), 1), {}, fine,
                            {trial % 2 == 0 ? LiquidType::Sand : LiquidType::Water}));
    const float speed = trial % 3 == 0 ? 15 : 5, phase = float(trial), size = fine * (4 + std::sin(1.7f * phase));
    const Vec velocity = vec(std::sin(std::sin(phase)), -std::cos(std::sin(phase))) * speed;
    const Body crate = world.add(Shape::box(vec(size, size * (0.65f + 0.3f * std::sin(2.3f * phase)), size)),
                                 {.position = at(1, 0.7), .velocity = velocity});
    for (int step = 0; step < 45; ++step) {
      world.step();
      ASSERT_LT(length(crate.velocity()), 1.1f * std::sqrt(speed * speed + 2 * g * 0.7f)) << trial;
    }
  }
}

/// With walls of no thickness, around |x| < width / 2 and y > 0.
Liquid add_puddle(TestWorld& world, float width, int layers) {
  world.add(Shape::hollow_box(vec(width, 4, 1)), {.type = BodyType::Static, .position = at(0, 2)});
  return add_liquid(world, block(vec(width, fine * float(layers), 1), vec(-width / 2), fine));
}

TEST(LightBodies, ComeToRestOnAFilmOrAPool) {
  for (int trial = 0; trial < (dimensions == 2 ? 60 : 24); ++trial) {
    Random random(trial);
    TestWorld world;
    const int layers = dimensions == 2 ? 1 : 4;
    add_puddle(world, 1.2f, layers);
    const float size = random.between(2.4f, 4) * fine;
    const Body crate = world.add(Shape::box(vec(size, size * random.between(0.15f, 1), size * random.between(0.3f, 1))),
                                 {.position = at(0, 0.5 + fine * layers),
                                  .velocity = vec(random.between(-2, 2), -1),
                                  .angular_velocity = random.angular(12)});
    world.run(1.5f);
    for (int step = 0; step < 120; ++step) {
      world.step();
      ASSERT_LT(length(crate.velocity_at(crate.world_point(vec(size / 2)))), 1.5) << trial;
    }
  }
}

TEST(LightBodies, AJellyPushesNoDropThroughAThinFloor) {
  for (int trial = 0; trial < (dimensions == 2 ? 40 : 4); ++trial) {
    Random random(trial);
    TestWorld world;
    const Liquid water = add_puddle(world, 1.2f, 1 + trial % 3);
    for (const float density : {1.0f, 1.0f, 1000.0f}) {
      add_soft_body(world, {.position = at(random.between(-0.2f, 0.2f), random.between(1.5f, 2)),
                            .velocity = vec(random.between(-3, 3), -15),
                            .shape = Shape::box(vec(0.4f, 0.3f, 0.3f)),
                            .density = density});
      world.run(0.3f);
    }
    for (const Position& point : water.points()) ASSERT_GT(point.y, 0) << trial;
  }
}

#if TUMBLE_DIMENSIONS == 2
TEST(LightBodies, AHeapOfJelliesDoesNotRiseOutOfThePuddle) {
  for (int trial = 0; trial < 12; ++trial) {
    Random random(trial);
    TestWorld world;
    add_puddle(world, 1.2f, 3);
    Body top;
    for (const float density : {1.0f, 1.0f, 1.0f, 200.0f}) {
      top = add_soft_body(world, {.position = at(random.between(-0.2f, 0.2f), 2),
                                  .velocity = vec(0, -5),
                                  .shape = Shape::box(vec(0.5f, 0.3f)),
                                  .density = density})
                .body();
      world.run(0.3f);
    }
    world.run(5);
    // A light one may be squeezed out, as it would be in the dry.
    EXPECT_LT(top.position().y, 1.2) << trial;
  }
}
#endif

double kinetic_energy(const Liquid& liquid) {
  double squares = 0;
  for (const Vec& velocity : liquid.velocities()) squares += dot(velocity, velocity);
  return liquid.body().mass() * squares / (2 * liquid.particle_count());
}

TEST(LightBodies, ARopeOrAJellyDoesNotSplashAsAHeavyOneWould) {
  for (int trial = 0; trial < 16; ++trial) {
    TestWorld world;
    add_tank(world, 2, 1, 0.5f);
    const Liquid water = add_liquid(world, block(vec(2, fine * float(2 + trial % 3), 1), {}, fine));
    world.run(0.5f);
    const float speed = trial % 2 == 0 ? 5 : 15, height = 1 + 0.03f * float(trial);
    SoftBodyOptions options{.position = at(0.7, height), .velocity = vec(0.28f, -0.96f) * speed};
    if (trial < 4) {
      options.type = SoftType::Rope;
      options.points = {vec(-0.4f), vec(0.4f, 0.1f)};
    } else {
      options.shape = Shape::box(Vec::all(0.3f));
      options.density = trial < 10 ? 1.0f : 200.0f;
    }
    const double brought = add_soft_body(world, options).body().mass() * (speed * speed / 2 + g * height);
    double most = 0;
    for (int step = 0; step < 30; ++step) {
      world.step();
      most = std::max(most, kinetic_energy(water));
    }
    // A jelly may press in a little within a step in which the water has not foreseen it.
    EXPECT_LT(most, brought + 1.5 * water.body().mass()) << trial;
  }
}

TEST(LightBodies, OneThatIsKnockedIntoAPuddleSplashesWithNoMoreEnergyThanItHas) {
  for (int trial = 0; trial < 6; ++trial) {
    TestWorld world;
    add_tank(world, 2, 1, 0.5f);
    const Liquid water = add_liquid(world, block(vec(2, 2 * fine, 1), {}, fine));
    const Body raft = world.add(Shape::box(vec(0.6f, 0.2f, 0.6f)), {.position = at(1, 2 * fine + 0.1)});
    world.run(0.5f);
    const float speed = 5 + 3 * float(trial);
    raft.set_velocity(vec(0, -speed));
    for (int step = 0; step < 5; ++step) {
      world.step();
      ASSERT_LT(kinetic_energy(water), raft.mass() * speed * speed / 2 + 0.02 * water.body().mass()) << trial;
    }
  }
}

TEST(LightBodies, AFloodLiftsAJellyOutOfACornerWithoutShootingItsPoints) {
  TestWorld world;
  add_tank(world, 1.5f, 0.5f, 0.5f);
  const SoftBody jelly = add_soft_body(world, {.position = at(0.2, 0.15), .shape = Shape::box(vec(0.4f, 0.3f, 0.4f))});
  add_liquid(world, block(vec(1.1f, 0.3f, 0.5f), vec(0.4f), fine));
  float fastest = 0;
  for (int step = 0; step < 120; ++step) {
    world.step();
    for (const Vec& velocity : jelly.velocities()) fastest = std::max(fastest, length(velocity));
  }
  EXPECT_LT(fastest, 20);
  world.run(6);
  EXPECT_GT(jelly.body().position().y, 0.25);
}

TEST(LightBodies, FallFreelyOnceTheyAreTakenOut) {
  for (const bool soft : {false, true}) {
    TestWorld world;
    add_tank(world, 1, 1, 0.5f);
    const Shape slab = Shape::box(vec(0.6f, 0.2f, 0.6f));
    const Body body = soft ? add_soft_body(world, {.position = at(0.5, 0.1), .shape = slab}).body()
                           : world.add(slab, {.position = at(0.5, 0.1)});
    LiquidOptions sand = block(vec(0.5f, 0.2f, 0.5f), vec(0.25f, 0.2f), fine, {LiquidType::Sand});
    // Spray keeps the body within the liquid's bounds.
    sand.fill.push_back({Shape::box(Vec::all(2 * fine)), at(0.5, 20)});
    add_liquid(world, sand);
    world.run(0.3f);
    body.set_position(at(0.5, 10));
    world.step();
    const float before = body.velocity().y;
    world.run(0.5f);
    EXPECT_NEAR(before - body.velocity().y, g * 0.5f, 0.05) << soft;
  }
}

TEST(LightBodies, FallFreelyWithWhatTheyHold) {
  TestWorld world;
  const Body shelf = world.add(Shape::box(vec(2, 1, 2)), {.type = BodyType::Static, .position = at(0, -0.5)});
  const Body cup = add_flask(world, {.position = at(0, 0.305), .mass = 0.05f}, 0.6f, true);
  add_liquid(world, block(vec(0.6f, 0.2f, 0.6f), vec(-0.3f, 0.005f), fine));
  world.run(0.4f);
  shelf.remove();
  world.run(0.5f);
  EXPECT_NEAR(cup.velocity().y, -g * 0.5f, 0.3);
}

TEST(LightBodies, AQuiveringJellyGainsNoEnergyFromTheDropsThatItMeets) {
  for (int trial = 0; trial < 20; ++trial) {
    TestWorld world(no_gravity);
    const SoftBody jelly = add_soft_body(world, {.shape = Shape::box(Vec::all(0.4f))});
    const Body crate = world.add(Shape::box(Vec::all(0.3f)), {.position = at(0.4)}, {.density = 100});
    const float lift = 0.2f + fine * (1 + 0.05f * float(trial));
    add_liquid(world, block(vec(0.4f, 2 * fine, 0.4f), vec(-0.2f, lift), fine));
    const std::vector<Position> points = jelly.points();
    const float share = jelly.body().mass() / float(points.size());
    for (size_t i = 0; i < points.size(); ++i)
      jelly.apply_impulse(int(i), vec(points[i].y > 0 ? 20 * share : -20 * share, float(points[i].x) * 20 * share));
    double energy = 0;
    for (const Vec& velocity : jelly.velocities()) energy += share * dot(velocity, velocity) / 2;
    world.run(0.3f);
    EXPECT_LT(crate.mass() * dot(crate.velocity(), crate.velocity()) / 2, energy) << trial;
  }
}

}  // namespace
}  // namespace tumble::test
