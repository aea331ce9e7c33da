#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "geometry/builders/shape_builder.hpp"
#include "support/random.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

constexpr int columns = dim == 2 ? 200 : 27, rows = dim == 2 ? 1 : 17;

const Surface& surface_of(const Shape& shape) { return *ShapeData::of(shape)->surface; }

Shape random_field(Random& random, float spacing = 0.3f) {
  std::vector<float> heights(columns * rows);
  for (float& height : heights) height = random.between(-1, 1);
  return *Shape::heightfield(heights, {.spacing = spacing, .columns = columns, .row_spacing = 0.4f});
}

/// A chain or a mesh with the same facets.
template <int D>
Shape facets_of(const nd::Shape<D>& field) {
  if constexpr (D == 2) {
    return *nd::Shape<D>::chain(field.points());
  } else {
    return *nd::Shape<D>::mesh(field.points(), field.triangles());
  }
}

void expect_same_facets(const Shape& a, const Shape& b) {
  ASSERT_EQ(surface_of(a).facet_count(), surface_of(b).facet_count());
  for (uint32_t index = 0; index < surface_of(a).facet_count(); ++index) {
    const Facet first = surface_of(a).facet(index), second = surface_of(b).facet(index);
    for (int i = 0; i < dim; ++i) {
      ASSERT_EQ(first.corner[i], second.corner[i]) << index;
      ASSERT_EQ(first.has_ghost_vertex[i], second.has_ghost_vertex[i]) << index;
      ASSERT_EQ(first.ghost_vertex[i], second.ghost_vertex[i]) << index;
    }
  }
}

TEST(Surface, AHeightfieldHasTheFacetsAndWingsOfItsMesh) {
  Random random(1);
  const Shape field = random_field(random);
  expect_same_facets(field, facets_of(field));
  expect_same_facets(field, *Shape::heightfield(field.heights(), field.heightfield_options()));
}

TEST(Surface, MirroringKeepsTheFrontUp) {
  Random random(2);
  const Shape field = random_field(random);
  Vec factors = Vec::all(2);
  factors.x = -1;
  for (const Shape& shape : {field, field.scaled(factors), facets_of(field).scaled(factors)}) {
    for (uint32_t index = 0; index < surface_of(shape).facet_count(); ++index) {
      const Facet facet = surface_of(shape).facet(index);
      const Vec a = facet.corner[1] - facet.corner[0], b = facet.corner[dim - 1] - facet.corner[0];
      ASSERT_GT(dim == 2 ? a.x : a[dim - 1] * b.x - a.x * b[dim - 1], 0);
      if (shape.type() != ShapeType::Heightfield) continue;
      const Vec inner = facet.corner[0] + a * 0.2f + b * 0.3f;
      ASSERT_NEAR(surface_of(shape).height_at(inner), inner.y, 1e-4);
    }
  }
}

TEST(Surface, SearchesFindWhatBruteForceFinds) {
  Random random(3);
  const Shape field = random_field(random);
  for (const Shape& shape : {field, random_field(random, -0.3f), facets_of(field)}) {
    const Surface& surface = surface_of(shape);
    const Aabb all = ShapeData::of(shape)->core_bounds;
    for (int trial = 0; trial < 60; ++trial) {
      Vec center = all.center() + random.vec(1.1f) * all.half();
      center.y = random.between(-1.5f, 1.5f);
      const Vec half = abs(random.vec(0.5f)), direction = random.direction();
      const Aabb box{center - half, center + half};
      Array<uint32_t> found;
      std::set<uint32_t> near, met;
      surface.find_facets(box, found);
      EXPECT_TRUE(std::ranges::is_sorted(found));
      surface.nearest(box, 1, [&](uint32_t index, const Vec*) { return near.insert(index), 1.0f; });
      surface.cast(center, direction, half, 2, [&](uint32_t index, const Vec*) { return met.insert(index), 2.0f; });
      EXPECT_LT(near.size() + met.size(), surface.facet_count() / 2);
      for (uint32_t index = 0; index < surface.facet_count(); ++index) {
        const Aabb own = bounds_of_points(surface.facet(index).corner);
        ASSERT_TRUE(!overlap(own, box) || std::ranges::binary_search(found, index));
        ASSERT_TRUE(!overlap(own, grown(box, 0.55f)) || near.contains(index));
        const Vec moved = direction * float(1 + trial % 2);
        ASSERT_TRUE(!overlap(own, {box.min + moved, box.max + moved}) || met.contains(index));
      }
    }
  }
}

TEST(Surface, EditedHeightsEqualAFreshFieldAndLeaveTheOldOneAlone) {
  Random random(4);
  const Shape first = random_field(random);
  const std::vector<float> original = first.heights();
  std::vector<float> heights = original;
  Shape field = first;
  for (int edit = 0; edit < 40; ++edit) {
    const int column = int(random.below(columns - 3)), row = int(random.below(rows));
    std::vector<float> patch(4 * size_t(min(3, rows - row)));
    for (size_t i = 0; i < patch.size(); ++i) {
      heights[(row + i / 4) * columns + column + i % 4] = patch[i] = random.between(-5, 5);
    }
    field = *field.with_heights({column, row, 4}, patch);
  }
  const Shape fresh = *Shape::heightfield(heights, first.heightfield_options());
  expect_same_facets(field, fresh);
  EXPECT_EQ(ShapeData::of(field)->core_bounds, ShapeData::of(fresh)->core_bounds);
  EXPECT_EQ(first.heights(), original);
  EXPECT_FALSE(field.with_heights({columns - 1}, {1, 2}));
  EXPECT_FALSE(field.with_heights({}, {NAN}));
  EXPECT_FALSE(Shape::ball(1).with_heights({}, {1}));
  EXPECT_FALSE(Shape::heightfield({1, 2, 3, 4, 5}, {.columns = 2}));
}

}  // namespace
}  // namespace tumble::core::TUMBLE_DIM
