// Rays, distances, casts and sweeps between bare geometries, against brute force and closed forms.
#include <gtest/gtest.h>

#include "geometry/casts/cast.hpp"
#include "geometry/casts/ray.hpp"
#include "geometry/distance/distance.hpp"
#include "geometry/surfaces/facet_pack.hpp"
#include "support/specimens.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

constexpr int all_kinds = convex_kinds + 2;

Shape specimen(Random& random, int kind) {
  if (kind < convex_kinds) return convex_specimen(random, kind);
  if (kind == convex_kinds) return Shape::hollow_box(Vec::all(0.8f) + random.vec(0.3f));
  std::vector<nd::ShapePart<dim>> parts;
  for (int i = 0; i < 3; ++i) parts.push_back({convex_specimen(random, i + 1), {random.vec(0.4f), random.rotation()}});
  return *Shape::compound(parts);
}

Pose random_pose(Random& random, float reach) { return {Position{} + random.vec(reach), random.rotation()}; }

float distance_between(const Shape& a, const Pose& pose_a, const Shape& b, const Pose& pose_b) {
  return find_closest(geometry_of(a), pose_a, geometry_of(b), pose_b)->distance;
}

float distance_to(const Shape& shape, const Pose& pose, const Position& point) {
  return find_closest(geometry_of(shape), pose, point)->distance;
}

TEST(Distance, OfConvexShapesIsTheBestSeparationAndHasItsPointsOnTheSurfaces) {
  Random random(1);
  for (int trial = 0; trial < 12 * convex_kinds * convex_kinds; ++trial) {
    const Shape a = specimen(random, trial % convex_kinds), b = specimen(random, trial / convex_kinds % convex_kinds);
    const Pose pose_a = random_pose(random, 1), pose_b = random_pose(random, 1.5f);
    const Solid solid_a(a, pose_a), solid_b(b, pose_b);
    const Closest closest = *find_closest(geometry_of(a), pose_a, geometry_of(b), pose_b);
    EXPECT_NEAR(closest.distance, separation(solid_a, solid_b, closest.normal), 1e-4f) << trial;
    EXPECT_EQ(overlaps(geometry_of(a), pose_a, geometry_of(b), pose_b), closest.distance <= 0) << trial;
    const float best = searched_separation(solid_a, solid_b, closest.normal, random);
    EXPECT_GE(closest.distance, best > 0 ? best - 1e-4f : 1.25f * best - 1e-4f) << trial;
    if (closest.distance < 0) continue;
    EXPECT_NEAR(distance_to(a, pose_a, closest.point_a), 0, 1e-3f) << trial;
    EXPECT_NEAR(distance_to(b, pose_b, closest.point_b), 0, 1e-3f) << trial;
    EXPECT_FALSE(find_closest(geometry_of(a), pose_a, geometry_of(b), pose_b, closest.distance - 1e-3f)) << trial;
  }
}

TEST(Distance, OfCompoundsIsTheLeastOfTheirParts) {
  Random random(2);
  for (int trial = 0; trial < 60; ++trial) {
    const Shape a = specimen(random, all_kinds - 1), b = specimen(random, all_kinds - 1);
    const Pose pose_a = random_pose(random, 1), pose_b = random_pose(random, 3);
    float least = infinity;
    for (const auto& [part_a, at_a] : a.parts()) {
      for (const auto& [part_b, at_b] : b.parts()) {
        least = min(least, distance_between(part_a, pose_a * at_a, part_b, pose_b * at_b));
      }
    }
    EXPECT_NEAR(distance_between(a, pose_a, b, pose_b), least, 1e-3f) << trial;
  }
}

