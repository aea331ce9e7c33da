// Liquids among walls that are thin, narrow, or faceted.
#include "support/liquid.hpp"
#include "support/random.hpp"

namespace tumble::test {
namespace {

using core::TUMBLE_DIM::Random;

/// Thirty drops around the origin, each on a course of its own.
Liquid add_spray(TestWorld& world, float speed) {
  Random random(1);
  LiquidOptions spray;
  for (int row = 0; row < 5; ++row) {
    for (int column = 0; column < 6; ++column) {
      spray.positions.push_back(vec(float(column) * 0.07f - 0.2f, float(row) * 0.07f - 0.2f));
      spray.velocities.push_back(random.direction() * speed);
    }
  }
  return add_liquid(world, spray);
}

/// Of `count` by `count` points, or of one such row, each at `place(u, v)` with both from 0 to 1.
template <class Place>
Shape facets_of(int count, const Place& place) {
  SoftBodyOptions grid = sheet({}, vec(1), vec(0, 0, 1), count, count, 1);
  for (Vec& vertex : grid.vertices) vertex = place(vertex.x, dimensions == 3 ? vertex[dimensions - 1] : 0.5f);
#if TUMBLE_DIMENSIONS == 2
  grid.vertices.clear();
  for (int i = 0; i < count; ++i) grid.vertices.push_back(place(float(i) / float(count - 1), 0.5f));
  return *Shape::chain(grid.vertices);
#else
  return *Shape::mesh(grid.vertices, grid.triangles);
#endif
}

TEST(LiquidAndWalls, SprayStaysInAThinFlaskAtAnySpeed) {
  for (const float speed : {10.0f, 100.0f, 2000.0f}) {
    TestWorld world(no_gravity);
    const Body flask = add_flask(world, {.type = BodyType::Static}, 1);
    const Liquid spray = add_spray(world, speed);
    world.run(0.3f);
    EXPECT_EQ(leaked(spray, flask, 1), 0) << speed;
  }
}

TEST(LiquidAndWalls, ADropStopsInAWedge) {
  for (const float speed : {10.0f, 100.0f, 2000.0f}) {
    for (const float angle : {0.1f, 0.15f, 0.3f, 0.6f}) {
      TestWorld world(no_gravity);
      for (const float side : {-1.0f, 1.0f})
        world.add(Shape::box(vec(4, 0.005f, 40)),
                  {.type = BodyType::Static, .rotation = Rotation::from_angle(about_z(side * angle))});
      const Liquid drop = add_liquid(world, {.positions = {vec(-1, 0.02f)}, .velocities = {vec(speed, speed / 5)}});
      world.run(0.3f);
      const Position place = drop.points()[0];
      EXPECT_LT(std::abs(place.y), -place.x * std::tan(angle)) << speed << ' ' << angle;
    }
  }
}

TEST(LiquidAndWalls, DropsThatWereCrushedIntoACornerPartAgain) {
  TestWorld world;
  add_tank(world, 1, 0.1f);
  const Liquid water = add_liquid(world, block(vec(0.4f, 0.1f, 0.1f), {}, 0.1f));
  const Body ram = world.add(Shape::box(vec(0.4f, 1, 1)),
                             {.type = BodyType::Kinematic, .position = at(0.7, 0.45), .velocity = vec(-1)});
  const Body lid = world.add(Shape::box(vec(2, 0.2f, 1)), {.type = BodyType::Static, .position = at(0.5, 0.17)});
  world.run(26.0f / 60);
  ram.set_velocity({});
  world.run(3);
  ram.remove();
  lid.remove();
  float fastest = 0;
  for (int step = 0; step < 180; ++step) {
    world.step();
    for (const Vec& velocity : water.velocities()) fastest = std::max(fastest, length(velocity));
  }
  EXPECT_LT(fastest, 5);
  const std::vector<Position> points = water.points();
  for (size_t i = 0; i < points.size(); ++i) {
    for (size_t k = 0; k < i; ++k) EXPECT_GT(length(points[i] - points[k]), 0.05);
  }
}

TEST(LiquidAndWalls, SprayStaysInAMeshThatIsFinerThanItself) {
  const Shape globe = facets_of(81, [](float u, float v) {
    const float round = u < 0.999f ? 2 * pi * u : 0, ring = v > 0.001f && v < 0.999f ? std::sin(pi * v) : 0;
    return vec(ring * std::cos(round), ring * std::sin(round), std::cos(pi * v)) * 0.5f;
  });
  for (const float speed : {30.0f, 200.0f}) {
    TestWorld world;
    world.add(globe, {.type = BodyType::Static});
    const Liquid spray = add_spray(world, speed);
    world.run(0.1f);
    for (const Position& point : spray.points()) ASSERT_LT(length(point - at(0)), 0.5) << speed;
  }
}

TEST(LiquidAndWalls, SleepsInARoughBowl) {
  for (const int count : {4, 6, 11}) {
    for (const float spacing : {0.06f, 0.1f}) {
      TestWorld world;
      Random random(count);
      world.add(facets_of(count,
                          [&](float u, float v) {
                            const Vec flat = vec(u - 0.5f, 0, v - 0.5f) * 1.2f;
                            return flat + vec(0, 2 * length_squared(flat) + random.between(0, 0.3f) / float(count));
                          }),
                {.type = BodyType::Static});
      const Liquid water = add_liquid(world, block(vec(0.3f, 0.3f, 0.3f), vec(-0.15f, 0.25f), spacing));
      water.set_drains({Bounds{at(-99, -99, -99), at(99, -1, 99)}});
      world.run(20);
      EXPECT_GT(water.particle_count(), 5);
      EXPECT_FALSE(water.body().awake()) << count << ' ' << spacing;
    }
  }
}

}  // namespace
}  // namespace tumble::test
