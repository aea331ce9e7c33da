// Characters on real meshes, under random input.
#include <fstream>

#include "controllers/playground.hpp"
#include "geometry/casts/ray.hpp"
#include "geometry/distance/distance.hpp"
#include "support/random.hpp"
#include "tumble/io/scene.hpp"

namespace tumble::test {
namespace {

namespace inner = core::in3d;

std::optional<Shape> load_mesh(const std::string& name) {
  const std::string path = "../shared/data/meshes/" + name;
  if (!std::ifstream(path)) return std::nullopt;
  const Result<io::SceneFile> file = io::SceneFile::parse(
      R"({"tumble": 1, "dimensions": 3, "bodies": [{"type": "static", "colliders": [{"shape": {"type": "mesh", "file": ")" +
      path + R"("}}]}]})");
  return io::load_world<3>(*file)->world.bodies()[0].colliders()[0].shape();
}

/// Ten minutes of running and jumping. The character starts anew from `spawn()` each minute, and if it leaves the
/// level.
template <class Spawn>
void roam(TestWorld& world, const Character& hero, const Shape& mesh, inner::Random& random, const Spawn& spawn) {
  const inner::Geometry &level = *inner::ShapeData::of(mesh), &figure = *inner::ShapeData::of(*hero.options().shape);
  const double bottom = mesh.bounds().min.y - 5;
  int airborne = 0, free_steps = 0;
  for (int step = 0; step < 36000; ++step) {
    if (step % 3600 == 0 || hero.position().y < bottom) {
      hero.set_position(spawn());
      airborne = 0;
    }
    if (random.below(45) == 0) {
      const float heading = random.between(-pi, pi), speed = random.between(0.5f, 9);
      hero.set_wanted_velocity({speed * std::cos(heading), 0, speed * std::sin(heading)});
    }
    if (random.below(120) == 0) hero.jump(random.between(2, 8), random.between(0, 1));
    const Position from = hero.position();
    const bool was_grounded = hero.grounded();
    world.step();

    const Vec moved = hero.position() - from;
    ASSERT_FALSE(inner::overlaps(level, {}, figure, hero.body().pose(), skin / 2)) << "step " << step;
    ASSERT_FALSE(inner::cast_ray(level, {}, {from, normalized(moved), length(moved)})) << "step " << step;
    airborne = hero.grounded() ? 0 : airborne + 1;
    ASSERT_LT(airborne, 360) << "hung in the air at step " << step;
    if (was_grounded && hero.grounded() && hero.hits().empty()) free_steps += 1;
    if (step % 120 != 0 || !hero.grounded()) continue;

    // Wherever it has got to, some way leads out.
    const Snapshot here = world.snapshot();
    float farthest = 0;
    for (int way = 0; way < 16 && farthest < 0.3f; ++way) {
      hero.set_wanted_velocity({3 * std::cos(float(way) * pi / 8), 0, 3 * std::sin(float(way) * pi / 8)});
      if (way % 2 == 1) hero.jump(4);
      world.run(0.2f);
      farthest = length(hero.position() - (from + moved));
      ASSERT_TRUE(world.restore(here));
    }
    ASSERT_GE(farthest, 0.3f) << "stuck at step " << step;
  }
  EXPECT_GT(free_steps, 5000);
}

using Level = Figure;
INSTANTIATE_TEST_SUITE_P(Shapes, Level, testing::Range(0, 2));

TEST_P(Level, ClimbsAndRoamsTheStairs) {
  const std::optional<Shape> mesh = load_mesh("box3d/stairs.obj");
  if (!mesh) GTEST_SKIP() << "../shared/data is absent";
  const Bounds bounds = mesh->bounds();
  TestWorld world;
  world.add(*mesh, {.type = BodyType::Static});
  const Body yard = world.add(Shape::plane(), {.type = BodyType::Static, .position = {0, bounds.min.y, 0}});
  for (const Vec side : {Vec{1, 0, 0}, Vec{-1, 0, 0}, Vec{0, 0, 1}, Vec{0, 0, -1}})
    yard.add_collider(Shape::plane(), {.position = side * 3, .rotation = rotation_between(Vec{0, 1, 0}, -side)});
  // The first riser is 0.5 m high.
  const Character hero = world.add_character({.shape = shape(), .position = {-2.4, 1, 0}, .step_height = 0.55f});
  world.run(0.5f);
  hero.set_wanted_velocity({1.75f, 0, 0});
  for (int step = 0; step < 120; ++step) {
    world.step();
    ASSERT_TRUE(hero.grounded());
  }
  EXPECT_NEAR(hero.position().x, 1.1, 0.05);
  EXPECT_NEAR(feet_of(hero), bounds.max.y, 1e-3);
  inner::Random random(1);
  roam(world, hero, *mesh, random, [] { return Position{0, 4, 0}; });
}

TEST_P(Level, RoamsTheDungeon) {
  const std::optional<Shape> mesh = load_mesh("recast/dungeon.obj");
  if (!mesh) GTEST_SKIP() << "../shared/data is absent";
  TestWorld world;
  world.add(*mesh, {.type = BodyType::Static});
  const Character hero = world.add_character({.shape = shape()});
  const std::vector<Vec> points = mesh->points();
  const std::vector<Triangle> triangles = mesh->triangles();
  inner::Random random(uint64_t(GetParam()) + 1);
  // Over any piece of floor with room around it.
  const auto spawn = [&] {
    for (;;) {
      const Triangle& triangle = triangles[random.below(uint32_t(triangles.size()))];
      const Vec a = points[triangle[0]], b = points[triangle[1]], c = points[triangle[2]];
      const Position position = Position{0, 1.6, 0} + (a + b + c) / 3;
      const bool is_floor = normalized(cross(b - a, c - a)).y > 0.95f;
      if (is_floor && !inner::find_closest(*inner::ShapeData::of(*mesh), {}, position, 1.1f)) return position;
    }
  };
  roam(world, hero, *mesh, random, spawn);
}

}  // namespace
}  // namespace tumble::test
