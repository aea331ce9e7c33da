// The forms that a map's files take, and the faults that they can have.
#include "io/import/support.hpp"

namespace tumble::io::test {
namespace {

using MapFiles = Import;

// Each holds the cells 0, 0, 0, 0, 0, 1, 2 flipped, 3.
const std::pair<std::string, std::string> packings[] = {
    {"", "AAAAAAAAAAAAAAAAAAAAAAAAAAABAAAAAgAAgAMAAAA="},
    {"zlib", "eJxjYMAEjEDMxMDQwAykAQLIAIc="},
    {"gzip", "H4sIAAAAAAACA2NgwASMQMzEwNDADKQBwwHZYyAAAAA="},
    {"zstd", "KLUv/QRYpQAAcAAAAQAAAAIAAIADAAAAAQAewAKqPehP"},
};
const std::string zlib_of_20_kb = "eNrtwTEBAAAAwqD1T20ND6AAAAAAAAAAAAAAAAAAAAAAAAAAeDBOIAAB";
const std::string zstd_of_1_mb = "KLUv/QRYVAAAEAAAAQD7/znAAgIAEAACABAAAgAQAAIAEAACABAAAgAQAAMSCgDMrso5";

std::string packed_tmx(const std::string& compression, const std::string& text) {
  return tmx(tileset() + "<layer name='Solid'>\n<data encoding='base64' compression='" + compression + "'>\n " + text +
             "\n</data></layer>");
}

std::string json_map(const std::string& layer, const std::string& set = "") {
  return R"({"width": 4, "height": 2, "tilewidth": 16, "tileheight": 16, "tilesets": [{"firstgid": 1)" + set +
         R"(}], "layers": [{)" + layer + "}]}";
}

const std::string solid_layer = R"("type": "tilelayer", "name": "Solid", )";

TEST_F(MapFiles, EveryEncodingGivesTheSameScene) {
  const std::string wanted =
      import_text("map.tmx", tmx(tileset() + layer("Solid", "0,0,0,0,\n0,1,2147483650,3")))->text;
  const auto text = [&](const std::string& name, const std::string& bytes) {
    const Result<ImportedScene> scene = import_text(name, bytes);
    return scene ? scene->text : scene.error();
  };
  for (const auto& [compression, data] : packings) {
    EXPECT_EQ(text("map.tmx", packed_tmx(compression, data)), wanted);
    const std::string how = solid_layer + R"("encoding": "base64", "compression": ")" + compression + "\", ";
    EXPECT_EQ(text("map.tmj", json_map(how + R"("data": ")" + data + '"')), wanted);
    EXPECT_EQ(text("map.json",
                   json_map(how + R"("chunks": [{"x": 0, "y": 0, "width": 4, "height": 2, "data": ")" + data + "\"}]")),
              wanted);
  }
  EXPECT_EQ(text("map.json", json_map(solid_layer + R"("data": [0, 0, 0, 0, 0, 1, -2147483646, 3])")), wanted);
  EXPECT_EQ(text("map.xml", tmx(tileset() + "<layer name='Solid'><data><tile/><tile/><tile/><tile/><tile gid='0'/>"
                                            "<tile gid='1'/><tile gid='2'/><tile gid='3'/></data></layer>")),
            wanted);

  const std::string windows = "<?xml version='1.0' encoding='UTF-16'?>\r\n" + packed_tmx("", packings[0].second);
  std::string wide = "\xff\xfe";
  for (const char letter : windows) wide.append({letter, '\0'});
  EXPECT_EQ(text("MAP.TMX", wide), wanted);
  EXPECT_EQ(text("map.tmx", "\xef\xbb\xbf" + windows), wanted);
}

TEST_F(MapFiles, JsonFromBeforeVersion12IsRead) {
  const auto world = load_map(json_map(
      R"("type": "tilelayer", "properties": {"friction": "0.25"}, "data": [1, 0, 0, 0, 0, 0, 0, 2])",
      R"(, "tiles": {"0": {"objectgroup": {"objects": [{"polygon": [{"x": 0, "y": 0}, {"x": 8, "y": 0}, {"x": 0, "y": 4}]}]}}},
         "tileproperties": {"0": {"bounce": 0.5}, "1": {"collides": true}})"));
  ASSERT_EQ(colliders_of(world).size(), 2U);
  const nd::Collider<2> triangle = world.overlap_point({1, -1}).at(0);
  EXPECT_TRUE(covers(triangle, 0, 0, 8, 4));
  EXPECT_EQ(triangle.friction(), 0.25f);
  EXPECT_EQ(triangle.restitution(), 0.5f);
}

TEST_F(MapFiles, AnOldPropertyMayBeNamedLikeAKeyOfTheFormat) {
  const auto world = load_map(json_map(solid_layer + R"("data": [1, 0, 0, 0, 0, 0, 0, 0],
      "properties": {"point": 3, "layers": 2}, "propertytypes": {"point": "int", "layers": "int"})"));
  ASSERT_EQ(colliders_of(world).size(), 1U);
  EXPECT_TRUE(covers(colliders_of(world)[0], 0, 0, 16, 16));
}

TEST_F(MapFiles, NamesInOtherEncodingsStillLoad) {
  const std::string map = tmx(objects("", "<object name='caf\xe9' width='1' height='1'/>"));
  EXPECT_TRUE(load_map("<?xml version='1.0' encoding='ISO-8859-1'?>" + map).find_body("café"));
  EXPECT_TRUE(load_map(map).find_body("caf?"));
}

TEST_F(MapFiles, UnpackingStopsAtTheSizeOfTheLayer) {
  EXPECT_TRUE(
      refused("map.tmx", packed_tmx("zlib", zlib_of_20_kb), "line 3, column 1: the compressed data holds more"));
  EXPECT_TRUE(refused("map.tmx", packed_tmx("zstd", zstd_of_1_mb), "more than the 32 bytes"));
  EXPECT_TRUE(
      refused("map.tmx", tmx("<layer width='2000000000' height='2000000000'><data/></layer>"), "limit of 64 million"));
}

TEST_F(MapFiles, AFaultNamesItsFilePlaceAndCause) {
  for (const auto& [compression, data] : packings) {
    EXPECT_TRUE(
        refused("map.tmx", packed_tmx(compression, data.substr(0, 16)), compression.empty() ? "3 cells" : "cut short"));
  }
  EXPECT_TRUE(refused("map.tmx", packed_tmx("zstd", packings[1].second), "damaged"));
  EXPECT_TRUE(refused("map.tmx", packed_tmx("lzma", ""), "compression: expected one of"));
  EXPECT_TRUE(refused("map.tmx", packed_tmx("", "AA*A"), "do not make whole tile ids"));
  EXPECT_TRUE(refused("map.tmx", tmx(layer("", "1,x")), "line 2, column 16: cell 2: \"x\" is not a tile id"));
  EXPECT_TRUE(refused("map.tmx", tmx(layer("", "1,1,1,1,1,1,1,1")), "no tileset has the tile 1"));
  EXPECT_TRUE(refused("map.tmx", tmx("<layer></group>"), "line 2, column 10: not valid XML"));
  EXPECT_TRUE(refused("map.tmx", "<map tilewidth='0'/>", "tilewidth: expected a whole number from 1"));
  EXPECT_TRUE(refused("map.json", json_map(R"("type": "objectgroup", "objects": [{"x": "far"}])"),
                      "layers[0].objects[0]: x: expected a number, found \"far\""));
  EXPECT_TRUE(refused("map.tmx", tmx("<tileset source='gone.tsx'/>"), "line 2, column 1: gone.tsx: cannot open"));
  scratch.write("set.tsx", "<tileset>\n<tile id='-1'/></tileset>");
  EXPECT_TRUE(refused("map.tmx", tmx("<tileset source='set.tsx'/>"), "set.tsx: line 2, column 1: id: expected"));
  EXPECT_TRUE(refused("set.tsx", "<tileset/>", "this is a tileset"));
  EXPECT_TRUE(refused("scene.json", R"({"tumble": 1})", "a scene file already"));
}

TEST_F(MapFiles, EveryCutOfAMapIsRefused) {
  for (const std::string& map : {packed_tmx("zlib", packings[1].second), json_map(solid_layer + R"("chunks": [])")}) {
    for (size_t size = 0; size < map.size(); ++size) EXPECT_FALSE(import_text("map", map.substr(0, size))) << size;
  }
}

TEST_F(MapFiles, SavingSparesTheFilesThatWereRead) {
  scratch.write("set.json", R"({"tilewidth": 16})");
  const Result<ImportedScene> scene = import_text("map.tmx", tmx("<tileset source='set.json'/>"));
  EXPECT_FALSE(scene->save(scratch.path("set.json")));
  EXPECT_FALSE(scene->save(scratch.path("./map.tmx")));
  EXPECT_TRUE(scene->save(scratch.path("scene.json")));
  EXPECT_TRUE(load_world<2>(scratch.path("scene.json")));
}

}  // namespace
}  // namespace tumble::io::test
