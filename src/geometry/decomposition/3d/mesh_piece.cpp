// Clips pieces of a solid mesh.
#include "geometry/decomposition/3d/mesh_piece.hpp"

namespace tumble::core::in3d {
namespace {

// Of the diagonal. A vertex this near a cut lies on it.
constexpr float on_cut = 1e-5f;
/// Whether a place on the surface borders the solid on some side is tested this far to that side.
constexpr float nudge = 2e-4f;

Array<float> heights_of(const MeshPiece& piece, const Cut& cut, const MeshSolid& solid) {
  Array<float> heights(piece.vertices.size());
  for (size_t i = 0; i < heights.size(); ++i) {
    const float height = cut.height(piece.vertices[i]);
    heights[i] = abs(height) <= on_cut * solid.diagonal() ? 0 : height;
  }
  return heights;
}

/// The same bits whichever way the edge runs.
Vec crossing(const MeshPiece& piece, const Array<float>& heights, uint32_t a, uint32_t b) {
  if (a > b) std::swap(a, b);
  return piece.vertices[a] + (piece.vertices[b] - piece.vertices[a]) * (heights[a] / (heights[a] - heights[b]));
}

/// Adds the places where `cut` meets two earlier cuts, if the corner behind all three is solid.
void add_inner_corners(const Array<Cut>& cuts, const Cut& cut, const MeshSolid& solid, Array<Vec>& points) {
  for (size_t i = 0; i < cuts.size(); ++i) {
    for (size_t k = 0; k < i; ++k) {
      const Cut &a = cuts[i], &b = cuts[k];
      const Matrix<3> dual{{cross(b.normal, cut.normal), cross(cut.normal, a.normal), cross(a.normal, b.normal)}};
      const float determinant = dot(a.normal, dual.column[0]);
      if (abs(determinant) < 0.01f) continue;
      const Vec corner = dual * Vec{a.offset, b.offset, cut.offset} / determinant;
      const Vec inner = corner - normalized(dual * Vec::all(1) / determinant) * (nudge * solid.diagonal());
      bool is_within = true;
      for (const Cut& other : cuts) is_within = is_within && other.height(corner) <= on_cut * solid.diagonal();
      if (is_within && solid.contains(inner)) points.push_back(corner);
    }
  }
}

/// A polygon in the cut belongs to the side on which the solid is; that of a sheet, to the side it turns its back on.
bool is_backed(const MeshPiece& piece, size_t index, const Cut& cut, const MeshSolid& solid) {
  Vec center;
  for (const uint32_t corner : piece.polygon(index)) center += piece.vertices[corner];
  center = center / float(piece.polygon(index).size());
  const Vec step = cut.normal * (nudge * solid.diagonal());
  if (solid.contains(center - step)) return true;
  return !solid.contains(center + step) && dot(piece.area_vector(index), cut.normal) > 0;
}

}  // namespace

Vec MeshPiece::area_vector(size_t index) const {
  const std::span<const uint32_t> ring = polygon(index);
  Vec sum;
  for (size_t i = 2; i < ring.size(); ++i) {
    sum += cross(vertices[ring[i - 1]] - vertices[ring[0]], vertices[ring[i]] - vertices[ring[0]]);
  }
  return sum;
}

MeshPiece whole_piece(const MeshSolid& solid) {
  const FacetMesh& mesh = solid.mesh();
  MeshPiece piece;
  Array<uint32_t> new_index(mesh.vertices().size(), none);
  for (const uint32_t facet : mesh.live_facets()) {
    for (const uint32_t vertex : mesh.indices(facet)) {
      if (new_index[vertex] == none) {
        new_index[vertex] = uint32_t(piece.vertices.size());
        piece.vertices.push_back(mesh.vertices()[vertex]);
      }
      piece.corners.push_back(new_index[vertex]);
    }
    piece.ends.push_back(uint32_t(piece.corners.size()));
  }
  return piece;
}

MeshPiece clipped(const MeshPiece& piece, const Cut& cut, const MeshSolid& solid) {
  const Array<float> heights = heights_of(piece, cut, solid);
  MeshPiece result;
  Array<uint32_t> new_index(heights.size(), none);
  const auto add_vertex = [&](const Vec& vertex) {
    result.vertices.push_back(vertex);
    return uint32_t(result.vertices.size() - 1);
  };
  for (size_t i = 0; i < heights.size(); ++i) {
    if (heights[i] < 0) new_index[i] = add_vertex(piece.vertices[i]);
  }
  for (size_t index = 0; index < piece.ends.size(); ++index) {
    const std::span<const uint32_t> ring = piece.polygon(index);
    float lowest = infinity, highest = -infinity;
    for (const uint32_t corner : ring) {
      lowest = min(lowest, heights[corner]);
      highest = max(highest, heights[corner]);
    }
    if (lowest >= 0 && (highest > 0 || !is_backed(piece, index, cut, solid))) continue;
    for (size_t i = 0; i < ring.size(); ++i) {
      const uint32_t from = ring[i], to = ring[(i + 1) % ring.size()];
      if (heights[from] == 0 && new_index[from] == none) new_index[from] = add_vertex(piece.vertices[from]);
      if (heights[from] <= 0) result.corners.push_back(new_index[from]);
      if (heights[from] * heights[to] < 0) result.corners.push_back(add_vertex(crossing(piece, heights, from, to)));
    }
    result.ends.push_back(uint32_t(result.corners.size()));
  }
  add_inner_corners(piece.cuts, cut, solid, result.vertices);
  result.cuts = piece.cuts;
  result.cuts.push_back(cut);
  return result;
}

void clip_points(const MeshPiece& piece, const Cut& cut, const MeshSolid& solid, Array<Vec>& behind,
                 Array<Vec>& ahead) {
  const Array<float> heights = heights_of(piece, cut, solid);
  behind.clear();
  ahead.clear();
  const size_t stride = 1 + heights.size() / 16384;
  for (size_t i = 0; i < heights.size(); i += stride) {
    if (heights[i] != 0) (heights[i] < 0 ? behind : ahead).push_back(piece.vertices[i]);
  }
  for (size_t index = 0; index < piece.ends.size(); index += stride) {
    const std::span<const uint32_t> ring = piece.polygon(index);
    uint32_t from = ring.back();
    for (const uint32_t to : ring) {
      const float a = heights[from], b = heights[to];
      if (a * b <= 0 && a != b) {
        const Vec point = crossing(piece, heights, from, to);
        if (min(a, b) < 0) behind.push_back(point);
        if (max(a, b) > 0) ahead.push_back(point);
      }
      from = to;
    }
  }
  add_inner_corners(piece.cuts, cut, solid, behind);
  add_inner_corners(piece.cuts, cut.reversed(), solid, ahead);
}

}  // namespace tumble::core::in3d
