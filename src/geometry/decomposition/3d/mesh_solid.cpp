// Tells the inside of a mesh by the votes of rays, and searches a hull for its farthest point outside.
#include "geometry/decomposition/3d/mesh_solid.hpp"

#include <algorithm>

#include "base/sort.hpp"
#include "geometry/primitives/moments.hpp"

namespace tumble::core::in3d {
namespace {

/// A mesh that leaks more is a sheet.
constexpr double most_leak = 0.11;
constexpr int leak_lines = 4096;
/// Of the diagonal: no finer patch of a hull is examined, whatever the tolerance.
constexpr float finest_patch = 0.004f;

/// Spread evenly with their opposites, and askew so that they miss the edges of regular meshes.
constexpr Vec ray_directions[6] = {{0.113f, 0.571f, 0.813f},  {0.823f, 0.089f, 0.561f},  {0.463f, 0.881f, -0.097f},
                                   {0.061f, -0.479f, 0.877f}, {-0.587f, 0.809f, 0.031f}, {-0.871f, -0.037f, 0.491f}};

float distance_squared(const Vec* corners, const Vec& point) {
  const Vec normal = normalized(cross(corners[1] - corners[0], corners[2] - corners[0]));
  float least = infinity;
  for (int i = 0; i < 3; ++i) {
    const Vec edge = corners[(i + 1) % 3] - corners[i], offset = point - corners[i];
    if (dot(cross(edge, offset), normal) > 0) continue;
    least = min(least, length_squared(offset - edge * clamp(dot(offset, edge) / length_squared(edge), 0, 1)));
  }
  return least < infinity ? least : square(dot(point - corners[0], normal));
}

/// 1 if the ray passes through the triangle from behind, -1 if from the front, and 0 if it misses.
int crossing(const Vec* corners, const Vec& origin, const Vec& direction) {
  const Vec64 a = cast<double>(corners[0] - origin), b = cast<double>(corners[1] - origin);
  const Vec64 c = cast<double>(corners[2] - origin), along = cast<double>(direction), base = cross(a, b);
  const double sides[4] = {dot(base, along), dot(cross(b, c), along), dot(cross(c, a), along), dot(base, c)};
  return std::ranges::min(sides) > 0 ? 1 : std::ranges::max(sides) < 0 ? -1 : 0;
}

}  // namespace

MeshSolid::MeshSolid(const FacetMesh& mesh, const Aabb& bounds) : mesh_(mesh), diagonal_(2 * length(bounds.half())) {
  classify();
}

void MeshSolid::classify() {
  Array<std::array<uint32_t, 3>> sides;
  for (const uint32_t facet : mesh_.live_facets()) {
    const auto& corner = mesh_.indices(facet);
    for (int i = 0; i < 3; ++i) {
      const uint32_t from = corner[i], to = corner[(i + 1) % 3];
      sides.push_back({min(from, to), max(from, to), from < to});
    }
  }
  sort_items(sides);
  bool is_open = false;
  for (size_t first = 0, end = 0; first < sides.size(); first = end) {
    int balance = 0;
    for (; end < sides.size() && sides[end][0] == sides[first][0] && sides[end][1] == sides[first][1]; ++end) {
      balance += sides[end][2] != 0 ? 1 : -1;
    }
    is_wound_alike_ = is_wound_alike_ && abs(balance) <= 1;
    is_open = is_open || balance % 2 != 0;
  }
  if (is_open) kind_ = leak() > most_leak ? Kind::Sheet : Kind::Leaky;
}

/// The share of lines through the surface that meet nothing else. For a vessel, that is its mouth over its area.
double MeshSolid::leak() const {
  const auto area_vector = [](const Facet& facet) {
    return cross(facet.corner[1] - facet.corner[0], facet.corner[2] - facet.corner[0]);
  };
  double area = 0;
  for (const uint32_t index : mesh_.live_facets()) area += length(area_vector(mesh_.facet(index)));
  int lines = 0, escapes = 0;
  double passed = 0;
  for (const uint32_t index : mesh_.live_facets()) {
    const Facet facet = mesh_.facet(index);
    const auto& [a, b, c] = facet.corner;
    const Vec normal = normalized(area_vector(facet)), tangent = perpendicular(normal);
    for (passed += length(area_vector(facet)); lines < passed / area * leak_lines; ++lines) {
      // Multiples of roots spread evenly.
      const auto sample = [&](double prime) { return float(std::fmod(sqrt(prime) * (lines + 1), 1.0)); };
      const Vec point = a + ((b - a) + (c - b) * sample(2)) * sqrt(sample(3));
      const auto around = nd::Rotation<2>::from_angle(2 * pi * sample(5));
      const Vec across = tangent * around.cos + cross(normal, tangent) * around.sin;
      const Vec direction = across * sqrt(sample(7)) + normal * sqrt(1 - sample(7));
      const auto is_clear = [&](const Vec& way) {
        return mesh_.cast(point, way, {}, far_away, [&](uint32_t other, const Vec* corners) {
          return other != index && crossing(corners, point, way) != 0 ? -1 : far_away;
        }) > 0;
      };
      if (is_clear(direction) && is_clear(-direction)) ++escapes;
    }
  }
  return double(escapes) / leak_lines;
}

bool MeshSolid::is_wound_around(const Vec& point, const Vec& direction) const {
  int winding = 0;
  mesh_.cast(point, direction, {}, far_away, [&](uint32_t /*index*/, const Vec* corners) {
    winding += crossing(corners, point, direction);
    return far_away;
  });
  return is_wound_alike_ ? winding != 0 : winding % 2 != 0;
}

bool MeshSolid::contains(const Vec& point) const {
  // From a point in the plane of a gap, half the rays leave through it.
  const int rays = kind_ == Kind::Closed ? 3 : 12, needed = kind_ == Kind::Closed ? 2 : kind_ == Kind::Leaky ? 6 : 12;
  int yes = 0;
  for (int i = 0; yes < needed && yes + rays - i >= needed; ++i) {
    if (is_wound_around(point, i < 6 ? ray_directions[i] : -ray_directions[i - 6])) ++yes;
  }
  return yes >= needed;
}

/// Starts from the triangle `nearest`, and stops at the first within `enough`.
float MeshSolid::distance(const Vec& point, float enough, Corners& nearest) const {
  float least = sqrt(distance_squared(nearest.data(), point));
  if (least <= enough) return least;
  mesh_.nearest({point, point}, least, [&](uint32_t /*index*/, const Vec* corners) {
    if (const float away = sqrt(distance_squared(corners, point)); away < least) {
      least = away;
      std::copy_n(corners, 3, nearest.begin());
    }
    return least <= enough ? -1 : least;
  });
  return least;
}

float MeshSolid::standoff(const Quickhull& hull, std::span<const Vec> points, float tolerance) const {
  struct Patch {
    Corners corners, nearest;
  };
  Corners any;
  std::ranges::copy(mesh_.facet(mesh_.live_facets()[0]).corner, any.begin());
  Array<Patch> patches;
  for (const Quickhull::Face& face : hull.faces()) {
    if (face.is_live)
      patches.push_back({{points[face.vertex[0]], points[face.vertex[1]], points[face.vertex[2]]}, any});
  }
  // Coarse patches go first: the more that is found early, the fewer need halving.
  float most = 0;
  for (size_t i = 0; i < patches.size(); ++i) {
    auto [corners, nearest] = patches[i];
    const Vec center = (corners[0] + corners[1] + corners[2]) / 3;
    float range = 0;
    for (const Vec& corner : corners) range = max(range, length(corner - center));
    const float limit = max(most, tolerance);
    const bool is_last = range <= max(limit, finest_patch * diagonal_);
    float away = distance(center, is_last ? limit : limit - range, nearest);
    if (away > limit && contains(center)) away = -away;
    if (away > limit) most = away;
    if (is_last || away + range <= limit) continue;
    // The distance to a triangle is convex, so over a patch it is greatest at a corner.
    const auto is_near = [&, &to = nearest](const Vec& corner) {
      return distance_squared(to.data(), corner) <= square(limit);
    };
    if (std::ranges::all_of(corners, is_near)) continue;
    const auto side = [&, &at = corners](int k) { return length_squared(at[(k + 1) % 3] - at[k]); };
    const int longest = side(0) >= max(side(1), side(2)) ? 0 : side(1) >= side(2) ? 1 : 2;
    const Vec &a = corners[longest], &b = corners[(longest + 1) % 3], &c = corners[(longest + 2) % 3];
    const Vec middle = (a + b) / 2;
    if (middle == a || middle == b) continue;
    patches.push_back({{a, middle, c}, nearest});
    patches.push_back({{middle, b, c}, nearest});
  }
  return most;
}

}  // namespace tumble::core::in3d
