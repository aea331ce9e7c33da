// Manifolds of shapes that stand still, against brute force.
#include <gtest/gtest.h>

#include "geometry/distance/distance.hpp"
#include "geometry/distance/support.hpp"
#include "support/contacts.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

/// A random pose at which b is about `gap` from a, judged by brute force alone.
Pose pose_near(const Shape& a, const Shape& b, float gap, Random& random) {
  Vec axis = random.direction();
  Pose pose{Position{} + axis * 2.5f, random.rotation()};
  if (random.below(4) == 0) pose.rotation = Rotation::from_angle(random.angular(0.02f) * float(random.below(2)));
  const Solid solid_a(a, {});
  for (int i = 0; i < 4; ++i) {
    pose.position = pose.position - axis * (searched_separation(solid_a, Solid(b, pose), axis, random) - gap);
  }
  return pose;
}

float depth_in(const Shape& shape, const Pose& pose, const Position& point) {
  return -find_closest(geometry_of(shape), pose, point)->distance;
}

/// Whether an axis of either shape, over 40 degrees from the normal, all but separates them: they are corner to corner.
bool pass_along_an_axis(const Solid& a, const Solid& b, const Rotation& rotation_b, const Vec& normal) {
  for (int i = 0; i < dim; ++i) {
    const Vec own = unit_axis(i);
    for (const Vec& axis : {own, -own, rotation_b * own, rotation_b * -own}) {
      if (dot(axis, normal) < 0.76f && separation(a, b, axis) > -test_slop) return true;
    }
  }
  return false;
}

TEST(Manifold, EveryConvexPairHasTheBestNormalAndPointsOnBothSurfaces) {
  Random random(1);
  int touching = 0;
  for (int trial = 0; trial < 12 * convex_kinds * convex_kinds; ++trial) {
    const int kind_a = trial % convex_kinds, kind_b = trial / convex_kinds % convex_kinds;
    SCOPED_TRACE(testing::Message() << "trial " << trial << ", kinds " << kind_a << " and " << kind_b);
    const Shape a = convex_specimen(random, kind_a), b = convex_specimen(random, kind_b);
    const Pose pose = pose_near(a, b, random.between(-0.03f, 0.02f), random);
    const Solid solid_a(a, {}), solid_b(b, pose);
    const Contacts contacts(a, b, pose, {}, trial % 3 == 0 ? random.direction() : Vec{});
    if (contacts.manifolds.empty()) {
      const Closest closest = *find_closest(geometry_of(a), {}, geometry_of(b), pose);
      const bool at_corners = pass_along_an_axis(solid_a, solid_b, pose.rotation, closest.normal);
      EXPECT_GT(separation(solid_a, solid_b, closest.normal), at_corners ? -test_slop : test_margin - 1e-3f);
      EXPECT_LE(contacts.apart, closest.distance + 1e-4f);
      continue;
    }
    ++touching;
    ASSERT_EQ(contacts.manifolds.size(), 1U);
    const Manifold& manifold = contacts.manifolds[0];
    EXPECT_NEAR(length(manifold.normal), 1, 1e-5f);
    // A normal that is snapped to a face is up to half a degree off, and sharp boxes apart are judged by axes alone.
    const float along = separation(solid_a, solid_b, manifold.normal);
    const float best = searched_separation(solid_a, solid_b, manifold.normal, random);
    EXPECT_GE(contacts.least, along - 1e-4f);
    // Of a shallow overlap only the way out that is shortest nearby is promised.
    const float shallow = -0.1f * min(geometry_of(a).inner_radius, geometry_of(b).inner_radius);
    const float promised = best < 0 ? min(1.25f * best, shallow) : kind_a == 2 && kind_b == 2 ? 0 : best;
    EXPECT_GE(contacts.least, promised - 1e-3f);
    EXPECT_LE(contacts.least, along + (manifold.on_face ? 0.01f : 6e-4f));
    for (int i = 0; i < manifold.count; ++i) {
      const auto& [anchor, apart] = manifold.points[i];
      const Position on_b = pose.position + (anchor - manifold.normal * manifold.radius);
      EXPECT_LE(apart, test_margin + 1e-5f);
      EXPECT_GE(depth_in(b, pose, on_b), -2e-3f);
      EXPECT_GE(depth_in(a, {}, on_b - manifold.normal * apart), -5e-3f);
    }
  }
  EXPECT_GT(touching, 8 * convex_kinds * convex_kinds);
}

