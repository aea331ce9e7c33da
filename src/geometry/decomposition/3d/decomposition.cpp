// Convex parts for a concave mesh: cuts the piece whose hull stands off most, again and again, and then joins the
// pieces that did not need parting.
#include <algorithm>
#include <queue>
#include <tuple>

#include "base/float_mode.hpp"
#include "base/sort.hpp"
#include "geometry/builders/hull_builder.hpp"
#include "geometry/builders/shape_builder.hpp"
#include "geometry/decomposition/3d/cut_finder.hpp"

namespace tumble::core::in3d {
namespace {

constexpr int max_part_count = 1024;
// A part has as many vertices as the tolerance needs, within these counts.
constexpr int few_part_vertices = 32;
constexpr int max_part_vertices = 256;
/// Of a joined part's volume. What parts share is weighed twice.
constexpr double harmless_overlap = 0.02;

struct Fragment {
  Array<Vec> points;  ///< The vertices of its hull; none if it is gone.
  float standoff = 0;
  double volume = 0;
  Array<Cut> walls;
  Aabb box;

  [[nodiscard]] bool contains(const Vec& point) const {
    return overlap(box, {point, point}) &&
           std::ranges::all_of(walls, [&](const Cut& wall) { return wall.height(point) < 0; });
  }
};

/// Roughly the volume that two parts share, from samples within `part`.
double shared_volume(const Fragment& part, const Fragment& other) {
  if (part.points.empty() || !overlap(part.box, other.box)) return 0;
  Vec center;
  for (const Vec& point : part.points) center += point / float(part.points.size());
  constexpr size_t samples = 96;
  size_t inside = 0;
  for (size_t i = 0; i < samples; ++i) {
    const auto spoke = [&](size_t k) { return part.points[k % part.points.size()] - center; };
    const float share = float(i * 37 % samples) / samples;
    if (other.contains(center + (spoke(i * 11 / 2) * share + spoke(i * 101 / 7) * (1 - share)) * 0.9f)) ++inside;
  }
  return part.volume * double(inside) / samples;
}

class Decomposer {
 public:
  Decomposer(const MeshSolid& solid, const DecomposeOptions& options)
      : solid_(solid),
        tolerance_(max(options.tolerance, 1e-4f) * solid.diagonal()),
        thickness_(clamp(options.tolerance / 2, 1e-3f, 5e-3f) * solid.diagonal()),
        max_parts_(size_t(options.max_parts)) {}

  Array<Fragment> run() {
    Array<Fragment> parts = cut_apart();
    join(parts);
    parts.erase_if([](const Fragment& part) { return part.points.empty(); });
    return parts;
  }

  /// A piece of a sheet is given a thickness.
  [[nodiscard]] Result<Hull> hull_of(Array<Vec> points) const {
    Result<Hull> hull = build_hull(points, max_hull_vertices);
    if (hull && (!solid_.is_sheet() || half_thickness(*hull) >= thickness_ / 4)) return hull;
    thicken(points, thickness_);
    return build_hull(points, max_hull_vertices);
  }

 private:
  Fragment part_of(const Array<Vec>& given) {
    Array<Vec> points = given;
    const auto build = [&] { return hull_.build(points, max_part_vertices, few_part_vertices, tolerance_ / 4); };
    if (build() == 2) {
      thicken(points, min(thickness_, tolerance_));
      build();
    }
    Fragment part{{},
                  solid_.standoff(hull_, points, tolerance_),
                  hull_.volume(),
                  walls_of(hull_, points),
                  bounds_of_points(points)};
    // Adding zero turns -0 into 0, which the sort cannot tell apart.
    for (const Quickhull::Face& face : hull_.faces()) {
      for (int i = 0; i < 3 && face.is_live; ++i) part.points.push_back(given[face.vertex[i] % given.size()] + Vec{});
    }
    sort_items(part.points, comes_before);
    part.points.erase(std::unique(part.points.begin(), part.points.end()), part.points.end());
    return part;
  }

  Array<Fragment> cut_apart() {
    CutFinder finder(solid_, thickness_);
    Array<MeshPiece> pieces{whole_piece(solid_)};
    Array<Fragment> parts{part_of(pieces[0].vertices)};
    // A mesh that needs no cut keeps every vertex of its hull.
    if (parts[0].standoff == 0 || max_parts_ == 1) return {{pieces[0].vertices}};
    // Cutting past the cap gives joining a choice.
    for (size_t cuts = 0; cuts < max_parts_ * 3 / 2 + 2; ++cuts) {
      const auto worst = size_t(std::ranges::max_element(parts, {}, &Fragment::standoff) - parts.begin());
      if (parts[worst].standoff == 0) break;
      const MeshPiece piece = std::move(pieces[worst]);
      const Cut cut = finder.best_cut(piece);
      pieces[worst] = clipped(piece, cut, solid_);
      pieces.push_back(clipped(piece, cut.reversed(), solid_));
      parts[worst] = part_of(pieces[worst].vertices);
      parts.push_back(part_of(pieces.back().vertices));
    }
    return parts;
  }

  Fragment joined(const Fragment& a, const Fragment& b) {
    Array<Vec> points = a.points;
    points.insert(points.end(), b.points.begin(), b.points.end());
    return part_of(points);
  }

