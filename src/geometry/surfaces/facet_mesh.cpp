// Welds the vertices of a chain or a mesh, finds its facets' neighbours, and searches it.
#include "geometry/surfaces/facet_mesh.hpp"

#include <algorithm>
#include <numeric>

#include "base/sort.hpp"
#include "geometry/builders/shape_builder.hpp"
#include "geometry/primitives/moments.hpp"
#include "geometry/tree/tree_cast.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

/// Where more facets meet, only this many are considered as neighbours, which keeps loading linear.
constexpr size_t max_neighbors = 32;

/// For each vertex, the first that lies at the same place.
Array<uint32_t> weld(std::span<const Vec> vertices) {
  Array<uint32_t> order(vertices.size()), first(vertices.size());
  std::iota(order.begin(), order.end(), 0U);
  sort_items(order, [&](uint32_t a, uint32_t b) {
    return vertices[a] == vertices[b] ? a < b : comes_before(vertices[a], vertices[b]);
  });
  for (size_t i = 0; i < order.size(); ++i) {
    first[order[i]] = i > 0 && vertices[order[i]] == vertices[order[i - 1]] ? first[order[i - 1]] : order[i];
  }
  return first;
}

/// A facet or a border, named by its vertices from the lowest up.
struct Keyed {
  uint32_t lowest;
  uint32_t item;
  uint64_t rest;

  [[nodiscard]] bool matches(const Keyed& other) const { return lowest == other.lowest && rest == other.rest; }
};

/// Sorts by key and then by item: into a bucket for each vertex, and then within the buckets.
Array<Keyed> sorted(const Array<Keyed>& items, size_t vertex_count) {
  Array<uint32_t> ends(vertex_count + 1);
  for (const Keyed& item : items) ++ends[item.lowest + 1];
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  Array<Keyed> result(items.size());
  for (const Keyed& item : items) result[ends[item.lowest]++] = item;
  for (size_t vertex = 0, start = 0; vertex < vertex_count; start = ends[vertex++]) {
    sort_items(std::span(result.begin() + ptrdiff_t(start), result.begin() + ends[vertex]),
               [](const Keyed& a, const Keyed& b) { return a.rest != b.rest ? a.rest < b.rest : a.item < b.item; });
  }
  return result;
}

// A border has one corner in 2D and two in 3D; the facet's remaining corner is its far one.
constexpr int border_end(int border) { return (border + dim - 2) % dim; }
constexpr int far_corner(int border) { return (border + dim - 1) % dim; }

/// The length of an edge or the area of a triangle.
double size_of(const std::array<Vec, dim>& corners) {
  const Vec64 origin = cast<double>(corners[0]), side = cast<double>(corners[1]) - origin;
  return dim == 2 ? length(side) : length(cross(side, cast<double>(corners[dim - 1]) - origin)) / 2;
}

/// Whether the facet is so thin that single precision gives it no normal.
bool is_degenerate(const std::array<Vec, dim>& corners) {
  const double size = size_of(corners);
  const float longest = max_coordinate(bounds_of_points(corners).half()) * 2;
  return size < (dim == 2 ? 1e-12 : max(1e-17, 2e-7 * square(double(longest))));
}

/// From the line through `a` and `b`, or the point if they are equal, straight to `point`.
Vec offset_from_border(const Vec& a, const Vec& b, const Vec& point) {
  const Vec along = normalized(b - a);
  return (point - a) - along * dot(point - a, along);
}

}  // namespace

FacetMesh::FacetMesh(std::span<const Vec> vertices, std::span<const Indices> facets, bool is_one_sided)
    : vertices_(vertices.begin(), vertices.end()), records_(facets.size()) {
  one_sided = is_one_sided;
  const Array<uint32_t> first = weld(vertices);
  for (size_t i = 0; i < facets.size(); ++i) {
    for (int k = 0; k < dim; ++k) records_[i].corner[k] = first[facets[i][k]];
    records_[i].ghost_vertex.fill(none);
  }
  find_live_facets();
  join_shared_borders();
  Array<Aabb> boxes;
  boxes.reserve(live_.size());
  for (const uint32_t index : live_) boxes.push_back(bounds_of_points(corners(index)));
  tree_.build(boxes);
  join_touching_borders();
  pack_leaves();
}

