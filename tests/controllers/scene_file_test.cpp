// The sections `characters` and `vehicles` of a scene file.
#include "support/scenes.hpp"
#include "tumble/io/scene.hpp"

namespace tumble::test {
namespace {

/// Each `]z` ends a vector, with a Z of 0 in 3D.
Result<io::LoadedWorld<dimensions>> load(std::string sections) {
  for (size_t end = 0; (end = sections.find("]z")) != std::string::npos;)
    sections.replace(end, 2, dimensions == 2 ? "]" : ", 0]");
  const Result<io::SceneFile> file =
      io::SceneFile::parse(R"({"tumble": 1, "dimensions": )" + std::to_string(dimensions) +
                           R"(, "bodies": [
    {"type": "static", "colliders": [{"shape": {"type": "plane"}}]},
    {"name": "car", "colliders": [{"shape": {"type": "ball", "radius": 0.2}}]}], )" +
                           sections + "}");
  return io::load_world<dimensions>(*file);
}

TEST(ControllersInAFile, ACharacterWalksAndIsOneOfTheBodies) {
  auto loaded =
      load(R"("characters": [{"name": "hero", "position": [2, 1]z, "wanted_velocity": [3, 0]z, "mass": 70}])");
  ASSERT_TRUE(loaded) << loaded.error();
  for (int step = 0; step < 60; ++step) loaded->world.step();
  const Character hero = loaded->world.character_of(loaded->world.body(loaded->scene.bodies().back()));
  EXPECT_EQ(hero.options().name, "hero");
  EXPECT_EQ(hero.options().mass, 70);
  EXPECT_NEAR(hero.position().x, 5, 1e-3);
  EXPECT_TRUE(hero.grounded());
}

TEST(ControllersInAFile, AnErrorNamesItsPlace) {
  const std::string error = load(R"("characters": [{}, {"step_height": -1}])").error();
  EXPECT_NE(error.find("characters[1].step_height"), std::string::npos) << error;
}

TEST(ControllersInAFile, AVehicleHasItsWheelsAndControls) {
  auto loaded =
      load(R"("vehicles": [{"chassis": "car", "throttle": 0.5, "wheels": [{"position": [1, 0]z, "hertz": 3}]}])");
  ASSERT_TRUE(loaded) << loaded.error();
  const VehicleOptions options = loaded->world.vehicles().at(0).options();
  EXPECT_EQ(options.controls.throttle, 0.5f);
  EXPECT_EQ(options.wheels.at(0).hertz, 3);
}

}  // namespace
}  // namespace tumble::test
