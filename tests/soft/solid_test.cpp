// Soft solids against closed forms.
#include "support/soft.hpp"

namespace tumble::test {
namespace {

double width_of(const SoftBody& soft) {
  const auto [least, most] = std::ranges::minmax(soft.points(), {}, &Position::x);
  return most.x - least.x;
}

TEST(Solid, ObeysHookeAndPoisson) {
  for (const float modulus : {3e4f, 3e6f}) {
    for (const auto& [spacing, hertz] : {std::pair(1.0f, 60.0), {0.25f, 30.0}, {0.125f, 120.0}}) {
      for (const float ratio : {0.0f, 0.45f}) {
        TestWorld world({.time_step = 1 / hertz});
        world.add_ground({.friction = 0});
        SoftBodyOptions options = jelly(at(0, 0.5), modulus, 100, spacing);
        options.material.poisson_ratio = ratio;
        const SoftBody solid = add_soft_body(world, options);
        solid.body().set_gravity_scale(0);
        const Body slab =
            world.add(Shape::box(vec(3, 0.2f, 3)),
                      {.position = at(0, 1.1), .mass = 0.02f * modulus / g, .linear_damping = 30, .angular_factor = {}},
                      {.friction = 0});
        world.run(1);
        SCOPED_TRACE(testing::Message() << modulus << " Pa, " << spacing << " m, " << ratio);
        EXPECT_NEAR(1.1 - slab.position().y, 0.02, 0.0008);
        EXPECT_NEAR(width_of(solid) - 1, 0.02 * ratio, 0.0008);
      }
    }
  }
}

TEST(Solid, BendsAsABeamHoweverFewItsCells) {
  for (const float spacing : {0.2f, 0.1f}) {
    TestWorld world({.sleep = false});
    const SoftBody beam = add_soft_body(world, {.position = at(1),
                                                .shape = Shape::box(vec(2, 0.2f, 0.2f)),
                                                .spacing = spacing,
                                                .density = 100,
                                                .material = {.young_modulus = 1e7f, .poisson_ratio = 0},
                                                .damping = 25});
    for (int point = 0; point < beam.point_count(); ++point) {
      if (beam.point(point).x < 0.01) beam.pin({point});
    }
    world.run(1);
    // 3 ρ g L⁴ / 2 E t².
    EXPECT_NEAR(-0.1 - lowest(beam), 0.06, 0.003) << spacing;
  }
}

std::vector<Shape> solid_shapes() {
  const Shape ell = *Shape::compound({{Shape::box(vec(1.5f, 0.4f, 0.5f)), {vec(0.3f, -0.3f)}},
                                      {Shape::box(vec(0.4f, 1.3f, 0.5f)), {vec(-0.3f, 0.2f)}}});
  std::vector<Shape> shapes{
      Shape::ball(0.5f), Shape::capsule(0.3f, 0.8f), Shape::box(vec(1, 0.03f, 1)), ell,
      *Shape::convex({vec(-0.6f, -0.3f, -0.4f), vec(0.7f, -0.4f, -0.3f), vec(0, 0.8f), vec(0.1f, -0.3f, 0.7f)})};
#if TUMBLE_DIMENSIONS == 2
  shapes.push_back(
      *Shape::polygon({{-1, -1}, {1, -1}, {1, 1}, {0, -0.2f}, {-1, 1}}, {{{-0.6f, -0.8f}, {0.6f, -0.8f}, {0, -0.5f}}}));
#else
  shapes.insert(shapes.end(), {Shape::cylinder(0.4f, 1), Shape::cone(0.5f, 1)});
#endif
  return shapes;
}

TEST(Solid, FillsAnyShapeAndComesToRestInIt) {
  for (const Shape& shape : solid_shapes()) {
    for (const std::optional<float> spacing : {std::optional<float>(), std::optional(0.09f)}) {
      TestWorld world;
      world.add_ground({.rolling_resistance = 0.1f});
      const SoftBody solid = add_soft_body(world, {.position = at(0, 1.5), .shape = shape, .spacing = spacing});
      SCOPED_TRACE(testing::Message() << int(shape.type()) << ", " << solid.point_count() << " points");
      const float volume = solid.volume();
      // Parts of a compound that overlap count twice in its own.
      EXPECT_NEAR(volume / shape.volume(), 1, shape.type() == ShapeType::Compound ? 0.25 : spacing ? 0.05 : 0.15);
      for (const Position& point : solid.points()) EXPECT_TRUE(overlaps(shape, {at(0, 1.5)}, point, 0.06f));
      const double start = energy_of(world);
      for (int step = 0; step < 120; ++step) {
        world.step();
        ASSERT_LT(energy_of(world), start * 1.001);
        ASSERT_GT(lowest(solid), -0.03);
      }
      EXPECT_NEAR(solid.volume() / volume, 1, 0.06);
    }
  }
}

TEST(Solid, RecoversFromBeingFlattenedOrTurnedInsideOut) {
  for (const float squeeze : {0.0f, -0.5f}) {
    TestWorld world(no_gravity), other;
    SoftBodyOptions options = add_soft_body(other, jelly({})).options();
    for (Vec& position : options.positions) position.y *= squeeze;
    options.damping = 3;
    const SoftBody solid = add_soft_body(world, options);
    world.run(4);
    EXPECT_NEAR(solid.volume(), 1, 0.01) << squeeze;
  }
}

TEST(Solid, KeepsADentOnlyBeyondItsYield) {
  for (const float yield : {0.05f, 0.5f}) {
    TestWorld world;
    world.add_ground({.friction = 0});
    SoftBodyOptions options = jelly(at(0, 0.5), 1e6f);
    options.material.yield_strain = yield;
    const SoftBody solid = add_soft_body(world, options);
    const Body press =
        world.add(Shape::box(vec(4, 1, 4)),
                  {.type = BodyType::Kinematic, .position = at(0, 1.5), .velocity = vec(0, -0.6f)}, {.friction = 0});
    world.run(0.5f);
    press.set_velocity(vec(0, 0.6f));
    world.run(2);
    EXPECT_NEAR(highest(solid), yield < 0.3 ? 0.7 * std::exp(yield) : 1, 0.03) << yield;
    EXPECT_NEAR(solid.volume(), 1, 0.01);
  }
}

TEST(Solid, StacksAndSleeps) {
  for (const float spacing : {1.0f, 0.25f}) {
    for (const float twist : {0.0f, 0.6f}) {
      TestWorld world;
      world.add_ground();
      std::vector<SoftBody> stack;
      for (int level = 0; level < 3; ++level) {
        SoftBodyOptions options = jelly(at(0, 0.51 + 1.01 * level), 5e5f, 100, spacing);
#if TUMBLE_DIMENSIONS == 3
        options.rotation = Rotation::from_angle({0, twist * float(level), 0});
#else
        options.position.x = twist * float(level) / 12;
#endif
        options.damping = 0.3f;
        stack.push_back(add_soft_body(world, options));
      }
      world.run(20);
      EXPECT_NEAR(stack[2].body().position().y, 2.49, 0.02) << spacing << ", " << twist;
      EXPECT_EQ(world.stats().awake_bodies, 0U) << spacing << ", " << twist;
    }
  }
}

TEST(Solid, NeverPassesThroughAnotherOrAThinWall) {
  for (const float speed : {5.0f, 30.0f, 100.0f}) {
    TestWorld world(no_gravity);
    SoftBodyOptions options = jelly(at(-3, 0.1, 0.1), 1e6f);
    options.velocity = vec(speed);
    const SoftBody thrown = add_soft_body(world, options), struck = add_soft_body(world, jelly({}, 1e6f));
    world.add(Shape::hollow_box(Vec::all(9)), {.type = BodyType::Static});
    for (int step = 0; step < 40; ++step) {
      world.step();
      ASSERT_GT(length(thrown.body().position() - struck.body().position()), 0.4) << speed;
      ASSERT_LT(struck.body().bounds().max.x, 4.6) << speed;
      ASSERT_LT(world.kinetic_energy(), 50.5 * speed * speed) << speed;
    }
    EXPECT_GT(length(struck.body().position() - Position{}) + length(struck.body().velocity()), 1);
  }
}

TEST(Solid, MadeInsideAnotherOrTheGroundComesOutCalmly) {
  for (const float depth : {0.1f, 0.25f, 0.4f, 0.8f}) {
    TestWorld world;
    world.add_ground();
    const SoftBody low = add_soft_body(world, jelly(at(0, 0.5 - depth))),
                   high = add_soft_body(world, jelly(at(0.1, 1.5 - 2 * depth, 0.1)));
    for (int step = 0; step < 30; ++step) {
      world.step();
      ASSERT_LT(high.body().velocity().y, 4) << depth;
    }
    world.run(3.5f);
    EXPECT_GT(lowest(low), -0.01);
    EXPECT_GT(length(high.body().position() - low.body().position()), 0.93) << depth;
  }
}

TEST(Solid, SlidesByItsFrictionOverSeams) {
  for (const float friction : {0.0f, 0.2f}) {
    for (int ground = 0; ground < 3; ++ground) {
      TestWorld world;
      const ColliderOptions surface{.friction = friction};
      if (ground == 0)
        world.add(
            *Shape::heightfield(std::vector<float>(dimensions == 2 ? 40 : 40 * 9), {0.5f, dimensions == 2 ? 0 : 40}),
            {.type = BodyType::Static, .position = at(-2, 0, -2)}, surface);
      if (ground == 1)
        world.add(Shape::hollow_box(Vec::all(40)), {.type = BodyType::Static, .position = at(3, 20)}, surface);
      for (int tile = 0; tile < 40 && ground == 2; ++tile)
        world.add(Shape::box(vec(0.5f, 1, 4)), {.type = BodyType::Static, .position = at(tile * 0.5 - 2, -0.5)},
                  surface);
      SoftBodyOptions options = jelly(at(0, 0.5), 1e6f);
      options.velocity = vec(5);
      options.friction = friction;
      const SoftBody solid = add_soft_body(world, options);
      world.run(1.5f);
      EXPECT_NEAR(solid.body().velocity().x, 5 - 1.5 * g * friction, 0.1) << ground << ", " << friction;
    }
  }
}

TEST(Solid, RestsOnSpikesBetweenItsPoints) {
  TestWorld world;
  for (const float x : {-0.25f, 0.25f})
    world.add(Shape::box(vec(0.04f, 1, 2)), {.type = BodyType::Static, .position = at(x, -0.5)});
  const SoftBody solid = add_soft_body(world, jelly(at(0, 0.7), 1e6f, 100, 0.5f));
  world.run(2);
  EXPECT_NEAR(solid.body().position().y, 0.49, 0.025);
}

TEST(Solid, SharesAnImpulseWithTheBodyThatItIsPinnedTo) {
  TestWorld world(no_gravity);
  const Body box = world.add(cube(1), {.position = at(1), .mass = 1});
  const SoftBody solid = add_soft_body(world, jelly({}, 1000, 0.5f));
  for (int point = 0; point < solid.point_count(); ++point) {
    if (solid.point(point).x > 0.49) solid.pin({point, box});
  }
  world.run(5);
  EXPECT_LT(world.kinetic_energy(), 1e-7);
  box.apply_impulse(vec(3));
  for (int step = 0; step < 180; ++step) {
    world.step();
    ASSERT_NEAR(world.momentum().x, 3, 2e-3);
    ASSERT_LE(world.kinetic_energy(), 4.5);
  }
}

TEST(Solid, KeepsItsSpin) {
  TestWorld world(no_gravity);
  const SoftBody solid = add_soft_body(world, jelly({}));
  solid.body().set_angular_velocity(about_z(3));
  world.step();
  const float start = z_of(world.angular_momentum());
  EXPECT_NEAR(start, 50, 7);
  world.run(3);
  EXPECT_NEAR(z_of(world.angular_momentum()) / start, 1, 0.04);
}

TEST(Solid, CarriesAFinerMeshAlong) {
  TestWorld world(no_gravity);
  SoftBodyOptions options{.position = at(5), .velocity = vec(0, 1), .shape = Shape::ball(0.5f)};
  for (int i = 0; i < 60; ++i)
    options.vertices.push_back(normalized(vec(std::cos(float(i)), std::sin(float(i)), float(i % 5) - 2)) * 0.5f);
  options.triangles = {{0, 1, 2}};
  const SoftBody solid = add_soft_body(world, options);
  world.run(1);
  const List<Vec> drawn = solid.vertices(at(5, 1));
  ASSERT_EQ(drawn.size(), 60U);
  for (size_t i = 0; i < drawn.size(); ++i) EXPECT_LT(length(drawn[i] - options.vertices[i]), 2e-3) << i;
  EXPECT_EQ(solid.triangles(), options.triangles);
}

TEST(Solid, StaysOnItsSideOfAThinFloorAfterASupersonicBlow) {
  const std::vector<Vec> corners = {vec(40, 0, 30), vec(-40, 0, 30), vec(0, 0, -40)};
  for (const bool thick : {false, true}) {
    for (const auto& [size, speed] : {std::pair(0.1f, 7.0f), {0.3f, 20.0f}, {1.0f, 40.0f}}) {
      TestWorld world({.time_step = 1.0 / 30});
#if TUMBLE_DIMENSIONS == 2
      const Shape facet = Shape::segment(corners[0], corners[1]);
#else
      const Shape facet = *Shape::mesh(corners, {{0, 2, 1}});
#endif
      world.add(thick ? Shape::box(vec(80, 0.01f, 80)) : facet, {.type = BodyType::Static});
      const SoftBody block =
          add_soft_body(world, {.position = at(0, 2), .velocity = vec(0, -speed), .shape = cube(size)});
      const float volume = block.volume();
      world.run(8);
      EXPECT_GT(lowest(block), -0.01 * size) << thick << " " << size;
      EXPECT_NEAR(block.volume() / volume, 1, 0.05) << thick << " " << size;
    }
  }
}

TEST(Solid, IsNotHookedToAHeavierOneThatHasFlattenedIt) {
  for (int trial = 0; trial < (dimensions == 2 ? 12 : 3); ++trial) {
    TestWorld world;
    world.add_ground();
    const Shape slab = Shape::box(vec(0.5f, 0.3f, 0.3f));
    const SoftBody light = add_soft_body(world, {.position = at(0, 0.15), .shape = slab});
    const float volume = light.volume();
    const SoftBody heavy = add_soft_body(
        world, {.position = at(0.1 + 0.02 * trial, 1), .velocity = vec(0, -7), .shape = slab, .density = 30.0f});
    world.run(0.5f);
    heavy.body().set_velocity(vec(3, 3));
    world.run(2);
    EXPECT_NEAR(light.volume() / volume, 1, 0.05) << trial;
  }
}

TEST(Solid, IsNotPressedIntoTheGroundByALoadThatCrushesIt) {
  TestWorld world;
  world.add_ground();
  const SoftBody block = add_soft_body(world, {.position = at(0, 0.5), .shape = cube(1), .mass = 1});
  world.add(cube(0.6f), {.position = at(0, 1.3), .mass = 100});
  for (int step = 0; step < 90; ++step) {
    world.step();
    ASSERT_GT(lowest(block), -0.01) << step;
  }
}

}  // namespace
}  // namespace tumble::test
