// SVG drawings, the outlines of sprites, and heights from images.
#include "io/import/samples.hpp"

namespace tumble::io::test {
namespace {

class Drawings : public Import {
 protected:
  nd::World<2> drawn(const std::string& content, const std::string& attributes = "") {
    return load<2>("art.svg", svg(content, attributes), {.scale = 1});
  }

  static float area(const nd::World<2>& world) {
    float sum = 0;
    for (const auto& collider : colliders_of(world)) sum += collider.shape().volume();
    return sum;
  }
};

TEST_F(Drawings, EachShapeAndCommandHasItsArea) {
  const std::pair<const char*, double> shapes[] = {
      {"<rect x='5' width='200' height='100'/>", 20000},
      {"<circle cx='9' r='100'/>", pi * 10000},
      {"<polygon points='0,0 200,0 0,100'/>", 10000},
      {"<path d='M0 0h200v100H0z'/>", 20000},
      {"<path d='m0,0 2e2-0 0,.1e3-200.0.0Z'/>", 20000},
      {"<path d='M-100 0A100 100 0 0 1 100 0Z'/>", pi * 5000},
      {"<path d='M-100 0a100 100 0 11200 0a100 100 0 11-200 0'/>", pi * 10000},
      // Two thirds of the triangle of its control points.
      {"<path d='M0 0Q100 300 200 0Z'/>", 20000},
      {"<path d='M0 0Q50 150 100 0T200 0Z'/>", 10000},
      {"<path d='M0 0C0 200 200 200 200 0Z'/>", 24000}};
  for (const auto& [shape, expected] : shapes) EXPECT_NEAR(area(drawn(shape)), expected, expected / 100) << shape;
}

TEST_F(Drawings, HolesFollowTheFillRule) {
  const std::string outer = "<path d='M0 0H30V30H0Z", same_way = "M10 10H20V20H10Z'", against = "M10 10V20H20V10Z'";
  EXPECT_NEAR(area(drawn(outer + same_way + "/>")), 900, 0.1);
  EXPECT_NEAR(area(drawn(outer + against + "/>")), 800, 0.1);
  EXPECT_NEAR(area(drawn(outer + same_way + " style='fill-rule: evenodd'/>")), 800, 0.1);
}

TEST_F(Drawings, ViewBoxesTransformsAndUsesCompose) {
  const auto world = drawn(
      "<defs><rect id='r' width='4' height='2'/></defs><g transform='translate(10) rotate(90)'><use href='#r' "
      "x='1'/></g>",
      "width='200' height='200' viewBox='0 -10 100 100'");
  EXPECT_TRUE(covers(colliders_of(world).at(0), 16, 22, 20, 30));
  EXPECT_NEAR(area(load<2>("art.svg", svg("<rect width='1in' height='100'/>"))), 0.96, 1e-4);
}

TEST_F(Drawings, NamesStylesAndDataSayWhatAShapeIs) {
  const auto world = drawn(
      "<style>.a { fill: none }</style><path id='hill' class='a' d='M0 0L50 9L90 0'/><text>Hi</text>"
      "<g id='Background'><circle r='5'/></g><circle r='5' display='none'/><circle id='coin' r='5'/>"
      "<rect id='crate' width='9' height='9' data-mass='4'/>");
  EXPECT_EQ(world.bodies().size(), 3U);
  EXPECT_EQ(world.find_body("hill").colliders().at(0).shape().type(), ShapeType::Chain);
  EXPECT_TRUE(world.find_body("coin").colliders().at(0).sensor());
  EXPECT_EQ(world.find_body("crate").mass(), 4);
}

TEST_F(Drawings, AFaultNamesItsPlaceAndCause) {
  EXPECT_TRUE(refused("art.svg", svg("\n<path d='M0 0L5'/>"), "line 3, column 1: d: "));
  EXPECT_TRUE(refused("art.svg", svg("<text/>"), "no shapes"));
  EXPECT_TRUE(refused("art.svg", svg("<g id='a'><use href='#a'/></g>"), "limit"));
  std::string doubling = "<defs><g id='0'/>";
  for (int i = 1; i < 25; ++i) {
    const std::string use = "<use href='#" + std::to_string(i - 1) + "'/>";
    doubling.append("<g id='").append(std::to_string(i)).append("'>").append(use).append(use).append("</g>");
  }
  EXPECT_TRUE(refused("art.svg", svg(doubling + "</defs><use href='#24'/>"), "limit of a million elements"));
}

TEST_F(Drawings, ASpriteGetsItsOutlineWithHolesAroundItsMiddle) {
  for (const int size : {24, 100, 401}) {
    const auto world = load<2>("ring.png", ring_png(size), {.scale = 1});
    // The outline is off by a pixel at most.
    EXPECT_NEAR(area(world), pi * size * size * 3 / 16, 1.5 * pi * size) << size;
    EXPECT_TRUE(world.overlap_point({0, 0}).empty());
    EXPECT_FALSE(world.overlap_point({0.375 * size, 0}).empty());
    EXPECT_EQ(world.find_body("ring").type(), BodyType::Dynamic);
  }
  EXPECT_NEAR(area(load<2>("ring.png", ring_png(200), {.shape = ImportShape::Hull})), pi, 0.05);
}

TEST_F(Drawings, ASpriteKeepsItsTopUpAndAThinLine) {
  const std::string line = png(40, 40, [](int /*x*/, int y) { return std::array{0, y == 3 ? 255 : 100}; });
  EXPECT_TRUE(covers(colliders_of(load<2>("line.png", line, {.scale = 1})).at(0), -20, -17, 20, -16));
}

TEST_F(Drawings, AnOpaqueImageHoldsHeights) {
  const std::string ramp = png(6, 4, [](int x, int /*y*/) { return std::array{51 * x, 255}; });
  const auto world = load<3>("ramp.png", ramp, {.scale = 2, .height = 5});
  EXPECT_NEAR(world.cast_ray({{7, 50, 3}, {0, -1, 0}}).value().point.y, 3.5, 1e-4);
  EXPECT_EQ(import_text("ramp.png", ramp, {.shape = ImportShape::Outline})->file.dimensions(), 2);
}

TEST_F(Drawings, ABadImageIsRefusedWithItsCause) {
  EXPECT_TRUE(refused("big.png", png(8000, 8000, nullptr), "8000 x 8000 pixels are over the limit"));
  EXPECT_TRUE(refused("cut.png", ring_png(20).substr(0, 200), "cut short"));
  EXPECT_TRUE(refused("clear.png", png(2, 2, [](int, int) { return std::array{0, 0}; }), "none of its pixels"));
}

}  // namespace
}  // namespace tumble::io::test