/// The best of every axis that can separate two polytopes.
float exhaustive_separation(const Shape& a, const Shape& b, const Pose& pose) {
  const Solid solid_a(a, {}), solid_b(b, pose);
  std::vector<Vec> edges;
  for (const auto& [from, to] : a.edges()) edges.push_back(solid_a.points[to] - solid_a.points[from]);
  for (const auto& [from, to] : b.edges()) edges.push_back(solid_b.points[to] - solid_b.points[from]);
  float best = -infinity;
  const auto consider = [&](const Vec& axis) {
    if (length(axis) < 1e-4f) return;
    best =
        max(best, max(separation(solid_a, solid_b, normalized(axis)), separation(solid_a, solid_b, -normalized(axis))));
  };
  for (size_t i = 0; i < edges.size(); ++i) {
#if TUMBLE_DIMENSIONS == 2
    consider(perpendicular(edges[i]));
#else
    for (size_t k = 0; k < i; ++k) consider(cross(edges[i], edges[k]));
#endif
  }
  return best;
}

TEST(Manifold, OverlapOfPolytopesIsThatOfTheBestSeparatingAxis) {
  Random random(2);
  for (int trial = 0; trial < (dim == 2 ? 400 : 60); ++trial) {
    const Shape a = convex_specimen(random, 2 + trial % 2), b = convex_specimen(random, 2 + trial / 2 % 2);
    const bool deep = trial % 5 == 0;
    const Pose pose = pose_near(a, b, deep ? -0.2f : -0.01f, random);
    const float expected = exhaustive_separation(a, b, pose);
    if (expected > 0) continue;
    EXPECT_NEAR(Contacts(a, b, pose).least, expected, deep ? 0.2f * -expected : 6e-4f) << trial;
  }
}

TEST(Manifold, CoincidentShapesGetAUnitNormalAndADepth) {
  Random random(3);
  for (int trial = 0; trial < 2 * convex_kinds * convex_kinds; ++trial) {
    const Shape a = convex_specimen(random, trial % convex_kinds);
    const Shape b = trial % 9 == 0 ? a : convex_specimen(random, trial / convex_kinds % convex_kinds);
    const Pose pose{{}, trial < convex_kinds * convex_kinds ? Rotation{} : random.rotation()};
    const Contacts contacts(a, b, pose);
    if (contacts.manifolds.empty()) {
      EXPECT_GT(find_closest(geometry_of(a), {}, geometry_of(b), pose)->distance, 0) << trial;
      continue;
    }
    EXPECT_NEAR(length(contacts.normal), 1, 1e-5f) << trial;
    EXPECT_NEAR(contacts.least, separation(Solid(a, {}), Solid(b, pose), contacts.normal), 0.01f) << trial;
  }
}

struct Upright {
  Shape shape;
  float half_height;
};

std::vector<Upright> upright_shapes() {
  const Shape slab = Shape::box(vec(0.3f, 0.6f, 0.8f));
  std::vector<Upright> shapes{
      {Shape::particle(), 0},
      {Shape::ball(0.3f), 0.3f},
      {Shape::box(vec(0.8f, 0.6f, 0.8f)), 0.3f},
      {Shape::capsule(0.1f, 0.4f), 0.3f},
      {*Shape::convex(slab.points()), 0.3f},
      {Shape::segment(vec(-0.5f, 0), vec(0.5f, 0)), 0},
      {Shape::hollow_box(vec(1, 0.6f, 1)), 0.3f},
      {*Shape::compound({{slab, {vec(-0.15f, 0)}}, {slab, {vec(0.15f, 0)}}}), 0.3f},
  };
#if TUMBLE_DIMENSIONS == 3
  shapes.push_back({Shape::cylinder(0.4f, 0.6f), 0.3f});
  shapes.push_back({Shape::cone(0.4f, 0.6f), 0.3f});
#endif
  return shapes;
}

/// Drops `upper` straight down under gravity, taking from each step what its contacts forbid.
float resting_height(const Shape& lower, const Shape& upper, Pose pose, bool upper_is_a) {
  float fall = 0;
  for (int step = 0; step < 40; ++step) {
    fall += 0.0027f;
    const Contacts contacts = upper_is_a ? Contacts(upper, lower, relative_pose(pose, Pose{}), vec(0, fall))
                                         : Contacts(lower, upper, pose, vec(0, -fall));
    for (const Manifold& manifold : contacts.manifolds) {
      const float up = upper_is_a ? -manifold.normal.y : manifold.normal.y;
      for (int i = 0; i < manifold.count && up > 0.01f; ++i) {
        fall = min(fall, max(manifold.points[i].separation, 0.0f) / up);
      }
    }
    pose.position.y -= fall;
  }
  return float(pose.position.y);
}

TEST(Manifold, EveryShapeRestsOnEveryOtherInEitherOrder) {
  const std::vector<Upright> uppers = upright_shapes();
  std::vector<Upright> lowers = uppers;
  for (const Shape& floor : {Shape::plane(), flat_field(4), ground(4, flat)}) lowers.push_back({floor, 0});
  for (size_t i = 0; i < lowers.size(); ++i) {
    for (size_t k = 0; k < uppers.size(); ++k) {
      const float height = lowers[i].half_height + uppers[k].half_height;
      const float aside = lowers[i].shape.type() == ShapeType::Heightfield ? 2.3f : 0;
      for (const bool upper_is_a : {false, true}) {
        const Pose start = at(aside, height + 0.37f, aside);
        EXPECT_NEAR(resting_height(lowers[i].shape, uppers[k].shape, start, upper_is_a), height, 0.015f)
            << k << " on " << i << (upper_is_a ? ", reversed" : "");
      }
    }
  }
}

