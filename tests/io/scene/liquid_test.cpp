// Liquids in saved games and prefabs.
#include "support/liquid.hpp"

#include "saving.hpp"

namespace tumble::test {
namespace {

/// In mid pour.
void play(TestWorld& world) {
  world.add(Shape::box(vec(9, 1, 9)), {.type = BodyType::Static, .position = at(0, -0.5)}, {.friction = 1});
  const Body hose = world.add_body({.type = BodyType::Kinematic, .position = at(-2, 1), .velocity = vec(0.2f)});
  add_liquid(world, {.spacing = 0.1f,
                     .material = {.type = LiquidType::Honey, .lifetime = 0.6f},
                     .nozzles = {{at(0), vec(0, -2), 0.2f, hose, Color{9, 8, 7}, uint64_t{1} << 63}}});
  add_liquid(world, block(Vec::all(0.5f), vec(1), 0.1f, {.type = LiquidType::Sand}));
  world.run(0.4f);
}

void expect_alike(const World& world, const World& other, const Vec& shift = {}) {
  const std::vector<Liquid> before = liquids(world), after = liquids(other);
  ASSERT_EQ(before.size(), after.size());
  for (size_t i = 0; i < before.size(); ++i) {
    ASSERT_EQ(before[i].tags(), after[i].tags());
    EXPECT_TRUE(std::ranges::equal(before[i].colors(), after[i].colors()));
    const std::vector<Position> from = before[i].points(), to = after[i].points();
    // A splash parts a few of them.
    double sum = 0;
    for (size_t k = 0; k < from.size(); ++k) sum += length(from[k] + shift - to[k]);
    EXPECT_LT(sum / double(from.size()), 0.02) << i;
  }
}

TEST(SavedLiquids, GoOnAsTheyWould) {
  TestWorld world;
  play(world);
  World loaded = reloaded(world);
  run_both(world, loaded, 20);
  expect_alike(world, loaded);
}

TEST(SavedLiquids, KeepAMassThatNoBodyCouldBeGiven) {
  for (const auto& [spacing, density] : {std::pair(1e5f, 1e6f), std::pair(1e-3f, 1e-12f)}) {
    TestWorld world;
    const Liquid liquid = add_liquid(world, block(Vec::all(3 * spacing), vec(0), spacing, {.density = density}));
    const World loaded = reloaded(world);
    ASSERT_EQ(liquids(loaded).size(), 1);
    EXPECT_EQ(liquids(loaded)[0].body().mass(), liquid.body().mass());
  }
}

TEST(SavedLiquids, AreAddedAsAPrefabAndRemovedAgain) {
  TestWorld model, world;
  play(model);
  const io::Scene<dimensions> scene = *io::add_scene(world, parsed(*io::write_scene(model)), {{at(100, 20)}});
  run_both(model, world, 20);
  expect_alike(model, world, vec(100, 20));
  scene.unload(world);
  EXPECT_TRUE(liquids(world).empty());
}

}  // namespace
}  // namespace tumble::test
