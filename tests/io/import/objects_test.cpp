// Object layers: each shape, tile objects and templates.
#include "io/import/support.hpp"

namespace tumble::io::test {
namespace {

class Objects : public Import {
 protected:
  /// The one collider that an object gives.
  nd::Collider<2> only(const std::string& object, const std::string& set = "", const std::string& attributes = "") {
    world = load_map(tmx(set + objects("Collision", object), attributes));
    EXPECT_EQ(colliders_of(world).size(), 1U);
    return colliders_of(world).at(0);
  }

  nd::World<2> world;
};

TEST_F(Objects, EachKindGetsItsSimplestShape) {
  const auto shape = [&](const std::string& size, const std::string& kind) {
    return only("<object x='10' y='20' " + size + ">" + kind + "</object>").shape();
  };
  EXPECT_EQ(shape("width='8' height='4'", "").size(), (nd::Vec<2>{8, 4}));
  EXPECT_EQ(shape("width='8' height='8'", "<ellipse/>").type(), ShapeType::Ball);
  EXPECT_NEAR(shape("width='8' height='4'", "<ellipse/>").volume(), 8 * pi, 0.2);
  EXPECT_TRUE(covers(colliders_of(world)[0], 10, 20, 18, 24));
  EXPECT_EQ(shape("width='12' height='4'", "<capsule/>").length(), 8);
  EXPECT_TRUE(covers(colliders_of(world)[0], 10, 20, 22, 24));
  EXPECT_NEAR(shape("", "<polygon points='0,0 4,0 4,4 2,2 0,4'/>").volume(), 12, 1e-4);
  EXPECT_NEAR(shape("", "<polygon points='0,0 4,4 4,0 0,4'/>").volume(), 8, 1e-4);
  EXPECT_FALSE(shape("", "<polyline points='0,0 4,0 4,4'/>").chain_options().loop);
  EXPECT_TRUE(shape("", "<polyline points='0,0 4,0 4,4 0,0'/>").chain_options().loop);
  EXPECT_EQ(shape("width='8'", "").type(), ShapeType::Chain);
  EXPECT_TRUE(covers(colliders_of(world)[0], 10, 20, 18, 20));
}

TEST_F(Objects, TheyTurnClockwiseAboutTheirPosition) {
  EXPECT_TRUE(covers(only("<object x='10' y='20' width='8' height='4' rotation='90'/>"), 6, 20, 10, 28));
  EXPECT_TRUE(
      covers(only("<object x='10' y='20' rotation='-90'><polygon points='0,0 8,0 0,4'/></object>"), 10, 12, 14, 20));
}

TEST_F(Objects, PointsAreBodiesWithoutCollidersAndTextIsSkipped) {
  world = load_map(tmx(objects("Things", R"(<object id="7" name="start" x="3" y="4"><point/></object>
      <object id="8" name="start" x="5" y="6"/><object width="9" height="9"><text>Hello</text></object>)")));
  EXPECT_EQ(world.bodies().size(), 2U);
  EXPECT_TRUE(colliders_of(world).empty());
  EXPECT_EQ(world.find_body("start").position(), (nd::Position<2>{3, -4}));
  EXPECT_EQ(world.find_body("start#8").user_data(), 8U);
}

TEST_F(Objects, ATileFollowsItsAlignmentSizeAndFlips) {
  const std::string placed = "<object gid='1' x='100' y='100' width='32' height='8'/>";
  const auto aligned = [](const std::string& how) {
    return tileset("", "tilewidth='16' tileheight='16' objectalignment='" + how + "'");
  };
  EXPECT_TRUE(covers(only(placed, aligned("unspecified")), 100, 92, 132, 100));
  EXPECT_TRUE(covers(only(placed, aligned("center")), 84, 96, 116, 104));
  EXPECT_TRUE(covers(only(placed, aligned("topright")), 68, 100, 100, 108));
  EXPECT_TRUE(covers(only("<object gid='1' x='100' y='100' rotation='90'/>", tileset()), 100, 100, 116, 116));
  const std::string set = tileset("<tileoffset x='1' y='2'/>" + tile(0, "<object width='4' height='2'/>"));
  EXPECT_TRUE(covers(only("<object gid='2147483649' x='100' y='100' width='32' height='8'/>", set), 126, 93, 134, 94));
}

TEST_F(Objects, OnAnIsometricMapShapesLieFlatAndTilesStand) {
  const std::string isometric = "orientation='isometric' width='2' height='2' tilewidth='32' tileheight='16'";
  EXPECT_TRUE(covers(only("<object x='16' width='16' height='16'/>", "", isometric), 32, 8, 64, 24));
  EXPECT_TRUE(covers(only("<object gid='1' x='16' y='16'/>", tileset(), isometric), 24, 0, 40, 16));
}

TEST_F(Objects, AnInstanceOverridesItsTemplate) {
  scratch.write("sets/tall set.json", R"({"tilewidth": 4, "tileheight": 40})");
  scratch.write("parts/crate.tx", R"(<template><tileset firstgid="5" source="..\sets\tall set.json"/>
      <object name="crate" type="dynamic" gid="5">)" +
                                      property("friction", "0.25") + "</object></template>");
  scratch.write("parts/ball.tj", R"({"object": {"width": 6, "height": 6, "ellipse": true, "rotation": 90}})");
  EXPECT_TRUE(covers(only("<object template='parts/crate.tx' x='1' y='50'/>"), 1, 10, 5, 50));
  EXPECT_EQ(world.find_body("crate").type(), BodyType::Dynamic);
  EXPECT_EQ(colliders_of(world)[0].friction(), 0.25f);
  EXPECT_EQ(only("<object template='parts/crate.tx'>" + property("friction", "2") + "</object>").friction(), 2);
  EXPECT_TRUE(covers(only("<object template='parts/ball.tj' width='8' height='8'/>"), -8, 0, 0, 8));
  EXPECT_TRUE(covers(only("<object template='parts/ball.tj' rotation='0'/>"), 0, 0, 6, 6));
}

TEST_F(Objects, ATemplateThatUsesItselfIsRefused) {
  scratch.write("loop.tx", "<template><object template='loop.tx'/></template>");
  EXPECT_TRUE(
      refused("map.tmx", tmx(objects("", "<object template='loop.tx'/>")), "loop.tx: line 1, column 11: templates"));
}

}  // namespace
}  // namespace tumble::io::test
