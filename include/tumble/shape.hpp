// Immutable geometry, shared by any number of colliders and worlds.
#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "tumble/math.hpp"
#include "tumble/result.hpp"

namespace tumble {

namespace detail {
template <int D>
struct ShapeData;
}

/// Which function made a shape.
enum class ShapeType : uint8_t {
  Ball,         ///< `Shape::ball`.
  Box,          ///< `Shape::box`.
  Capsule,      ///< `Shape::capsule`.
  Convex,       ///< `Shape::convex`, or a round shape that was stretched unevenly.
  Plane,        ///< `Shape::plane`.
  Particle,     ///< `Shape::particle`.
  Segment,      ///< `Shape::segment`.
  Heightfield,  ///< `Shape::heightfield`.
  Polygon,      ///< 2D: `Shape::polygon`.
  Chain,        ///< 2D: `Shape::chain` or `Shape::hollow_box`.
  Cylinder,     ///< 3D: `Shape::cylinder`.
  Cone,         ///< 3D: `Shape::cone`.
  Mesh,         ///< 3D: `Shape::mesh` or `Shape::hollow_box`.
  Compound,     ///< `Shape::compound` or `Shape::decomposed`.
  Grid,         ///< `Terrain::grid`.
  Outlines,     ///< 2D: `Terrain::outlines`.
  Soft,         ///< The surface of a soft body at one moment. It serves queries, but no other collider.
};

/// Items lent to one call: a braced list, a vector, an array or a span.
template <class T>
class List : public std::span<const T> {
 public:
  /// No items.
  List() = default;
  /// The items of a braced list.
  List(std::initializer_list<T> items) : std::span<const T>(items.begin(), items.size()) {}
  /// The items of a contiguous container.
  template <class Items>
    requires std::is_convertible_v<const Items&, std::span<const T>>
  List(const Items& items) : std::span<const T>(items) {}
};

/// Three vertex indices, counter-clockwise seen from the front.
using Triangle = std::array<uint32_t, 3>;

/// Options of `Shape::convex`.
struct ConvexOptions {
  int max_vertices = 256;  ///< A hull with more keeps those that stand out most. At most 8,192.
  float rounding = 0;      ///< The hull grows by this much all round, which rounds its corners.
};

/// Options of `Shape::chain`.
struct ChainOptions {
  bool loop = false;       ///< An edge joins the last point to the first.
  bool one_sided = false;  ///< It blocks only what comes from the left, going along the points.
  /// For each edge, which of its collider's materials it has; or empty.
  std::vector<uint8_t> materials{};
};

/// Options of `Shape::mesh`.
struct MeshOptions {
  bool one_sided = false;  ///< It blocks only what comes from the front.
  /// For each triangle, which of its collider's materials it has; or empty.
  std::vector<uint8_t> materials{};
};

/// Options of `Shape::heightfield`.
struct HeightfieldOptions {
  float spacing = 1;      ///< Sample i of a row lies at x = i * spacing.
  int columns = 0;        ///< The number of samples in a row. Needed in 3D only.
  float row_spacing = 0;  ///< Row k lies at z = k * row_spacing. Zero means the same as `spacing`.
  /// For each cell between samples, row by row, which of its collider's materials it has; or empty.
  std::vector<uint8_t> materials{};
  /// The cells that are left out, numbered row by row. With any, the ground is a sheet, so caves can lie under it.
  std::vector<uint32_t> holes{};
};

/// A block of a heightfield's samples.
struct HeightRegion {
  int column = 0;   ///< Its first column.
  int row = 0;      ///< Its first row.
  int columns = 0;  ///< Its width. Zero means that it is one row.
};

/// Options of `Shape::polygon`.
struct PolygonOptions {
  float simplify = 0;   ///< Points are dropped as long as the outline moves no farther than this.
  bool repair = false;  ///< Outlines may cross: all that the outline winds around and no hole does is solid.
};

/// Options of `Shape::decomposed`.
struct DecomposeOptions {
  float tolerance = 0.01f;  ///< How far a part may stand off the mesh, as a fraction of the mesh's diagonal.
  int max_parts = 64;       ///< It wins over the tolerance. At most 1,024.
};

namespace nd {

template <int D>
struct ShapePart;

/// Geometry in its own frame. Copies are cheap and share the data; any thread may read it.
///
/// A simple shape with a bad size, such as `ball(-1)`, carries its error to `add_collider`. A shape made from data
/// comes in a `Result`.
template <int D>
class Shape {
 public:
  /// No shape.
  Shape() = default;

