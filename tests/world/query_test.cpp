// Queries against closed forms: their rules, their filters and bad input.
#include "support/scenes.hpp"
#include "support/specimens.hpp"

namespace tumble::test {
namespace {

namespace specimens = core::TUMBLE_DIM;

const Ray down_from_ten{.origin = at(0, 10), .direction = vec(0, -1)};

BodyOptions fixed_at(const Position& position) { return {.type = BodyType::Static, .position = position}; }
float distance_of(const std::optional<ShapeHit>& hit) { return hit ? hit->distance : -1; }

TEST(Rays, AHitSaysWhatWhereAndHowFarEvenAThousandKilometresOut) {
  for (const double x : {0.0, 1e6}) {
    TestWorld world;
    const Body ball = world.add(Shape::ball(1), {.position = at(x, x)});
    const auto hit = world.cast_ray(Ray::between(at(x + 0.6, x + 4.8), at(x + 0.6, x - 3.2)));
    ASSERT_TRUE(hit);
    EXPECT_EQ(hit->body, ball);
    EXPECT_EQ(hit->collider, ball.colliders()[0]);
    EXPECT_NEAR(hit->distance, 4, 1e-6);
    EXPECT_NEAR(hit->fraction, 0.5, 1e-6);
    EXPECT_LT(length(hit->point - at(x + 0.6, x + 0.8)), 1e-6);
    EXPECT_LT(length(hit->normal - vec(0.6f, 0.8f)), 1e-6);
    EXPECT_EQ(hit->facet, -1);
    EXPECT_FALSE(hit->inside);
  }
}

TEST(Rays, FromInsideEverySolidHitAtZeroUnlessToldNotTo) {
  specimens::Random random(1);
  std::vector<Shape> solids{Shape::plane(), specimens::flat_field(2), *Shape::compound({{cube(1)}, {Shape::ball(1)}})};
  for (int kind = 0; kind < specimens::convex_kinds; ++kind) solids.push_back(specimens::convex_specimen(random, kind));
  for (const Shape& solid : solids) {
    TestWorld world;
    world.add(solid, fixed_at({}));
    const Vec center = solid.volume() > 0 ? solid.mass_properties().local_center_of_mass : vec(0.5f, -0.5f, 0.5f);
    Ray ray{.origin = Position{} + center, .direction = vec(0, 2)};
    const auto hit = world.cast_ray(ray);
    ASSERT_TRUE(hit) << int(solid.type());
    EXPECT_TRUE(hit->inside && hit->distance == 0 && hit->point == ray.origin && hit->normal == vec(0, -1));
    ray.hit_from_inside = false;
    EXPECT_FALSE(world.cast_ray(ray) || world.cast_ray_any(ray)) << int(solid.type());
  }
}

TEST(Rays, NoneSlipsThroughAVertexOrAnEdge) {
  const Shape mesh = specimens::ground(32, specimens::flat, false, vec(16, 0, 16));
  const auto nudged = [](int step) {
    const float exact = float(step / 3) / 2;
    return step % 3 == 1 ? exact : std::clamp(std::nextafter(exact, step % 3 == 0 ? -1.0f : 99.0f), 0.0f, 32.0f);
  };
  std::vector<Ray> rays;
  for (int i = 0; i < 195 * (dimensions == 2 ? 1 : 195); ++i) {
    rays.push_back({at(nudged(i % 195), 10, nudged(i / 195)), vec(0, -1)});
  }
  for (const Shape& ground : {specimens::flat_field(32), mesh}) {
    TestWorld world;
    world.add(ground, fixed_at({}));
    std::vector<std::optional<Hit>> hits(rays.size());
    world.cast_rays(rays, hits);
    for (size_t i = 0; i < rays.size(); ++i) {
      const auto single = world.cast_ray(rays[i]);
      ASSERT_TRUE(single && single->distance == 10 && single->facet >= 0) << i;
      ASSERT_TRUE(hits[i] && hits[i]->distance == 10 && hits[i]->facet == single->facet) << i;
    }
  }
}

TEST(Rays, SeeEveryEditWithoutAStep) {
  TestWorld world;
  const Body box = world.add(cube(2));
  EXPECT_EQ(distance_of(world.cast_ray(down_from_ten)), 9);
  box.set_position(at(0, 3));
  EXPECT_EQ(distance_of(world.cast_ray(down_from_ten)), 6);
  box.colliders()[0].set_local_pose({vec(0, 1)});
  EXPECT_EQ(distance_of(world.cast_ray(down_from_ten)), 5);
  box.set_enabled(false);
  EXPECT_FALSE(world.cast_ray(down_from_ten));
  box.set_enabled(true);
  const Snapshot before = world.snapshot();
  box.remove();
  EXPECT_FALSE(world.cast_ray(down_from_ten));
  ASSERT_TRUE(world.restore(before));
  EXPECT_EQ(distance_of(world.cast_ray(down_from_ten)), 5);
}

TEST(Rays, WithNoLengthOrDirectionHitNothing) {
  TestWorld world;
  world.add(cube(2));
  for (const Ray& ray : {Ray{}, Ray{.direction = vec(1), .max_distance = 0}, Ray::between(at(0), at(0))}) {
    EXPECT_FALSE(world.cast_ray(ray) || world.cast_ray_any(ray) || cast_ray(cube(2), {}, ray));
    EXPECT_TRUE(world.cast_ray_all(ray).empty());
  }
  EXPECT_EQ(distance_of(world.cast_ray({at(0, 10), vec(0, -1e-30f)})), 9);
  EXPECT_EQ(distance_of(world.cast_ray({at(0, 10), vec(0, -1e30f), 9})), 9);
}

TEST(Rays, BackFacesFollowTheShapeOrTheOption) {
  for (const bool one_sided : {false, true}) {
    const Shape ground = specimens::ground(4, specimens::flat, one_sided);
    const auto from_below = [&](BackFaces rule) {
      return cast_ray(ground, {}, {.origin = at(0.3, -2, 0.2), .direction = vec(0, 1), .back_faces = rule});
    };
    EXPECT_EQ(from_below(BackFaces::IfTwoSided).has_value(), !one_sided);
    EXPECT_EQ(from_below(BackFaces::Always).value().normal, vec(0, -1));
    EXPECT_FALSE(from_below(BackFaces::Never));
  }
}

TEST(Rays, NameThePartAndItsTriangle) {
  const Shape ground = specimens::ground(4, specimens::flat);
  const Ray ray{at(1.3, 10, 0.2), vec(0, -1)};
  const ShapeHit hit = cast_ray(*Shape::compound({{cube(1)}, {ground}}), {}, ray).value();
  EXPECT_EQ(hit.part, 1);
  EXPECT_GT(hit.facet, 0);
  EXPECT_EQ(hit.facet, cast_ray(ground, {}, ray).value().facet);
}

TEST(Rays, TiesGoToTheFirstCollider) {
  TestWorld world;
  const Body first = world.add(cube(2));
  for (int i = 0; i < 40; ++i) world.add(Shape::box(vec(3.0f + float(i), 2, 2)), fixed_at({}));
  EXPECT_EQ(world.cast_ray(down_from_ten).value().body, first);
  EXPECT_EQ(world.cast_ray({.direction = vec(1)}).value().body, first);
}

TEST(Rays, AVisitorMayStopEarlyAndEdit) {
  TestWorld world;
  for (int i = 0; i < 30; ++i) world.add(cube(1), fixed_at(at(0, -2 * (i * 7 % 30))));
  int count = 0;
  world.cast_ray_each(down_from_ten, [&](const Hit& hit) {
    EXPECT_EQ(hit.distance, 9.5f + 2.0f * float(count));
    hit.body.remove();
    return ++count < 20;
  });
  EXPECT_EQ(world.cast_ray_all(down_from_ten).size(), 10U);
}

TEST(Rays, HitABareBox) {
  const Bounds box{at(-1, -2, -1), at(1, 2, 1)};
  EXPECT_EQ(distance_of(cast_ray(box, down_from_ten)), 8);
  EXPECT_EQ(cast_ray(box, {at(-3, 0), vec(2, 1)}).value().normal, vec(-1));
  EXPECT_TRUE(cast_ray(box, {at(0), vec(1)}).value().inside);
  EXPECT_FALSE(cast_ray(box, {at(2, 10), vec(0, -1)}) || cast_ray(box, {at(0, 10), vec(0, 1)}) ||
               cast_ray(box, {at(0, 10), vec(0, -1), 7}));
}

TEST(QueryFilters, SkipWhatTheyAreToldTo) {
  TestWorld world;
  world.add(cube(2), fixed_at(at(0, 8)), {.sensor = true});
  world.add(cube(2), fixed_at(at(0, 6)), {.response = false});
  const Body top = world.add(cube(2), fixed_at(at(0, 4)), {.category = 2, .mask = 4, .group = -3});
  world.add(cube(2), fixed_at(at(0, 2)), {.group = 5});
  const auto with = [&](const QueryFilter& filter) { return distance_of(world.cast_ray(down_from_ten, filter)); };
  EXPECT_EQ(with({}), 5);
  EXPECT_EQ(with({.sensors = true}), 1);
  EXPECT_EQ(with({.without_response = true}), 3);
  EXPECT_EQ(with({.mask = 1}), 7);
  EXPECT_EQ(with({.category = 1}), 7);
  EXPECT_EQ(with({.group = -3}), 7);
  EXPECT_EQ(with({.mask = 0}), -1);
  EXPECT_EQ(with({.mask = 0, .group = 5}), 7);
  EXPECT_EQ(with({.ignore = top}), 7);
  EXPECT_EQ(with({.predicate = [&](const Collider& collider) { return collider.body() != top; }}), 7);
  top.remove();
  world.add(cube(2), fixed_at(at(0, 4)));
  EXPECT_EQ(with({.ignore = top}), 5);
}

TEST(QueryFilters, MayPassOneWayCollidersFromBehind) {
  TestWorld world;
  world.add(cube(2), fixed_at({}), {.one_way = vec(0, 1)});
  const QueryFilter fronts{.one_way_backs = false};
  EXPECT_TRUE(world.cast_ray(down_from_ten, fronts));
  for (const Ray& ray : {Ray{at(0, -5), vec(0, 1)}, Ray{at(-5), vec(1)}, Ray{at(0), vec(0, -1)}}) {
    const ShapeCast cast{Shape::ball(0.5f), {ray.origin}, ray.direction};
    EXPECT_TRUE(world.cast_ray(ray) && world.cast_shape(cast));
    EXPECT_FALSE(world.cast_ray(ray, fronts) || world.cast_ray_any(ray, fronts) || world.cast_shape(cast, fronts));
  }
}

TEST(ShapeCasts, StopAtTheMarginAndObeyTheStartRule) {
  TestWorld world;
  world.add_ground();
  const Hit hit = world.cast_shape({Shape::ball(1), {at(3, 10)}, vec(0, -5), 17, 0.5f}).value();
  EXPECT_NEAR(hit.distance, 8.5, 1e-4);
  EXPECT_NEAR(hit.fraction, 0.5, 1e-5);
  EXPECT_LT(length(hit.point - at(3, 0)) + length(hit.normal - vec(0, 1)), 1e-3);
  const auto resting = [&](const Vec& direction, StartRule rule) {
    return world.cast_shape({.shape = cube(2), .pose = {at(0, 0.99)}, .direction = direction, .start = rule});
  };
  EXPECT_TRUE(resting(vec(1), StartRule::Hit).value().inside);
  EXPECT_FALSE(resting(vec(1), StartRule::HitIfClosing) || resting(vec(0, -1), StartRule::Skip));
  EXPECT_TRUE(resting(vec(1, -1), StartRule::HitIfClosing));
}

TEST(Overlaps, ABoxMayBeFlatOrEndless) {
  TestWorld world;
  world.add(Shape::ball(1));
  world.add(Shape::plane(), fixed_at(at(0, -5)));
  const double end = infinity;
  EXPECT_EQ(world.overlap_box({at(-end, -end, -end), at(end, end, end)}).size(), 2U);
  EXPECT_EQ(world.overlap_box({at(0.999, 0, -end), at(end, end, end)}).size(), 1U);
  EXPECT_EQ(world.overlap_box({at(0.8, 0.8, -end), at(end, end, end)}).size(), 0U);
  EXPECT_EQ(world.overlap_box({at(0.5), at(0.5)}).size(), 1U);
}

TEST(Penetrations, GiveDepthNormalAndPoints) {
  TestWorld world;
  const Body ground = world.add_ground();
  const auto found = world.penetrations(cube(2), {at(5, 0.75)});
  ASSERT_EQ(found.size(), 1U);
  EXPECT_EQ(found[0].body, ground);
  EXPECT_EQ(found[0].normal, vec(0, 1));
  EXPECT_NEAR(found[0].depth, 0.25, 1e-6);
  ASSERT_EQ(found[0].point_count, dimensions == 2 ? 2 : 4);
  for (const auto& [position, depth] : found[0].points) {
    EXPECT_NEAR(std::abs(position.x - 5) + std::abs(position.y) + depth, 1.25, 1e-5);
  }
  EXPECT_TRUE(world.penetrations(cube(2), {at(5, 1.1)}).empty());
  EXPECT_NEAR(world.penetrations(cube(2), {at(5, 1.1)}, 0.2f).at(0).depth, -0.1, 1e-6);
}

TEST(Queries, NameWhatIsWrongWithTheirInput) {
  TestWorld world;
  const Body box = world.add(cube(2));
  EXPECT_FALSE(world.cast_ray({at(not_a_number), vec(1)}));
  EXPECT_TRUE(world.reported("World::cast_ray: origin is not finite"));
  EXPECT_FALSE(world.cast_ray_any({at(0), vec(infinity)}));
  EXPECT_TRUE(world.reported("direction is not finite"));
  EXPECT_TRUE(world.cast_ray_all({at(0), vec(1), -1}).empty());
  EXPECT_TRUE(world.reported("max_distance must not be negative"));
  EXPECT_FALSE(world.cast_shape({.shape = Shape::plane(), .direction = vec(1)}));
  EXPECT_TRUE(world.reported("cannot be cast"));
  EXPECT_TRUE(world.overlap_shape(Shape::ball(-1), {}).empty());
  EXPECT_TRUE(world.reported("radius"));
  EXPECT_TRUE(world.overlap_box({at(1), at(0)}).empty());
  EXPECT_TRUE(world.reported("min lies above its max"));
  EXPECT_FALSE(world.separation(box, {}));
  EXPECT_TRUE(world.reported("b is a null handle"));
  EXPECT_TRUE(
      world.cast_ray(down_from_ten, {.predicate = [&](const Collider& found) { return found.remove(), true; }}));
  EXPECT_TRUE(world.reported("cannot be changed during a query"));

  std::vector<Ray> rays(50, down_from_ten);
  std::vector<std::optional<Hit>> hits(3);
  world.cast_rays(rays, hits);
  EXPECT_TRUE(world.reported("not equally many"));
  hits.resize(rays.size());
  rays[7].max_distance = not_a_number;
  world.cast_rays(rays, hits);
  EXPECT_TRUE(world.reported("max_distance is not a number"));
  EXPECT_TRUE(hits[6] && !hits[7] && hits[8]);
}

}  // namespace
}  // namespace tumble::test
