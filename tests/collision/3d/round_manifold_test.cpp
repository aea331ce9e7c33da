// Cylinders and cones are truly round in their contacts.
#include <gtest/gtest.h>

#include "support/contacts.hpp"

namespace tumble::core::in3d {
namespace {

std::vector<Shape> floors() {
  const Shape slab = Shape::box({2, 1, 2});
  return {Shape::plane(), ground(4, flat), *Shape::compound({{slab, {{0, -0.5f, 0}}}})};
}

TEST(RoundManifold, ARollingCylinderIsHeldStraightUnderItsAxis) {
  const Rotation lying = Rotation::from_axis_angle({1, 0, 0}, pi / 2);
  for (const Shape& floor : floors()) {
    for (float angle = 0; angle < 7; angle += 0.13f) {
      const Pose pose{{0.05, 0.399, 0.1}, Rotation::from_axis_angle({0, 0, 1}, angle) * lying};
      const Contacts contacts(floor, Shape::cylinder(0.4f, 0.6f), pose);
      ASSERT_EQ(contacts.manifolds.size(), 1U);
      const Manifold& manifold = contacts.manifolds[0];
      EXPECT_EQ(manifold.normal, vec(0, 1));
      ASSERT_EQ(manifold.count, 2);
      for (int i = 0; i < 2; ++i) {
        EXPECT_LT(length(abs(manifold.points[i].anchor) - vec(0, 0, 0.3f)), 1e-5f);
        EXPECT_NEAR(manifold.points[i].separation, -0.001f, 1e-5f);
      }
    }
  }
}

TEST(RoundManifold, ALyingConeTouchesAtItsTipAndItsRim) {
  const Rotation lying = Rotation::from_axis_angle({1, 0, 0}, pi / 2 + exact::atan2(0.3, 0.4));
  for (const Shape& floor : floors()) {
    for (float angle = 0; angle < 7; angle += 0.13f) {
      const Pose pose{{0.05, 0.119, 0.1}, lying * Rotation::from_axis_angle({0, 1, 0}, angle)};
      const Manifold manifold = Contacts(floor, Shape::cone(0.3f, 0.4f), pose).manifolds.front();
      ASSERT_EQ(manifold.count, 2);
      EXPECT_NEAR(length(manifold.points[0].anchor - manifold.points[1].anchor), 0.5f, 1e-4f);
      EXPECT_NEAR(manifold.points[0].anchor.x, 0, 1e-5f);
      EXPECT_NEAR(manifold.points[1].anchor.x, 0, 1e-5f);
    }
  }
}

TEST(RoundManifold, AnUprightCylinderKeepsFourPointsAroundItsAxis) {
  Random random(6);
  for (const Shape& floor : floors()) {
    const auto manifold_at = [&](const Rotation& tilt) {
      return Contacts(floor, Shape::cylinder(0.4f, 0.6f), {{0.05, 0.2995, 0.1}, tilt}).manifolds.front();
    };
    const Manifold first = manifold_at({});
    ASSERT_EQ(first.count, 4);
    Vec sum;
    for (const Manifold::Point& point : first.points) sum += point.anchor;
    // On a mesh the points are chosen from those of several triangles.
    EXPECT_LT(length(sum * vec(1, 0, 1)) / 4, floor.type() == ShapeType::Mesh ? 0.02f : 1e-5f);
    for (int trial = 0; trial < 20; ++trial) {
      const Manifold next = manifold_at(Rotation::from_angle(random.angular(2e-4f)));
      ASSERT_EQ(next.count, 4);
      for (int i = 0; i < 4; ++i) EXPECT_LT(length(next.points[i].anchor - first.points[i].anchor), 1e-3f);
    }
  }
}

TEST(RoundManifold, ParallelCapsulesAndCylindersTouchAtBothEnds) {
  for (const Shape& shape : {Shape::capsule(0.2f, 1), Shape::cylinder(0.2f, 1)}) {
    const Manifold manifold = Contacts(shape, shape, at(0.399f, 0.3f)).manifolds.front();
    ASSERT_EQ(manifold.count, 2);
    EXPECT_NEAR(abs(manifold.points[0].anchor.y - manifold.points[1].anchor.y), 0.7f, 1e-3f);
  }
}

}  // namespace
}  // namespace tumble::core::in3d
