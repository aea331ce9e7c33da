// Convex polyhedra from points: merges the triangles of a hull into flat faces.
#include "geometry/builders/hull_builder.hpp"
#include "base/sort.hpp"

#include <algorithm>
#include <utility>

#include "geometry/builders/3d/quickhull.hpp"
#include "geometry/builders/shape_builder.hpp"
#include "geometry/primitives/moments.hpp"

namespace tumble::core::in3d {
namespace {

using Triangles = Array<Quickhull::Face>;

/// Large triangles know their planes best, so faces grow from them.
Array<uint32_t> largest_first(const Triangles& triangles) {
  Array<std::pair<double, uint32_t>> sizes;
  for (uint32_t i = 0; i < triangles.size(); ++i) {
    if (triangles[i].is_live) sizes.emplace_back(-length_squared(cast<double>(triangles[i].normal)), i);
  }
  sort_items(sizes);
  Array<uint32_t> order;
  order.reserve(sizes.size());
  for (const auto& size : sizes) order.push_back(size.second);
  return order;
}

/// The points at which at least `least_flats` flat regions meet. With three, none lies within a face or an edge.
///
/// The rim of a hull that is hardly thicker than rounding has only the two sides, however sharply it turns, so there
/// two count as three.
Array<Vec> corners_of(const Quickhull& hull, std::span<const Vec> points, int least_flats) {
  const Triangles& triangles = hull.faces();
  Array<bool> taken(triangles.size());
  Array<uint32_t> last_seed(points.size(), none), flat;
  Array<int> flats(points.size());
  const auto alignment = [&](uint32_t a, uint32_t b) {
    return dot(normalized(hull.true_normal(triangles[a])), normalized(hull.true_normal(triangles[b])));
  };
  for (const uint32_t seed : largest_first(triangles)) {
    if (taken[seed]) continue;
    taken[seed] = true;
    flat.assign(1, seed);
    for (size_t i = 0; i < flat.size(); ++i) {
      for (const uint32_t vertex : triangles[flat[i]].vertex) {
        const uint32_t other = std::exchange(last_seed[vertex], seed);
        if (other != seed) flats[vertex] += other != none && alignment(other, seed) < -0.9999 ? 2 : 1;
      }
      for (const uint32_t next : triangles[flat[i]].neighbor) {
        const auto is_on_plane = [&](uint32_t vertex) { return hull.is_on_plane(triangles[seed], vertex); };
        if (taken[next] || !std::ranges::all_of(triangles[next].vertex, is_on_plane) || alignment(next, seed) <= 0)
          continue;
        taken[next] = true;
        flat.push_back(next);
      }
    }
  }
  Array<Vec> corners;
  for (size_t i = 0; i < points.size(); ++i) {
    if (flats[i] >= least_flats) corners.push_back(points[i]);
  }
  return corners;
}

/// Takes in the triangles that lie in the seed's plane and leave the polygon convex.
Array<uint16_t> grow_face(const Quickhull& hull, uint32_t seed, Array<bool>& taken) {
  const Triangles& triangles = hull.faces();
  const Quickhull::Face& plane = triangles[seed];
  const auto turns_left = [&](uint32_t a, uint32_t b, uint32_t c) {
    const auto turn = cross(hull.grid_point(b) - hull.grid_point(a), hull.grid_point(c) - hull.grid_point(b));
    return dot(cast<double>(turn), cast<double>(plane.normal)) > 0;
  };
  Array<uint16_t> corners;
  for (const uint32_t vertex : plane.vertex) corners.push_back(uint16_t(vertex));
  Array<uint32_t> beyond(plane.neighbor, plane.neighbor + 3);
  taken[seed] = true;
  for (size_t i = 0; i < corners.size();) {
    const auto corner = [&](int offset) { return corners[(i + corners.size() + offset) % corners.size()]; };
    const Quickhull::Face& next = triangles[beyond[i]];
    const auto side = std::ranges::find(next.vertex, corner(0)) - next.vertex;
    const uint32_t apex = next.vertex[(side + 1) % 3];
    if (taken[beyond[i]] || !hull.is_on_plane(plane, apex) || !turns_left(corner(-1), corner(0), apex) ||
        !turns_left(corner(0), apex, corner(1)) || !turns_left(apex, corner(1), corner(2)) ||
        std::ranges::count(corners, apex) > 0) {
      ++i;
      continue;
    }
    taken[beyond[i]] = true;
    beyond[i] = next.neighbor[side];
    beyond.insert(beyond.begin() + ptrdiff_t(i + 1), next.neighbor[(side + 1) % 3]);
    corners.insert(corners.begin() + ptrdiff_t(i + 1), uint16_t(apex));
  }
  return corners;
}

/// The normal of the true corners is the more precise, but that of a sliver may not face outward as the grid's does.
Vec normal_of(const Hull& hull, std::span<const uint16_t> corners, const Vec64& on_grid) {
  const Vec64 origin = cast<double>(hull.vertices[corners[0]]);
  const auto offset = [&](const Vec& vertex) { return cast<double>(vertex) - origin; };
  Vec64 normal;
  for (size_t i = 2; i < corners.size(); ++i) {
    normal += cross(offset(hull.vertices[corners[i - 1]]), offset(hull.vertices[corners[i]]));
  }
  normal = normalized(normal);
  if (length(normal - on_grid) < 4e-6) return cast<float>(normal);
  if (dot(normal, on_grid) < 0.5) return cast<float>(on_grid);
  double overhang = 0, overhang_on_grid = 0;
  for (const Vec& vertex : hull.vertices) {
    overhang = max(overhang, dot(normal, offset(vertex)));
    overhang_on_grid = max(overhang_on_grid, dot(on_grid, offset(vertex)));
  }
  return cast<float>(overhang <= overhang_on_grid ? normal : on_grid);
}

void add_face(Hull& hull, std::span<const uint16_t> corners, const Vec& normal) {
  float offset = -infinity;
  for (const uint16_t corner : corners) offset = max(offset, dot(normal, hull.vertices[corner]));
  hull.faces.push_back({normal, offset, uint16_t(hull.corners.size()), uint16_t(corners.size())});
  hull.corners.insert(hull.corners.end(), corners.begin(), corners.end());
}

template <class At>
Array<FourVecs> widened(size_t count, const At& at) {
  Array<FourVecs> wide((count + 3) / 4);
  for (size_t i = 0; i < 4 * wide.size(); ++i) {
    const Vec v = at(i < count ? i : 0);
    wide[i / 4].x[i % 4] = v.x;
    wide[i / 4].y[i % 4] = v.y;
    wide[i / 4].z[i % 4] = v.z;
  }
  return wide;
}

/// Derives the edges and the wide copies from the faces. False unless each edge has one face on each side.
bool finish(Hull& hull) {
  // Each is an edge's lower vertex, its higher, whether the face runs down it, and the face, in 16 bits each.
  Array<uint64_t> sides(hull.corners.size());
  for (uint64_t index = 0; index < hull.faces.size(); ++index) {
    const Hull::Face& face = hull.faces[index];
    for (int i = face.first_corner, end = i + face.corner_count, before = end - 1; i < end; before = i++) {
      const uint64_t from = hull.corners[before], to = hull.corners[i];
      sides[i] = min(from, to) << 48 | max(from, to) << 32 | uint64_t{from > to} << 16 | index;
    }
  }
  sort_items(sides);
  bool closed = sides.size() % 2 == 0;
  hull.edges.resize(sides.size() / 2);
  for (size_t i = 0; i < hull.edges.size(); ++i) {
    const uint64_t up = sides[2 * i], down = sides[2 * i + 1];
    closed &= (up >> 16) + 1 == down >> 16;
    hull.edges[i] = {{uint16_t(up >> 48), uint16_t(up >> 32)}, {uint16_t(up), uint16_t(down)}};
  }
  hull.wide_vertices = widened(hull.vertices.size(), [&](size_t i) { return hull.vertices[i]; });
  hull.wide_normals = widened(hull.faces.size(), [&](size_t i) { return hull.faces[i].normal; });
  return closed;
}

}  // namespace

Result<Hull> build_hull(std::span<const Vec> points, int max_vertices) {
  Hull hull;
  // Adding zero turns -0 into 0, which the sort cannot tell apart.
  for (const Vec& point : points) hull.vertices.push_back(point + Vec{});
  sort_items(hull.vertices, comes_before);
  Quickhull triangles;
  for (;;) {
    const int spanned = triangles.build(hull.vertices, max_vertices);
    if (spanned < 3) {
      return Error{std::string("the points are ") + (spanned < 2 ? "collinear" : "coplanar") +
                   ", so they enclose no volume"};
    }
    Array<Vec> corners = corners_of(triangles, hull.vertices, 3);
    if (corners.size() < 4) corners = corners_of(triangles, hull.vertices, 1);
    if (corners.size() == hull.vertices.size()) break;
    hull.vertices = std::move(corners);
  }
  Array<bool> taken(triangles.faces().size());
  for (const uint32_t seed : largest_first(triangles.faces())) {
    if (taken[seed]) continue;
    const Array<uint16_t> corners = grow_face(triangles, seed, taken);
    add_face(hull, corners, normal_of(hull, corners, normalized(triangles.true_normal(triangles.faces()[seed]))));
  }
  finish(hull);
  return hull;
}

bool complete_hull(Hull& hull) {
  for (Hull::Face& face : hull.faces) {
    face.offset = -infinity;
    for (int i = 0; i < face.corner_count; ++i)
      face.offset = max(face.offset, dot(face.normal, hull.vertices[hull.corners[face.first_corner + i]]));
  }
  hull.is_cut = true;
  return finish(hull);
}

Hull box_hull(const Vec& half) {
  constexpr uint16_t corners[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                      {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
  Hull hull;
  for (int i = 0; i < 8; ++i) {
    hull.vertices.push_back({i & 1 ? half.x : -half.x, i & 2 ? half.y : -half.y, i & 4 ? half.z : -half.z});
  }
  for (int i = 0; i < 6; ++i) {
    Vec normal;
    normal[i / 2] = i % 2 == 0 ? -1.0f : 1.0f;
    add_face(hull, corners[i], normal);
  }
  finish(hull);
  return hull;
}

float half_thickness(const Hull& hull) {
  float least = infinity;
  double area = 0, volume = 0;
  for (const Hull::Face& face : hull.faces) {
    const auto corner = [&](int i) { return hull.vertices[hull.corners[face.first_corner + i]]; };
    const Vec first = corner(0);
    float depth = 0;
    for (const Vec& vertex : hull.vertices) depth = max(depth, dot(face.normal, first - vertex));
    least = min(least, depth);
    for (int i = 2; i < face.corner_count; ++i) {
      const Vec64 twice_area = cross(cast<double>(corner(i - 1) - first), cast<double>(corner(i) - first));
      area += length(twice_area) / 2;
      volume += dot(twice_area, cast<double>(first - hull.vertices[0])) / 6;
    }
  }
  // A sliver can be thinnest between two edges, which no face shows but its volume does.
  return min(least / 2, float(3 * max(volume, 0.0) / area));
}

}  // namespace tumble::core::in3d
