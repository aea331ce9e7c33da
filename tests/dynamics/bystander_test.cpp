// A body that is struck in the middle of a step moves in a way that its contacts have not foreseen.
#include "support/scenes.hpp"

namespace tumble::test {
namespace {

/// The speed of a cube at `place` after one at the origin has been struck along +X, within a step.
float speed_of_bystander(const Shape& shape, const Position& place) {
  TestWorld world(no_gravity);
  world.add(shape);
  const Body bystander = world.add(shape, {.position = place});
  world.add(shape, {.position = at(-1.55), .velocity = vec(10)});
  world.run(0.07f);
  return length(bystander.velocity());
}

TEST(Bystander, CornerToCornerIsNotHitByWhatPassesIt) {
  for (const Shape& shape : {cube(1), *Shape::convex(cube(1).points())}) {
    for (const double ahead : {0.001, 0.005, 0.012}) {
      for (const double aside : {0.002, 0.005, 0.012})
        EXPECT_LT(speed_of_bystander(shape, at(1 + ahead, 1 + aside)), 0.05f) << ahead << " " << aside;
    }
  }
}

TEST(Bystander, InTheWayIsHit) {
  // Three equal masses share the momentum; at an edge, turning takes some of it.
  EXPECT_GT(speed_of_bystander(cube(1), at(1.005)), 3.3f);
  EXPECT_GT(speed_of_bystander(cube(1), at(1.005, 0.99)), 1);
}

TEST(Lid, RestsOnLedgesOfEightMillimetres) {
  TestWorld world;
  for (const double x : {-0.992, 0.992}) world.add(cube(1), {.type = BodyType::Static, .position = at(x, -1)});
  const Body lid = world.add(cube(1));
  world.run(1);
  EXPECT_GT(lid.position().y, -0.001);
}

}  // namespace
}  // namespace tumble::test
