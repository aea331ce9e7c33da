// The shapes of scene files that both dimensions have.
#include "io/scene/support.hpp"

namespace tumble::io::test {
namespace {

TEST(Shapes, EachHasItsTypeAndSize) {
  const struct {
    const char* text;
    ShapeType type;
    double top;
  } rows[] = {
      {R"({"type": "ball", "radius": 2})", ShapeType::Ball, 2},
      {R"({"type": "ball", "radius": 2, "scale": 3})", ShapeType::Ball, 6},
      {R"({"type": "box", "size": <1, 6, 1>, "rounding": 0.1, "scale": 2})", ShapeType::Box, 6},
      {R"({"type": "box", "size": <1, 6, 1>, "scale": <1, 2, 1>})", ShapeType::Box, 6},
      {R"({"type": "capsule", "radius": 1, "length": 3})", ShapeType::Capsule, 2.5},
      {R"({"type": "convex", "points": [<0, 0, 0>, <1, 0, 0>, <0, 4, 0>, <0, 0, 1>]})", ShapeType::Convex, 4},
      {R"({"type": "particle"})", ShapeType::Particle, 0.002},
      {R"({"type": "segment", "a": <0, 0, 0>, "b": <1, 5, 0>})", ShapeType::Segment, 5.002},
      {R"({"type": "hollow_box", "size": <1, 6, 1>})", dim == 2 ? ShapeType::Chain : ShapeType::Mesh, 3},
      {R"({"type": "compound", "parts": [{"shape": {"type": "ball", "radius": 1}},
                                         {"shape": {"type": "ball", "radius": 1}, "position": <0, 7, 0>}]})",
       ShapeType::Compound, 8},
  };
  for (const auto& row : rows) {
    const auto loaded = load(one_body(row.text, R"("mass": 1)"));
    ASSERT_TRUE(loaded) << loaded.error();
    EXPECT_EQ(first_shape(*loaded).type(), row.type) << row.text;
    EXPECT_NEAR(first_shape(*loaded).bounds().max.y, row.top, 1e-3) << row.text;
  }
}

TEST(Shapes, ThinOnesFollowTheUnits) {
  const auto loaded = load(R"("world": {"units_per_meter": 100}, )" + one_body(R"({"type": "particle"})"));
  ASSERT_TRUE(loaded) << loaded.error();
  EXPECT_FLOAT_EQ(first_shape(*loaded).radius(), 0.2f);
}

TEST(Shapes, NamedOnesAreSharedAndComeInAnyOrder) {
  const auto loaded = load(R"(
    "bodies": [{"colliders": [{"shape": "pair"}]}, {"colliders": [{"shape": "pair"}]}],
    "shapes": {"pair": {"type": "compound", "parts": [{"shape": "cube"}, {"shape": "cube", "position": <2, 0, 0>}]},
               "cube": {"type": "box", "size": <1, 1, 1>}})");
  ASSERT_TRUE(loaded) << loaded.error();
  EXPECT_EQ(first_shape(*loaded, 0), first_shape(*loaded, 1));
  EXPECT_FLOAT_EQ(first_shape(*loaded).volume(), 2);
}

TEST(Shapes, OnlyThoseWrittenAlikeAreShared) {
  const auto loaded = load(R"("bodies": [
    {"colliders": [{"shape": {"type": "capsule", "radius": 1, "length": 2}}]},
    {"colliders": [{"friction": 1, "shape": {"type": "capsule", "radius": 1, "length": 2}}]},
    {"colliders": [{"shape": {"type": "capsule", "length": 1, "radius": 2}}]},
    {"colliders": [{"shape": {"type": "capsule", "radius": 1, "length": 3}}]}])");
  ASSERT_TRUE(loaded) << loaded.error();
  EXPECT_EQ(first_shape(*loaded, 0), first_shape(*loaded, 1));
  EXPECT_EQ(first_shape(*loaded, 2).radius(), 2);
  EXPECT_FLOAT_EQ(first_shape(*loaded, 3).length(), 3);
}

TEST(Shapes, BadOnesHaveTheirPlace) {
  const std::string place = "bodies[0].colliders[0].shape";
  EXPECT_TRUE(refused(one_body(R"({"type": "ball", "radius": -1})"), place + ".radius: "));
  EXPECT_TRUE(refused(one_body(R"({"type": "capsule", "radius": 1, "length": -1})"), place + ".length: "));
  EXPECT_TRUE(refused(one_body(R"({"type": "ball", "radius": 1, "size": 1})"), place + ".size: unknown key"));
  EXPECT_TRUE(refused(one_body(R"({"type": "ball", "radius": 1, "scale": 0})"), place + ".scale: "));
  EXPECT_TRUE(
      refused(one_body(R"({"type": "convex", "points": [<0, 0, 0>, <1, 1, 1>, <2, 2, 2>]})"), place + ".points: "));
  EXPECT_TRUE(refused(one_body(dim == 2 ? R"({"type": "mesh"})" : R"({"type": "chain"})"), place + ".type: "));
  EXPECT_TRUE(refused(one_body(R"("nowhere")"), place + ": ", "nowhere"));
  EXPECT_TRUE(refused(one_body(R"({"type": "particle"})", R"("name": "dust")"), "bodies[0]: ", R"(needs "mass")"));
  EXPECT_TRUE(refused(R"("shapes": {"unused": {"type": "box", "size": <0, 1, 1>}})", "shapes.unused.size: "));
  EXPECT_TRUE(refused(R"("shapes": {"a": {"type": "compound", "parts": [{"shape": "a"}]}})", "shapes.a: ", "itself"));
}

TEST(Shapes, ALongChainOfNamesCannotOverflowTheStack) {
  std::string shapes = R"("shapes": {)";
  for (int i = 0; i < 20000; ++i) shapes += '"' + std::to_string(i) + R"(": ")" + std::to_string(i + 1) + R"(", )";
  EXPECT_TRUE(refused(shapes + R"("20000": {"type": "plane"}})", "shapes.", "too deep"));
}

}  // namespace
}  // namespace tumble::io::test
