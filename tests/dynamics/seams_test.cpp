// Nothing that slides along a compound or a concave polygon catches where its convex parts meet.
#include "support/scenes.hpp"

namespace tumble::test {
namespace {

constexpr int floor_length = 40;

/// Without friction, from the middle of a floor whose top is at about 0.
void expect_no_snag(const Shape& floor, float least_speed = 0.4f) {
  for (const Shape& slider : {cube(1), cube(0.6f), cube(0.2f), Shape::ball(0.5f)}) {
    for (const float speed : {least_speed, -least_speed, -3.1f, 4.7f, -5.5f, 7.7f, -8.0f}) {
      TestWorld world;
      world.add(floor, {.type = BodyType::Static}, {.friction = 0});
      const Position start = at(floor_length / 2.0 + 0.1, slider.bounds().max.y);
      const Body body = world.add(slider, {.position = start, .velocity = vec(speed)}, {.friction = 0});
      world.run(2);
      // A dip of a centimetre trades 2% of 2.3 m/s for height, and a snag takes more than half.
      EXPECT_NEAR(body.velocity().x, speed, 0.05f * std::abs(speed)) << start.y;
    }
  }
}

TEST(Seams, OfACompoundStopNothing) {
  std::vector<ShapePart> tiles;
  tiles.reserve(floor_length);
  for (int x = 0; x < floor_length; ++x) tiles.push_back({Shape::box(vec(1, 2, 4)), {vec(float(x) + 0.5f, -1)}});
  expect_no_snag(*Shape::compound(tiles));
}

#if TUMBLE_DIMENSIONS == 2

/// From right to left. It dips at every other metre, so parts must meet there.
std::vector<Vec> wavy_top(float dip) {
  std::vector<Vec> outline;
  for (int x = floor_length; x >= 0; --x) outline.push_back({float(x), x % 2 == 0 ? 0 : -dip});
  return outline;
}

TEST(Seams, OfAConcavePolygonStopNothing) {
  std::vector<Vec> comb = wavy_top(1e-4f);
  for (int x = 0; x < floor_length; ++x) comb.insert(comb.end(), {{float(x), -0.05f}, {float(x) + 0.5f, -2}});
  comb.push_back({floor_length, -0.05f});
  ASSERT_GE(Shape::polygon(comb)->parts().size(), size_t{floor_length / 2});
  expect_no_snag(*Shape::polygon(comb));
  // The parts of these are slivers, and those of the first have edges that are all but parallel.
  for (const float dip : {1e-4f, 0.01f}) {
    std::vector<Vec> slab = wavy_top(dip);
    slab.insert(slab.end(), {{0, -2}, {floor_length, -2}});
    ASSERT_GE(Shape::polygon(slab)->parts().size(), size_t{floor_length / 2});
    expect_no_snag(*Shape::polygon(slab), dip < 0.01f ? 0.4f : 2.3f);
  }
}

#endif

}  // namespace
}  // namespace tumble::test
