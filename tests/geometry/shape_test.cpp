#include <gtest/gtest.h>

#include <unordered_set>

#include "geometry/primitives/mass.hpp"
#include "geometry/primitives/shape_bounds.hpp"
#include "support/random.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

Vec vec(float x, float y, float z) {
  Vec v{x, y};
  if (dim == 3) v[dim - 1] = z;
  return v;
}

[[maybe_unused]] float moment_about(float inertia, const Vec& /*axis*/) { return inertia; }
template <class T>
float moment_about(const nd::Tensor<T>& inertia, const nd::Vec<3, T>& axis) {
  return dot(axis, inertia * axis);
}

void expect_alike(const MassProperties& a, const MassProperties& b, float tolerance) {
  EXPECT_NEAR(a.mass / b.mass, 1, tolerance);
  EXPECT_LE(length(a.local_center_of_mass - b.local_center_of_mass), tolerance);
  Random random(9);
  for (int i = 0; i < 8; ++i) {
    const Vec axis = random.direction();
    EXPECT_NEAR(moment_about(a.inertia, axis) / moment_about(b.inertia, axis), 1, tolerance);
  }
}

template <int D = dim>
std::vector<Shape> solids() {
  Random random(1);
  std::vector<Vec> cloud(40);
  for (Vec& point : cloud) point = random.vec(1) + vec(1, 0, 0.5f);
  const std::vector<Vec> simplex(cloud.begin(), cloud.begin() + D + 1);
  std::vector<Shape> shapes{
      Shape::ball(0.7f),          Shape::box(vec(1, 2, 3)), Shape::box(vec(1, 2, 3), 0.3f),
      Shape::capsule(0.4f, 1.5f), *Shape::convex(cloud),    *Shape::convex(simplex, {.rounding = 0.5f})};
  if constexpr (D == 3) shapes.insert(shapes.end(), {nd::Shape<D>::cylinder(0.5f, 2), nd::Shape<D>::cone(0.5f, 2)});
  shapes.push_back(*Shape::compound({{shapes[1], {vec(2, 0, 1), random.rotation()}},
                                     {shapes[3], {vec(0, 3, 0), random.rotation()}},
                                     {shapes[4], {vec(-3, 0, 0), rotation_between(Vec{1, 0}, Vec{0, 1})}}}));
  return shapes;
}

TEST(Shape, ABadSizeIsCarriedAsAnError) {
  EXPECT_EQ(Shape::ball(-1).error(), "ball: radius must be positive, not -1");
  for (const Shape& bad :
       {Shape(), Shape::ball(NAN), Shape::ball(1e20f), Shape::box({1, 0}), Shape::box(Vec::all(1), 0.6f),
        Shape::capsule(1, -1), Shape::particle(0), Shape::segment({}, {}), Shape::hollow_box({}),
        Shape::ball(1).scaled({}), Shape::ball(1).scaled(Vec::all(NAN)), Shape::plane().scaled(Vec::all(-1))}) {
    EXPECT_FALSE(bad);
    EXPECT_EQ(bad.volume(), 0);
    EXPECT_TRUE(bad.points().empty());
    EXPECT_EQ(bad.scaled(Vec::all(2)).error(), bad.error());
    EXPECT_EQ(Shape::compound({{bad}}).error(), "compound: parts[0]: " + bad.error());
  }
  EXPECT_FALSE(Shape::compound({{Shape::plane()}}));
  EXPECT_FALSE(Shape::convex({{0, 0}, {1, 1}, {2, 2}, {3, 3}, {4, 4}}));
}

TEST(Shape, CopiesAreEqualAndLookAlikesAreNot) {
  const Shape ball = Shape::ball(1);
  EXPECT_EQ((std::unordered_set<Shape>{ball, Shape(ball), Shape::ball(1)}.size()), 2U);
}

TEST(Shape, AUnitBoxScaledByTwoHasTheClosedFormMass) {
  const MassProperties mass = Shape::box(Vec::all(1)).scaled(Vec::all(2)).mass_properties();
  EXPECT_FLOAT_EQ(mass.mass, dim == 2 ? 4 : 8);
  EXPECT_FLOAT_EQ(moment_about(mass.inertia, Vec{1, 0}), dim == 2 ? 8.0f / 3 : 16.0f / 3);
}

TEST(Shape, ABoxRoundedRightDownIsABallOrACapsule) {
  expect_alike(Shape::box(Vec::all(2), 1).mass_properties(3), Shape::ball(1).mass_properties(3), 5e-4f);
  expect_alike(Shape::box(vec(2, 5, 2), 1).mass_properties(), Shape::capsule(1, 3).mass_properties(), 5e-4f);
}

TEST(Shape, MassAgreesWithThatOfAHullOverTheSameSurface) {
  for (const Shape& shape : solids()) {
    SCOPED_TRACE(int(shape.type()));
    const Shape hull = shape.scaled(vec(1.0001f, 1, 1));
    expect_alike(hull.mass_properties(), shape.mass_properties(), dim == 2 ? 0.005f : 0.05f);
  }
}

