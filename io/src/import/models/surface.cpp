// From a model's triangles to a shape: a mesh, a hull or convex parts.
#include <algorithm>
#include <map>

#include "failure.hpp"
#include "import/models/model.hpp"

namespace tumble::io {
namespace {

using nd::Shape;
using Vec = nd::Vec<3>;

/// An edge that only one triangle has.
struct Rim {
  uint32_t to;
  uint32_t behind;  ///< That triangle's third corner.
};

std::multimap<uint32_t, Rim> rims_of(const Surface& surface) {
  std::vector<std::array<uint32_t, 4>> sides;
  for (const Triangle& triangle : surface.triangles) {
    for (size_t i = 0; i < 3; ++i) {
      const uint32_t from = triangle[i], to = triangle[(i + 1) % 3];
      sides.push_back({std::min(from, to), std::max(from, to), from, triangle[(i + 2) % 3]});
    }
  }
  std::ranges::sort(sides);
  const auto same = [&](size_t a, size_t b) {
    return a < sides.size() && b < sides.size() && sides[a][0] == sides[b][0] && sides[a][1] == sides[b][1];
  };
  std::multimap<uint32_t, Rim> rims;
  for (size_t i = 0; i < sides.size(); ++i) {
    const auto [low, high, from, behind] = sides[i];
    // Backward, so that a lid winds as its neighbours do.
    if (!same(i - 1, i) && !same(i, i + 1)) rims.insert({low + high - from, {from, behind}});
  }
  return rims;
}

struct Opening {
  std::vector<uint32_t> corners;
  Vec outward;  ///< Zero unless it is flat, and the surface lies behind it.
};

/// Takes the edges of one opening out of `rims`.
Opening take_opening(const Surface& surface, std::multimap<uint32_t, Rim>& rims) {
  Opening opening;
  Vec area, inward;
  uint32_t at = rims.begin()->first;
  const Vec origin = surface.vertices[at];
  float size = 0;
  for (auto rim = rims.begin(); rim != rims.end(); rim = rims.find(at)) {
    opening.corners.push_back(at);
    const Vec from = surface.vertices[at] - origin, to = surface.vertices[rim->second.to] - origin;
    area += cross(from, to);
    inward += surface.vertices[rim->second.behind] - origin - from;
    size = std::max(size, length(to));
    at = rim->second.to;
    rims.erase(rim);
    if (at == opening.corners[0]) break;
  }
  if (at != opening.corners[0] || length(area) == 0) return opening;
  const Vec normal = area / length(area);
  const float flatness = 0.05f * size, depth = dot(inward, normal) / float(opening.corners.size());
  const auto is_level = [&](uint32_t corner) {
    return std::abs(dot(surface.vertices[corner] - origin, normal)) < flatness;
  };
  if (std::ranges::all_of(opening.corners, is_level) && std::abs(depth) > 1e-3f * size)
    opening.outward = depth > 0 ? -normal : normal;
  return opening;
}

Shape<3> built(const Result<Shape<3>>& shape) {
  if (!shape) throw Failure(shape.error());
  return *shape;
}

}  // namespace

Surface welded(std::span<const Piece> pieces, const Affine<3>& frame) {
  constexpr uint32_t unseen = UINT32_MAX;
  Surface result;
  std::map<std::array<float, 3>, uint32_t> by_place;
  for (const auto& [mesh, place] : pieces) {
    const Affine<3> map = frame * place;
    // A mirror would turn the faces inside out.
    const bool mirrored = dot(cross(map.axes[0], map.axes[1]), map.axes[2]) < 0;
    std::vector<uint32_t> new_indices(mesh->vertices.size(), unseen);
    for (Triangle triangle : mesh->triangles) {
      if (mirrored) std::swap(triangle[1], triangle[2]);
      for (uint32_t& corner : triangle) {
        if (new_indices[corner] == unseen) {
          const Vec point = narrowed(map(mesh->vertices[corner]));
          if (!std::isfinite(point.x + point.y + point.z)) throw Failure("its transforms put a vertex too far out");
          const auto [entry, added] = by_place.try_emplace({point.x, point.y, point.z}, uint32_t(by_place.size()));
          if (added) result.vertices.push_back(point);
          new_indices[corner] = entry->second;
        }
        corner = new_indices[corner];
      }
      const auto [a, b, c] = triangle;
      if (a != b && b != c && c != a) result.triangles.push_back(triangle);
      if (a == b || b == c || c == a) ++result.lost;
    }
  }
  return result;
}

void close_openings(Surface& surface, const Vec& up) {
  constexpr float steep = 0.5f;
  std::vector<Opening> openings;
  for (std::multimap<uint32_t, Rim> rims = rims_of(surface); !rims.empty();) {
    if (Opening opening = take_opening(surface, rims); opening.outward != Vec{}) openings.push_back(std::move(opening));
  }
  const auto is_sideways = [&](const Opening& it) { return std::abs(dot(it.outward, up)) < steep; };
  // Several of those are the ends of a pipe, or windows.
  const bool closes_sides = std::ranges::count_if(openings, is_sideways) == 1;
  Mesh lids;
  for (const Vec& vertex : surface.vertices) lids.vertices.push_back({vertex.x, vertex.y, vertex.z});
  for (const Opening& opening : openings) {
    if (is_sideways(opening) ? closes_sides : dot(opening.outward, up) < 0) add_face(lids, opening.corners);
  }
  surface.triangles.insert(surface.triangles.end(), lids.triangles.begin(), lids.triangles.end());
}

Shape<3> shape_of(Surface surface, ImportShape form, const ImportOptions& options, const Vec& up) {
  if (surface.triangles.empty()) throw Failure("none of its triangles has an area");
  if (form == ImportShape::Hull) {
    if (const Result<Shape<3>> hull = Shape<3>::convex(surface.vertices, options.hull); hull || options.shape)
      return built(hull);
  }
  if (form == ImportShape::Parts) close_openings(surface, up);
  Shape<3> mesh = built(Shape<3>::mesh(surface.vertices, surface.triangles));
  if (form == ImportShape::Mesh) return mesh;
  // This gives a thickness to a hull that is flat.
  return built(
      Shape<3>::decomposed(mesh, form == ImportShape::Hull ? DecomposeOptions{.max_parts = 1} : options.parts));
}

}  // namespace tumble::io
