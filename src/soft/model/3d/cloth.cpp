// A cloth from a mesh as artists export it: split at seams, two-sided, of mixed winding and with slivers.
#include <numeric>

#include "base/disjoint_sets.hpp"
#include "geometry/builders/shape_builder.hpp"
#include "soft/model/model.hpp"
#include "soft/model/sides.hpp"
#include "soft/model/tuning.hpp"

namespace tumble::core::in3d {
namespace {

/// The first of each set of copies, if it has three corners.
Array<uint32_t> distinct_facets(std::span<const Triangle> facets) {
  Array<std::pair<Triangle, uint32_t>> keys;
  for (uint32_t index = 0; index < facets.size(); ++index) {
    Triangle key = facets[index];
    sort_items(key);
    if (key[0] != key[1] && key[1] != key[2]) keys.emplace_back(key, index);
  }
  sort_items(keys);
  Array<uint32_t> live;
  for (size_t i = 0; i < keys.size(); ++i) {
    if (i == 0 || keys[i].first != keys[i - 1].first) live.push_back(keys[i].second);
  }
  sort_items(live);
  return live;
}

/// Gives each facet the winding of the first that it hangs on. Node 2 f stands for facet f as it is, and the next for
/// the same turned over.
void wind_alike(std::span<Triangle> facets, std::span<const EdgeSide> sides) {
  DisjointSets sets(2 * facets.size());
  for_each_edge(sides, [&](std::span<const EdgeSide> edge) {
    if (edge.size() != 2) return;
    const uint32_t own = 2 * edge[0].facet, other = 2 * edge[1].facet + (edge[0].rising == edge[1].rising ? 1 : 0);
    // A Möbius strip has no one winding.
    if (sets.find(own) == sets.find(other ^ 1)) return;
    sets.join(own, other);
    sets.join(own ^ 1, other ^ 1);
  });
  for (uint32_t facet = 0; facet < facets.size(); ++facet) {
    if (sets.find(2 * facet) % 2 != 0) std::swap(facets[facet][1], facets[facet][2]);
  }
}

/// A vertex that no triangle uses goes with the first particle.
void make_particles(SoftModel& model, Array<uint32_t>& live) {
  const SoftRecipe& recipe = model.recipe;
  model.facets = recipe.triangles;
  for (Triangle& facet : model.facets) {
    for (uint32_t& corner : facet) corner = recipe.welds[corner];
  }
  live = distinct_facets(model.facets);
  Array<uint32_t> particles(recipe.points.size());
  for (const uint32_t facet : live) {
    for (const uint32_t corner : model.facets[facet]) particles[corner] = 1;
  }
  for (uint32_t point = 0; point < particles.size(); ++point) {
    if (particles[point] == 0) continue;
    particles[point] = model.size();
    model.point_of[model.size()] = point;
    model.rest.push_back(recipe.points[point]);
  }
  model.point_of.resize(model.size());
  for (uint32_t point = 0; point < particles.size(); ++point) model.particle_of[point] = particles[recipe.welds[point]];
  for (Triangle& facet : model.facets) {
    for (uint32_t& corner : facet) corner = particles[corner];
  }
}

class Weaver {
 public:
  Weaver(SoftModel& model, std::span<const EdgeSide> sides) : model_(model), sides_(sides) {}

  void add_spring(std::span<const EdgeSide> edge) {
    const float rest = max(length(model_.rest[edge[0].high] - model_.rest[edge[0].low]), min_shape_size);
    float breadth = 0;
    for (const EdgeSide& side : edge) breadth += breadth_of(side, rest);
    // A sliver must still hold.
    breadth = clamp(breadth, 0.01f, 100);
    model_.most_breadth = max(model_.most_breadth, breadth);
    springs_.push_back({{edge[0].low, edge[0].high}, {rest, breadth}});
  }