TEST(Shape, ScalingScalesVolumeAndCentre) {
  for (const Shape& shape : solids()) {
    for (const Vec& factors : {vec(-1, 1, 1), vec(2, -2, 2), vec(2, 3, -2), vec(-0.5f, -1, 3)}) {
      const Shape scaled = shape.scaled(factors);
      ASSERT_TRUE(scaled) << scaled.error();
      const bool is_even = abs(factors.x) == abs(factors.y);
      const float growth = abs(factors.x * factors.y * (dim == 2 ? 1 : factors[dim - 1]));
      const float tolerance = is_even ? 1e-5f : 0.03f;
      EXPECT_NEAR(scaled.volume() / shape.volume() / growth, 1, tolerance);
      const MassProperties before = shape.mass_properties(), after = scaled.mass_properties();
      EXPECT_LE(length(after.local_center_of_mass - before.local_center_of_mass * factors), tolerance);
      if (!is_even) continue;
      const Vec axis = vec(1, 2, 3);
      EXPECT_NEAR(moment_about(after.inertia, axis * factors / abs(factors.x)) / moment_about(before.inertia, axis),
                  growth * square(factors.x), 1e-3);
    }
  }
}

TEST(Shape, BoundsAreTightAndTheQuickOnesHoldThem) {
  Random random(2);
  for (const Shape& shape : solids()) {
    const Geometry& geometry = *ShapeData::of(shape);
    for (int i = 0; i < 20; ++i) {
      const Rotation rotation = random.rotation();
      const Aabb tight = tight_bounds_at(geometry, rotation);
      EXPECT_TRUE(contains(grown(bounds_at(geometry, rotation), 1e-5f), tight));
      const Vec center = rotation * geometry.core_bounds.center();
      EXPECT_TRUE(contains(grown({center, center}, geometry.outer_radius + 1e-5f), tight));
      if (i > 1) continue;
      const Aabb sampled =
          tight_bounds_at(*ShapeData::of(Shape::compound({{shape, {{}, rotation}}})->scaled(vec(1.0001f, 1, 1))), {});
      EXPECT_TRUE(contains(grown(tight, 1e-3f), sampled) && contains(grown(sampled, 0.03f), tight));
    }
  }
  const Aabb ground = bounds_at(*ShapeData::of(Shape::plane()), {});
  EXPECT_EQ(ground.max, vec(far_away, 0, far_away));
}

TEST(Shape, TwoHalvesWeighAsTheWholeAndNestingIsFlattened) {
  const LocalPose pose{vec(1, 2, 3), Random(3).rotation()};
  const Shape half = Shape::box(vec(1, 2, 3));
  const Shape pair = *Shape::compound({{half, {{-0.5f, 0}}}, {half, {{0.5f, 0}}}});
  const Shape nested = *Shape::compound({{pair, pose}, {Shape::segment({0, 0}, {1, 1})}});
  EXPECT_EQ(nested.parts().size(), 3U);
  expect_alike(nested.mass_properties(), transformed(Shape::box(vec(2, 2, 3)).mass_properties(), pose), 1e-5f);
  EXPECT_EQ(Shape::compound(nested.parts())->parts()[1].pose, nested.parts()[1].pose);
}

TEST(Shape, MasslessShapesHaveTheInertiaOfAWireOrAShell) {
  const Shape segment = Shape::segment({1, 1}, {1, 4});
  EXPECT_EQ(segment.volume(), 0);
  EXPECT_EQ(segment.points(), (std::vector<Vec>{{1, 1}, {1, 4}}));
  const MassProperties wire = ShapeData::of(segment)->shell;
  EXPECT_EQ(wire.local_center_of_mass, (Vec{1, 2.5f}));
  EXPECT_NEAR(moment_about(wire.inertia, Vec{1, 0}), 9.0 / 12, 1e-4);
  const MassProperties walls = ShapeData::of(Shape::hollow_box(Vec::all(1)))->shell;
  EXPECT_FLOAT_EQ(walls.mass, 1);
  EXPECT_NEAR(moment_about(walls.inertia, Vec{1, 0}), dim == 2 ? 1.0 / 3 : 5.0 / 18, 1e-6);
}

TEST(Shape, AHullIsMadeAgainFromItsPoints) {
  Random random(4);
  for (int i = 0; i < 100; ++i) {
    std::vector<Vec> cloud(300);
    for (Vec& point : cloud) point = random.direction();
    const Shape hull = *Shape::convex(cloud, {.max_vertices = 4 + i});
    EXPECT_EQ(hull.points().size(), size_t(4 + i));
    EXPECT_EQ(Shape::convex(hull.points())->points(), hull.points());
  }
  EXPECT_EQ(Shape::box(Vec::all(1)).edges().size(), dim == 2 ? 4U : 12U);
}

}  // namespace
}  // namespace tumble::core::TUMBLE_DIM
