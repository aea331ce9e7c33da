// Cylinders and cones.
#include "base/float_mode.hpp"
#include "geometry/builders/shape_builder.hpp"

namespace tumble::core::in3d {
namespace {

Shape round_shape(ShapeType type, std::string_view maker, ConvexKind kind, float radius, float height) {
  const StandardFloatMode float_mode;
  std::string fault = check_size("radius", radius);
  if (fault.empty()) fault = check_size("height", height);
  if (!fault.empty()) return failed_shape(type, maker, fault);
  return ShapeData::wrap(convex_data(type, {.kind = kind, .half = {radius, height / 2, radius}}));
}

}  // namespace
}  // namespace tumble::core::in3d

namespace tumble::nd {

using namespace core::in3d;

template <int D>
Shape<D> Shape<D>::make_cylinder(float radius, float height) {
  return round_shape(ShapeType::Cylinder, "cylinder", ConvexKind::Cylinder, radius, height);
}

template <int D>
Shape<D> Shape<D>::make_cone(float radius, float height) {
  return round_shape(ShapeType::Cone, "cone", ConvexKind::Cone, radius, height);
}

template Shape<3> Shape<3>::make_cylinder(float, float);
template Shape<3> Shape<3>::make_cone(float, float);

}  // namespace tumble::nd