  /// A circle or a sphere.
  static Shape ball(float radius);
  /// A centred box of these full extents. Its corners are cut to the radius `rounding`.
  static Shape box(const Vec<D>& size, float rounding = 0);
  /// A capsule along Y. `length` lies between the centres of its caps.
  static Shape capsule(float radius, float length);
  /// A centred cylinder along Y.
  static Shape cylinder(float radius, float height)
    requires(D == 3)
  {
    return make_cylinder(radius, height);
  }
  /// A cone along Y with its tip up. The origin is halfway up.
  static Shape cone(float radius, float height)
    requires(D == 3)
  {
    return make_cone(radius, height);
  }
  /// Everything below y = 0.
  static Shape plane();
  /// A massless point. The default radius suits a world in metres.
  static Shape particle(float radius = 0.002f);
  /// A massless line, as thin as a particle.
  static Shape segment(const Vec<D>& a, const Vec<D>& b, float radius = 0.002f);
  /// The massless walls of a centred box: a chain in 2D, a mesh in 3D.
  static Shape hollow_box(const Vec<D>& size);

  /// The convex hull of points in any order.
  static Result<Shape> convex(List<Vec<D>> points, const ConvexOptions& options = {});
  /// A solid outline of either winding, concave or not, less its holes. It is made of convex parts.
  static Result<Shape> polygon(List<Vec<D>> points, List<std::vector<Vec<D>>> holes = {},
                               const PolygonOptions& options = {})
    requires(D == 2)
  {
    return make_polygon(points, holes, options);
  }
  /// Massless edges from each point to the next.
  static Result<Shape> chain(List<Vec<D>> points, const ChainOptions& options = {})
    requires(D == 2)
  {
    return make_chain(points, options);
  }
  /// Massless triangles. They may be open, doubled or degenerate.
  static Result<Shape> mesh(List<Vec<D>> vertices, List<Triangle> triangles, const MeshOptions& options = {})
    requires(D == 3)
  {
    return make_mesh(vertices, triangles, options);
  }
  /// Ground that is solid below the heights, which are given row by row.
  static Result<Shape> heightfield(List<float> heights, const HeightfieldOptions& options = {});
  /// Shapes joined into one. A part that has parts of its own is replaced by them.
  static Result<Shape> compound(List<ShapePart<D>> parts);
  /// A solid of convex parts that follows a mesh, for a dynamic body. It can take a second, so keep the result.
  static Result<Shape> decomposed(const Shape& mesh, const DecomposeOptions& options = {})
    requires(D == 3)
  {
    return make_decomposed(mesh, options);
  }

  /// A copy stretched along its axes. A negative factor mirrors it. A round shape stretched unevenly becomes a hull.
  [[nodiscard]] Shape scaled(const Vec<D>& factors) const;
  /// A heightfield with the samples of `region` replaced. It shares the rest with this one, so an edit is cheap.
  Result<Shape> with_heights(const HeightRegion& region, List<float> heights) const;
  /// A heightfield with these cells left out, or else put back. It is as cheap.
  Result<Shape> with_holes(List<uint32_t> cells, bool open = true) const;

  /// Which function made it.
  [[nodiscard]] ShapeType type() const;
  /// Why it cannot be used; empty if it can.
  [[nodiscard]] const std::string& error() const;

