// Manifolds of shapes in motion: a miss is a miss, a seam is a floor, and a hit is a hit.
#include <gtest/gtest.h>

#include "geometry/casts/cast.hpp"
#include "support/contacts.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

TEST(Ghost, ABallThatClearsACornerFliesOn) {
  const Shape ball = Shape::ball(0.015f), box = Shape::box(Vec::all(1));
  for (const Shape& block : {box, *Shape::convex(box.points()), Shape::hollow_box(Vec::all(1))}) {
    for (float x = -0.6f; x < -0.45f; x += 0.003f) {
      EXPECT_EQ(Contacts(block, ball, at(x, 0.517f), vec(0.05f, 0)).resistance(vec(0.05f, 0)), 0) << x;
    }
    EXPECT_NEAR(Contacts(block, ball, at(-0.535f, 0), vec(0.05f, 0)).resistance(vec(0.05f, 0)), 0.03f, 1e-4f);
  }
}

TEST(Ghost, AnyMotionIsStoppedIfItHitsAndFreeIfItMisses) {
  Random random(5);
  int hits = 0, misses = 0;
  for (int trial = 0; trial < 60 * convex_kinds * (convex_kinds + 1); ++trial) {
    const int kind_a = trial % (convex_kinds + 1);
    const Shape a = kind_a == convex_kinds ? Shape::hollow_box(Vec::all(1)) : convex_specimen(random, kind_a);
    const Shape b = convex_specimen(random, trial / (convex_kinds + 1) % convex_kinds);
    const Vec start = random.direction() * 2.5f, motion = (random.vec(1) - start) * random.between(0.5f, 4);
    const Pose pose{Position{} + start, random.rotation()};
    const auto cast_to = [&](float target) {
      return cast_shape(geometry_of(a), {}, geometry_of(b), pose, {normalized(motion), length(motion), target});
    };
    const Contacts contacts(a, b, pose, motion);
    if (!cast_to(1e-3f)) {
      ++misses;
      EXPECT_LT(contacts.resistance(motion), 1e-4f) << trial;
    } else if (const std::optional<Impact> touch = cast_to(0); touch && cast_to(-2 * test_slop)) {
      ++hits;
      const Vec to_touch = normalized(motion) * touch->when;
      EXPECT_LT(contacts.resistance(to_touch), test_slop) << trial;
      EXPECT_GT(contacts.resistance(motion), 0) << trial;
      EXPECT_GT(contacts.resistance(to_touch + normalized(motion) * 0.1f), 0) << trial;
    }
  }
  EXPECT_GT(hits, 200);
  EXPECT_GT(misses, 200);
}

TEST(Ghost, NoShotAtHillsGetsPastItsFirstTouch) {
  Random random(9);
  const Shape terrain = ground(12, hills);
  for (int trial = 0; trial < 500 * convex_kinds; ++trial) {
    const Shape b = convex_specimen(random, trial % convex_kinds);
    const Vec direction = normalized(random.vec(0.8f) * vec(1, 0, 1) - vec(0, 1));
    Pose pose{Position{} + random.vec(2) * vec(1, 0, 1) + vec(0, 2.5f), random.rotation()};
    const float before = trial % 3 == 0 ? 0.01f : random.between(0, 0.5f);
    const Impact touch = cast_shape(geometry_of(terrain), {}, geometry_of(b), pose, {direction}).value();
    pose.position = pose.position + direction * (touch.when - before);
    const Contacts contacts(terrain, b, pose, direction * (before + 0.05f));
    // A graze may take up to three slops.
    EXPECT_LT(contacts.resistance(direction * before), 3 * test_slop) << trial;
    const float closing = -dot(touch.normal, direction);
    if (0.05f * closing < 2 * test_slop) continue;
    EXPECT_GT(contacts.resistance(direction * (before + test_slop / closing)), 0) << trial;
  }
}

std::vector<Shape> sliders() {
  const Shape box = Shape::box(Vec::all(0.8f));
  std::vector<Shape> shapes{box, Shape::ball(0.4f), Shape::capsule(0.2f, 0.4f), *Shape::convex(box.points()),
                            Shape::box(Vec::all(0.8f), 0.05f)};
#if TUMBLE_DIMENSIONS == 3
  shapes.push_back(Shape::cylinder(0.3f, 0.8f));
#endif
  return shapes;
}

