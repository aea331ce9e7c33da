// Stretches and mirrors shapes.
#include <algorithm>

#include "base/float_mode.hpp"
#include "geometry/builders/hull_builder.hpp"
#include "geometry/builders/samples.hpp"
#include "geometry/builders/shape_builder.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

using LinearMap = Matrix<dim>;

/// A round shape that is stretched unevenly becomes a hull of at most this many vertices.
constexpr int round_vertices = dim == 2 ? 64 : 258;

LinearMap stretch(const Vec& factors) {
  LinearMap map{};
  for (int axis = 0; axis < dim; ++axis) map.column[axis][axis] = factors[axis];
  return map;
}

bool mirrors(const Vec& factors) { return ((factors.x < 0) != (factors.y < 0)) != (dim == 3 && factors[dim - 1] < 0); }
bool is_even(const Vec& factors) { return min_coordinate(abs(factors)) == max_coordinate(abs(factors)); }

/// The rotation as seen in a mirror that flips the axes whose sign is -1.
template <int D>
nd::Rotation<D> mirrored(const nd::Rotation<D>& r, const nd::Vec<D>& sign) {
  if constexpr (D == 2) {
    return {r.cos, r.sin * sign.x * sign.y};
  } else {
    return {r.x * sign.y * sign.z, r.y * sign.x * sign.z, r.z * sign.x * sign.y, r.w};
  }
}

Array<Vec> mapped(std::span<const Vec> given, const LinearMap& map) {
  Array<Vec> points(given.begin(), given.end());
  for (Vec& point : points) point = map * point;
  return points;
}

Result<Shape> checked(Shape shape) {
  if (!shape) return Error{shape.error()};
  return shape;
}

/// A mirrored surface has its facets reversed, so that its front stays its front.
template <int D>
Result<Shape> mapped_surface(const nd::Shape<D>& shape, const LinearMap& map, bool is_mirrored) {
  const Array<Vec> points = mapped(shape.points(), map);
  if constexpr (D == 2) {
    ChainOptions options = shape.chain_options();
    if (!is_mirrored) return nd::Shape<D>::chain(points, options);
    // A loop's closing edge stays its last.
    std::reverse(options.materials.begin(), options.materials.end() - (options.loop && !options.materials.empty()));
    return nd::Shape<D>::chain(Array<Vec>(points.rbegin(), points.rend()), options);
  } else {
    std::vector<Triangle> triangles = shape.triangles();
    for (size_t i = 0; is_mirrored && i < triangles.size(); ++i) std::swap(triangles[i][1], triangles[i][2]);
    return nd::Shape<D>::mesh(points, triangles, shape.mesh_options());
  }
}

/// Any linear map, of a shape that is not a compound, a plane or a heightfield.
Result<Shape> mapped_shape(const Shape& shape, const LinearMap& map, bool is_mirrored) {
  const ShapeData& data = *ShapeData::of(shape);
  if (data.type == ShapeType::Particle) return shape;
  if (data.type == ShapeType::Segment) {
    return checked(Shape::segment(map * data.outlines[0][0], map * data.outlines[0][1], shape.radius()));
  }
  if (data.form == Form::Surface) return mapped_surface(shape, map, is_mirrored);
  const int own_vertices = data.hull ? int(data.hull->vertices.size()) : 0;
  return Shape::convex(mapped(samples_of(data.convex, dim == 2 ? 16 : 8), map),
                       {.max_vertices = max(own_vertices, round_vertices)});
}

template <int D>
Result<Shape> scaled_round(const nd::Shape<D>& shape, const nd::Vec<D>& factors) {
  if constexpr (D == 3) {
    if (abs(factors.x) == abs(factors.z)) {
      const float radius = shape.radius() * abs(factors.x), height = shape.length() * abs(factors.y);
      if (shape.type() == ShapeType::Cylinder) return checked(nd::Shape<D>::cylinder(radius, height));
      const nd::Shape<D> cone = nd::Shape<D>::cone(radius, height);
      if (factors.y > 0 || !cone) return checked(cone);
      return nd::Shape<D>::compound({{cone, {.rotation = {1, 0, 0, 0}}}});
    }
  }
  return mapped_shape(shape, stretch(factors), mirrors(factors));
}

Result<Shape> scaled_ground(const Shape& shape, const Vec& factors) {
  if (factors.y < 0) return Error{"a plane or a heightfield is solid below, and cannot be mirrored in Y: turn it over"};
  if (shape.type() == ShapeType::Plane) return shape;
  std::vector<float> heights = shape.heights();
  for (float& height : heights) height *= factors.y;
  HeightfieldOptions options = shape.heightfield_options();
  options.row_spacing = (options.row_spacing != 0 ? options.row_spacing : options.spacing) * factors[dim - 1];
  options.spacing *= factors.x;
  return Shape::heightfield(heights, options);
}

