// A world in pixels, with Y down, behaves as the mirror image of one in metres.
#include "support/scenes.hpp"

namespace tumble::test {
namespace {

class Pixels : public testing::TestWithParam<float> {
 protected:
  const float meter = GetParam();
  TestWorld world{{.gravity = vec(0, g* meter), .pixels_per_meter = meter}};

  /// Level ground at y = 10 m, of each kind that has a solid side.
  [[nodiscard]] std::vector<Shape> grounds() const {
    const std::vector<float> flat(dimensions == 2 ? 3 : 9, 0);
    return {Shape::plane(), *Shape::heightfield(flat, {.spacing = 20 * meter, .columns = 3})};
  }
  Body add_ground(const Shape& shape) {
    return world.add(shape, {.type = BodyType::Static, .position = at(-3 * meter, 10 * meter, -3 * meter)});
  }
};

TEST_P(Pixels, OneOptionSetsTheUnitsUpAndGravity) {
  const World plain({.pixels_per_meter = meter});
  EXPECT_EQ(plain.options().units_per_meter, meter);
  EXPECT_EQ(plain.options().up, vec(0, -1));
  EXPECT_EQ(plain.gravity(), vec(0, 9.81f * meter));
}

TEST_P(Pixels, BodiesLandOnPlanesAndHeightfields) {
  for (const Shape& shape : grounds()) {
    const Body ground = add_ground(shape);
    const Body ball = world.add(Shape::ball(0.5f * meter), {.position = at(0, 5 * meter)});
    const Body box = world.add(cube(meter), {.position = at(2 * meter), .velocity = vec(0, 200 * meter)});
    const Body sunk = world.add(cube(meter), {.position = at(4 * meter, 9.9 * meter)});
    world.run(4);
    for (const Body& body : {ball, box, sunk}) EXPECT_NEAR(body.position().y / meter, 9.5, 0.01);
    EXPECT_TRUE(ground.colliders()[0].shape().y_down());
    EXPECT_FALSE(shape.y_down());
    for (const Body& body : {ground, ball, box, sunk}) body.remove();
  }
}

TEST_P(Pixels, QueriesFindTheGroundBelowOnTheScreen) {
  for (const Shape& shape : grounds()) {
    const Body ground = add_ground(shape);
    const auto hit = world.cast_ray({at(meter, 0, meter), vec(0, 1)});
    ASSERT_TRUE(hit);
    EXPECT_NEAR(hit->point.y / meter, 10, 1e-3);
    EXPECT_NEAR(hit->normal.y, -1, 1e-5);
    EXPECT_EQ(world.overlap_point(at(0, 10.5 * meter)).size(), 1U);
    EXPECT_EQ(world.overlap_point(at(0, 9.5 * meter)).size(), 0U);
    EXPECT_EQ(world.overlap_box({at(0, 8 * meter), at(meter, 9 * meter, meter)}).size(), 0U);
    EXPECT_EQ(world.overlap_box({at(0, 9 * meter), at(meter, 11 * meter, meter)}).size(), 1U);
    ground.remove();
  }
}

TEST_P(Pixels, ACharacterStandsUprightWalksAndJumpsUpTheScreen) {
  for (const Shape& shape : grounds()) {
    const Body ground = add_ground(shape);
    const Character hero = world.add_character({.position = at(0, 7 * meter)});
    world.run(2);
    EXPECT_TRUE(hero.grounded());
    EXPECT_EQ(hero.body().rotation(), Rotation());
    EXPECT_NEAR(hero.body().position().y / meter, 9.1, 0.03);
    hero.set_wanted_velocity(vec(2 * meter));
    hero.jump(4 * meter);
    world.run(0.4f);
    EXPECT_NEAR(hero.body().position().y / meter, 9.1 - 0.8, 0.1);
    hero.remove();
    ground.remove();
  }
}

TEST_P(Pixels, DensitiesStayByTheMetreAndALevelIsAY) {
  const Body raft = world.add(cube(meter), {.angular_factor = Angular{}}, {.density = 250});
  EXPECT_NEAR(raft.mass(), 250, 0.01);
  EXPECT_NEAR(raft.colliders()[0].mass_properties().mass, 250, 0.01);
  world.add_force({.type = ForceType::Buoyancy, .level = 3 * meter, .density = 1000, .drag = 3});
  world.run(15);
  EXPECT_NEAR(raft.position().y / meter, 2.75, 0.02);
}

TEST_P(Pixels, TheyLastThroughARollbackAndCannotChangeUnderBodies) {
  add_ground(grounds()[1]);
  const Body ball = world.add(Shape::ball(0.5f * meter));
  const Snapshot start = world.snapshot();
  world.run(3);
  const uint64_t hash = world.hash();
  ASSERT_TRUE(world.restore(start));
  world.run(3);
  EXPECT_EQ(world.hash(), hash);

  WorldOptions options = world.options();
  options.pixels_per_meter.reset();
  world.set_options(options);
  EXPECT_TRUE(world.reported("pixels_per_meter cannot change"));
  EXPECT_NEAR(ball.position().y / meter, 9.5, 0.01);
}

INSTANTIATE_TEST_SUITE_P(Scales, Pixels, testing::Values(1.0f, 16.0f, 50.0f, 400.0f));

}  // namespace
}  // namespace tumble::test