  void add_hinge(const EdgeSide& first, const EdgeSide& second) {
    const auto& rest = model_.rest;
    const uint32_t from = first.low, to = first.high, left = wing_of(first), right = wing_of(second);
    if (left == none || right == none || left == right) return;
    const Vec along = rest[to] - rest[from];
    const Vec a = cross(rest[left] - rest[from], rest[left] - rest[to]),
              b = cross(rest[right] - rest[to], rest[right] - rest[from]);
    const Vec unit_a = normalized(a), unit_b = normalized(b);
    // Both sides of a sliver reach across it.
    const float share = left == first.far && right == second.far ? 1 : 0.5f;
    hinges_.push_back({{from, to, left, right},
                       {dot(unit_a, unit_b), dot(cross(unit_b, unit_a), normalized(along)),
                        share * 2 * length_squared(along) / (length(a) + length(b))}});
  }

  void finish() {
    model_.springs.pack(springs_, model_.size());
    model_.hinges.pack(hinges_, model_.size());
  }

  [[nodiscard]] Vec normal_of(uint32_t facet) const {
    return area_vector(model_.facets[facet], [&](uint32_t particle) { return model_.rest[particle]; });
  }

 private:
  /// A fat triangle gives its area over the square of the length (Van Gelder 1998). Two edges of a thin one lie side by
  /// side and would both do so, so it gives half the cotangent of the far corner.
  [[nodiscard]] float breadth_of(const EdgeSide& side, float rest) const {
    const Vec u = model_.rest[side.low] - model_.rest[side.far], v = model_.rest[side.high] - model_.rest[side.far];
    const float area = length(normal_of(side.facet)), fat = area / square(rest);
    const float thin = clamp(dot(u, v) * reciprocal_or_zero(4 * area), 0, fat);
    const auto [least, most] = std::minmax({length_squared(u), length_squared(v), square(rest)});
    const float fatness = min(2 * least / most, 1.0f);
    return thin + (fat - thin) * fatness * sqrt(fatness);
  }

  /// The corner that tells how a side lies about its edge, or none. That of a sliver cannot, so it is the one beyond.
  [[nodiscard]] uint32_t wing_of(const EdgeSide& side) const {
    const auto span = [&](uint32_t from, uint32_t to) { return length(model_.rest[to] - model_.rest[from]); };
    const auto stands_off = [&](uint32_t far) {
      const float edge = span(side.low, side.high), longest = max(edge, max(span(side.low, far), span(side.high, far)));
      return length(cross(model_.rest[side.low] - model_.rest[far], model_.rest[side.high] - model_.rest[far])) >
             tuning::sliver_height * edge * longest;
    };
    if (stands_off(side.far)) return side.far;
    const uint32_t end = span(side.low, side.far) > span(side.high, side.far) ? side.low : side.high;
    const auto ends_of = [](const EdgeSide& other) { return std::pair(other.low, other.high); };
    for (const EdgeSide& other :
         std::ranges::equal_range(sides_, std::pair(min(end, side.far), max(end, side.far)), {}, ends_of)) {
      if (other.facet != side.facet && stands_off(other.far)) return other.far;
    }
    return none;
  }

