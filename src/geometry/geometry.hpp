// What a Shape holds: immutable geometry in one of three forms, and the figures that the step reads about it.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "geometry/convex.hpp"
#include "geometry/tree.hpp"
#include "tumble/shape.hpp"

namespace tumble::core::TUMBLE_DIM {

enum class Form : uint8_t {
  Convex,    ///< One convex part.
  Surface,   ///< Facets: a chain, a mesh or a heightfield.
  Compound,  ///< Other geometries, each at a pose: a compound, a concave polygon or a decomposed mesh.
};

/// The facets of a chain, a mesh or a heightfield.
class Surface {
 public:
  virtual ~Surface() = default;

  [[nodiscard]] virtual uint32_t facet_count() const = 0;
  [[nodiscard]] virtual Facet facet(uint32_t index) const = 0;
  /// Appends, in rising order, the indices of at least those facets whose boxes overlap `box`.
  virtual void find_facets(const Aabb& box, std::vector<uint32_t>& found) const = 0;

  /// It blocks only what comes from the front.
  bool one_sided = false;
  /// All that lies behind it is inside: a heightfield.
  bool solid_behind = false;
  /// For each facet, which of its collider's materials it has. Empty if they all have the collider's own.
  std::vector<uint8_t> materials;
};

struct Geometry {
  struct Child {
    /// Never itself a compound.
    std::shared_ptr<const Geometry> geometry;
    LocalPose pose;
  };

  Form form = Form::Convex;
  ShapeType type = ShapeType::Ball;
  Convex convex;

  /// Everything lies within `rounding` of `core_bounds`, and within `outer_radius` of the centre of that box.
  Aabb core_bounds;
  float rounding = 0;
  float outer_radius = 0;
  /// Half the least thickness of its thinnest convex part; 0 for a surface, `far_away` for a plane.
  float inner_radius = 0;

  /// At density 1. All zero for a shape with no volume.
  MassProperties solid;
  /// For a shape with no volume: a mass of 1 spread evenly over its length or area.
  MassProperties shell;

  std::shared_ptr<const Hull> hull;  ///< Owns `convex.hull`.
  std::shared_ptr<const Surface> surface;
  std::vector<Child> children;
  Tree child_tree;

  /// Why the shape could not be made; nothing else is valid then.
  std::string error;
};

}  // namespace tumble::core::TUMBLE_DIM

namespace tumble::detail {

template <>
struct ShapeData<TUMBLE_DIMENSIONS> : core::TUMBLE_DIM::Geometry {
  using Shape = nd::Shape<TUMBLE_DIMENSIONS>;

  /// Null for a default-constructed shape.
  static const ShapeData* of(const Shape& shape) { return shape.data_.get(); }
  static const std::shared_ptr<const ShapeData>& shared(const Shape& shape) { return shape.data_; }
  static Shape wrap(std::shared_ptr<const ShapeData> data) { return Shape(std::move(data)); }
};

}  // namespace tumble::detail

namespace tumble::core::TUMBLE_DIM {

using Shape = nd::Shape<dim>;
using ShapeData = detail::ShapeData<dim>;

}  // namespace tumble::core::TUMBLE_DIM
