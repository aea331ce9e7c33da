// Debug drawing, seen through a drawer that keeps what it is given.
#include <algorithm>

#include "support/scenes.hpp"

namespace tumble::test {
namespace {

struct Sketch : Drawer {
  struct Mark {
    Position from, to;
    Color color;
  };
  std::vector<Mark> segments, arrows, points, shapes;

  void segment(const Position& from, const Position& to, Color color) override {
    segments.push_back({from, to, color});
  }
  void arrow(const Position& from, const Position& to, Color color) override { arrows.push_back({from, to, color}); }
  void point(const Position& place, Color color) override { points.push_back({place, place, color}); }
  void shape(const Shape& /*shape*/, const Pose& pose, Color color) override {
    shapes.push_back({pose.position, pose.position, color});
  }

  [[nodiscard]] Color color_at(double x) const {
    for (const Mark& mark : shapes) {
      if (std::abs(mark.from.x - x) < 0.1) return mark.color;
    }
    return {};
  }
};

Sketch sketch(const World& world, const DrawOptions& options = {}) {
  Sketch result;
  debug_draw(world, result, options);
  return result;
}

/// Signed, so a face that is wound the wrong way shows.
template <int D>
float enclosed(const nd::Tessellation<D>& drawn) {
  float sum = 0;
  for (const std::vector<uint32_t>& face : drawn.faces) {
    for (size_t i = 2; i < face.size(); ++i) {
      const nd::Vec<D> a = drawn.points[face[0]], b = drawn.points[face[i - 1]], c = drawn.points[face[i]];
      if constexpr (D == 2)
        sum += cross(b - a, c - a) / 2;
      else
        sum += dot(a, cross(b, c)) / 6;
    }
  }
  return sum;
}

template <int D>
std::vector<nd::Shape<D>> solids() {
  using S = nd::Shape<D>;
  std::vector<S> all = {S::ball(2),
                        S::capsule(1, 3),
                        S::capsule(1, 0),
                        S::box(vec(1, 2, 3)),
                        S::box(vec(1, 2, 3), 0.2f),
                        *S::convex({vec(0), vec(1), vec(0, 2), vec(0, 0, 3)}),
                        *S::compound({{cube(1), {vec(2)}}, {S::ball(1), {vec(0, 3)}}})};
  if constexpr (D == 2) {
    all.push_back(*S::polygon({{0, 0}, {4, 0}, {4, 4}, {2, 3}, {0, 4}}, {{{1, 1}, {2, 1}, {2, 2}}}));
  } else {
    all.insert(all.end(), {S::cylinder(1, 2), S::cone(1, 2)});
  }
  return all;
}

TEST(DebugDraw, ATessellationFillsItsShape) {
  for (const Shape& shape : solids<dimensions>())
    EXPECT_NEAR(enclosed(tessellate(shape)) / shape.volume(), 0.98, 0.03) << int(shape.type());
  EXPECT_TRUE(tessellate(Shape()).points.empty());
  EXPECT_TRUE(tessellate(Shape::ball(-1)).points.empty());
}

TEST(DebugDraw, SegmentsAloneGiveAWireframe) {
  struct Wires : Drawer {
    float total = 0;
    void segment(const Position& from, const Position& to, Color /*color*/) override { total += length(to - from); }
  } box, ring;
  box.shape(cube(2), {at(1e6, 5)}, {});
  EXPECT_NEAR(box.total, dimensions == 2 ? 8 : 24, 1e-4);
  ring.circle({}, 1, {});
  EXPECT_NEAR(ring.total, 2 * pi, 0.02);
}

TEST(DebugDraw, ColoursTellTypeAndState) {
  TestWorld world;
  world.add(cube(1), {.type = BodyType::Static});
  world.add(cube(1), {.type = BodyType::Kinematic, .position = at(2)});
  world.add(cube(1), {.position = at(4)});
  world.add(cube(1), {.position = at(6), .awake = false});
  world.add(cube(1), {.position = at(8)}, {.sensor = true});
  world.add(cube(1), {.position = at(10), .enabled = false});
  const Sketch drawn = sketch(world);
  const Palette palette;
  EXPECT_EQ(drawn.shapes.size(), 5U);
  int x = -2;
  for (const Color color :
       {palette.static_body, palette.kinematic_body, palette.dynamic_body, palette.sleeping_body, palette.sensor})
    EXPECT_EQ(drawn.color_at(x += 2), color) << x;

  const Sketch culled = sketch(world, {.view = Bounds{at(5.9, -1, -1), at(20, 1, 1)}});
  EXPECT_EQ(culled.shapes.size(), 2U);
  EXPECT_EQ(culled.color_at(8), palette.sensor);
}

TEST(DebugDraw, ShowsContactsMotionAndBounds) {
  TestWorld world;
  world.add_ground();
  world.add(Shape::ball(0.5f), {.position = at(3, 0.5), .allow_sleep = false});
  world.run(1);
  const uint64_t hash = world.hash();
  const Sketch contacts =
      sketch(world, {.contact_points = true, .contact_normals = true, .contact_impulses = true, .mark_size = 2});
  ASSERT_EQ(contacts.points.size(), 1U);
  EXPECT_LT(length(contacts.points[0].from - at(3)), 0.01);
  ASSERT_EQ(contacts.arrows.size(), 2U);
  for (const Sketch::Mark& arrow : contacts.arrows) EXPECT_LT(length(arrow.to - arrow.from - vec(0, 2)), 0.05);
  EXPECT_EQ(sketch(world, {.bounds = true}).segments.size(), dimensions == 2 ? 8U : 24U);
  EXPECT_EQ(world.hash(), hash);

  world.add_body({.position = at(0, 9), .velocity = vec(8), .local_center_of_mass = vec(1)}).add_collider(cube(1));
  const Sketch motion =
      sketch(world, {.view = Bounds{at(-1, 8, -1), at(1, 10, 1)}, .centers_of_mass = true, .velocities = true});
  ASSERT_EQ(motion.arrows.size(), 1U);
  EXPECT_EQ(motion.arrows[0].to, at(3, 9));
  EXPECT_EQ(motion.points.at(0).from, at(1, 9));
}

TEST(DebugDraw, BodiesThatTouchOrAreJoinedShareAnIsland) {
  TestWorld world;
  world.add_ground();
  const Body base = world.add(cube(1), {.position = at(2, 0.5)});
  world.add(cube(1), {.position = at(2.3, 1.5)});
  world.add_joint({.type = JointType::Distance, .a = base, .b = world.add(cube(1), {.position = at(5, 0.5)})});
  world.add(cube(1), {.position = at(8, 0.5)});
  for (const float seconds : {0.2f, 3.0f}) {
    world.run(seconds);
    const Sketch drawn = sketch(world, {.islands = true});
    EXPECT_EQ(drawn.color_at(2), drawn.color_at(2.3));
    EXPECT_EQ(drawn.color_at(2), drawn.color_at(5));
    EXPECT_NE(drawn.color_at(2), drawn.color_at(8));
  }
}

TEST(DebugDraw, ASlidersLimitsSpanItsTravel) {
  TestWorld world;
  world.add_joint(
      {.type = JointType::Slider, .b = world.add(cube(1), {.position = at(10)}), .limits = JointLimits{-1, 3}});
  const Sketch drawn = sketch(world, {.joint_limits = true});
  EXPECT_EQ(drawn.points.size(), 2U);
  EXPECT_TRUE(std::any_of(drawn.segments.begin(), drawn.segments.end(), [](const Sketch::Mark& mark) {
    return length(mark.from - at(9)) + length(mark.to - at(13)) < 1e-4 && mark.color == Palette().limit;
  }));
}

TEST(DebugDraw, AnSvgPictureIsCentredOnItsView) {
  CollisionWorld world;
  world.add_body({.position = at(1e6, 7)}).add_collider(Shape::particle());
  SvgDrawer drawer({.view = visible_bounds(world), .width = 200, .height = 100});
  debug_draw(world, drawer, {.view = drawer.view()});
  EXPECT_NE(drawer.text().find("M 100.0,50.0h0"), std::string::npos) << drawer.text();
}

}  // namespace
}  // namespace tumble::test