TEST(Distance, ToAHollowBoxIsToItsWallsAndUnderAHeightfieldIsNegative) {
  Random random(3);
  const Shape hollow = Shape::hollow_box(Vec::all(2)), solid = Shape::box(Vec::all(2));
  for (int trial = 0; trial < 200; ++trial) {
    const Pose pose = random_pose(random, 1);
    const Position point = Position{} + random.vec(2);
    EXPECT_NEAR(distance_to(hollow, pose, point), abs(distance_to(solid, pose, point)), 1e-5f);
  }
  EXPECT_NEAR(distance_to(flat_field(8), {}, at(1.3f, -7, 2).position), -7, 1e-5f);
  EXPECT_NEAR(distance_between(solid, at(2, -7, 2), flat_field(8), {}), -8, 1e-5f);
  // A heightfield is solid only as deep as it is wide, where its box in the broad phase ends.
  EXPECT_GT(distance_to(flat_field(4), {}, at(1.3f, -7, 2).position), 0);
  EXPECT_NEAR(distance_between(hollow, at(2, 3, 2), Shape::plane(), {}), 2, 1e-5f);
  EXPECT_FALSE(find_closest(geometry_of(Shape::plane()), {}, geometry_of(flat_field(4)), {}));
}

TEST(Ray, StopsWhereMarchingByTheDistanceDoes) {
  Random random(4);
  int hits = 0;
  for (int trial = 0; trial < 150 * all_kinds; ++trial) {
    const Shape shape = specimen(random, trial % all_kinds);
    const Pose pose = random_pose(random, 0.3f);
    const Position origin = Position{} + random.direction() * 3;
    const Vec direction = normalized(Position{} + random.vec(0.6f) - origin);
    float marched = 0, left = 1;
    for (int i = 0; i < 500 && marched < 8 && left > 1e-6f; ++i) {
      left = distance_to(shape, pose, origin + direction * marched);
      marched += left;
    }
    const std::optional<RayResult> hit = cast_ray(geometry_of(shape), pose, {origin, direction});
    if (marched < 8 && left > 1e-6f) continue;  // Still creeping along a face.
    ASSERT_EQ(hit.has_value(), marched < 8) << trial;
    if (!hit) continue;
    ++hits;
    EXPECT_NEAR(hit->distance, marched, 2e-3f) << trial;
    const Position lifted = origin + direction * hit->distance + hit->normal * 1e-3f;
    const Closest below = *find_closest(geometry_of(shape), pose, lifted);
    EXPECT_TRUE(below.part_a != hit->part || abs(below.distance - 1e-3f) < 1e-4f) << trial;
    EXPECT_FALSE(cast_ray(geometry_of(shape), pose, {origin, direction, hit->distance - 1e-3f})) << trial;
  }
  EXPECT_GT(hits, 300);
}

TEST(Ray, FromInsideASolidHitsAtOnceUnlessSkipped) {
  Random random(5);
  std::vector<Shape> solids{Shape::plane(), flat_field(4), *Shape::compound({{Shape::ball(1), {vec(0.5f, 0)}}})};
  for (int kind = 0; kind < convex_kinds; ++kind) solids.push_back(specimen(random, kind));
  for (const Shape& solid : solids) {
    const Position origin = Position{} + solid.mass_properties().local_center_of_mass + vec(0.01f, -0.01f, 0.01f);
    RayInput ray{origin, random.direction()};
    const std::optional<RayResult> hit = cast_ray(geometry_of(solid), {}, ray);
    EXPECT_TRUE(hit && hit->inside && hit->distance == 0);
    ray.skip_inside = true;
    EXPECT_FALSE(cast_ray(geometry_of(solid), {}, ray));
    EXPECT_FALSE(cast_ray(geometry_of(solid), {}, {origin, Vec{}}));
    EXPECT_FALSE(cast_ray(geometry_of(solid), {}, {origin, vec(0, 1), 0}));
  }
}

