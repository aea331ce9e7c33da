// Every query of a world against the same test made on each of its colliders in turn, in seeded random worlds.
#include <algorithm>
#include <thread>

#include "support/scenes.hpp"
#include "support/specimens.hpp"

namespace tumble::test {
namespace {

namespace internals = core::TUMBLE_DIM;
using internals::Random;

Shape any_shape(Random& random) {
  const int kind = int(random.below(internals::convex_kinds + 3));
  if (kind < internals::convex_kinds) return internals::convex_specimen(random, kind);
  if (kind == internals::convex_kinds) return Shape::hollow_box(Vec::all(1.5f));
  if (kind == internals::convex_kinds + 1) return Shape::segment(random.vec(1), random.vec(1), 0.05f);
  return *Shape::compound({{cube(0.5f), {random.vec(0.6f), random.rotation()}},
                           {Shape::ball(0.3f), {random.vec(0.6f)}},
                           {Shape::hollow_box(Vec::all(0.7f)), {random.vec(0.6f)}}});
}

bool same(const ShapeHit& a, const ShapeHit& b) {
  return a.point == b.point && a.normal == b.normal && a.distance == b.distance && a.fraction == b.fraction &&
         a.part == b.part && a.facet == b.facet && a.inside == b.inside;
}
bool same_hit(const Hit& a, const Hit& b) { return same(a, b) && a.collider == b.collider && a.body == b.body; }
bool same_or_none(const std::optional<Hit>& a, const std::optional<Hit>& b) {
  return a && b ? same_hit(*a, *b) : !a && !b;
}
std::optional<Hit> first_of(const std::vector<Hit>& hits) {
  return hits.empty() ? std::nullopt : std::optional(hits[0]);
}

/// The parameter is the seed. Odd ones lie 1,000 km out, and the later ones have been stepped and edited.
class RandomWorld : public testing::TestWithParam<int> {
 protected:
  static constexpr float room = dimensions == 2 ? 14 : 6;

  RandomWorld() {
    world.add(Shape::plane(), {.type = BodyType::Static, .position = middle + vec(0, -room - 1)});
    for (const bool one_sided : {true, false}) {
      world.add(
          internals::ground(dimensions == 2 ? 80 : 12, internals::hills, one_sided),
          {.type = BodyType::Static, .position = somewhere(), .rotation = one_sided ? Rotation{} : random.rotation()});
    }
    world.add(internals::flat_field(3),
              {.type = BodyType::Kinematic, .position = somewhere(), .rotation = random.rotation()});
    for (int i = 0; i < 90; ++i) add_body();
    if (GetParam() >= 2) stir();
    for (const Body& body : world.bodies()) {
      for (const Collider& collider : body.colliders()) colliders.push_back(collider);
    }
    std::sort(colliders.begin(), colliders.end(), [](auto& a, auto& b) { return uint32_t(a.id()) < uint32_t(b.id()); });
  }

  void add_body() {
    const Body body = world.add_body(
        {.type = BodyType(random.below(3)), .position = somewhere(), .rotation = random.rotation(), .mass = 1});
    for (uint32_t count = 1 + random.below(2); count > 0; --count) {
      body.add_collider(any_shape(random), {.position = random.vec(0.7f),
                                            .rotation = count == 1 ? Rotation{} : random.rotation(),
                                            .category = uint64_t{1} << random.below(3)});
    }
  }

  void stir() {
    world.run(0.1f);
    const std::vector<Body> bodies = world.bodies();
    for (size_t i = 4; i + 2 < bodies.size(); i += 9) {
      bodies[i].remove();
      bodies[i + 1].set_pose({somewhere(), random.rotation()});
      bodies[i + 2].colliders()[0].set_shape(any_shape(random));
      add_body();
    }
  }

  Position somewhere() { return middle + random.vec(room); }
  Shape probe() { return internals::convex_specimen(random, int(random.below(internals::convex_kinds))); }

  Ray any_ray() {
    Ray ray{somewhere(), random.direction() * 3, random.below(2) == 0 ? infinity : random.between(0, 10),
            random.below(2) == 0, BackFaces(random.below(3))};
    if (random.below(4) == 0) ray.direction[int(random.below(dimensions))] = 0;
    if (random.below(8) == 0) ray.origin = ray.origin - ray.direction * 500;
    return ray;
  }

