// Paths that bend within a step: on turning bodies, along concave surfaces, and of thin things that rattle.
#include <algorithm>

#include "math/algebra.hpp"
#include "support/random.hpp"
#include "support/scenes.hpp"

namespace tumble::test {
namespace {

using core::TUMBLE_DIM::Random;

/// A surface with no thickness through these points of the XY plane.
Shape ribbon(const std::vector<Vec>& points) {
#if TUMBLE_DIMENSIONS == 2
  return *Shape::chain(points);
#else
  std::vector<Vec> vertices;
  std::vector<Triangle> triangles;
  for (const Vec& point : points) vertices.insert(vertices.end(), {point - vec(0, 0, 50), point + vec(0, 0, 60)});
  for (uint32_t i = 0; i + 2 < vertices.size(); i += 2)
    triangles.insert(triangles.end(), {{i, i + 1, i + 2}, {i + 1, i + 3, i + 2}});
  return *Shape::mesh(vertices, triangles);
#endif
}

/// A closed box 2 m across that turns about Z.
Body add_drum(TestWorld& world, BodyType type, float spin, float mass = 500) {
  const Body drum = world.add_body({.type = type, .angular_velocity = about_z(spin), .mass = mass});
  for (int axis = 0; axis < dimensions; ++axis) {
    for (const float side : {-1.02f, 1.02f}) {
      Vec size = Vec::all(2.08f), place;
      size[axis] = 0.04f;
      place[axis] = side;
      drum.add_collider(Shape::box(size), {.position = place, .friction = 1});
    }
  }
  if (type == BodyType::Dynamic) {
    JointOptions axle{.type = JointType::Hinge, .b = drum, .motor = JointMotor{.speed = spin}};
    if (dimensions == 3) axle.axis = vec(0, 0, 1);
    world.add_joint(axle);
  }
  return drum;
}

TEST(Curve, ACrateInACentrifugeKeepsItsPlace) {
  for (const BodyType type : {BodyType::Kinematic, BodyType::Dynamic}) {
    for (const float spin : {2.0f, 6.0f}) {
      TestWorld world({.gravity = Vec{}, .sleep = false});
      const Body drum = add_drum(world, type, spin);
      const Vec place = vec(0.4f, -0.9f);
      const Body crate = world.add(cube(0.2f),
                                   {.position = Position{} + place,
                                    .velocity = cross(about_z(spin), place),
                                    .angular_velocity = about_z(spin),
                                    .mass = 2},
                                   {.friction = 1});
      world.run(1);
      const Vec settled = drum.pose().local_point(crate.position());
      world.run(10);
      EXPECT_NEAR(settled.y, place.y, 0.005) << spin;
      EXPECT_LT(length(drum.pose().local_point(crate.position()) - settled), 0.005) << spin;
    }
  }
}

TEST(Curve, NothingLeavesAFastDrum) {
  using enum BodyType;
  for (const auto& [type, rate] : {std::pair(Kinematic, 30.0f), {Kinematic, 60}, {Dynamic, 30}}) {
    TestWorld world({.time_step = 1 / rate});
    const Body drum = add_drum(world, type, 8, 5);
    const Shape shapes[] = {Shape::ball(0.03f), cube(0.06f), Shape::capsule(0.01f, 0.1f)};
    for (int row = 0; row < 5; ++row) {
      for (int i = 0; i < 5; ++i)
        world.add(shapes[i % 3], {.position = at(0.2 * (i - 2), 0.2 * (row - 2))}, {.restitution = 0.3f});
    }
    world.run(4);
    for (const Body& body : world.bodies())
      EXPECT_LT(core::max_coordinate(core::abs(drum.pose().local_point(body.position()))), 1) << rate;
  }
}

TEST(Curve, ABallFollowsALoopAndLosesNoTime) {
  constexpr int sides = 64;
  for (const auto& [radius, size, speed] : {std::tuple(2.0f, 0.1f, 20.0f), {2, 0.1f, 30}, {0.4f, 0.0135f, 6}}) {
    std::vector<Vec> points;
    points.reserve(sides + 1);
    for (int i = 0; i <= sides; ++i)
      points.push_back(vec(std::cos(2 * pi * float(i % sides) / sides), std::sin(2 * pi * float(i % sides) / sides)) *
                       radius);
    TestWorld world(no_gravity);
    world.add(ribbon(points), {.type = BodyType::Static}, {.friction = 0});
    const Body ball = world.add(Shape::ball(size), {.position = at(0, 1.1f * size - radius), .velocity = vec(speed)});
    float way = 0, due = 0;
    for (int step = 0; step < 90; ++step) {
      const Position from = ball.position();
      world.step();
      way += length(ball.position() - from);
      due += length(ball.velocity()) * step_seconds;
      ASSERT_LT(length(ball.position() - Position{}), radius - (step < 10 ? 0.25f : 0.6f) * size)
          << speed << " at step " << step;
    }
    EXPECT_GT(way, 0.9f * due) << speed;
  }
}

TEST(Curve, ThinThingsThatAreThrownAtASurfaceNeitherPassNorHang) {
  std::vector<Shape> shapes = {Shape::box(vec(0.09f, 0.002f, 0.06f)), Shape::capsule(0.004f, 0.17f)};
#if TUMBLE_DIMENSIONS == 3
  shapes.push_back(Shape::cylinder(0.012f, 0.002f));
#endif
  for (const float rate : {30.0f, 60.0f}) {
    Random random(1);
    TestWorld world({.time_step = 1 / rate});
    world.add(ribbon({vec(-60), vec(-1), vec(0), vec(1), vec(60)}), {.type = BodyType::Static});
    std::vector<Body> things(90);
    for (size_t i = 0; i < things.size(); ++i) {
      things[i] = world.add(shapes[i % shapes.size()],
                            {.position = at(0, 2.5) + random.vec(1),
                             .rotation = random.rotation(),
                             .velocity = vec(random.between(-2, 2), -random.between(0, 30)),
                             .angular_velocity = about_z(random.between(-20, 20))},
                            {.restitution = i % 2 == 0 ? 0.3f : 0, .group = -1});
    }
    std::vector<int> hangs(things.size());
    for (int step = 0; step < int(2 * rate); ++step) {
      std::vector<Position> before(things.size());
      std::ranges::transform(things, before.begin(), &Body::position);
      world.step();
      for (size_t i = 0; i < things.size(); ++i) {
        const float due = length(things[i].velocity()) / rate;
        hangs[i] = due > 0.02f && length(things[i].position() - before[i]) < due / 5 ? hangs[i] + 1 : 0;
        ASSERT_LT(hangs[i], 3) << i;
        ASSERT_GT(things[i].position().y, 0) << i;
      }
    }
  }
}

TEST(Curve, AChainThatHitsAWallKeepsItsJoints) {
  for (const float speed : {15.0f, 25.0f, 40.0f}) {
    TestWorld world;
    world.add(Shape::box(vec(0.05f, 30, 30)), {.type = BodyType::Static, .position = at(3)});
    std::vector<Body> links;
    for (int i = 0; i < 8; ++i) {
      links.push_back(world.add(Shape::capsule(0.05f, 0.25f), {.position = at(0.33 * i - 2),
                                                               .rotation = Rotation::from_angle(about_z(pi / 2)),
                                                               .velocity = vec(speed, float(i % 3) - 1),
                                                               .mass = i == 2 ? 20 : 2}));
      if (i > 0)
        world.add_joint({.type = pivot, .a = links[size_t(i) - 1], .b = links.back(), .anchor = at(0.33 * i - 2.165)});
    }
    for (int step = 0; step < 40; ++step) {
      world.step();
      for (size_t i = 1; i < links.size(); ++i) {
        const Vec gap = links[i].pose().world_point(vec(0, 0.165f)) - links[i - 1].pose().world_point(vec(0, -0.165f));
        ASSERT_LT(length(gap), 0.1f) << speed;
        ASSERT_LT(links[i].position().x, 3) << speed;
      }
    }
  }
}

}  // namespace
}  // namespace tumble::test
