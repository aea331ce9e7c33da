// Hulls that are hardly thicker than rounding.
#include <gtest/gtest.h>

#include "support/random.hpp"
#include "tumble/shape_query.hpp"

namespace tumble::core::in3d {
namespace {

using Shape = nd::Shape<3>;

TEST(ThinHull, KeepsItsRim) {
  Random random(1);
  int made = 0;
  for (int round = 0; round < 400; ++round) {
    const Rotation tilt = random.rotation();
    const Vec size{1, random.between(1e-6f, 8e-6f), 1};
    std::vector<Vec> points(24);
    for (Vec& point : points) point = tilt * (random.vec(1) * size);
    const Result<Shape> hull = Shape::convex(points);
    if (!hull) continue;
    ++made;
    for (const Vec& point : points) ASSERT_TRUE(nd::overlaps(*hull, {}, Position{} + point, 2e-3f)) << round;
  }
  EXPECT_GT(made, 100);
}

}  // namespace
}  // namespace tumble::core::in3d