TEST(Ray, NeverSlipsBetweenFacets) {
  Random random(6);
  for (const Shape& floor : {flat_field(8), ground(8, flat, false, vec(4, 0, 4))}) {
    for (int i = 0; i < 15 * 15 * 9; ++i) {
      const auto place = [](int half_cell, int nudge) {
        const float exactly = 0.5f * float(half_cell + 1);
        return std::nextafter(exactly, exactly + float(nudge - 1));
      };
      const Position target = at(place(i % 15, i / 225 % 3), 0, place(i / 15 % 15, i / 675)).position;
      for (const Vec& direction : {vec(0, -1), normalized(random.vec(1) * vec(1, 0, 1) - vec(0, 1))}) {
        const std::optional<RayResult> hit = cast_ray(geometry_of(floor), {}, {target - direction * 4, direction});
        ASSERT_TRUE(hit) << i;
        EXPECT_NEAR(hit->distance, 4, 1e-5f);
      }
    }
  }
}

TEST(Ray, ThePackScreenKeepsEachFacetWhoseBorderIsHitAndFewOthers) {
  Random random(11);
  int others = 0;
  constexpr int rounds = 20000;
  for (int round = 0; round < rounds; ++round) {
    const float size = round % 2 == 0 ? 1 : 0.01f, range = round % 3 == 0 ? 3000 : 3;
    const Vec center = random.vec(round % 5 == 0 ? 5000 : 1);
    FacetPack pack{};
    for (int i = 0; i < dim * dim * tree_arity; ++i) {
      pack.coordinates[i % dim][i / dim % dim][i / dim / dim] = center[i % dim] + random.between(-size, size);
    }
    const int lane = round % 7;
    const VecOf<double> a = cast<double>(pack.corners(lane)[0]), b = cast<double>(pack.corners(lane)[1]);
    const VecOf<double> direction = normalized(cast<double>(random.direction()));
    const VecOf<double> origin = a + (b - a) * (random.below(3) / 2.0) - direction * double(range);
    const uint32_t kept = PackScreen(cast<float>(origin), cast<float>(direction)).may_cross(pack);
    ASSERT_TRUE(kept >> lane & 1) << round;
    others += int(kept >> 7);
  }
  EXPECT_LT(others, rounds * 3 / 4);
}

TEST(Ray, HitsBackFacesAsAsked) {
  const auto hits = [](bool one_sided, BackFaces back_faces) {
    const RayInput ray{at(0.2f, -1, 0.1f).position, vec(0, 1), infinity, back_faces};
    return cast_ray(geometry_of(ground(2, flat, one_sided)), {}, ray).has_value();
  };
  EXPECT_TRUE(hits(false, BackFaces::IfTwoSided));
  EXPECT_FALSE(hits(true, BackFaces::IfTwoSided));
  EXPECT_TRUE(hits(true, BackFaces::Always));
  EXPECT_FALSE(hits(false, BackFaces::Never));
}

TEST(Cast, StopsAtTheFirstTouch) {
  Random random(7);
  int hits = 0;
  for (int trial = 0; trial < 5 * all_kinds * all_kinds; ++trial) {
    const Shape a = specimen(random, trial % all_kinds), b = specimen(random, trial / all_kinds % all_kinds);
    const Pose pose_a = random_pose(random, 0.3f), start{Position{} + random.direction() * 4, random.rotation()};
    const Vec direction = normalized(Position{} + random.vec(1.2f) - start.position);
    const float target = trial % 2 == 0 ? 0 : 0.01f;
    const auto left_after = [&](float distance) {
      return distance_between(a, pose_a, b, {start.position + direction * distance, start.rotation}) - target;
    };
    const auto hit = cast_shape(geometry_of(a), pose_a, geometry_of(b), start, {direction, infinity, target});
    for (float distance = 0; distance < (hit ? hit->when - 0.01f : 8); distance += max(left_after(distance), 0.02f)) {
      ASSERT_GT(left_after(distance), -1e-4f) << trial;
    }
    if (!hit) continue;
    ++hits;
    EXPECT_NEAR(left_after(hit->when), 0, 1e-4f) << trial;
    EXPECT_NEAR(distance_to(a, pose_a, hit->point), 0, 1e-3f) << trial;
    EXPECT_LT(dot(hit->normal, direction), 1e-3f) << trial;
  }
  EXPECT_GT(hits, 100);
}

