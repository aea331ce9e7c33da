// What is taken from a map, and how classes, properties and options make it behave.
#include "io/import/support.hpp"

namespace tumble::io::test {
namespace {

class Choosing : public Import {
 protected:
  /// The names of the bodies, with `?` after those that are only sensors.
  std::string bodies(const std::string& content, const ImportOptions& options = {}) {
    const nd::World<2> world = load_map(tmx(content), options);
    std::string names;
    for (const nd::Body<2>& body : world.bodies()) {
      names += (names.empty() ? "" : " ") + body.name() + (body.colliders().at(0).sensor() ? "?" : "");
    }
    return names;
  }

  const std::string row = "0,0,0,0,1,1,1,1";
  const std::string full = "1,1,1,1,1,1,1,1";
};

std::string box(const std::string& attributes, const std::string& content = "") {
  return "<object width='8' height='8' " + attributes + ">" + content + "</object>";
}

TEST_F(Choosing, MarkedLayersAreTakenAndOthersAreNot) {
  EXPECT_EQ(bodies(tileset() + layer("Ground", row) + layer("wallTiles", row) + layer("Background walls", row) +
                   layer("No collision", row) + layer("Rock", row, property("Collides", "true")) +
                   layer("Walls", row, property("solid", "false")) + layer("Ladders", row)),
            "wallTiles Rock Ladders?");
  EXPECT_EQ(bodies(tileset() + layer("Ground", row) + layer("Platforms", row)), "Ground Platforms");
}

TEST_F(Choosing, AMapThatMarksNothingIsGuessed) {
  const std::string layers = tileset() + layer("Grass", full) + layer("Sky", row) + layer("Level", row);
  EXPECT_EQ(bodies(layers), "Level");
  EXPECT_EQ(import_text("map.tmx", tmx(layers))->warnings.size(), 1U);
  EXPECT_EQ(bodies(tileset() + layer("Grass", full)), "Grass");
  EXPECT_EQ(bodies(layers, {.tiles = ImportTiles::Marked}), "");
}

TEST_F(Choosing, LooseShapesAreSensorsUnlessAWordOrAMassSaysOtherwise) {
  const std::string loose = objects("Things", box("name='rock'") + box("name='PlayerSpawn'") + box("name='floor'") +
                                                  box("type='ItemBlock'") + box("name='keg'", property("mass", "2")));
  EXPECT_EQ(bodies(loose + tileset() + layer("Solid", row)), "rock? PlayerSpawn? floor ItemBlock keg Solid");
  EXPECT_EQ(bodies(objects("Things", box("name='rock'") + box("name='PlayerSpawn'"))), "rock PlayerSpawn?");
}

TEST_F(Choosing, AnUnmarkedPolylineIsAPathThatMeetsNothing) {
  const std::string line = "<object name='round'><polyline points='0,0 30,5 60,0'/></object>";
  const auto world = load_map(tmx(tileset() + layer("Solid", row) + objects("Things", line)));
  const nd::Collider<2> path = world.find_body("round").colliders().at(0);
  EXPECT_EQ(path.shape().points().size(), 3U);
  EXPECT_EQ(path.mask(), 0U);
  EXPECT_EQ(bodies("<objectgroup name='Collision' visible='0'>" + line + "</objectgroup>"), "round");
}

TEST_F(Choosing, AGroupMakesNoSensorsAndOneLiftIsNoGround) {
  EXPECT_EQ(bodies(tileset() + "<group name='Zone 8'>" + layer("Level", row) + "</group>"), "Zone 8/Level");
  const std::string lift = objects("Things", box("name='lift'", property("body_type", "kinematic")));
  EXPECT_EQ(bodies(tileset() + layer("Level", row) + lift), "Level lift");
}

TEST_F(Choosing, TilesShapesCountOnlyOnVisibleLayersThatAreNoPictures) {
  const auto with = [&](const std::string& attributes) {
    return "<layer " + attributes + "><data encoding='csv'>" + row + "</data></layer>";
  };
  EXPECT_EQ(bodies(tileset(tile(0, box(""))) + with("name='Background'") + with("name='Main'") + with("name='Front'") +
                   with("name='Try' visible='0'") + with("name='Hills' parallaxx='0.5'")),
            "Main");
}

TEST_F(Choosing, APropertyBeatsAWordAndATileBeatsItsClass) {
  EXPECT_EQ(bodies(objects("Triggers", box("name='gate'", property("sensor", "false") + property("solid", "true")))),
            "gate");
  scratch.write(
      "game.tiled-project",
      R"({"propertyTypes": [{"name": "Ice", "type": "class", "members": [{"name": "friction", "value": 0.1}]}]})");
  const std::string map = tmx(tileset("<tile id='0'>" + property("friction", "0.3") + "</tile>") +
                              objects("Solid", "<object gid='1' type='Ice' width='16' height='16'/>"));
  EXPECT_EQ(colliders_of(load_map(map, {.project = scratch.path("game.tiled-project")})).at(0).friction(), 0.3f);
}

TEST_F(Choosing, OptionsNameLayersAndGroups) {
  const std::string layers =
      tileset() + layer("Solid", row) + "<group name='Cave'>" + layer("Rock", row) + layer("Moss", row) + "</group>";
  EXPECT_EQ(bodies(layers, {.layers = {"cave"}}), "Cave/Rock Cave/Moss");
  EXPECT_EQ(bodies(layers, {.layers = {"*o*"}, .skip = {"Cave/M*s"}}), "Solid Cave/Rock");
  EXPECT_TRUE(refused("map.tmx", tmx(layers), R"(no layer is named "Rocks"; there are "Cave")", {.layers = {"Rocks"}}));
}

TEST_F(Choosing, AModeDecidesBetweenShapesAndCells) {
  const std::string map = tmx(tileset(tile(0, box(""))) + layer("Solid", "1,0,2,0,0,0,0,0"));
  const auto area = [&](ImportTiles mode) {
    const auto world = load_map(map, {.tiles = mode});
    float sum = 0;
    for (const auto& collider : colliders_of(world)) sum += collider.shape().volume();
    return sum;
  };
  EXPECT_EQ(area(ImportTiles::Auto), 64 + 256);
  EXPECT_EQ(area(ImportTiles::Marked), 64);
  EXPECT_EQ(area(ImportTiles::Cells), 512);
}

TEST_F(Choosing, TilesMergeOnlyWithThoseThatBehaveAlike) {
  const std::string set = tileset("<tile id='1'>" + property("material", "ice") +
                                  "</tile><tile id='2' class='Coin'/><tile id='3' type='dynamic'/>");
  const auto world = load_map(tmx(set + layer("Solid", "3,3,4,4,1,1,2,2", property("friction", "0.75"))));
  const auto at = [&](double x, double y) { return world.overlap_point({x, -y}).at(0); };
  EXPECT_EQ(colliders_of(world).size(), 6U);
  EXPECT_TRUE(covers(at(8, 24), 0, 16, 32, 32));
  EXPECT_EQ(at(8, 24).friction(), 0.75f);
  EXPECT_EQ(at(40, 24).material(), "ice");
  EXPECT_EQ(world.find_body("Solid 3,0").type(), BodyType::Dynamic);
  EXPECT_EQ(world.find_body("Solid 3,0").position(), (nd::Position<2>{56, -8}));
}

TEST_F(Choosing, AOneWayPlatformLetsABallUpAndHoldsIt) {
  nd::World<2> world = load<2>("map.tmx", tmx(tileset() + layer("OneWay", row)));
  const nd::Body<2> ball = world.add_body({.position = {2, -3}, .velocity = {0, 9}});
  ball.add_collider(nd::Shape<2>::ball(0.25f));
  for (int step = 0; step < 240; ++step) world.step();
  EXPECT_NEAR(ball.position().y, -0.75, 0.01);
}

TEST_F(Choosing, TheOpenSideIsKeptOnAShapeThatIsTurned) {
  const auto world = load_map(
      tmx(objects("", "<object width='20' height='4'><capsule/>" + property("one_way", "left") + "</object>")));
  const nd::Collider<2> collider = colliders_of(world).at(0);
  EXPECT_NEAR(collider.pose().world_vector(*collider.one_way()).x, -1, 1e-6);
}

TEST_F(Choosing, ClassesGetDefaultsFromTheProjectAndRulesWin) {
  scratch.write("game.tiled-project", R"({"propertyTypes": [
      {"name": "Crate", "type": "class", "members": [{"name": "type", "type": "string", "value": "Dynamic"},
          {"name": "fixture", "type": "class", "propertyType": "Fixture", "value": {"density": 3}}]},
      {"name": "Fixture", "type": "class", "members": [{"name": "density", "value": 1}, {"name": "friction", "value": 0.1},
          {"name": "bounce", "value": 0.1}, {"name": "rollingResistance", "value": 0.1}]}]})");
  const std::string own = "<properties><property name='fixture' type='class'>" + property("friction", "0.2") +
                          "</property><property name='bounce' value='0.2'/></properties>";
  const auto world =
      load_map(tmx(objects("", box("type='Crate'", own))),
               {.rules = {{"crate", "restitution", "0.3"}}, .project = scratch.path("game.tiled-project")});
  const nd::Collider<2> crate = colliders_of(world).at(0);
  EXPECT_EQ(crate.body().type(), BodyType::Dynamic);
  EXPECT_EQ(crate.name(), "Crate");
  EXPECT_EQ(crate.density(), 3);
  EXPECT_EQ(crate.rolling_resistance(), 0.1f);
  EXPECT_EQ(crate.friction(), 0.2f);
  EXPECT_EQ(crate.restitution(), 0.3f);
}

TEST_F(Choosing, ASenselessPropertyIsAWarningButASenselessOptionIsAnError) {
  const std::string map = tmx(objects("", box("", property("friction", "lots"))));
  const std::string warning = import_text("map.tmx", map)->warnings.at(0);
  EXPECT_TRUE(warning.starts_with("line 2, column 64: friction: expected a number")) << warning;
  EXPECT_TRUE(refused("map.tmx", map, "from 0 to 1", {.rules = {{"a", "bounce", "2"}}}));
  EXPECT_TRUE(refused("map.tmx", map, "\"colour\" is not a property", {.rules = {{"a", "colour", "red"}}}));
  EXPECT_TRUE(refused("map.tmx", map, "for models", {.shape = ImportShape::Hull}));
  EXPECT_TRUE(refused("map.tmx", map, "the scale", {.scale = 0}));
}

}  // namespace
}  // namespace tumble::io::test