  /// `test(collider)` gives an optional ShapeHit.
  template <class Test>
  std::vector<Hit> hits_by_brute_force(uint64_t mask, const Test& test) const {
    std::vector<Hit> hits;
    for (const Collider& collider : colliders) {
      if ((collider.category() & mask) == 0) continue;
      if (const std::optional<ShapeHit> hit = test(collider)) hits.push_back({*hit, collider.body(), collider});
    }
    std::stable_sort(hits.begin(), hits.end(), [](const Hit& a, const Hit& b) { return a.distance < b.distance; });
    return hits;
  }

  template <class Test>
  std::vector<Collider> colliders_where(const Test& test) const {
    std::vector<Collider> found;
    std::copy_if(colliders.begin(), colliders.end(), std::back_inserter(found), test);
    return found;
  }

  Random random{uint64_t(GetParam())};
  Position middle = GetParam() % 2 == 0 ? at(0) : at(1e6, -1e6, 1e6);
  TestWorld world;
  std::vector<Collider> colliders;
};

TEST_P(RandomWorld, Rays) {
  size_t total = 0;
  for (int i = 0; i < 2000; ++i) {
    const Ray ray = any_ray();
    const QueryFilter filter{.mask = 1 + random.below(7)};
    const std::vector<Hit> expected = hits_by_brute_force(
        filter.mask, [&](const Collider& each) { return cast_ray(each.shape(), each.pose(), ray); });
    std::vector<Hit> visited;
    world.cast_ray_each(ray, [&](const Hit& hit) { return visited.push_back(hit), true; }, filter);
    ASSERT_TRUE(std::ranges::equal(world.cast_ray_all(ray, filter), expected, same_hit)) << i;
    ASSERT_TRUE(std::ranges::equal(visited, expected, same_hit)) << i;
    ASSERT_TRUE(same_or_none(world.cast_ray(ray, filter), first_of(expected))) << i;
    ASSERT_EQ(world.cast_ray_any(ray, filter), !expected.empty()) << i;
    total += expected.size();
  }
  EXPECT_GT(total, 500U);
}

TEST_P(RandomWorld, ABatchHasTheBitsOfSingleRaysOnEveryInstructionSet) {
  std::vector<Ray> rays;
  for (int i = 0; i < 3000; ++i) rays.push_back(i % 97 == 0 ? Ray{} : any_ray());
  std::vector<std::optional<Hit>> hits(rays.size());
  uint64_t mask = 1;
  for (const Simd simd : {Simd::Best, Simd::Scalar, Simd::Sse, Simd::Avx2, Simd::Avx512, Simd::Neon}) {
    if (!is_supported(simd)) continue;
    WorldOptions options = world.options();
    options.simd = simd;
    world.set_options(options);
    for (const size_t count : {size_t{0}, size_t{5}, size_t{40}, rays.size()}) {
      const QueryFilter filter{.mask = mask = mask % 7 + 1};
      world.cast_rays(std::span(rays).first(count), std::span(hits).first(count), filter);
      for (size_t i = 0; i < count; ++i) ASSERT_TRUE(same_or_none(hits[i], world.cast_ray(rays[i], filter))) << i;
    }
  }
}

TEST_P(RandomWorld, ShapeCasts) {
  size_t total = 0;
  for (int i = 0; i < 60; ++i) {
    const ShapeCast cast{i % 5 == 0 ? any_shape(random) : probe(),
                         {somewhere(), random.rotation()},
                         random.direction(),
                         i % 2 == 0 ? infinity : 4,
                         i % 3 == 0 ? 0.1f : 0,
                         StartRule(random.below(3))};
    const std::vector<Hit> expected = hits_by_brute_force(
        all_categories, [&](const Collider& each) { return cast_shape(each.shape(), each.pose(), cast); });
    ASSERT_TRUE(std::ranges::equal(world.cast_shape_all(cast), expected, same_hit)) << i;
    ASSERT_TRUE(same_or_none(world.cast_shape(cast), first_of(expected))) << i;
    total += expected.size();
  }
  EXPECT_GT(total, 60U);
}

TEST_P(RandomWorld, PointsAndNearest) {
  for (int i = 0; i < 100; ++i) {
    const Position point = somewhere();
    const float reach = i % 2 == 0 ? 0 : 0.7f;
    const auto distance = [&](const Collider& each) { return separation(each.shape(), each.pose(), point)->distance; };
    const auto nearer = [&](const Collider& a, const Collider& b) { return distance(a) < distance(b); };
    auto expected = colliders_where([&](auto& each) { return overlaps(each.shape(), each.pose(), point, reach); });
    std::stable_sort(expected.begin(), expected.end(), nearer);
    ASSERT_EQ(world.overlap_point(point, reach), expected) << i;
    ASSERT_EQ(world.nearest(point, reach).has_value(), !expected.empty()) << i;

    const std::optional<ColliderSeparation> nearest = world.nearest(point);
    ASSERT_TRUE(nearest);
    ASSERT_EQ(nearest->collider, *std::min_element(colliders.begin(), colliders.end(), nearer)) << i;
    EXPECT_NEAR(length(point - nearest->point_a), std::abs(nearest->distance), 1e-4) << i;
  }
}

TEST_P(RandomWorld, Overlaps) {
  size_t total = 0;
  for (int i = 0; i < 100; ++i) {
    const Shape shape = i % 25 == 0 ? Shape::plane() : i % 25 == 1 ? internals::flat_field(4) : any_shape(random);
    const Pose pose{somewhere(), random.rotation()};
    ASSERT_EQ(world.overlap_shape(shape, pose),
              colliders_where([&](auto& each) { return overlaps(each.shape(), each.pose(), shape, pose); }))
        << i;

    const Shape box = Shape::box(Vec::all(3) + random.vec(2.9f));
    const auto expected =
        colliders_where([&](auto& each) { return overlaps(each.shape(), each.pose(), box, {pose.position}); });
    ASSERT_EQ(world.overlap_box(box.bounds({pose.position})), expected) << i;
    total += expected.size();
  }
  EXPECT_GT(total, 100U);
}

TEST_P(RandomWorld, Penetrations) {
  size_t total = 0;
  for (int i = 0; i < 100; ++i) {
    const Shape shape = probe();
    const Pose pose{somewhere(), random.rotation()};
    const std::vector<ColliderPenetration> found = world.penetrations(shape, pose, 0.05f);
    ASSERT_TRUE(std::is_sorted(found.begin(), found.end(), [](auto& a, auto& b) { return a.depth > b.depth; }));
    size_t expected = 0;
    for (const Collider& each : colliders)
      expected += penetrations(each.shape(), each.pose(), shape, pose, 0.05f).size();
    ASSERT_EQ(found.size(), expected) << i;
    for (const ColliderPenetration& patch : found) {
      const Shape other = patch.collider.shape();
      if (patch.part >= 0 || patch.facet >= 0) continue;
      const Pose cleared{pose.position + patch.normal * patch.depth, pose.rotation};
      EXPECT_NEAR(separation(other, patch.collider.pose(), shape, cleared)->distance, 0, 0.02) << i;
      ++total;
    }
  }
  EXPECT_GT(total, 10U);
}

TEST_P(RandomWorld, PairsOfBodies) {
  const std::vector<Body> bodies = world.bodies();
  for (int i = 0; i < 300; ++i) {
    const Body &a = bodies[random.below(uint32_t(bodies.size()))], &b = bodies[4 + random.below(50)];
    float least = infinity;
    for (const Collider& first : a.colliders()) {
      for (const Collider& second : b.colliders()) {
        least = std::min(least, separation(first.shape(), first.pose(), second.shape(), second.pose())->distance);
      }
    }
    ASSERT_EQ(world.separation(a, b)->distance, least) << i;
    ASSERT_EQ(world.separation(a, b, 3).has_value(), least <= 3) << i;
    ASSERT_EQ(world.overlaps(a, b, 2), least <= 2) << i;
  }
}

TEST_P(RandomWorld, ManyThreadsGetTheSameHits) {
  std::vector<Ray> rays;
  for (int i = 0; i < 400; ++i) rays.push_back(any_ray());
  const QueryFilter filter{.predicate = [](const Collider& collider) { return collider.category() != 2; }};
  std::vector<std::vector<std::optional<Hit>>> results(4, std::vector<std::optional<Hit>>(rays.size()));
  std::vector<std::thread> threads;
  for (auto& hits : results) threads.emplace_back([&] { world.cast_rays(rays, hits, filter); });
  for (std::thread& thread : threads) thread.join();
  for (const auto& hits : results) {
    for (size_t i = 0; i < rays.size(); ++i) ASSERT_TRUE(same_or_none(hits[i], world.cast_ray(rays[i], {.mask = 5})));
  }
}

INSTANTIATE_TEST_SUITE_P(Queries, RandomWorld, testing::Range(0, 8));

}  // namespace
}  // namespace tumble::test
