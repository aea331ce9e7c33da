// Rays, casts, distances and overlaps between bare shapes, with no world.
//
// Bad input is printed to standard error and finds nothing.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "tumble/math.hpp"
#include "tumble/shape.hpp"

namespace tumble {

/// When a ray hits the back of a chain's edge or a mesh's triangle.
enum class BackFaces : uint8_t {
  IfTwoSided,  ///< Unless the shape is one-sided or a heightfield.
  Always,      ///< Whatever the shape.
  Never,       ///< Only fronts are hit.
};

/// What a cast does about a convex part or a facet that it touches from the start.
enum class StartRule : uint8_t {
  Hit,           ///< It is hit at once.
  Skip,          ///< It is never hit.
  HitIfClosing,  ///< It is hit at once if the motion leads further in, so a shape can slide along it or leave it.
};

/// The depths that a camera's matrix gives to its near and far planes.
enum class DepthRange : uint8_t {
  MinusOneToOne,  ///< OpenGL, WebGL.
  ZeroToOne,      ///< Direct3D, Metal, Vulkan, WebGPU.
  OneToZero,      ///< Reversed depth.
};

/// A point in a camera's view.
struct ScreenPoint {
  double x = 0;       ///< From the view's left edge.
  double y = 0;       ///< Down from the edge where the matrix gives y = 1.
  double width = 1;   ///< Of the view, in the unit of `x`.
  double height = 1;  ///< Of the view, in the unit of `y`.
};

namespace nd {

/// A half line, or the start of one. With no direction or no length it hits nothing.
template <int D>
struct Ray {
  Position<D> origin{};                          ///< Where it starts.
  Vec<D> direction{};                            ///< Of any length.
  float max_distance = infinity;                 ///< A hit at exactly this distance counts.
  bool hit_from_inside = true;                   ///< A solid that holds the origin is hit at distance 0; else never.
  BackFaces back_faces = BackFaces::IfTwoSided;  ///< Which sides of facets are hit.

  /// The ray that ends at `to`.
  static Ray between(const Position<D>& from, const Position<D>& to);
  /// The ray through a point of the view, from the near plane to the far one, which may be infinitely far.
  /// `view_projection` takes the world to clip space, and is given column by column.
  static Ray from_screen(const ScreenPoint& point, const std::array<double, 16>& view_projection,
                         DepthRange depths = DepthRange::MinusOneToOne)
    requires(D == 3)
  {
    return make_from_screen(point, view_projection, depths);
  }

 private:
  // Compilers give constrained functions different symbols, so the library exports this instead.
  static Ray make_from_screen(const ScreenPoint& point, const std::array<double, 16>& matrix, DepthRange depths);
};

/// A shape that moves in a straight line without turning. With no direction it hits nothing.
template <int D>
struct ShapeCast {
  Shape<D> shape{};                  ///< Any but a plane or a heightfield.
  Pose<D> pose{};                    ///< Where it starts.
  Vec<D> direction{};                ///< Of any length.
  float max_distance = infinity;     ///< How far it moves.
  float margin = 0;                  ///< It stops this far from what it hits.
  StartRule start = StartRule::Hit;  ///< What it does about what it starts in.
};

/// Where a ray or a cast meets a shape.
template <int D>
struct ShapeHit {
  Position<D> point{};  ///< On the surface that was hit. For a ray from inside, its origin.
  Vec<D> normal{};      ///< Unit, out of what was hit. For a ray from inside, its direction reversed.
  float distance = 0;   ///< How far the ray or the cast shape went.
  float fraction = 0;   ///< Of `max_distance`; 0 if that is infinite or 0.
  int part = -1;        ///< Among `Shape::parts()`, or -1.
  int facet = -1;  ///< The triangle of a mesh or a heightfield (in 2D, the edge of a chain or a heightfield), or -1.
  bool inside = false;  ///< The ray starts in a solid, or the cast starts in touch.
};

/// The nearest points of two things, a and b.
template <int D>
struct Separation {
  float distance = 0;     ///< Negative in overlap: the depth of the two convex parts that overlap most.
  Vec<D> normal{};        ///< Unit, from a to b.
  Position<D> point_a{};  ///< On the surface of a.
  Position<D> point_b{};  ///< On the surface of b.
};

/// One patch in which a shape b has sunk into a shape a. Moving b by `depth` along `normal` clears it.
template <int D>
struct Penetration {
  /// A corner of the patch.
  struct Point {
    Position<D> position{};  ///< On the surface of a.
    float depth = 0;         ///< Negative for a gap.
  };

  Vec<D> normal{};                             ///< Unit, from a to b.
  float depth = 0;                             ///< Of the deepest point. Negative for a gap within the margin.
  int point_count = 0;                         ///< At least 1.
  std::array<Point, D == 2 ? 2 : 4> points{};  ///< The first `point_count` are in use.
  int part = -1;                               ///< Of a, as in `ShapeHit`.
  int facet = -1;                              ///< Of a, as in `ShapeHit`.
};

/// Where a ray first hits a shape.
template <int D>
std::optional<ShapeHit<D>> cast_ray(const Shape<D>& shape, const Pose<D>& pose, const Ray<D>& ray);
/// Where a ray first hits a solid box along the world's axes.
template <int D>
std::optional<ShapeHit<D>> cast_ray(const Bounds<D>& box, const Ray<D>& ray);
/// Where a moving shape first hits one that is still.
template <int D>
std::optional<ShapeHit<D>> cast_shape(const Shape<D>& shape, const Pose<D>& pose, const ShapeCast<D>& cast);

/// Whether a point is in a shape, or within `margin` of it. A chain or a mesh is hollow.
template <int D>
bool overlaps(const Shape<D>& shape, const Pose<D>& pose, const Position<D>& point, float margin = 0);
/// Whether two shapes are at most `margin` apart. Planes and heightfields never meet each other.
template <int D>
bool overlaps(const Shape<D>& a, const Pose<D>& pose_a, const Shape<D>& b, const Pose<D>& pose_b, float margin = 0);

/// The nearest point of a shape's surface (a) to a point (b), if it is within `max_distance`.
template <int D>
std::optional<Separation<D>> separation(const Shape<D>& shape, const Pose<D>& pose, const Position<D>& point,
                                        float max_distance = infinity);
/// The nearest points of two shapes, if they are within `max_distance`.
template <int D>
std::optional<Separation<D>> separation(const Shape<D>& a, const Pose<D>& pose_a, const Shape<D>& b,
                                        const Pose<D>& pose_b, float max_distance = infinity);

/// The patches in which two shapes overlap or are within `margin`, deepest first. Convex shapes have one at most.
template <int D>
std::vector<Penetration<D>> penetrations(const Shape<D>& a, const Pose<D>& pose_a, const Shape<D>& b,
                                         const Pose<D>& pose_b, float margin = 0);

}  // namespace nd
}  // namespace tumble