  /// Its area in 2D, its volume in 3D. Zero for a massless shape, a plane and a heightfield.
  [[nodiscard]] float volume() const;
  /// Its mass, centre and inertia at this density.
  [[nodiscard]] MassProperties<D> mass_properties(float density = 1) const;
  /// The smallest box around it at `pose`.
  [[nodiscard]] Bounds<D> bounds(const Pose<D>& pose = {}) const;

  // What it was made of. Each is zero or empty for a type that has no such thing.

  /// The radius of a ball, capsule, cylinder, cone, particle or segment, or the rounding of a box or hull.
  [[nodiscard]] float radius() const;
  /// The length of a capsule or segment, or the height of a cylinder or cone.
  [[nodiscard]] float length() const;
  /// The full extents of a box.
  [[nodiscard]] Vec<D> size() const;
  /// The ends of a segment or capsule, the corners of a box or hull before rounding (counter-clockwise in 2D), the
  /// outline of a polygon, or the vertices of a chain, mesh, heightfield or soft shape.
  [[nodiscard]] std::vector<Vec<D>> points() const;
  /// The holes of a polygon.
  [[nodiscard]] std::vector<std::vector<Vec<D>>> holes() const;
  /// The lines between `points()`, each once, as pairs of indices.
  [[nodiscard]] std::vector<std::array<uint32_t, 2>> edges() const;
  /// Over `points()`: the surface of a box, hull, mesh, heightfield or soft shape in 3D, or else its inside.
  [[nodiscard]] std::vector<Triangle> triangles() const;
  /// The parts of a compound, a polygon or terrain.
  [[nodiscard]] std::vector<ShapePart<D>> parts() const;
  /// The samples of a heightfield, row by row.
  [[nodiscard]] std::vector<float> heights() const;
  /// The options that make the same chain from `points()`.
  [[nodiscard]] ChainOptions chain_options() const;
  /// The options that make the same mesh from `points()` and `triangles()`.
  [[nodiscard]] MeshOptions mesh_options() const;
  /// The options that make the same heightfield from `heights()`.
  [[nodiscard]] HeightfieldOptions heightfield_options() const;
  /// Whether it is solid towards +Y, as is the plane or heightfield of a collider in a world in pixels.
  [[nodiscard]] bool y_down() const;
  /// The options that make the same polygon from `points()` and `holes()`.
  [[nodiscard]] PolygonOptions polygon_options() const;

  /// Whether it is a shape that can be used.
  explicit operator bool() const { return error().empty(); }
  /// Whether both are copies of one shape. Two shapes made alike are not equal.
  bool operator==(const Shape&) const = default;

 private:
  friend struct detail::ShapeData<D>;
  friend struct std::hash<Shape>;
  explicit Shape(std::shared_ptr<const detail::ShapeData<D>> data) : data_(std::move(data)) {}

  // Compilers give constrained functions different symbols, so the library exports these instead.
  static Shape make_cylinder(float radius, float height);
  static Shape make_cone(float radius, float height);
  static Result<Shape> make_polygon(List<Vec<D>> points, List<std::vector<Vec<D>>> holes,
                                    const PolygonOptions& options);
  static Result<Shape> make_chain(List<Vec<D>> points, const ChainOptions& options);
  static Result<Shape> make_mesh(List<Vec<D>> vertices, List<Triangle> triangles, const MeshOptions& options);
  static Result<Shape> make_decomposed(const Shape& mesh, const DecomposeOptions& options);

  std::shared_ptr<const detail::ShapeData<D>> data_;
};

/// A shape within a compound.
template <int D>
struct ShapePart {
  Shape<D> shape{};     ///< Any but a plane, a heightfield or terrain.
  LocalPose<D> pose{};  ///< In the compound's frame.
};

}  // namespace nd
}  // namespace tumble

/// Hashes a shape's identity, which differs from run to run.
template <int D>
struct std::hash<tumble::nd::Shape<D>> {
  /// The hash.
  size_t operator()(const tumble::nd::Shape<D>& shape) const { return std::hash<const void*>()(shape.data_.get()); }
};