  SoftModel& model_;
  std::span<const EdgeSide> sides_;
  Array<Elements<2, SpringValues>::Element> springs_;
  Array<Elements<4, HingeValues>::Element> hinges_;
};

/// Each closed part faces outward by the sign of its own volume.
void add_faces(SoftModel& model, std::span<const uint32_t> live) {
  DisjointSets parts(model.size());
  for (const uint32_t facet : live)
    parts.join(parts.join(model.facets[facet][0], model.facets[facet][1]), model.facets[facet][2]);
  Array<double> volumes(model.size());
  const auto place = [&](uint32_t particle) { return model.rest[particle]; };
  for (const uint32_t facet : live) {
    const uint32_t corner = model.facets[facet][0], part = parts.find(corner);
    volumes[part] += dot(area_vector(model.facets[facet], place), place(corner) - place(part));
  }
  Array<Elements<3, 0>::Element> faces;
  for (const uint32_t facet : live) {
    auto& [a, b, c] = model.facets[facet];
    if (volumes[parts.find(a)] < 0) std::swap(b, c);
    faces.push_back({{a, b, c}, {}});
  }
  model.faces.pack(faces, model.size());
}

}  // namespace

// Only a vertex on a border can be one of a seam.
Array<uint32_t> find_welds(std::span<const Vec> vertices, std::span<const Triangle> triangles) {
  Array<uint32_t> border;
  Array<float> reach(vertices.size());
  for_each_edge(sorted_sides(triangles, distinct_facets(triangles)), [&](std::span<const EdgeSide> edge) {
    for (const uint32_t end : {edge[0].low, edge[0].high}) {
      reach[end] = max(reach[end], tuning::weld_share * length(vertices[edge[0].high] - vertices[edge[0].low]));
      if (edge.size() == 1) border.push_back(end);
    }
  });
  // Copies are taken out first, since a heap of them would all find each other.
  sort_items(border, [&](uint32_t a, uint32_t b) {
    return vertices[a] != vertices[b] ? comes_before(vertices[a], vertices[b]) : a < b;
  });
  DisjointSets sets(vertices.size());
  Array<uint32_t> distinct;
  Array<Aabb> boxes;
  for (const uint32_t vertex : border) {
    if (!distinct.empty() && vertices[distinct.back()] == vertices[vertex]) {
      sets.join(distinct.back(), vertex);
      continue;
    }
    distinct.push_back(vertex);
    boxes.push_back(grown({vertices[vertex], vertices[vertex]}, reach[vertex]));
  }
  Tree tree;
  tree.build(boxes);
  for (const uint32_t vertex : distinct) {
    tree.query({vertices[vertex], vertices[vertex]}, [&](uint32_t item) {
      if (length(vertices[distinct[item]] - vertices[vertex]) <= min(reach[vertex], reach[distinct[item]]))
        sets.join(vertex, distinct[item]);
      return true;
    });
  }
  Array<uint32_t> welds(vertices.size());
  for (uint32_t vertex = 0; vertex < welds.size(); ++vertex) welds[vertex] = sets.find(vertex);
  return welds;
}

std::string build_cloth(SoftModel& model, bool bends, Array<uint32_t>& live, Array<Patches::Edge>& edges) {
  SoftRecipe& recipe = model.recipe;
  if (recipe.welds.empty()) recipe.welds = find_welds(recipe.points, recipe.triangles);
  for (const uint32_t first : recipe.welds) {
    if (recipe.welds[first] != first) return "welds names a vertex that is itself welded to another";
  }
  make_particles(model, live);
  const Array<EdgeSide> sides = sorted_sides(model.facets, live);
  wind_alike(model.facets, sides);
  Weaver weaver(model, sides);
  model.shares.resize(model.size());
  double area = 0;
  for (const uint32_t facet : live) {
    const float own = length(weaver.normal_of(facet));
    area += own;
    for (const uint32_t corner : model.facets[facet]) model.shares[corner] += own / 3;
  }
  if (!(area > square(min_shape_size))) return "triangles has none with an area";
  model.measure = float(area);
  for (float& share : model.shares) share = max(share, tuning::least_mass_share * model.measure / float(model.size()));
  model.facet_corners = 3;
  model.radius = recipe.radius;
  model.volume = 2 * model.radius * model.measure;
  model.closed = true;
  for_each_edge(sides, [&](std::span<const EdgeSide> edge) {
    weaver.add_spring(edge);
    for (size_t i = 1; bends && i < edge.size(); ++i) weaver.add_hinge(edge[i - 1], edge[i]);
    edges.push_back({{edge[0].low, edge[0].high}, {edge[0].facet, edge.size() == 2 ? edge[1].facet : none}});
    model.closed &= edge.size() % 2 == 0;
  });
  weaver.finish();
  if (model.closed) add_faces(model, live);
  return {};
}

}  // namespace tumble::core::in3d
