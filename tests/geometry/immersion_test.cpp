// The submerged parts of shapes, against counting the points of an even scatter.
#include "geometry/immersion/immersion.hpp"

#include <gtest/gtest.h>

#include "geometry/distance/distance.hpp"
#include "support/random.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

template <int D>
std::vector<nd::Shape<D>> solids(Random& random) {
  std::vector<Vec> points;
  for (int i = 0; i < 12; ++i) points.push_back(random.vec(0.6f) + Vec{0.2f, 0});
  Vec size = Vec::all(1);
  size.x = 1.6f;
  std::vector shapes{Shape::ball(0.9f), Shape::box(size), Shape::box(size, 0.1f), Shape::capsule(0.5f, 1),
                     *Shape::convex(points)};
  shapes.push_back(*Shape::compound(
      {{Shape::ball(0.4f), {Vec{0.5f, 0}}}, {Shape::box(size * 0.5f), {Vec{-0.5f, 0}, random.rotation()}}}));
  if constexpr (D == 3)
    shapes.insert(shapes.end(), {nd::Shape<D>::cylinder(0.6f, 1.4f), nd::Shape<D>::cone(0.7f, 1.4f)});
  return shapes;
}

/// Points spread evenly through a shape that lies within 1.1 of its origin.
std::vector<Vec> fill(const Geometry& geometry) {
  // The additive sequence of the generalised golden ratio, which covers a square or a cube most evenly.
  constexpr double first = dim == 2 ? 0.7548776662466927 : 0.8191725133961645;
  constexpr double strides[] = {first, first * first, first * first * first};
  std::vector<Vec> inside;
  for (int i = 0; i < 60000; ++i) {
    Vec point;
    for (int axis = 0; axis < dim; ++axis) point[axis] = float(2.2 * std::fmod(i * strides[axis], 1.0) - 1.1);
    if (find_closest(geometry, {}, to_position(point), 0)) inside.push_back(point);
  }
  return inside;
}

TEST(Immersion, MatchesACountOfPointsForEverySolid) {
  Random random(1);
  for (const Shape& shape : solids<dim>(random)) {
    const Geometry& geometry = *ShapeData::of(shape);
    const std::vector<Vec> points = fill(geometry);
    const float share = shape.volume() / float(points.size()), tolerance = 0.012f * shape.volume();
    for (int round = 0; round < 20; ++round) {
      const LocalPose pose{random.vec(0.3f), round == 0 ? Rotation{} : random.rotation()};
      const Vec up = round == 0 ? Vec{0, 1} : random.direction();
      const float level = random.between(-1.3f, 1.3f);
      Immersion counted;
      for (const Vec& point : points) {
        if (dot(up, pose * point) < level) counted += {share, pose * point * share};
      }
      const Immersion found = immersion(geometry, pose, up, level);
      EXPECT_NEAR(found.volume, counted.volume, tolerance) << int(shape.type());
      EXPECT_LT(length(found.moment - counted.moment), tolerance) << int(shape.type());
    }
  }
}

TEST(Immersion, AShapeWithNoVolumeDisplacesNothing) {
  EXPECT_EQ(immersion(*ShapeData::of(Shape::particle()), {}, Vec{0, 1}, 5).volume, 0);
}

}  // namespace
}  // namespace tumble::core::TUMBLE_DIM
