#include <gtest/gtest.h>

#include <algorithm>

#include "geometry/primitives/geometry.hpp"
#include "support/random.hpp"

namespace tumble::core::in3d {
namespace {

const Hull& hull_of(const Shape& shape) { return *ShapeData::of(shape)->hull; }

std::vector<Vec> lattice(const Rotation& rotation = {}, const Vec& offset = {}) {
  std::vector<Vec> points;
  for (int i = 0; i < 250; ++i) {
    points.push_back(offset + rotation * (Vec{float(i % 5), float(i / 5 % 5), float(i / 25 % 5)} / 4));
  }
  return points;
}

void expect_sound(const Hull& hull, const std::vector<Vec>& inside, float slack) {
  EXPECT_EQ(hull.vertices.size() + hull.faces.size(), hull.edges.size() + 2);
  float overhang = 0, warp = 0;
  for (const Hull::Face& face : hull.faces) {
    EXPECT_NEAR(length(face.normal), 1, 1e-6);
    for (const Vec& point : inside) overhang = max(overhang, dot(face.normal, point) - face.offset);
    for (int i = 0; i < face.corner_count; ++i) {
      warp = max(warp, face.offset - dot(face.normal, hull.vertices[hull.corners[face.first_corner + i]]));
    }
  }
  EXPECT_LE(overhang, slack);
  EXPECT_LE(warp, slack);
  for (const Hull::Edge& edge : hull.edges) {
    for (int side = 0; side < 2; ++side) {
      const Hull::Face& face = hull.faces[edge.face[side]];
      const uint16_t* corners = &hull.corners[face.first_corner];
      const auto at = std::find(corners, corners + face.corner_count, edge.vertex[side]) - corners;
      ASSERT_LT(at, face.corner_count);
      EXPECT_EQ(corners[(at + 1) % face.corner_count], edge.vertex[1 - side]);
    }
  }
}

TEST(Hull, DegenerateCloudsAreRefusedByCause) {
  const auto names = [](const std::vector<Vec>& points, const char* cause) {
    const std::string error = Shape::convex(points).error();
    EXPECT_NE(error.find(cause), std::string::npos) << error;
  };
  std::vector<Vec> line, sheet, tilted;
  for (int i = 0; i < 5; ++i) line.push_back(Vec{0.1f, 0.2f, 0.3f} * float(i));
  for (int i = 0; i < 9; ++i) sheet.push_back({float(i % 3), 1, float(i / 3)});
  for (const Vec& point : sheet) tilted.push_back(Rotation::from_angle({1, 2, 3}) * point);
  names({{1, 2, 3}}, "too few points");
  names(std::vector<Vec>(5, {1, 2, 3}), "one place");
  names(line, "collinear");
  names(sheet, "coplanar");
  names(tilted, "coplanar");
  names({{}, {1e-20f, 0, 0}, {0, 1e-20f, 0}, {0, 0, 1e-20f}}, "too small");
  names({{}, {1, 0, 0}, {0, NAN, 0}, {0, 0, 1}}, "points[2]");
}

TEST(Hull, ADoubledLatticeIsACubeHoweverItIsTurned) {
  Random random(1);
  for (int i = 0; i < 200; ++i) {
    const std::vector<Vec> points = i == 0 ? lattice() : lattice(random.rotation(), random.vec(i < 100 ? 1.0f : 50.0f));
    const Shape cube = *Shape::convex(points);
    EXPECT_EQ(hull_of(cube).vertices.size(), 8U) << i;
    EXPECT_EQ(hull_of(cube).faces.size(), 6U) << i;
    EXPECT_NEAR(cube.volume(), 1, 1e-4);
    expect_sound(hull_of(cube), points, 5e-5f);
  }
}

TEST(Hull, HoldsEveryPointOfAwkwardClouds) {
  Random random(2);
  for (int i = 0; i < 600; ++i) {
    const Rotation rotation = i % 2 == 0 ? Rotation{} : random.rotation();
    const Vec stretch{1, i % 7 == 0 ? 1e-3f : 1, i % 21 == 0 ? 1e-2f : 1};
    std::vector<Vec> points(20 + random.below(200));
    for (Vec& point : points) {
      point = random.vec(1);
      if (i % 3 == 0) point = normalized(point);
      if (i % 3 == 1) point = cast<float>(cast<int>(point * 2.9f)) / 2 + random.vec(float(i % 5) * 3e-6f);
      point = rotation * (point * stretch);
    }
    const Shape shape = *Shape::convex(points);
    SCOPED_TRACE(i);
    expect_sound(hull_of(shape), points, 1e-4f);
    EXPECT_EQ(Shape::convex(shape.points())->triangles(), shape.triangles());
  }
}

TEST(Hull, TheCapOnVerticesKeepsMostOfTheVolume) {
  Random random(3);
  std::vector<Vec> points(50000);
  for (Vec& point : points) point = random.direction();
  const Shape few = *Shape::convex(points, {.max_vertices = 64});
  EXPECT_EQ(few.points().size(), 64U);
  EXPECT_GT(few.volume(), 0.85f * 4 / 3 * pi);
  const Shape most = *Shape::convex(points, {.max_vertices = 8192});
  EXPECT_NEAR(most.volume(), 4 * pi / 3, 0.01);
  expect_sound(hull_of(most), {}, 1e-4f);
}

TEST(Hull, ABoxHasASoundHull) {
  const Shape box = Shape::box({1, 2, 3});
  expect_sound(hull_of(box), box.points(), 0);
  EXPECT_FLOAT_EQ(Shape::convex(box.points())->volume(), 6);
}

}  // namespace
}  // namespace tumble::core::in3d