void FacetMesh::pack_leaves() {
  Array<Aabb> boxes;
  size_t leaves = 0;
  for (uint32_t index = 0; index < tree_.node_end(); ++index) leaves += tree_.node(index).is_leaf;
  packs_.reserve(leaves);
  for (uint32_t index = 0; index < tree_.node_end(); ++index) {
    const TreeNode& leaf = tree_.node(index);
    if (!leaf.is_leaf) continue;
    FacetPack& pack = packs_.emplace_back();
    Aabb& box = boxes.emplace_back();
    for (int lane = 0; lane < tree_arity; ++lane) {
      std::array<Vec, dim> points;
      points.fill(Vec::all(std::numeric_limits<float>::quiet_NaN()));
      if (lane < leaf.count) {
        pack.facets[lane] = facet_of(leaf.child[lane]);
        points = corners(pack.facets[lane]);
        box = merged(box, leaf.box(lane));
      }
      for (int i = 0; i < dim * dim; ++i) pack.coordinates[i / dim][i % dim][lane] = points[i % dim][i / dim];
    }
  }
  pack_tree_.build(boxes);
}

std::array<Vec, dim> FacetMesh::corners(uint32_t facet) const {
  std::array<Vec, dim> result;
  TUMBLE_UNROLL
  for (int i = 0; i < dim; ++i) result[i] = vertices_[records_[facet].corner[i]];
  return result;
}

void FacetMesh::find_live_facets() {
  Array<Keyed> keys;
  keys.reserve(records_.size());
  for (uint32_t index = 0; index < records_.size(); ++index) {
    if (is_degenerate(corners(index))) continue;
    Indices order = records_[index].corner;
    bool is_reversed = false;
    for (int pass = 1; pass < dim; ++pass) {
      for (int i = 1; i < dim; ++i) {
        if (order[i - 1] < order[i]) continue;
        std::swap(order[i - 1], order[i]);
        is_reversed = !is_reversed;
      }
    }
    // The two faces of a one-sided sheet are no copies of each other.
    const uint64_t face = one_sided && is_reversed ? 1 : 0;
    keys.push_back({order[0], index, uint64_t(order[1]) << 32 | uint64_t(order[dim - 1]) << 1 | face});
  }
  keys = sorted(keys, vertices_.size());
  Array<bool> is_live(records_.size());
  for (size_t i = 0; i < keys.size(); ++i) is_live[keys[i].item] = i == 0 || !keys[i].matches(keys[i - 1]);
  for (uint32_t index = 0; index < records_.size(); ++index) {
    if (is_live[index]) live_.push_back(index);
  }
}

/// Of several neighbours the straightest wins, so a floor stays seamless where a wall joins it. Winding is ignored.
void FacetMesh::offer_ghost_vertex(uint32_t facet, int border, uint32_t ghost_vertex) {
  Record& record = records_[facet];
  const uint32_t own = record.corner[far_corner(border)];
  if (ghost_vertex == own) return;
  const auto direction = [&](uint32_t vertex) {
    return normalized(offset_from_border(vertices_[record.corner[border]], vertices_[record.corner[border_end(border)]],
                                         vertices_[vertex]));
  };
  uint32_t& best = record.ghost_vertex[border];
  if (best == none || dot(direction(ghost_vertex) - direction(best), direction(own)) < 0) best = ghost_vertex;
}

void FacetMesh::join_shared_borders() {
  Array<Keyed> borders;
  borders.reserve(live_.size() * dim);
  for (const uint32_t index : live_) {
    for (int border = 0; border < dim; ++border) {
      const uint32_t a = records_[index].corner[border], b = records_[index].corner[border_end(border)];
      borders.push_back({min(a, b), index * dim + border, max(a, b)});
    }
  }
  borders = sorted(borders, vertices_.size());
  for (size_t i = 0, start = 0; i < borders.size(); ++i) {
    if (!borders[i].matches(borders[start])) start = i;
    for (size_t k = start; k < min(borders.size(), start + max_neighbors) && borders[k].matches(borders[i]); ++k) {
      const uint32_t own = borders[i].item, other = borders[k].item;
      if (k != i)
        offer_ghost_vertex(own / dim, int(own % dim), records_[other / dim].corner[far_corner(int(other % dim))]);
    }
  }
}

/// Borders that run along each other without sharing vertices: T-junctions, and seams that are open by rounding.
void FacetMesh::join_touching_borders() {
  for (const uint32_t index : live_) {
    for (int border = 0; border < dim; ++border) {
      if (records_[index].ghost_vertex[border] != none) continue;
      const std::array<Vec, dim> own = corners(index);
      const Vec &a = own[border], &b = own[border_end(border)], middle = (a + b) * 0.5f;
      const float slack = 1e-5f * length(b - a) + 0x1p-21f * max_coordinate(max(abs(a), abs(b)));
      size_t visits = 0;
      tree_.query(grown({middle, middle}, slack), [&](uint32_t item) {
        const std::array<Vec, dim> other = corners(live_[item]);
        for (int side = 0; side < dim && live_[item] != index; ++side) {
          const Vec &from = other[side], &to = other[border_end(side)];
          const float off_line = max(length(offset_from_border(from, to, a)), length(offset_from_border(from, to, b)));
          if (off_line <= slack && dot(from - middle, to - middle) <= slack * (slack + length(to - from))) {
            offer_ghost_vertex(index, border, records_[live_[item]].corner[far_corner(side)]);
          }
        }
        return ++visits < max_neighbors;
      });
    }
  }
}