TEST(Cast, FollowsTheRuleForShapesThatStartInTouch) {
  const Shape ball = Shape::ball(0.5f);
  const auto hits = [&](const Vec& direction, StartRule start) {
    return cast_shape(geometry_of(Shape::plane()), {}, geometry_of(ball), at(0, 0.49f), {direction, 5, 0, start});
  };
  EXPECT_TRUE(hits(vec(0, 1), StartRule::Hit)->at_start);
  EXPECT_FALSE(hits(vec(0, -1), StartRule::Skip));
  EXPECT_TRUE(hits(vec(0, -1), StartRule::HitIfClosing));
  EXPECT_FALSE(hits(vec(1, 0), StartRule::HitIfClosing));
}

TEST(Sweep, StopsAtTheFirstTouchOfShapesThatTurn) {
  Random random(8);
  int hits = 0;
  for (int trial = 0; trial < 3 * all_kinds * all_kinds; ++trial) {
    const Shape a = specimen(random, trial % all_kinds), b = specimen(random, trial / all_kinds % all_kinds);
    const Vec start = random.direction() * 4;
    const Sweep sweep_a{random_pose(random, 0.3f), random.vec(0.2f), random.vec(0.5f),
                        random.angular(float(trial % 2))};
    const Sweep sweep_b{
        {Position{} + start, random.rotation()}, random.vec(0.2f), (random.vec(1) - start) * 2, random.angular(3)};
    const auto distance_at = [&](float time) {
      return distance_between(a, sweep_a.pose_at(time), b, sweep_b.pose_at(time));
    };
    const auto hit =
        time_of_impact(geometry_of(a), sweep_a, geometry_of(b), sweep_b, {.target = 0.005f, .graze = 0.002f});
    for (float time = 0; time < (hit ? hit->when : 1); time += 0.01f) ASSERT_GT(distance_at(time), -0.003f) << trial;
    if (!hit) continue;
    ++hits;
    EXPECT_LT(distance_at(hit->when), 0.0055f) << trial;
    EXPECT_NEAR(hit->separation, 0.005f, 5e-4f) << trial;
    EXPECT_NEAR(distance_to(a, sweep_a.pose_at(hit->when), hit->point), 0, 8e-3f) << trial;
  }
  EXPECT_GT(hits, 60);
}

TEST(Sweep, ABodyOnAFloorIsNeitherStalledNorLetThrough) {
  const Shape tile = Shape::box(vec(4, 1, 16));
  const Shape tiles = *Shape::compound({{tile, {vec(1, -0.5f)}}, {tile, {vec(5, -0.5f)}}});
  for (const Shape& floor : {Shape::plane(), flat_field(8), ground(16, flat), tiles}) {
    for (const Shape& body : {Shape::box(Vec::all(0.8f)), Shape::ball(0.4f), Shape::capsule(0.2f, 0.4f)}) {
      const Angular spin = cross(vec(0, 0, 1), vec(1, 0)) * 2.0f;
      const auto sweep = [&](const Vec& translation) {
        const Sweep moving{at(1, 0.3997f, 2.2f), {}, translation, spin};
        return time_of_impact(geometry_of(floor), {}, geometry_of(body), moving, {.target = 0.005f});
      };
      EXPECT_FALSE(sweep(vec(5, -0.003f)));
      const std::optional<Impact> dive = sweep(vec(5, -3));
      ASSERT_TRUE(dive);
      EXPECT_GT(dive->when, 0);
      EXPECT_LT(3 * dive->when, 0.11f);
    }
  }
}

}  // namespace
}  // namespace tumble::core::TUMBLE_DIM
