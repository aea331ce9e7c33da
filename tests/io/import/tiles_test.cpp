// Tile layers: where cells and their shapes lie, and how they merge.
#include <random>

#include "io/import/support.hpp"

namespace tumble::io::test {
namespace {

using Tiles = Import;

const std::string corner_box = R"(<object x="0" y="0" width="4" height="2"/>)";

std::string grid(const std::string& orientation, int side, int tile_width, int tile_height) {
  return "orientation=" + orientation + " width=\"" + std::to_string(side) + "\" height=\"" + std::to_string(side) +
         "\" tilewidth=\"" + std::to_string(tile_width) + "\" tileheight=\"" + std::to_string(tile_height) + '"';
}

bool solid_at(const nd::World<2>& world, double x, double y) { return !world.overlap_point({x, -y}).empty(); }

TEST_F(Tiles, ARowIsOneBoxAndATileIsAMetre) {
  const auto world = load<2>("map.tmx", tmx(tileset() + layer("Walls", "0,0,0,0,0,1,2,3")));
  ASSERT_EQ(colliders_of(world).size(), 1U);
  EXPECT_EQ(colliders_of(world)[0].shape().type(), ShapeType::Box);
  EXPECT_TRUE(covers(colliders_of(world)[0], 1, 1, 4, 2));
}

TEST_F(Tiles, ARingIsOneOutlineWithAHole) {
  const auto world = load_map(tmx(tileset() + layer("Walls", "1,1,1,1,0,1,1,1,1"), grid("'orthogonal'", 3, 16, 16)));
  ASSERT_EQ(colliders_of(world).size(), 1U);
  const nd::Shape<2> ring = colliders_of(world)[0].shape();
  EXPECT_EQ(ring.points().size(), 4U);
  EXPECT_EQ(ring.holes().size(), 1U);
  EXPECT_NEAR(ring.volume(), 8 * 256, 0.01);
}

TEST_F(Tiles, SlopesAndHalvesMergeWithFullCells) {
  // The slope is drawn by hand, and misses the corners.
  const std::string set =
      tileset(tile(1, R"(<object x="0.1" y="15.9"><polygon points="0,0 15.8,-15.8 16,0"/></object>)") +
              tile(2, R"(<object y="8" width="16" height="8"/>)"));
  const auto world = load_map(tmx(set + layer("Solid", "2,1,3,0,1,1,1,1")));
  ASSERT_EQ(colliders_of(world).size(), 1U);
  EXPECT_EQ(colliders_of(world)[0].shape().points().size(), 9U);
  EXPECT_NEAR(colliders_of(world)[0].shape().volume(), 6 * 256, 0.01);
}

TEST_F(Tiles, ShapesThatOverlapGiveACleanOutline) {
  const std::string set = tileset(tile(0, R"(<object width="16" height="4"/><object width="4" height="16"/>)"));
  const auto world = load_map(tmx(set + layer("Any", "1,1,0,0,1,1,0,0")));
  ASSERT_EQ(colliders_of(world).size(), 1U);
  const nd::Shape<2> lattice = colliders_of(world)[0].shape();
  EXPECT_FALSE(lattice.polygon_options().repair);
  EXPECT_EQ(lattice.holes().size(), 1U);
  EXPECT_NEAR(lattice.volume(), 4 * (256 - 144), 0.01);
}

TEST_F(Tiles, LinesJoinIntoOneChain) {
  const auto world = load_map(tmx(tileset(tile(0, R"(<object y="4"><polyline points="0,0 16,0"/></object>)")) +
                                  layer("Any", "1,2147483649,1,0,0,0,0,0")));
  ASSERT_EQ(colliders_of(world).size(), 1U);
  EXPECT_EQ(colliders_of(world)[0].shape().type(), ShapeType::Chain);
  EXPECT_TRUE(covers(colliders_of(world)[0], 0, 4, 48, 4));
}

TEST_F(Tiles, RandomLayersCoverExactlyWhatTheirTilesDo) {
  struct Box {
    int x, y, width, height;
  };
  // The last two overlap each other, and the next cell.
  const std::vector<std::vector<Box>> kinds = {
      {{0, 0, 16, 16}}, {{0, 8, 16, 8}}, {{0, 0, 8, 8}, {8, 8, 8, 8}}, {{0, 0, 20, 8}, {4, 0, 8, 16}}};
  std::string set;
  for (size_t id = 0; id < kinds.size(); ++id) {
    std::string shapes;
    for (const auto& [x, y, width, height] : kinds[id]) {
      shapes += "<object x='" + std::to_string(x) + "' y='" + std::to_string(y) + "' width='" + std::to_string(width) +
                "' height='" + std::to_string(height) + "'/>";
    }
    set += tile(int(id), shapes);
  }
  constexpr int side = 10, samples = 4 * side + 1;
  std::mt19937 random(1);
  for (unsigned round = 0; round < 40; ++round) {
    std::string csv;
    std::vector<bool> wanted(size_t{samples} * samples);
    for (int cell = 0; cell < side * side; ++cell) {
      const size_t gid = random() % 4 == 0 ? 0 : 1 + random() % (1 + round % 4);
      csv += std::to_string(gid) + ',';
      for (const Box& box : gid == 0 ? std::vector<Box>() : kinds[gid - 1]) {
        for (int y = box.y / 4; y < (box.y + box.height) / 4; ++y) {
          for (int x = box.x / 4; x < (box.x + box.width) / 4; ++x) {
            wanted[(cell / side * 4 + y) * samples + cell % side * 4 + x] = true;
          }
        }
      }
    }
    const auto world = load_map(tmx(tileset(set) + layer("Any", csv), grid("'orthogonal'", side, 16, 16)));
    for (int i = 0; i < samples * samples; ++i) {
      ASSERT_EQ(solid_at(world, i % samples * 4 + 1.7, i / samples * 4 + 2.1), wanted[i]) << round << ", " << i;
    }
  }
}

TEST_F(Tiles, EachOfTheEightFlipsMovesAShape) {
  const double boxes[8][4] = {{0, 0, 4, 2},   {0, 0, 2, 4},   {0, 14, 4, 16},   {0, 12, 2, 16},
                              {12, 0, 16, 2}, {14, 0, 16, 4}, {12, 14, 16, 16}, {14, 12, 16, 16}};
  for (uint32_t flips = 0; flips < 8; ++flips) {
    // Bit 28 means nothing here, but stays in a map that once was hexagonal.
    const std::string csv = std::to_string((flips << 29) | (1U << 28) | 1) + ",0,0,0,0,0,0,0";
    const auto world = load_map(tmx(tileset(tile(0, corner_box)) + layer("Any", csv)));
    const auto [left, top, right, bottom] = boxes[flips];
    EXPECT_TRUE(covers(colliders_of(world).at(0), left, top, right, bottom)) << flips;
  }
}

TEST_F(Tiles, ALargeTileStandsOnTheBottomLeftOfItsCell) {
  const std::string picture = R"(<tile id="0"><image source="absent.png" width="32" height="64"/><objectgroup>)" +
                              corner_box + "</objectgroup></tile>";
  const auto first = [&](const std::string& attributes, const std::string& extra, const std::string& gid) {
    return load_map(tmx(tileset(extra + picture, attributes) + layer("Any", gid + ",0,0,0,0,0,0,0")));
  };
  EXPECT_TRUE(covers(colliders_of(first("", R"(<tileoffset x="3" y="5"/>)", "1")).at(0), 3, -43, 7, -41));
  EXPECT_TRUE(covers(colliders_of(first("", "", "536870913")).at(0), 0, -16, 2, -12));
  EXPECT_TRUE(covers(colliders_of(first("tilerendersize='grid'", "", "1")).at(0), 0, 0, 2, 0.5));
  EXPECT_TRUE(
      covers(colliders_of(first("tilerendersize='grid' fillmode='preserve-aspect-fit'", "", "1")).at(0), 4, 0, 5, 0.5));
}

TEST_F(Tiles, CellsLieAsInEachOrientation) {
  struct Case {
    std::string orientation;
    double left, top, right, bottom, area;
  };
  const Case cases[] = {
      {"'isometric'", 48, 8, 80, 24, 256},
      {"'oblique' skewx='4' skewy='2'", 32, 2, 68, 20, 504},
      {"'staggered' staggeraxis='y' staggerindex='odd'", 32, 0, 64, 16, 256},
      {"'staggered' staggeraxis='y' staggerindex='even'", 48, 0, 80, 16, 256},
      {"'staggered' staggeraxis='x' staggerindex='odd'", 16, 8, 48, 24, 256},
      {"'hexagonal' hexsidelength='16' staggeraxis='x' staggerindex='even'", 24, 0, 56, 16, 384},
      {"'hexagonal' hexsidelength='8' staggeraxis='y' staggerindex='even'", 48, 0, 80, 16, 384},
  };
  for (const auto& [orientation, left, top, right, bottom, area] : cases) {
    const std::string attributes = grid(orientation, 3, 32, 16);
    const auto one = load_map(tmx(tileset() + layer("Solid", "0,1,0,0,0,0,0,0,0"), attributes));
    EXPECT_TRUE(covers(colliders_of(one).at(0), left, top, right, bottom)) << orientation;
    const auto all = load_map(tmx(tileset() + layer("Solid", "1,1,1,1,1,1,1,1,1"), attributes));
    ASSERT_EQ(colliders_of(all).size(), 1U) << orientation;
    EXPECT_NEAR(colliders_of(all)[0].shape().volume(), 9 * area, 0.01) << orientation;
  }
}

TEST_F(Tiles, HexagonalTilesTurnBySixths) {
  const std::string dot = tile(0, R"(<object x="13" y="7" width="2" height="2"><ellipse/></object>)");
  for (uint32_t sixths = 0; sixths < 4; ++sixths) {
    const std::string gid = std::to_string(((sixths & 1) << 29) | ((sixths >> 1) << 28) | 1);
    const auto world =
        load_map(tmx(tileset(dot) + layer("Any", gid), grid("'hexagonal' hexsidelength='8'", 1, 16, 16)));
    const double x = 8 + 6 * std::cos(sixths * pi / 3), y = 8 + 6 * std::sin(sixths * pi / 3);
    EXPECT_TRUE(covers(colliders_of(world).at(0), x - 1, y - 1, x + 1, y + 1)) << sixths;
  }
}

TEST_F(Tiles, AnIsometricTilesetDrawsItsShapesOnItsFloor) {
  const std::string set = tileset(
      R"(<grid orientation="isometric" width="32" height="16"/>)" + tile(0, R"(<object width="16" height="16"/>)"),
      "tilewidth='32' tileheight='48'");
  const auto world = load_map(tmx(set + layer("Any", "1"), grid("'isometric'", 1, 32, 16)));
  EXPECT_TRUE(covers(colliders_of(world).at(0), 0, 0, 32, 16));
  EXPECT_NEAR(colliders_of(world)[0].shape().volume(), 256, 0.01);
}

TEST_F(Tiles, ChunksMergeAcrossTheirBordersAndGroupsAddTheirOffsets) {
  const auto world = load_map(tmx(tileset() + R"(<group name="Solid" offsetx="100"><group offsety="-3">
      <layer offsetx="0.5"><data encoding="csv"><chunk x="-2" y="-1" width="2" height="1">0,1</chunk>
      <chunk x="0" y="-1" width="2" height="1">1,0</chunk></data></layer></group></group>)",
                                  grid("'orthogonal' infinite='1'", 4, 16, 16)));
  ASSERT_EQ(colliders_of(world).size(), 1U);
  EXPECT_TRUE(covers(colliders_of(world)[0], 84.5, -19, 116.5, -3));
}

}  // namespace
}  // namespace tumble::io::test