Facet FacetMesh::facet(uint32_t index) const {
  const Record& record = records_[index];
  Facet result;
  for (int i = 0; i < dim; ++i) {
    result.corner[i] = vertices_[record.corner[i]];
    result.has_ghost_vertex[i] = record.ghost_vertex[i] != none;
    if (result.has_ghost_vertex[i]) result.ghost_vertex[i] = vertices_[record.ghost_vertex[i]];
  }
  return result;
}

void FacetMesh::find_facets(const Aabb& box, Array<uint32_t>& found) const {
  const auto start = ptrdiff_t(found.size());
  tree_.query(box, [&](uint32_t item) {
    found.push_back(facet_of(item));
    return true;
  });
  sort_items(std::span(found.begin() + start, found.end()));
}

float FacetMesh::cast(const Vec& origin, const Vec& direction, const Vec& half, float limit,
                      const FacetVisitor& visit) const {
  if (half != Vec{} || direction == Vec{}) {
    return tree_.cast(TreeRay(origin, direction, half), limit,
                      [&](uint32_t item) { return visit(facet_of(item), corners(facet_of(item)).data()); });
  }
  const PackScreen screen(origin, direction);
  const auto expect = [&](uint32_t index) { read_ahead(packs_[index]); };
  return cast_through(pack_tree_, ThinRay(origin, direction), limit, expect, [&](uint32_t index) {
    const FacetPack& pack = packs_[index];
    for (uint32_t lanes = screen.may_cross(pack); lanes != 0 && limit >= 0; lanes &= lanes - 1) {
      const int lane = std::countr_zero(lanes);
      limit = visit(pack.facets[lane], pack.corners(lane).data());
    }
    return limit;
  });
}

float FacetMesh::nearest(const Aabb& box, float limit, const FacetVisitor& visit) const {
  const auto meets = [&](const TreeNode& node, float within, float* distances) {
    uint32_t met = 0;
    for (int first = 0; first < tree_arity; first += 4) {
      Float4 sum = 0.0f;
      for (int axis = 0; axis < dim; ++axis) {
        const Float4 gap = max(max(Float4::load(&node.low[axis][first]) - box.max[axis],
                                   Float4(box.min[axis]) - Float4::load(&node.high[axis][first])),
                               Float4(0.0f));
        sum = sum + gap * gap;
      }
      const Float4 distance = sqrt(sum) * 0.999999f;
      distance.store(distances + first);
      met |= bits(distance <= within) << first;
    }
    return met & ((1U << node.count) - 1);
  };
  return tree_.nearest_first(meets, limit,
                             [&](uint32_t item) { return visit(facet_of(item), corners(facet_of(item)).data()); });
}

Result<Shape> facet_mesh_shape(std::span<const Vec> vertices, std::span<const FacetMesh::Indices> facets,
                               bool one_sided, std::span<const uint8_t> materials) {
  auto mesh = share<FacetMesh>(vertices, facets, one_sided);
  if (mesh->live_facets().empty()) {
    return Error{dim == 2 ? "chain: the points all lie at one place" : "mesh: every triangle is degenerate"};
  }
  mesh->materials.assign(materials.begin(), materials.end());
  auto data = share<ShapeData>();
  data->form = Form::Surface;
  data->type = dim == 2 ? ShapeType::Chain : ShapeType::Mesh;
  for (const uint32_t index : mesh->live_facets()) {
    for (const uint32_t vertex : facets[index]) data->core_bounds = merged(data->core_bounds, vertices[vertex]);
  }
  const Vec64 center = cast<double>(data->core_bounds.center());
  Moments moments;
  double range = 0;
  for (const uint32_t index : mesh->live_facets()) {
    std::array<Vec, dim> corners;
    Vec64 offsets[dim];
    for (int i = 0; i < dim; ++i) {
      corners[i] = vertices[facets[index][i]];
      offsets[i] = cast<double>(corners[i]) - center;
      range = max(range, length_squared(offsets[i]));
    }
    if (dim == 2) {
      moments.add_simplex(size_of(corners), {offsets[0], offsets[1]});
    } else {
      moments.add_simplex(size_of(corners), {offsets[0], offsets[1], offsets[dim - 1]});
    }
  }
  data->outer_radius = float(sqrt(range));
  data->shell = moments.result(center, 1 / moments.mass());
  data->shell_size = float(moments.mass());
  data->surface = std::move(mesh);
  return ShapeData::wrap(std::move(data));
}

}  // namespace tumble::core::TUMBLE_DIM