Result<Shape> scaled_shape(const Shape& shape, const Vec& factors);

/// A part keeps its type if the stretch runs along its own axes.
Result<Shape> scaled_part(const Shape& shape, Rotation& rotation, const Vec& factors) {
  Vec sign;
  for (int axis = 0; axis < dim; ++axis) sign[axis] = factors[axis] < 0 ? -1.0f : 1.0f;
  const LinearMap axes = to_matrix(rotation);
  LinearMap map;
  Vec own;
  bool is_aligned = true;
  for (int axis = 0; axis < dim; ++axis) {
    const Vec& along = axes.column[axis];
    map.column[axis] = along * factors;
    int main = 0;
    for (int i = 1; i < dim; ++i) main = abs(along[i]) > abs(along[main]) ? i : main;
    own[axis] = abs(factors[main]);
    is_aligned = is_aligned && length(along * abs(factors) - along * own[axis]) <= 1e-6f * own[axis];
  }
  rotation = is_aligned ? mirrored(rotation, sign) : Rotation{};
  return is_aligned ? scaled_shape(shape, own * sign) : mapped_shape(shape, map, mirrors(factors));
}

Result<Shape> scaled_compound(const Shape& shape, const Vec& factors) {
  Array<nd::ShapePart<dim>> parts;
  std::string fault;
  for (auto [part, pose] : shape.parts()) {
    const Result<Shape> result = scaled_part(part, pose.rotation, factors);
    if (result) parts.push_back({*result, {pose.position * factors, pose.rotation}});
    if (!result) fault = result.error();
  }
  // A polygon can spare a sliver that rounding has flattened.
  if (parts.empty() || (!fault.empty() && shape.type() != ShapeType::Polygon)) return Error{fault};
  if (shape.type() != ShapeType::Polygon) return Shape::compound(parts);
  Array<Geometry::Child> children;
  children.reserve(parts.size());
  for (const auto& [part, pose] : parts) children.push_back({ShapeData::shared(part), pose});
  auto data = compound_data(ShapeType::Polygon, std::move(children));
  for (const auto& ring : ShapeData::of(shape)->outlines) {
    data->outlines.push_back(mapped(ring, stretch(factors)));
    if (fault = check_points("points", data->outlines.back()); !fault.empty()) return Error{fault};
  }
  data->polygon_options = shape.polygon_options();
  return ShapeData::wrap(std::move(data));
}

Result<Shape> scaled_shape(const Shape& shape, const Vec& factors) {
  const float factor = abs(factors.x), radius = shape.radius() * factor;
  const bool keeps_type = is_even(factors) || shape.radius() == 0;
  switch (shape.type()) {
    case ShapeType::Plane:
    case ShapeType::Heightfield: return scaled_ground(shape, factors);
    case ShapeType::Grid:
    case ShapeType::Outlines: return Error{"terrain is made at the size that it is to have"};
    case ShapeType::Soft: return Error{"the shape is soft"};
    case ShapeType::Polygon:
    case ShapeType::Compound: return scaled_compound(shape, factors);
    case ShapeType::Cylinder:
    case ShapeType::Cone: return scaled_round(shape, factors);
    case ShapeType::Ball:
      if (keeps_type) return checked(Shape::ball(radius));
      break;
    case ShapeType::Capsule:
      if (keeps_type) return checked(Shape::capsule(radius, shape.length() * factor));
      break;
    case ShapeType::Box:
      if (keeps_type) return checked(Shape::box(shape.size() * abs(factors), radius));
      break;
    case ShapeType::Convex:
      if (keeps_type) return Shape::convex(mapped(shape.points(), stretch(factors)), {max_hull_vertices, radius});
      break;
    default: break;
  }
  return mapped_shape(shape, stretch(factors), mirrors(factors));
}

}  // namespace
}  // namespace tumble::core::TUMBLE_DIM

namespace tumble::nd {

using namespace core::TUMBLE_DIM;

template <int D>
Shape<D> Shape<D>::scaled(const Vec<D>& factors) const {
  const core::StandardFloatMode float_mode;
  if (!*this || factors == Vec<D>::all(1)) return *this;
  if (!core::is_finite(factors) || core::min_coordinate(core::abs(factors)) == 0) {
    return failed_shape(type(), "scaled", "the factors must be finite and not zero, not " + to_text(factors));
  }
  const Result<Shape> result = scaled_shape(*this, factors);
  return result ? *result : failed_shape(type(), "scaled", result.error());
}

template Shape<dim> Shape<dim>::scaled(const Vec<dim>&) const;

}  // namespace tumble::nd
