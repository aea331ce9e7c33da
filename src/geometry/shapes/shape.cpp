// The simple shapes, hulls and compounds, and what can be asked of any shape.
#include "tumble/shape.hpp"

#include "base/float_mode.hpp"
#include "geometry/builders/hull_builder.hpp"
#include "geometry/builders/shape_builder.hpp"
#include "geometry/primitives/mass.hpp"
#include "geometry/primitives/shape_bounds.hpp"

namespace tumble::nd {

using namespace core::TUMBLE_DIM;

template <int D>
Shape<D> Shape<D>::ball(float radius) {
  const core::StandardFloatMode float_mode;
  if (auto fault = check_size("radius", radius); !fault.empty()) return failed_shape(ShapeType::Ball, "ball", fault);
  return Shape(convex_data(ShapeType::Ball, {.radius = radius}));
}

template <int D>
Shape<D> Shape<D>::box(const Vec<D>& size, float rounding) {
  const core::StandardFloatMode float_mode;
  std::string fault = check_size("rounding", rounding, true);
  for (int axis = 0; axis < D && fault.empty(); ++axis) fault = check_size("size", size[axis]);
  if (fault.empty() && 2 * rounding > core::min_coordinate(size)) {
    fault = "rounding must be at most half the least size, not " + to_text(rounding);
  }
  if (!fault.empty()) return failed_shape(ShapeType::Box, "box", fault);
  // A side that is rounded away entirely keeps a sliver, so that every edge has a direction.
  const Vec<D> half = core::max(size * 0.5f - Vec<D>::all(rounding), size * 1e-5f);
  auto hull = core::share<const Hull>(box_hull(half));
  auto data = convex_data(ShapeType::Box, {ConvexKind::Box, rounding, half, hull.get()});
  data->hull = std::move(hull);
  data->box_size = size;
  return Shape(std::move(data));
}

template <int D>
Shape<D> Shape<D>::capsule(float radius, float length) {
  const core::StandardFloatMode float_mode;
  std::string fault = check_size("radius", radius);
  if (fault.empty()) fault = check_size("length", length, true);
  if (!fault.empty()) return failed_shape(ShapeType::Capsule, "capsule", fault);
  if (length < min_shape_size) return Shape(convex_data(ShapeType::Capsule, {.radius = radius}));
  return Shape(convex_data(ShapeType::Capsule, {ConvexKind::Segment, radius, {0, length / 2}}));
}

template <int D>
Shape<D> Shape<D>::plane() {
  return Shape(convex_data(ShapeType::Plane, {.kind = ConvexKind::Plane}));
}

template <int D>
Shape<D> Shape<D>::particle(float radius) {
  const core::StandardFloatMode float_mode;
  const std::string fault = check_size("radius", radius);
  if (!fault.empty()) return failed_shape(ShapeType::Particle, "particle", fault);
  return Shape(convex_data(ShapeType::Particle, {.radius = radius}));
}

template <int D>
Shape<D> Shape<D>::segment(const Vec<D>& a, const Vec<D>& b, float radius) {
  const core::StandardFloatMode float_mode;
  const core::Array<Vec<D>> ends{a, b};
  std::string fault = check_size("radius", radius);
  if (fault.empty()) fault = check_points("ends", ends);
  if (fault.empty()) fault = check_size("the distance from a to b", nd::length(b - a));
  if (!fault.empty()) return failed_shape(ShapeType::Segment, "segment", fault);
  const Vec<D> half = (b - a) * 0.5f, center = (a + b) * 0.5f;
  auto data = convex_data(ShapeType::Segment, {ConvexKind::Segment, radius, half});
  data->outlines = {{-half, half}};
  if (center != Vec<D>{}) data = compound_data(ShapeType::Segment, {{data, {center}}});
  data->outlines = {ends};
  return Shape(std::move(data));
}

template <int D>
Result<Shape<D>> Shape<D>::convex(List<Vec<D>> points, const ConvexOptions& options) {
  const core::StandardFloatMode float_mode;
  std::string fault = check_count("points", points.size(), D + 1);
  if (fault.empty()) fault = check_points("points", points);
  if (fault.empty()) fault = check_size("rounding", options.rounding, true);
  if (fault.empty() && (options.max_vertices <= D || options.max_vertices > max_hull_vertices)) {
    fault = "max_vertices must be between " + to_text(D + 1) + " and " + to_text(max_hull_vertices) + ", not " +
            std::to_string(options.max_vertices);
  }
  if (!fault.empty()) return Error{"convex: " + fault};
  const float size = core::max_coordinate(bounds_of_points(points).half()) * 2;
  if (size == 0) return Error{"convex: the points all lie at one place"};
  if (size < min_shape_size) {
    return Error{"convex: the hull is too small: " + to_text(size) + " across, and the least is " +
                 to_text(min_shape_size)};
  }
  Result<Hull> hull = build_hull(points, options.max_vertices);
  if (!hull) return Error{"convex: " + hull.error()};
  return Shape(hull_data(std::move(*hull), options.rounding));
}

template <int D>
Result<Shape<D>> Shape<D>::compound(List<ShapePart<D>> parts) {
  const core::StandardFloatMode float_mode;
  if (auto fault = check_count("parts", parts.size(), 1); !fault.empty()) return Error{"compound: " + fault};
  core::Array<Geometry::Child> children;
  for (size_t i = 0; i < parts.size(); ++i) {
    const auto refuse = [i](const std::string& fault) {
      return Error{"compound: parts[" + std::to_string(i) + "]: " + fault};
    };
    const Shape& shape = parts[i].shape;
    LocalPose<D> pose = parts[i].pose;
    if (!shape) return refuse(shape.error());
    if (shape.type() == ShapeType::Plane || shape.type() == ShapeType::Heightfield) {
      return refuse("a plane or a heightfield needs a collider of its own");
    }
    if (shape.data_->form == Form::Chunked) return refuse("terrain needs a collider of its own");
    if (shape.type() == ShapeType::Soft) return refuse("the shape is soft");
    if (!check_points("", {&pose.position, 1}).empty()) return refuse("bad position " + to_text(pose.position));
    if (!core::is_rotation(pose.rotation)) return refuse("the rotation is zero or not finite");
    // Normalising again would change the last bits of a pose that was read from another compound.
    if (std::abs(core::length_squared(pose.rotation) - 1) > 1e-6f) pose.rotation = core::normalized(pose.rotation);
    if (shape.data_->form != Form::Compound) children.push_back({shape.data_, pose});
    for (const Geometry::Child& child : shape.data_->children) {
      const LocalPose<D> nested = core::operator*(pose, child.pose);
      children.push_back({child.geometry, {nested.position, core::normalized(nested.rotation)}});
    }
    if (auto fault = check_count("parts", children.size(), 1, 1'000'000); !fault.empty()) return refuse(fault);
  }
  return Shape(compound_data(ShapeType::Compound, std::move(children)));
}

template <int D>
ShapeType Shape<D>::type() const {
  return data_ ? data_->type : ShapeType::Compound;
}

template <int D>
const std::string& Shape<D>::error() const {
  static const std::string missing = "no shape";
  return data_ ? data_->error : missing;
}

template <int D>
float Shape<D>::volume() const {
  return data_ ? data_->solid.mass : 0;
}

template <int D>
MassProperties<D> Shape<D>::mass_properties(float density) const {
  const core::StandardFloatMode float_mode;
  return data_ ? core::TUMBLE_DIM::scaled(data_->solid, density) : MassProperties<D>{};
}

template <int D>
Bounds<D> Shape<D>::bounds(const Pose<D>& pose) const {
  const core::StandardFloatMode float_mode;
  if (!*this || !core::is_rotation(pose.rotation)) return {pose.position, pose.position};
  const Aabb box = tight_bounds_at(*data_, core::normalized(pose.rotation));
  return {pose.position + box.min, pose.position + box.max};
}

// One by one: the whole class would refer to every maker, and so link them all.
template Shape<dim> Shape<dim>::ball(float);
template Shape<dim> Shape<dim>::box(const Vec<dim>&, float);
template Shape<dim> Shape<dim>::capsule(float, float);
template Shape<dim> Shape<dim>::plane();
template Shape<dim> Shape<dim>::particle(float);
template Shape<dim> Shape<dim>::segment(const Vec<dim>&, const Vec<dim>&, float);
template Result<Shape<dim>> Shape<dim>::convex(List<Vec<dim>>, const ConvexOptions&);
template Result<Shape<dim>> Shape<dim>::compound(List<ShapePart<dim>>);
template ShapeType Shape<dim>::type() const;
template const std::string& Shape<dim>::error() const;
template float Shape<dim>::volume() const;
template MassProperties<dim> Shape<dim>::mass_properties(float) const;
template Bounds<dim> Shape<dim>::bounds(const Pose<dim>&) const;

}  // namespace tumble::nd
