#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "geometry/containment.hpp"
#include "support/random.hpp"

namespace tumble::core::in2d {
namespace {

using Ring = std::vector<Vec>;

const Ring comb{{0, 0}, {5, 0}, {5, 3}, {4, 3}, {4, 1}, {3, 1}, {3, 3}, {2, 3}, {2, 1}, {1, 1}, {1, 3}, {0, 3}};

Ring rectangle(float x, float y, float width, float height) {
  return {{x, y}, {x + width, y}, {x + width, y + height}, {x, y + height}};
}

double area_of(const Ring& ring) {
  double twice = 0;
  for (size_t i = 0; i < ring.size(); ++i) {
    twice += cross(cast<double>(ring[i]), cast<double>(ring[(i + 1) % ring.size()]));
  }
  return abs(twice) / 2;
}

int winding_of(const Ring& ring, const Vec& point) {
  int winding = 0;
  for (size_t i = 0; i < ring.size(); ++i) {
    const Vec a = ring[i] - point, b = ring[(i + 1) % ring.size()] - point;
    if ((a.y <= 0) != (b.y <= 0) && (cross(a, b) > 0) == (b.y > 0)) winding += b.y > 0 ? 1 : -1;
  }
  return winding;
}

Ring star(Random& random, int count, float least_radius) {
  Ring ring;
  for (int i = 0; i < count; ++i) {
    ring.push_back(Rotation::from_angle(2.0 * pi * i / count) * Vec{random.between(least_radius, 1), 0});
  }
  return ring;
}

void expect_fault(const Result<Shape>& shape, const char* words) {
  EXPECT_NE(shape.error().find(words), std::string::npos) << shape.error();
}

TEST(Polygon, ACombIsTheSameHoweverItIsWritten) {
  Ring padded = comb;
  padded.insert(padded.begin() + 1, {{2.5f, 0}, {5, 0}});
  padded.push_back(padded[0]);
  for (const Ring& ring : {comb, Ring(comb.rbegin(), comb.rend()), padded}) {
    const Shape shape = *Shape::polygon(ring);
    EXPECT_FLOAT_EQ(shape.volume(), 11);
    EXPECT_NEAR(shape.mass_properties().local_center_of_mass.x, 2.5, 1e-5);
    EXPECT_NEAR(shape.mass_properties().local_center_of_mass.y, 14.5 / 11, 1e-5);
    EXPECT_EQ(parts_at(shape, {1.5f, 2}), 0);
    EXPECT_EQ(parts_at(shape, {2.5f, 2}), 1);
    EXPECT_LE(shape.parts().size(), 5U);
  }
}

TEST(Polygon, AMirroredCombIsStillSolid) {
  const Shape shape = Shape::polygon(comb)->scaled({-1, 1});
  EXPECT_EQ(shape.type(), ShapeType::Polygon);
  EXPECT_FLOAT_EQ(shape.volume(), 11);
  EXPECT_EQ(parts_at(shape, {-2.5f, 2}), 1);
  EXPECT_FLOAT_EQ(Shape::polygon(shape.points(), shape.holes(), shape.polygon_options())->volume(), 11);
}

TEST(Polygon, HolesMayTouchAtAnyAngle) {
  Random random(1);
  for (int i = 0; i < 300; ++i) {
    std::vector<Ring> rings{rectangle(0, 0, 10, 10),  rectangle(1, 1, 2, 2),    rectangle(3, 3, 2, 2),
                            rectangle(5, 3.5f, 1, 1), {{7, 0}, {8, 2}, {6, 2}}, rectangle(0, 7, 2, 1)};
    const LocalPose pose = i == 0 ? LocalPose{} : LocalPose{random.vec(20), random.rotation()};
    for (Ring& ring : rings) {
      for (Vec& point : ring) point = pose * point;
    }
    const Result<Shape> shape = Shape::polygon(rings[0], std::span(rings).subspan(1));
    ASSERT_TRUE(shape) << shape.error();
    EXPECT_NEAR(shape->volume(), 87, 1e-3);
  }
}

TEST(Polygon, FaultsAreNamedWithTheirPlace) {
  const Ring square = rectangle(0, 0, 4, 4);
  expect_fault(Shape::polygon({{0, 0}, {2, 2}, {2, 0}, {0, 2}}),
               "crosses itself at (1, 1), on the edges from points[0] and points[2]");
  expect_fault(Shape::polygon({{0, 0}, {1, 1}, {3, 3}, {3, -1}, {1, 1}, {0, 2}}), "itself at");
  expect_fault(Shape::polygon(square, {rectangle(3, 1, 2, 1)}), "holes[0] crosses the outline at (4, ");
  expect_fault(Shape::polygon(square, {rectangle(5, 1, 2, 1)}), "outside the outline at (5, 1)");
  expect_fault(Shape::polygon(square, {rectangle(1, 1, 2, 2), rectangle(2, 2, 0.5f, 0.5f)}), "overlaps another");
  expect_fault(Shape::polygon(square, {square}), "no area");
  expect_fault(Shape::polygon({{0, 0}, {1, 1}, {2, 2}}), "no area");
  expect_fault(Shape::polygon(square, {{{1, 1}, {NAN, 1}, {2, 2}}}), "holes[0][1]");
}

TEST(Polygon, RepairFillsWhatAScribbleWindsAround) {
  Random random(2);
  for (int i = 0; i < 600; ++i) {
    Ring outline(4 + random.below(40)), hole(3);
    const Rotation rotation = i % 3 == 2 ? random.rotation() : Rotation{};
    for (Ring* ring : {&outline, &hole}) {
      for (Vec& point : *ring) point = rotation * (i % 3 == 0 ? random.vec(3) : cast<float>(cast<int>(random.vec(4))));
    }
    const Result<Shape> shape = Shape::polygon(outline, {hole}, {.repair = true});
    if (!shape) expect_fault(shape, "no area");
    for (int k = 0; k < 30; ++k) {
      const Vec point = random.vec(3);
      if (winding_of(outline, point) != 0 && winding_of(hole, point) == 0) {
        ASSERT_GE(parts_at(*shape, point, 1e-5f), 1) << i;
        ASSERT_LE(parts_at(*shape, point, -1e-5f), 1) << i;
      } else if (shape) {
        ASSERT_EQ(parts_at(*shape, point, -1e-5f), 0) << i;
      }
    }
  }
}

TEST(Polygon, SimplifyingAStrokeLeavesFewParts) {
  Random random(3);
  const Ring stroke = star(random, 1000, 0.99f);
  const Shape shape = *Shape::polygon(stroke, {}, {.simplify = 0.03f});
  EXPECT_LE(shape.parts().size(), 3U);
  EXPECT_LT(shape.points().size(), 40U);
  for (const Vec& point : stroke) EXPECT_GE(parts_at(shape, point, 0.03f), 1);
}

TEST(Polygon, ThousandsOfPointsWeighTheirArea) {
  Random random(4);
  for (const float least_radius : {0.1f, 0.9f, 1.0f}) {
    const Ring ring = star(random, 5000, least_radius);
    EXPECT_NEAR(Shape::polygon(ring)->volume(), area_of(ring), 1e-4);
  }
}

/// Pairs of numbers; two closing brackets end a ring.
std::vector<Ring> read_rings(const std::filesystem::path& path) {
  std::vector<Ring> rings(1);
  std::ifstream file(path);
  for (std::string text; std::getline(file, text, ']');) {
    std::ranges::replace_if(text, [](char c) { return c == '[' || c == ','; }, ' ');
    std::istringstream numbers(text);
    const size_t before = rings.back().size();
    for (Vec point; numbers >> point.x >> point.y;) rings.back().push_back(point);
    if (before > 0 && rings.back().size() == before) rings.emplace_back();
  }
  return rings;
}

TEST(Polygon, RealOutlinesWeighTheirAreaOrCanBeRepaired) {
  const std::filesystem::path folder = "../shared/data/polygons";
  if (!exists(folder)) GTEST_SKIP() << folder << " is absent";
  Random random(5);
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    if (!entry.is_regular_file()) continue;
    SCOPED_TRACE(entry.path());
    const std::vector<Ring> rings = read_rings(entry.path());
    const std::span<const Ring> holes = std::span(rings).subspan(1);
    double area = area_of(rings[0]);
    for (const Ring& hole : holes) area -= area_of(hole);
    if (const Result<Shape> shape = Shape::polygon(rings[0], holes)) {
      // Points may move by the last place of the largest coordinate.
      const Aabb box = ShapeData::of(*shape)->core_bounds;
      const float last_place = max_coordinate(max(abs(box.min), abs(box.max))) * 0x1p-23f;
      EXPECT_NEAR(shape->volume(), area, 8 * length(box.half()) * last_place + 1e-6 * area);
    } else {
      expect_fault(shape, " at (");
    }
    const Shape repaired = *Shape::polygon(rings[0], holes, {.repair = true});
    const Aabb box = ShapeData::of(repaired)->core_bounds;
    for (int i = 0; i < 50; ++i) {
      const Vec point = box.center() + random.vec(1) * box.half();
      const auto holds = [&](const Ring& ring) { return winding_of(ring, point) != 0; };
      EXPECT_EQ(parts_at(repaired, point), holds(rings[0]) && std::ranges::none_of(holes, holds) ? 1 : 0);
    }
  }
}

}  // namespace
}  // namespace tumble::core::in2d