/// Slides each shape along +X, 0.3 mm deep in a floor whose top is at `top`, and returns the most that holds any back.
float worst_snag(const Shape& floor, float top, float from, float to, float z) {
  float worst = 0;
  for (const Shape& slider : sliders()) {
    for (const float speed : {0.0002f, 0.003f, 0.02f, 0.1f, 0.7f}) {
      for (const float fall : {0.0f, 0.0027f, 0.011f}) {
        Vec last_normal;
        // Slow shapes are looked at finely only where a leading edge or a centre meets a seam.
        for (float x = from; x < to; x += max(speed, abs(x * 10 - std::round(x * 10)) < 0.06f ? 0.0011f : 0.009f)) {
          const Contacts contacts(floor, slider, at(x, top + 0.3997f, z), vec(speed, -fall), last_normal);
          const float snag = contacts.resistance(vec(speed, 0)) / max(speed, 0.0015f);
          worst = max(worst, snag);
          last_normal = contacts.normal;
        }
      }
    }
  }
  return worst;
}

TEST(Ghost, ShapesSlideOnToTheNextTile) {
  const Shape tile = Shape::box(vec(1, 1, 8));
  EXPECT_LT(worst_snag(tile, 0.5f, -1.2f, -0.4f, 0), 0.002f);
  EXPECT_LT(worst_snag(*Shape::convex(tile.points()), 0.5f, -1.2f, -0.4f, 0), 0.002f);
  EXPECT_LT(worst_snag(Shape::hollow_box(vec(1, 1, 8)), 0.5f, -1.2f, -0.4f, 0), 0.002f);
  EXPECT_LT(worst_snag(ground(2, flat), 0, -1.7f, -0.9f, 0.3f), 0.002f);
}

TEST(Ghost, ShapesSlideOverInnerSeams) {
  const Shape tile = Shape::box(vec(2, 1, 8));
  const Shape tiles = *Shape::compound({{tile, {vec(-1, 0)}}, {tile, {vec(1, 0)}}});
  EXPECT_LT(worst_snag(tiles, 0.5f, -0.6f, 0.5f, 0), 0.002f);
  EXPECT_LT(worst_snag(ground(6, flat), 0, -0.6f, 0.5f, 0), 0.002f);
  EXPECT_LT(worst_snag(flat_field(6), 0, 1.4f, 2.5f, 2.1f), 0.002f);
}

TEST(Ghost, ABoxGetsAnUpwardNormalWhereItOverlapsTheNextTileLessSidewaysThanDownwards) {
  const Contacts contacts(Shape::box(vec(1, 1, 8)), Shape::box(Vec::all(0.8f)), at(-0.8999f, 0.8997f), vec(0.1f, 0));
  EXPECT_EQ(contacts.normal, vec(0, 1));
  EXPECT_TRUE(contacts.manifolds.front().predicted);
}

TEST(Ghost, ARealStepStopsASlidingBox) {
  const Shape box = Shape::box(Vec::all(0.8f));
  for (const Shape& step : {Shape::box(vec(1, 1, 8)), Shape::hollow_box(vec(1, 1, 8))}) {
    for (const float speed : {0.003f, 0.1f, 5.0f}) {
      const Contacts contacts(step, box, at(-0.901f, 0.89f), vec(speed, -0.0027f));
      EXPECT_NEAR(contacts.resistance(vec(speed, 0)), speed - 0.001f, 1e-4f);
    }
  }
}

TEST(Ghost, ABulletMeetsAThinWallAtItsFace) {
  const Contacts contacts(Shape::box(vec(0.02f, 10, 10)), Shape::ball(0.05f), at(-3, 6), vec(5, -3));
  EXPECT_EQ(contacts.normal, vec(-1, 0));
  EXPECT_NEAR(contacts.least, 2.94f, 1e-4f);
  EXPECT_LT(length(contacts.manifolds.front().points[0].anchor), 1e-5f);
}

}  // namespace
}  // namespace tumble::core::TUMBLE_DIM
