// The forces of scene files.
#include "io/scene/support.hpp"

namespace tumble::io::test {
namespace {

std::string with_forces(const char* forces) {
  return R"("forces": [)" + std::string(forces) + "], " +
         one_body(R"({"type": "ball", "radius": 1})", R"("name": "ball", "awake": false)");
}

TEST(Forces, EveryKeyArrives) {
  const auto loaded = load(with_forces(R"(
    {"type": "constant", "name": "jet", "bodies": ["ball"], "force": <1, 2, 3>, "local": true, "local_point": <0, 1, 0>},
    {"type": "drag", "mask": 6, "linear": 1, "quadratic": 2, "wind": <3, 0, 0>, "enabled": false, "user_data": 9},
    {"type": "buoyancy", "region": {"min": <0, 0, 0>, "max": <1, 2, 3>}, "level": 2, "density": 3, "drag": 4,
     "current": <5, 0, 0>},
    {"type": "attractor", "position": <0, 7, 0>, "strength": 8, "radius": 2})"));
  ASSERT_TRUE(loaded) << loaded.error();
  const std::vector<nd::Force<dim>> forces = loaded->world.forces();
  ASSERT_EQ(forces.size(), 4U);
  const auto jet = forces[0].options(), air = forces[1].options(), sea = forces[2].options(), sun = forces[3].options();
  EXPECT_EQ(jet.bodies, loaded->world.bodies());
  EXPECT_TRUE(jet.name == "jet" && jet.force == vec(1, 2, 3) && jet.local && jet.local_point == vec(0, 1, 0));
  EXPECT_TRUE(air.mask == 6 && air.linear == 1 && air.quadratic == 2 && air.wind.x == 3);
  EXPECT_TRUE(!air.enabled && air.user_data == 9 && !air.bodies);
  EXPECT_TRUE(sea.region->max.y == 2 && sea.level == 2 && sea.density == 3 && sea.drag == 4 && sea.current.x == 5);
  EXPECT_TRUE(sun.position.y == 7 && sun.strength == 8 && sun.radius == 2);
  EXPECT_FALSE(loaded->world.find_body("ball").awake());
}

TEST(Forces, ErrorsNameTheirPlace) {
  EXPECT_TRUE(refused(with_forces(R"({"type": "drag", "linear": -1})"), "forces[0].linear", "negative"));
  EXPECT_TRUE(refused(with_forces(R"({"type": "drag", "level": 1})"), "forces[0]", "level"));
  EXPECT_TRUE(refused(with_forces(R"({"type": "drag", "bodies": ["bal"]})"), "forces[0].bodies[0]", "ball"));
  EXPECT_TRUE(refused(with_forces(R"({"type": "custom"})"), "forces[0].type"));
}

TEST(World, TakesTheKeysOfItsClock) {
  const auto loaded = load(R"("world": {"time_scale": 0.5, "max_catch_up_steps": 3, "paused": true})");
  ASSERT_TRUE(loaded) << loaded.error();
  const nd::WorldOptions<dim> options = loaded->world.options();
  EXPECT_TRUE(options.time_scale == 0.5 && options.max_catch_up_steps == 3 && options.paused);
}

}  // namespace
}  // namespace tumble::io::test
