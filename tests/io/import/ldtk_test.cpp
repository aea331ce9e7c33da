// LDtk projects: IntGrids, entities and where levels lie.
#include "io/import/samples.hpp"

namespace tumble::io::test {
namespace {

using Projects = Import;

std::string names_at(const nd::World<2>& world, double x, double y) {
  std::string names;
  for (const auto& collider : world.overlap_point({x, -y}, 0, {.sensors = true}))
    names += collider.name() + (collider.sensor() ? "?" : "");
  return names;
}

TEST_F(Projects, ACellIsAMetreAndAValueGoesByItsName) {
  const auto world = load<2>("game.ldtk", Ldtk().text());
  EXPECT_TRUE(covers(world.overlap_point({0.5, -1.5}).at(0), 0, 1, 2, 2));
  EXPECT_EQ(names_at(world, 0.5, 1.5), "walls");
  EXPECT_EQ(names_at(world, 2.5, 1.5), "water?");
  EXPECT_EQ(names_at(world, 2.5, 0.5), "");
}

TEST_F(Projects, AnEntityHangsOnItsPivotAndItsFieldsAreProperties) {
  const auto world = load<2>("game.ldtk", Ldtk().text());
  const nd::Body<2> crate = world.find_body("Crate");
  EXPECT_TRUE(covers(crate.colliders().at(0), 0.25, 0.5, 0.75, 1));
  EXPECT_EQ(crate.type(), BodyType::Dynamic);
  EXPECT_EQ(crate.mass(), 5);
}

TEST_F(Projects, LevelsLieAtTheirPlacesOrInARowAndMayHaveFilesOfTheirOwn) {
  const std::string outside = R"({"identifier": "Two", "worldX": 160, "worldY": 16, "pxWid": 48, "pxHei": 32,
                                  "layerInstances": null, "externalRelPath": "game/Two.ldtkl"})";
  EXPECT_TRUE(refused("game.ldtk", Ldtk{.more_levels = ", " + outside}.text(), "game/Two.ldtkl: cannot open"));
  scratch.write("game/Two.ldtkl", Ldtk().level());
  EXPECT_EQ(names_at(load<2>("game.ldtk", Ldtk{.more_levels = ", " + outside}.text()), 10.5, 2.5), "walls");
  const Ldtk row{.layout = "LinearHorizontal", .more_levels = ", " + outside};
  EXPECT_EQ(names_at(load<2>("game.ldtk", row.text()), 3.5, 1.5), "walls");
  EXPECT_EQ(names_at(load<2>("game.ldtk", row.text(), {.layers = {"Two"}}), 0.5, 1.5), "");
  EXPECT_TRUE(refused("Two.ldtkl", Ldtk().level(), "import the .ldtk project"));
}

TEST_F(Projects, InPixelsALevelLiesAsItIsDrawn) {
  nd::World<2> world({.pixels_per_meter = 16});
  const Result<ImportedScene> level = import_text("game.ldtk", Ldtk().text(), {.pixels_per_meter = 16});
  ASSERT_TRUE(add_scene(world, level->file));
  for (int step = 0; step < 60; ++step) world.step();
  EXPECT_NEAR(world.find_body("Crate").bounds().max.y, 16, 0.1);
  nd::World<2> in_metres;
  EXPECT_NE(add_scene(in_metres, level->file).error().find("pixels_per_meter"), std::string::npos);
}

TEST_F(Projects, AFaultNamesItsPlaceAndCause) {
  EXPECT_TRUE(refused("game.ldtk", Ldtk{.cells = "0,0,0,1,1,-2"}.text(), "intGridCsv[5]: expected a number from 0"));
  EXPECT_TRUE(refused("game.ldtk", Ldtk{.cells = "0,0,0,1"}.text(), "levels[0].layerInstances[1]"));
  EXPECT_TRUE(refused("game.ldtk", Ldtk{.columns = "2000000000"}.text(), "limit of 64 million cells"));
}

}  // namespace
}  // namespace tumble::io::test
