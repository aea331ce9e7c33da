// Choices of shapes, of every type.
#include "player/values.hpp"

namespace tumble::play::TUMBLE_PLAY {
namespace {

/// A failure gives no shape, which the world has to refuse.
Shape or_nothing(const Result<Shape>& made) { return made ? *made : Shape(); }

std::vector<uint8_t> facet_materials(Values& in, size_t count) {
  std::vector<uint8_t> indices(in.flag() ? 0 : count + (in.wild() ? 1 : 0));
  for (uint8_t& index : indices) index = uint8_t(in.below(3));
  return indices;
}

Shape hull(Values& in) {
  std::vector<Vec> points(size_t(dimensions + 1 + in.below(8)));
  for (Vec& point : points) point = in.vec(0.75f);
  return or_nothing(Shape::convex(points, {in.integer(4, 12), in.seldom(4, in.number(0, 0.125f))}));
}

template <int D>
nd::Shape<D> shape_of_dimension(Values& in) {
  const float size = in.number(0.25f, 0.75f), other = in.number(0.25f, 1);
  if constexpr (D == 2) {
    std::vector<std::vector<nd::Vec<D>>> holes;
    const bool repair = in.flag();
    if (in.flag()) holes = {{{-0.1875f, -0.1875f}, {0, -0.1875f}, {-0.1875f, 0}}};
    return or_nothing(nd::Shape<D>::polygon({{-size, -size}, {other, -size}, in.each(0, 0.125f), {-size, other}}, holes,
                                            {.repair = repair}));
  } else {
    return in.flag() ? nd::Shape<D>::cylinder(size, other) : nd::Shape<D>::cone(size, other);
  }
}

Shape compound(Values& in) {
  std::vector<nd::ShapePart<dimensions>> parts(size_t(1 + in.below(3)));
  for (auto& part : parts) part = {in.wild() ? level_shape(in) : solid_shape(in), in.local_pose()};
  return or_nothing(Shape::compound(parts));
}

Shape heightfield(Values& in) {
  const size_t columns = 3 + size_t(in.below(4)), rows = dimensions == 2 ? 1 : 4;
  std::vector<float> heights(columns * rows);
  for (float& height : heights) height = in.number(-0.5f, 0.5f);
  return or_nothing(
      Shape::heightfield(heights, {in.number(0.5f, 2), in.wild() ? in.integer(0, 4) : int(columns), in.number(0.5f, 2),
                                   facet_materials(in, (columns - 1) * (dimensions == 2 ? 1 : rows - 1))}));
}

template <int D>
nd::Shape<D> facets(Values& in) {
  std::vector<nd::Vec<D>> points(size_t(3 + in.below(5)));
  for (nd::Vec<D>& point : points) point = in.vec(2);
  if constexpr (D == 2) {
    const bool loop = in.flag();
    return or_nothing(
        nd::Shape<D>::chain(points, {loop, in.flag(), facet_materials(in, points.size() - (loop ? 0 : 1))}));
  } else {
    std::vector<Triangle> triangles;
    for (uint32_t i = 2; i < points.size(); ++i) triangles.push_back({in.wild() ? in.byte() : i - 2, i - 1, i});
    return or_nothing(nd::Shape<D>::mesh(points, triangles, {in.flag(), facet_materials(in, triangles.size())}));
  }
}

}  // namespace

Shape terrain_shape(Values& in) {
#if TUMBLE_DIMENSIONS == 2
  if (in.flag()) {
    const std::vector<Vec> blank(size_t(3 + in.below(4)));
    std::vector<std::vector<Vec>> outlines(size_t(1 + in.below(2)), blank);
    for (std::vector<Vec>& outline : outlines) {
      for (Vec& point : outline) point = in.vec(1.5f);
    }
    // Millions of chunks are allowed, and take their time.
    const float size = in.number(0.5f, 2);
    return or_nothing(Terrain::outlines(outlines, {in.maybe(size == 1e-3f ? 0.125f : size, 2)}));
  }
#endif
  const GridOptions options{1 + in.below(20), 1 + in.below(3), dimensions == 3 ? 1 + in.below(2) : 1,
                            in.each(0.125f, 0.375f)};
  std::vector<uint8_t> cells(size_t(options.columns) * size_t(options.rows * options.layers) + (in.wild() ? 1 : 0), 1);
  for (int holes = in.below(8); holes > 0; --holes) {
    const auto cell = size_t(in.below(cells.size()));
    cells[cell] = uint8_t(in.below(2) * 2);
  }
  return or_nothing(Terrain::grid(cells, options));
}

Shape solid_shape(Values& in) {
  const float size = in.number(0.125f, 0.625f);
  switch (in.below(17)) {
    case 16: return terrain_shape(in);
    case 0:
    case 1:
    case 2: return Shape::ball(size);
    case 3:
    case 4: return Shape::capsule(size, in.number(0, 1));
    case 5:
    case 6: return hull(in);
    case 7:
    case 8: return shape_of_dimension<dimensions>(in);
    case 9: return compound(in);
    case 10: return in.flag() ? Shape::particle() : Shape::segment({size, 0}, in.vec(1));
    case 11: return changed_shape(in, solid_shape(in));
    case 12: return Shape::box(in.each(0.25f, 1.25f), 0.0625f);
    default: return Shape::box(in.each(0.25f, 1.25f));
  }
}

Shape level_shape(Values& in) {
  switch (in.below(6)) {
    case 0: return Shape::plane();
    case 1: return Shape::hollow_box(in.each(1, 4));
    case 2:
    case 3: return heightfield(in);
    default: return facets<dimensions>(in);
  }
}

Shape any_shape(Values& in) { return in.one_in(6) ? level_shape(in) : solid_shape(in); }

Shape changed_shape(Values& in, const Shape& shape) {
  if (shape.type() != ShapeType::Heightfield || in.flag()) {
    Vec factors = in.flag() ? Vec::all(in.number(0.5f, 1.5f)) : in.each(0.5f, 1.5f);
    if (in.one_in(4)) factors.x = -factors.x;
    return shape.scaled(factors);
  }
  if (in.one_in(3))
    return or_nothing(shape.with_holes({uint32_t(in.integer(0, 1))}, shape.heightfield_options().holes.empty()));
  const HeightRegion region{in.integer(0, 1), in.integer(0, dimensions - 2), in.integer(0, dimensions - 2)};
  return or_nothing(shape.with_heights(region, {in.number(-1, 1), in.number(-1, 1)}));
}

}  // namespace tumble::play::TUMBLE_PLAY