TEST(Manifold, ABoxOnAnyFloorStandsOnItsCorners) {
  const Shape tile = Shape::box(vec(2, 1, 8)), box = Shape::box(Vec::all(0.8f));
  const Shape tiles = *Shape::compound({{tile, {vec(0, -0.5f)}}, {tile, {vec(2, -0.5f)}}});
  for (const Shape& floor : {Shape::plane(), flat_field(4), ground(6, flat), tiles}) {
    const Contacts contacts(floor, box, at(1.1f, 0.399f, 1.2f));
    ASSERT_EQ(contacts.manifolds.size(), 1U);
    const Manifold& manifold = contacts.manifolds[0];
    EXPECT_EQ(manifold.normal, vec(0, 1));
    ASSERT_EQ(manifold.count, max_points);
    for (const Manifold::Point& point : manifold.points) {
      EXPECT_NEAR(point.separation, -0.001f, 1e-6f);
      EXPECT_LT(length(abs(point.anchor) - Vec::all(0.4f)), 1e-5f);
    }
  }
}

TEST(Manifold, KeepsItsPrecisionFarFromTheOriginOfA) {
  const Shape box = Shape::box(Vec::all(1));
  const auto depth = [&](const Shape& floor, double x, double y) {
    Pose pose = at(0, 0, 0.3f);
    pose.position.x = x;
    pose.position.y = y;
    return -Contacts(floor, box, pose).least;
  };
  EXPECT_NEAR(depth(Shape::plane(), 1e6, 0.4999), 1e-4f, 1e-6f);
  EXPECT_NEAR(depth(Shape::box(vec(4000, 2, 4000)), 1999.9, 1.4999), 1e-4f, 1e-6f);
  EXPECT_NEAR(depth(Shape::box(vec(4000, 2, 4000)), 2000.4999, 0.9), 1e-4f, 1e-6f);
  EXPECT_NEAR(depth(ground(4, flat, false, vec(7000, 7000)), 7000.2, 7000.4999), 1e-4f, 1e-6f);
}

TEST(Manifold, OnHillsTheDeepestPointIsAtTheTrueDistance) {
  Random random(4);
  const Shape terrain = ground(8, hills);
  for (int trial = 0; trial < 60 * convex_kinds; ++trial) {
    const Shape b = convex_specimen(random, trial % convex_kinds);
    Pose pose{Position{} + random.vec(2) * vec(1, 0, 1) + vec(0, 2), random.rotation()};
    const float gap = random.between(-0.002f, 0.015f);
    float distance = 0;
    for (int i = 0; i < 12; ++i) {
      pose.position.y -= i == 0 ? 0 : distance - gap;
      distance = find_closest(geometry_of(terrain), {}, geometry_of(b), pose)->distance;
    }
    const Contacts contacts(terrain, b, pose);
    EXPECT_NEAR(contacts.least, distance, 1e-3f) << trial;
    for (const Manifold& manifold : contacts.manifolds) EXPECT_GT(manifold.normal.y, 0.7f) << trial;
  }
}

TEST(Manifold, SurfacesBlockFromTheSidesThatTheyShould) {
  const Shape ball = Shape::ball(0.3f);
  EXPECT_EQ(Contacts(ground(4, flat), ball, at(0.3f, -0.29f, 0.1f)).normal, vec(0, -1));
  EXPECT_TRUE(Contacts(ground(4, flat, true), ball, at(0.3f, -0.29f, 0.1f)).manifolds.empty());
  EXPECT_EQ(Contacts(ground(4, flat, true), ball, at(0.3f, 0.29f, 0.1f)).normal, vec(0, 1));
  const Contacts buried(flat_field(4), ball, at(2, -50, 2));
  EXPECT_EQ(buried.normal, vec(0, 1));
  EXPECT_NEAR(buried.least, -50.3f, 1e-4f);
}

TEST(Manifold, FacetsOfDifferentMaterialsAreNotMerged) {
#if TUMBLE_DIMENSIONS == 2
  const Shape floor = *Shape::heightfield({0, 0, 0}, {.materials = {0, 1}});
#else
  const Shape floor = *Shape::heightfield({0, 0, 0, 0, 0, 0}, {.columns = 3, .materials = {0, 1}});
#endif
  EXPECT_EQ(Contacts(floor, Shape::box(Vec::all(0.5f)), at(1, 0.25f, 0.5f)).manifolds.size(), 2U);
}

}  // namespace
}  // namespace tumble::core::TUMBLE_DIM
