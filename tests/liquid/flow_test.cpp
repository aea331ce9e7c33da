// Liquids by themselves, against closed forms.
#include "support/liquid.hpp"

namespace tumble::test {
namespace {

constexpr float thin = 0.2f;

// With one grid for both, the step does not end, or runs out of memory.
TEST(Liquid, FallsBesideOneOfAnySpacing) {
  for (const float fine : {0.1f, 1e-3f, 1e-5f}) {
    TestWorld world;
    add_liquid(world, block(Vec::all(3), vec(0.5f), 1));
    const Liquid spray = add_liquid(world, block(Vec::all(8 * fine), vec(0.5f, 1), fine));
    const int count = spray.particle_count();
    world.step();
    EXPECT_EQ(spray.particle_count(), count) << fine;
    EXPECT_LT(spray.body().velocity().y, 0) << fine;
  }
}

TEST(Liquid, KeepsItsVolumeAtAnyDepthAndSleeps) {
  for (const auto& [height, spacing, hertz] :
       {std::tuple(0.5f, 0.05f, 30.0), {4.0f, 0.05f, 60.0}, {20.0f, 0.25f, 120.0}}) {
    TestWorld world({.time_step = 1 / hertz});
    add_tank(world, 8 * spacing, 4 * spacing);
    const Liquid water = add_liquid(world, block(vec(8 * spacing, height, 4 * spacing), vec(0, 2 * spacing), spacing));
    world.run(height > 10 ? 20 : 10);
    EXPECT_NEAR(water.body().position().y / height, 0.5, 0.01) << height;
    EXPECT_FALSE(water.body().awake()) << height;
    const LiquidSample deep = water.sample(at(4 * spacing, height / 4));
    EXPECT_NEAR(deep.pressure / (750 * g * height), 1, 0.1) << height;
    EXPECT_NEAR(deep.depth / height, 0.75, 0.05) << height;
    EXPECT_NEAR(deep.share, 1, 0.03) << height;
    EXPECT_EQ(water.sample(at(4 * spacing, height + 3 * spacing)).depth, 0);
  }
}

TEST(Liquid, WeighsWhatItFillsAndStaysAtRest) {
  for (const float spacing : {0.05f, 0.1f, 0.2f}) {
    TestWorld world(no_gravity);
    const Liquid water = add_liquid(world, block(Vec::all(1), {}, spacing));
    EXPECT_NEAR(water.body().mass(), 1000, 0.1);
    EXPECT_LT(length(water.body().bounds().max - at(1, 1, 0.5)), 1e-5);
    world.run(0.4f);
    EXPECT_LT(mean_speed(water), 0.005) << spacing;
  }
}

TEST(Liquid, IsNotMadeInAWallOrInItself) {
  TestWorld world;
  add_tank(world, 1, 1);
  world.add(cube(0.5f), {.type = BodyType::Static, .position = at(0.5, 0.45)});
  const float spacing = dimensions == 2 ? 0.05f : 1.0f / 12;
  if (dimensions == 3) world.bodies().back().set_position(at(0.5, 0.5));
  const Liquid water = add_liquid(world, block(Vec::all(1), {}, spacing));
  EXPECT_NEAR(water.body().mass(), dimensions == 2 ? 750 : 875, 0.1);
  EXPECT_EQ(water.fill({Shape::ball(0.2f), at(0.21, 0.81)}), 0);
  EXPECT_GT(water.fill({cube(0.5f), at(0.01, 1)}), 0);
  for (int step = 0; step < 60; ++step) {
    world.step();
    ASSERT_LT(mean_speed(water), 0.3) << step;
  }
}

TEST(Liquid, ComesToRestInANarrowGap) {
  for (const float gap : {0.12f, 0.145f, 0.17f, 0.195f}) {
    TestWorld world;
    add_tank(world, 1.2f, 0.5f, 0.5f);
    world.add(Shape::box(vec(1.2f - 2 * gap, 0.3f, 1)), {.type = BodyType::Static, .position = at(0.6, 0.3)});
    const Liquid water = add_liquid(world, block(vec(1.2f, 0.7f, 0.5f), {}, 0.1f));
    world.run(10);
    EXPECT_FALSE(water.body().awake()) << gap;
  }
}

TEST(Liquid, AFineOneStaysAwakeWhileItSags) {
  TestWorld world;
  world.add_ground();
  const Liquid honey = add_liquid(world, block(Vec::all(0.04f), {}, 0.005f, {.type = LiquidType::Honey}));
  world.run(0.8f);
  EXPECT_TRUE(honey.body().awake());
}

TEST(Liquid, FindsItsLevel) {
  TestWorld world;
  add_tank(world, 2, 0.3f, 0.5f);
  const Liquid water = add_liquid(world, block(vec(0.5f, 2, 0.3f), {}, 0.1f));
  world.run(40);
  EXPECT_NEAR(water.body().position().y, 0.25, 0.008);
  EXPECT_NEAR(water.sample(at(1.7, 0)).depth, 0.5, 0.05);
  EXPECT_FALSE(water.body().awake());
}

TEST(Liquid, LiesInLayersByDensity) {
  for (const float spacing : {0.05f, 0.07f}) {
    TestWorld world;
    add_tank(world, 0.7f, 0.21f);
    const Liquid oil =
        add_liquid(world, block(vec(0.35f, 0.7f, 0.21f), {}, spacing, {.type = LiquidType::Oil, .density = 700}));
    const Liquid water = add_liquid(world, block(vec(0.35f, 0.7f, 0.21f), vec(0.35f)));
    world.run(8);
    EXPECT_NEAR(water.body().position().y, 0.175, 0.03) << spacing;
    EXPECT_NEAR(oil.body().position().y, 0.525, 0.04) << spacing;
  }
}

TEST(Liquid, SloshesAtItsPeriodAndGoesOn) {
  TestWorld world;
  add_tank(world, 2, thin);
  LiquidOptions options = block(vec(2, 0.6f, thin));
  options.fill[0].velocity = vec(0.3f);
  const Liquid water = add_liquid(world, options);
  const float period = 2 * pi / std::sqrt(g * pi / 2 * std::tanh(pi / 2 * 0.6f));
  world.run(period / 4);
  const double first = water.body().position().x - 1;
  world.run(2 * period);
  EXPECT_GT(water.body().position().x - 1, 0.5 * first);
}

// A film on a slope sets off as a sum of waves, each of which decays as exp(-ν k² t).
TEST(Liquid, RunsDownASlopeByItsViscosity) {
  for (const float viscosity : {10.0f, 80.0f, 500.0f}) {
    TestWorld world({.gravity = vec(2, -9), .sleep = false});
    add_tank(world, 99, thin);
    world.add(Shape::box(vec(99, 0.1f, 9)), {.type = BodyType::Static, .position = at(9, 0.05)}, {.friction = 1});
    const Liquid film = add_liquid(world, block(vec(5, 0.3f, thin), vec(2, 0.1f), 0.05f, {.viscosity = viscosity}));
    world.run(0.6f);
    double expected = 0;
    for (int wave = 0; wave < 20; ++wave) {
      const double k = (wave + 0.5) * pi / 0.3, rate = viscosity / 1000 * k * k;
      expected += 4 / (0.3 * k * rate) * (1 - std::exp(-rate * 0.6)) * std::sin(k * 0.26);
    }
    EXPECT_NEAR(film.sample(at(4.5, 0.38)).velocity.x / expected, 1, 0.3) << viscosity;
  }
}

// An eddy between slick walls decays as exp(-2 ν k² t). The particles' yield stress adds about 10 Pa·s to this one.
TEST(Liquid, AnEddyDiesByItsViscosity) {
  for (const float viscosity : {10.0f, 80.0f}) {
    TestWorld world({.gravity = vec(0, -1), .sleep = false}), model;
    add_tank(world, 1, thin);
    LiquidOptions options = add_liquid(model, block(vec(1, 1, thin), {}, 0.05f, {.viscosity = viscosity})).options();
    for (size_t i = 0; i < options.positions.size(); ++i) {
      const Vec place = (options.positions[i] + vec(0.5f, 0.5f)) * pi;
      options.velocities[i] = vec(std::sin(place.x) * std::cos(place.y), -std::cos(place.x) * std::sin(place.y)) * 0.2f;
    }
    const Liquid liquid = add_liquid(world, options);
    const double start = world.kinetic_energy();
    world.run(0.5f);
    EXPECT_NEAR(std::log(start / world.kinetic_energy()) / (2 * pi * pi / 1000), viscosity, 0.3 * viscosity + 10)
        << viscosity;
  }
}

// Rayleigh's drop: ω² is 6 γ / ρ r³ in 2D, and 8 γ / ρ r³ in 3D.
TEST(Liquid, ADropSwingsByItsSurfaceTension) {
  for (const float tension : {20.0f, 80.0f}) {
    TestWorld world({.gravity = Vec{}, .sleep = false}), model;
    const float radius = dimensions == 2 ? 0.7f : 0.35f;
    const float rate = std::sqrt((2 + 2 * dimensions) * tension / (1000 * radius * radius * radius));
    LiquidOptions options =
        add_liquid(model, {.material = {.surface_tension = tension}, .fill = {{Shape::ball(radius)}}}).options();
    for (size_t i = 0; i < options.positions.size(); ++i)
      options.velocities[i] = vec(options.positions[i].x, -options.positions[i].y) * (0.3f * rate);
    const Liquid drop = add_liquid(world, options);
    std::vector<double> widths;
    while (double(widths.size()) / 60 * rate < 2.2 * pi) {
      world.step();
      double& width = widths.emplace_back();
      for (const Position& point : drop.points()) width += point.x * point.x - point.y * point.y;
    }
    const auto [narrowest, widest] = std::ranges::minmax_element(widths);
    EXPECT_NEAR(double(narrowest - widest) / 60 * rate / pi, 1, 0.25) << tension;
  }
}

TEST(Liquid, SandPilesAtItsAngleOfRepose) {
  for (const float angle : {0.4f, 0.7f}) {
    TestWorld world;
    add_tank(world, 6, thin);
    world.add(Shape::box(vec(6, 0.1f, 1)), {.type = BodyType::Static, .position = at(3, 0.05)}, {.friction = 1});
    const Liquid sand =
        add_liquid(world, {.material = {.type = LiquidType::Sand, .angle_of_repose = angle}, .friction = 1});
    const auto depth_at = [&](double x) { return sand.sample(at(x, 0.1)).depth; };
    // The slope rises and falls with its avalanches.
    double sum = 0, count = 0;
    while (depth_at(1.2) < 0.12f && world.step_count() < 3000) {
      sand.set_nozzles({Nozzle{at(0.1, 0.3 + depth_at(0.05)), vec(0, -0.6f), 0.15f}});
      world.run(0.2f);
      if (depth_at(0.9) < 0.12f) continue;
      sum += std::atan((depth_at(0.3) - depth_at(0.9)) / 0.6);
      count += 1;
    }
    EXPECT_NEAR(sum / count, angle, 0.12) << angle;
    sand.set_nozzles({});
    world.run(3);
    EXPECT_FALSE(sand.body().awake()) << angle;
  }
}

}  // namespace
}  // namespace tumble::test
