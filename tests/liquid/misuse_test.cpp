// Bad input is refused with its cause, and changes nothing.
#include <functional>

#include "support/liquid.hpp"

namespace tumble::test {
namespace {

TEST(LiquidMisuse, BadOptionsAddNothing) {
  TestWorld world, other;
  const auto refuses = [&](const LiquidOptions& options, const char* words) {
    EXPECT_FALSE(add_liquid(world, options)) << words;
    EXPECT_TRUE(world.reported(words));
  };
  refuses(block(Vec::all(1e4f)), "limit of 4000000");
  refuses({.spacing = 0}, "spacing");
  refuses({.material = {.density = -1}}, "density");
  refuses({.material = {.angle_of_repose = 1.5f}}, "angle_of_repose");
  refuses({.fill = {{Shape::plane()}}}, "no volume");
  refuses({.fill = {{cube(0.1f)}, {cube(0.1f), at(1e5)}}}, "50000 spacings");
  refuses({.nozzles = {{.width = 100}}}, "256 spacings");
  refuses({.nozzles = {{.body = other.add_body()}}}, "another world");
  refuses({.drains = {{at(1), at(0)}}}, "a drain");
  refuses({.positions = {vec(not_a_number)}}, "positions");
  refuses({.positions = {vec(0)}, .tags = {1, 2}}, "tags");
  EXPECT_TRUE(world.bodies().empty());
}

TEST(LiquidMisuse, BadCallsChangeNothing) {
  TestWorld world;
  const Liquid water = add_liquid(world, block(Vec::all(0.2f)));
  const uint64_t before = world.hash();
  const std::pair<std::function<void()>, const char*> calls[] = {
      {[&] { water.fill({cube(1e4f)}); }, "limit"},
      {[&] { water.drain(cube(1), {at(not_a_number)}); }, "position"},
      {[&] { water.stir({}, -1, vec(1)); }, "radius"},
      {[&] { water.mark(water.particle_count(), {}, 0); }, "particle"},
      {[&] { water.set_material({.lifetime = 0}); }, "lifetime"},
      {[&] { water.body().add_collider(cube(1)); }, "a liquid"},
      {[&] { world.add_joint({.b = water.body()}); }, "a liquid"}};
  for (const auto& [call, words] : calls) {
    call();
    EXPECT_TRUE(world.reported(words));
    EXPECT_EQ(world.hash(), before);
  }
}

}  // namespace
}  // namespace tumble::test
