// What a game draws of a liquid.
#include <map>

#include "support/liquid.hpp"

namespace tumble::test {
namespace {

double volume_within(const LiquidSurface& surface) {
  double sum = 0;
  for (const Triangle& triangle : surface.triangles) {
    const Vec a = surface.vertices[triangle[0]], b = surface.vertices[triangle[1]], c = surface.vertices[triangle[2]];
#if TUMBLE_DIMENSIONS == 2
    sum += cross(b - a, c - a) / 2;
#else
    sum += dot(a, cross(b, c)) / 6;
#endif
  }
  return sum;
}

TEST(LiquidSurface, IsClosedAndHoldsTheVolumeOfASplash) {
  TestWorld world;
  add_tank(world, 2, 0.8f);
  const Liquid water = add_liquid(world, block(Vec::all(0.8f), vec(0, 0.3f), 0.08f));
  for (int round = 0; round < 4; ++round, world.run(0.3f)) {
    const LiquidSurface surface = water.surface(at(1, 0));
    EXPECT_NEAR(volume_within(surface) * 1000 / water.body().mass(), 1, 0.12) << round;
    std::map<std::pair<uint32_t, uint32_t>, int> edges;
    const auto add_ring = [&](const auto& ring, int sign) {
      for (size_t i = 0; i < ring.size(); ++i) {
        const uint32_t from = ring[i], to = ring[(i + 1) % ring.size()];
        edges[std::minmax(from, to)] += from < to ? sign : -sign;
      }
    };
    for (const Triangle& triangle : surface.triangles) add_ring(triangle, 1);
    for (const std::vector<uint32_t>& ring : surface.outlines) add_ring(ring, -1);
    EXPECT_TRUE(std::ranges::all_of(edges, [](const auto& edge) { return edge.second == 0; })) << round;
  }
}

TEST(LiquidSurface, HasOutwardNormals) {
  TestWorld world;
  const LiquidSurface surface = add_liquid(world, {.fill = {{Shape::ball(0.5f), at(1e6)}}}).surface(at(1e6));
  ASSERT_GT(surface.vertices.size(), 100);
  for (size_t i = 0; i < surface.vertices.size(); ++i) {
    if (surface.normals[i] == Vec{}) continue;
    EXPECT_NEAR(length(surface.vertices[i]), 0.5, 0.05);
    EXPECT_GT(dot(surface.normals[i], normalized(surface.vertices[i])), 0.4);
  }
}

TEST(LiquidVertices, AreInterpolatedAsPosesAre) {
  TestWorld world(no_gravity);
  const Liquid drop = add_liquid(world, {.velocity = vec(6), .positions = {Vec{}}});
  world.advance(2.5 / 60);
  EXPECT_NEAR(drop.vertices()[0].x, 0.15, 1e-5);
  EXPECT_NEAR(drop.vertices(at(1))[0].x, -0.85, 1e-5);
}

TEST(LiquidColors, MixAtTheirRateAndKeepTheirSum) {
  for (const float mixing : {0.0f, 30.0f}) {
    TestWorld world({.gravity = Vec{}, .sleep = false});
    const Liquid paint = add_liquid(world, {.material = {.mixing = mixing}});
    for (const int side : {0, 1})
      paint.fill({cube(0.1f), at(0.1 * side), {}, {}, side == 0 ? Color{255, 0, 0} : Color{0, 0, 255}, uint64_t(side)});
    world.run(3);
    float red = 0;
    for (size_t i = 0; i < size_t(paint.particle_count()); ++i) {
      red += paint.colors()[4 * i] / float(paint.particle_count());
      EXPECT_NEAR(paint.colors()[4 * i + 2], mixing > 0 ? 0.5 : double(paint.tags()[i]), 0.02);
    }
    EXPECT_NEAR(red, 0.5, 1e-4);
  }
}

}  // namespace
}  // namespace tumble::test
