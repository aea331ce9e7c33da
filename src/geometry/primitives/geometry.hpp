// What a Shape holds: immutable geometry in one of three forms, and the figures that the step reads about it.
#pragma once

#include <memory>
#include <string>

#include "geometry/primitives/convex.hpp"
#include "geometry/tree/tree.hpp"
#include "tumble/shape.hpp"

namespace tumble::core::TUMBLE_DIM {

enum class Form : uint8_t {
  Convex,    ///< One convex part.
  Surface,   ///< Facets: a chain, a mesh or a heightfield.
  Compound,  ///< Other geometries, each at a pose: a compound, a polygon, a decomposed mesh, a segment off centre.
  Chunked,   ///< Convex parts in chunks that edited copies share: terrain.
};

/// Borrows a function that is given what a search has found, and returns its new limit. A negative limit ends it.
template <class... Found>
class Visitor {
 public:
  template <class Visit>
  Visitor(const Visit& visit)
      : visit_(&visit), call_([](const void* function, Found... found) -> float {
          return (*static_cast<const Visit*>(function))(found...);
        }) {}

  float operator()(Found... found) const { return call_(visit_, found...); }

 private:
  const void* visit_;
  float (*call_)(const void*, Found...);
};

/// It is given a facet's index and its `dim` corners.
using FacetVisitor = Visitor<uint32_t, const Vec*>;

struct Geometry;

/// The facets of a chain, a mesh or a heightfield. No search finds a degenerate facet or the copy of an earlier one.
class Surface {
 public:
  virtual ~Surface() = default;

  [[nodiscard]] virtual uint32_t facet_count() const = 0;
  [[nodiscard]] virtual Facet facet(uint32_t index) const = 0;
  /// Appends, in rising order, the indices of at least those facets whose boxes overlap `box`.
  virtual void find_facets(const Aabb& box, Array<uint32_t>& found) const = 0;
  /// Visits at least the facets that a box of half extents `half` meets as it moves from `origin` by up to `limit`
  /// times `direction`, nearer ones mostly first. Returns the last limit.
  virtual float cast(const Vec& origin, const Vec& direction, const Vec& half, float limit,
                     const FacetVisitor& visit) const = 0;
  /// Visits at least the facets within the distance `limit` of `box`, nearer ones mostly first. Returns the last limit.
  virtual float nearest(const Aabb& box, float limit, const FacetVisitor& visit) const = 0;
  /// Of a heightfield, the height straight above or below `point`. Beyond its rim, and for other surfaces, infinitely
  /// deep. Inside a surface that `encloses`, infinitely high.
  [[nodiscard]] virtual float height_at(const Vec& /*point*/) const { return -infinity; }
  /// How far a point lies under a heightfield.
  [[nodiscard]] float depth_of(const Vec& point) const { return (height_at(point) - point.y) * rising(); }
  /// The sign of Y that leads out of a heightfield.
  [[nodiscard]] float rising() const { return y_down ? -1 : 1; }

  /// A box around all that differs from `earlier`, which was another heightfield if this is one.
  [[nodiscard]] virtual Aabb changes_since(const Surface& /*earlier*/) const {
    return {Vec::all(-far_away), Vec::all(far_away)};
  }

  /// Of a heightfield: the same surface, solid on its other side.
  [[nodiscard]] virtual std::shared_ptr<const Geometry> turned_over() const { return nullptr; }

  /// It blocks only what comes from the front.
  bool one_sided = false;
  /// All that lies behind it is inside: a heightfield.
  bool solid_behind = false;
  /// That is toward +Y.
  bool y_down = false;
  /// It is the skin of a soft solid.
  bool encloses = false;
  /// For each facet, which of its collider's materials it has. Empty if they all have the collider's own.
  Array<uint8_t> materials;
};

/// The parts of terrain. A part's index stays the same through edits of other chunks.
class Chunks {
 public:
  struct Part {
    const std::shared_ptr<const Geometry>& geometry;
    VecOf<double> position;
    uint8_t value;  ///< Of a grid's cells.
  };

  virtual ~Chunks() = default;

  [[nodiscard]] virtual Part part(uint32_t index) const = 0;
  // As those of a surface.
  virtual float cast(const Vec& origin, const Vec& direction, const Vec& half, float limit,
                     const Visitor<uint32_t>& visit) const = 0;
  virtual float nearest(const Aabb& box, float limit, const Visitor<uint32_t>& visit) const = 0;
  [[nodiscard]] virtual Aabb changes_since(const Chunks& earlier) const = 0;

  /// Calls `visit(index)` for each part whose box overlaps `box`.
  template <class Visit>
  void query(const Aabb& box, const Visit& visit) const {
    nearest(box, 0, [&](uint32_t index) {
      visit(index);
      return 0.0f;
    });
  }
};

struct Geometry {
  struct Child {
    /// Never itself a compound, a plane or a heightfield.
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
  float shell_size = 0;  ///< That length or area.

  std::shared_ptr<const Hull> hull;  ///< Owns `convex.hull`.
  std::shared_ptr<const Surface> surface;
  std::shared_ptr<const Chunks> chunks;
  Array<Child> children;
  Tree child_tree;

  /// Why the shape could not be made; nothing else is valid then.
  std::string error;

  /// Whether it is made of other geometries.
  [[nodiscard]] bool has_children() const { return form >= Form::Compound; }
  /// Which of its collider's materials a part has, or none.
  [[nodiscard]] uint32_t material_choice(uint32_t part) const {
    if (form == Form::Chunked) return part != none ? chunks->part(part).value - 1U : none;
    return form == Form::Surface && part < surface->materials.size() ? surface->materials[part] : none;
  }
  /// Of a surface: whether a point lies in a soft solid, or under a heightfield and above the floor of its bounds.
  [[nodiscard]] bool buries(const Vec& point) const {
    return (surface->solid_behind || surface->encloses) && point.y >= core_bounds.min.y &&
           point.y <= core_bounds.max.y && surface->depth_of(point) > 0;
  }
};

/// The index of a child or a facet as the API tells it: -1 unless the geometry has that form.
inline int part_of(const Geometry& geometry, uint32_t index, Form form) {
  return geometry.form == form ? int(index) : -1;
}

}  // namespace tumble::core::TUMBLE_DIM

namespace tumble::detail {

template <>
struct ShapeData<TUMBLE_DIMENSIONS> : core::TUMBLE_DIM::Geometry {
  using Shape = nd::Shape<TUMBLE_DIMENSIONS>;

  /// Null for a default-constructed shape.
  static const ShapeData* of(const Shape& shape) { return shape.data_.get(); }
  static const std::shared_ptr<const ShapeData>& shared(const Shape& shape) { return shape.data_; }
  static Shape wrap(std::shared_ptr<const ShapeData> data) { return Shape(std::move(data)); }

  // What the shape was made of, where the geometry does not tell.
  nd::Vec<TUMBLE_DIMENSIONS> box_size;
  /// A polygon's outline and then its holes, or a segment's ends.
  core::Array<core::Array<nd::Vec<TUMBLE_DIMENSIONS>>> outlines;
  PolygonOptions polygon_options;
};

}  // namespace tumble::detail

namespace tumble::core::TUMBLE_DIM {

using Shape = nd::Shape<dim>;
using ShapeData = detail::ShapeData<dim>;

}  // namespace tumble::core::TUMBLE_DIM