  /// Its standoff; but one that cuts into other parts is never within the tolerance.
  [[nodiscard]] float cost_of(const Fragment& both, const Array<Fragment>& parts, size_t a, size_t b) const {
    double shared = 0;
    for (size_t i = 0; i < parts.size(); ++i) shared += i == a || i == b ? 0 : shared_volume(parts[i], both);
    if (shared <= harmless_overlap * both.volume) return both.standoff;
    return max(both.standoff, tolerance_) * float(1 + 8 * shared / both.volume);
  }

  /// Joins the pair that costs least, while that is within the tolerance or there are too many parts.
  void join(Array<Fragment>& parts) {
    // A pair is queued by a guess from below, and measured only if that comes first.
    using Pair = std::tuple<float, size_t, size_t>;
    std::priority_queue<Pair, Array<Pair>, std::greater<>> queue;
    size_t count = 0;
    const auto add = [&](size_t index) {
      if (parts[index].points.empty()) return;
      ++count;
      for (size_t other = 0; other < index; ++other) {
        const Fragment &a = parts[index], &b = parts[other];
        if (b.points.empty()) continue;
        const float gap = length(max(max(a.box.min - b.box.max, b.box.min - a.box.max), Vec{}));
        queue.emplace(max(gap, max(a.standoff, b.standoff)), index, other);
      }
    };
    for (size_t i = 0; i < parts.size(); ++i) add(i);
    while (!queue.empty()) {
      const auto [guess, a, b] = queue.top();
      queue.pop();
      if (count <= max_parts_ && guess > tolerance_) break;
      if (parts[a].points.empty() || parts[b].points.empty()) continue;
      Fragment both = joined(parts[a], parts[b]);
      if (both.points.empty()) continue;
      if (const float cost = cost_of(both, parts, a, b); cost > guess) {
        queue.emplace(cost, a, b);
        continue;
      }
      parts[a] = parts[b] = {};
      count -= 2;
      parts.push_back(std::move(both));
      add(parts.size() - 1);
    }
  }

  const MeshSolid& solid_;
  float tolerance_, thickness_;
  size_t max_parts_;
  Quickhull hull_;
};

Result<Shape> decompose(const ShapeData& data, const DecomposeOptions& options) {
  // Near the origin and about one unit across, the work has all the precision of a float. Scaling by a power of two
  // loses none, and a mesh is moved only if it lies so far out that moving it loses none either.
  const Aabb& box = data.core_bounds;
  const float size = 2 * max_coordinate(box.half());
  if (auto fault = check_size("the mesh's size", size); !fault.empty()) return Error{"decomposed: " + fault};
  int exponent = 0;
  std::frexp(size, &exponent);
  const float unit = std::ldexp(1.0f, exponent);
  Vec origin = box.center();
  for (int axis = 0; axis < 3; ++axis) origin[axis] = abs(origin[axis]) > 2 * size ? origin[axis] : 0;

  const auto& given = static_cast<const FacetMesh&>(*data.surface);
  Array<Vec> vertices;
  Array<Triangle> triangles;
  for (const Vec& vertex : given.vertices()) vertices.push_back((vertex - origin) / unit);
  for (const uint32_t facet : given.live_facets()) triangles.push_back(given.indices(facet));
  const FacetMesh mesh(vertices, triangles, false);
  if (mesh.live_facets().empty()) return Error{"decomposed: every triangle is degenerate"};
  const MeshSolid solid(mesh, {(box.min - origin) / unit, (box.max - origin) / unit});

  Decomposer decomposer(solid, options);
  Array<Geometry::Child> children;
  for (const Fragment& part : decomposer.run()) {
    Result<Hull> hull = decomposer.hull_of(part.points);
    if (!hull) continue;
    for (Vec& vertex : hull->vertices) vertex = vertex * unit;
    hull = build_hull(hull->vertices, max_hull_vertices);
    if (hull) children.push_back({hull_data(std::move(*hull)), {origin}});
  }
  if (children.empty()) return Error{"decomposed: the mesh is as thin as a line"};
  return ShapeData::wrap(compound_data(ShapeType::Compound, std::move(children)));
}

}  // namespace
}  // namespace tumble::core::in3d

namespace tumble::nd {

using namespace core::in3d;

template <int D>
Result<Shape<D>> Shape<D>::make_decomposed(const Shape& mesh, const DecomposeOptions& options) {
  const core::StandardFloatMode float_mode;
  if (!mesh) return Error{"decomposed: " + mesh.error()};
  if (mesh.type() != ShapeType::Mesh) return Error{"decomposed: the shape is not a mesh"};
  if (!(options.tolerance >= 0 && options.tolerance <= 1)) {
    return Error{"decomposed: tolerance must be between 0 and 1, not " + to_text(options.tolerance)};
  }
  if (options.max_parts < 1 || options.max_parts > max_part_count) {
    return Error{"decomposed: max_parts must be between 1 and " + std::to_string(max_part_count) + ", not " +
                 std::to_string(options.max_parts)};
  }
  return decompose(*mesh.data_, options);
}

template Result<Shape<3>> Shape<3>::make_decomposed(const Shape<3>&, const DecomposeOptions&);

}  // namespace tumble::nd
