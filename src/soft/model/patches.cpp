#include "soft/model/patches.hpp"

#include "base/disjoint_sets.hpp"
#include "base/sort.hpp"

namespace tumble::core::TUMBLE_DIM {

void Patches::split(Range items, uint32_t leaf_size, std::span<const Vec> centers) {
  const auto index = uint32_t(nodes.size());
  nodes.push_back({none, index + 1, uint32_t(patches.size()), false});
  const std::span<uint32_t> own(facets.data() + items.begin, items.size());
  if (items.size() <= leaf_size) {
    sort_items(own);
    patches.emplace_back().facets = items;
    return;
  }
  Aabb box;
  for (const uint32_t facet : own) box = merged(box, centers[facet]);
  int axis = 0;
  while (axis + 1 < dim && box.half()[axis] < max_coordinate(box.half())) ++axis;
  const uint32_t half = (items.size() + leaf_size - 1) / leaf_size / 2 * leaf_size;
  std::ranges::nth_element(own, own.begin() + half, {}, [&](uint32_t facet) {
    const Vec& center = centers[facet];
    return std::tuple(center[axis], center[(axis + 1) % dim], center[(axis + 2) % dim], facet);
  });
  split({items.begin, items.begin + half}, leaf_size, centers);
  nodes[index].second = uint32_t(nodes.size());
  split({items.begin + half, items.end}, leaf_size, centers);
  nodes[index].end = uint32_t(nodes.size());
}

void Patches::list_particles(std::span<const Triangle> all, int corners, size_t particle_count) {
  Array<uint32_t> last_patch(particle_count, none), borrowed;
  for (uint32_t index = 0; index < patches.size(); ++index) {
    Patch& patch = patches[index];
    patch.particles.begin = uint32_t(particles.size());
    borrowed.clear();
    for (const uint32_t facet : patch.facets.of(facets)) {
      for (const uint32_t particle : std::span(all[facet].data(), size_t(corners))) {
        const uint32_t before = std::exchange(last_patch[particle], index);
        if (before != index) (before == none ? particles : borrowed).push_back(particle);
      }
    }
    patch.own_end = uint32_t(particles.size());
    particles.insert(particles.end(), borrowed.begin(), borrowed.end());
    patch.particles.end = uint32_t(particles.size());
  }
}

void Patches::list_edges(std::span<const Edge> all_edges, size_t facet_count) {
  Array<uint32_t> patch_of(facet_count), places(patches.size() + 1);
  for (uint32_t index = 0; index < patches.size(); ++index) {
    for (const uint32_t facet : patches[index].facets.of(facets)) patch_of[facet] = index;
  }
  const auto bucket = [&](const Edge& edge) { return patch_of[edge.facet[0]]; };
  for (const Edge& edge : all_edges) ++places[bucket(edge) + 1];
  for (size_t i = 1; i < places.size(); ++i) places[i] += places[i - 1];
  for (size_t index = 0; index < patches.size(); ++index) patches[index].edges = {places[index], places[index + 1]};
  edges.resize(all_edges.size());
  for (const Edge& edge : all_edges) edges[places[bucket(edge)]++] = edge;
}

void Patches::list_neighbours() {
  // At the hub of a fan, all would be too many. A neighbour that is missed only costs a closer look.
  constexpr size_t most_at_particle = 8;
  Array<std::pair<uint32_t, uint32_t>> uses, pairs;
  for (uint32_t index = 0; index < patches.size(); ++index) {
    for (const uint32_t particle : patches[index].particles.of(particles)) uses.emplace_back(particle, index);
  }
  sort_items(uses);
  for (size_t i = 0; i < uses.size(); ++i) {
    for (size_t k = i + 1; k < min(uses.size(), i + most_at_particle) && uses[k].first == uses[i].first; ++k) {
      pairs.emplace_back(uses[i].second, uses[k].second);
      pairs.emplace_back(uses[k].second, uses[i].second);
    }
  }
  sort_items(pairs);
  pairs.erase(std::unique(pairs.begin(), pairs.end()), pairs.end());
  for (const auto& [patch, other] : pairs) {
    Range& own = patches[patch].neighbours;
    if (own.size() == 0) own.begin = uint32_t(neighbours.size());
    neighbours.push_back(other);
    own.end = uint32_t(neighbours.size());
  }
}

void Patches::find_connected(std::span<const Triangle> all) {
  for (size_t index = nodes.size(); index-- > 0;) {
    Node& node = nodes[index];
    if (node.second == none) {
      const std::span<const uint32_t> own = patches[node.patch].particles.of(particles);
      DisjointSets sets(own.size());
      const auto place = [&](uint32_t particle) { return uint32_t(std::ranges::find(own, particle) - own.begin()); };
      for (const uint32_t facet : patches[node.patch].facets.of(facets))
        sets.join(sets.join(place(all[facet][0]), place(all[facet][1])), place(all[facet][2]));
      node.connected = std::ranges::all_of(own, [&](uint32_t particle) { return sets.find(place(particle)) == 0; });
    } else if (nodes[index + 1].connected && nodes[node.second].connected) {
      const uint32_t middle = nodes[node.second].patch, last = nodes[node.end - 1].patch;
      for (uint32_t patch = node.patch; patch < middle && !node.connected; ++patch) {
        node.connected = std::ranges::any_of(patches[patch].neighbours.of(neighbours),
                                             [&](uint32_t other) { return other >= middle && other <= last; });
      }
    }
  }
}

void Patches::build(std::span<const Triangle> all, int corners, Array<uint32_t> live, std::span<const Edge> all_edges,
                    std::span<const Vec> rest) {
  facets = std::move(live);
  Array<Vec> centers(all.size());
  for (const uint32_t facet : facets) centers[facet] = rest[all[facet][0]] + rest[all[facet][1]] + rest[all[facet][2]];
  split({0, uint32_t(facets.size())}, corners == 3 ? most_facets : 4, centers);
  list_particles(all, corners, rest.size());
  list_edges(all_edges, all.size());
  list_neighbours();
  find_connected(all);
}

}  // namespace tumble::core::TUMBLE_DIM
