// A soft body's facets in small patches, and a binary tree over those. It is arranged once, at rest, and only its boxes
// follow the motion.
#pragma once

#include "dynamics/solver/range.hpp"
#include "geometry/tree/aabb.hpp"
#include "tumble/shape.hpp"

namespace tumble::core::TUMBLE_DIM {

class Patches {
 public:
  static constexpr uint32_t most_facets = 16;

  struct Edge {
    uint32_t particle[2];
    uint32_t facet[2];  ///< The second is none unless it has just two.
  };
  /// A particle or an edge is owned by one patch.
  struct Patch {
    Range facets;
    Range particles;  ///< Its own come first.
    uint32_t own_end;
    Range edges;
    Range neighbours;  ///< The patches with which it shares a particle.

    [[nodiscard]] Range own_particles() const { return {particles.begin, own_end}; }
  };
  /// Its first child follows it.
  struct Node {
    uint32_t second;  ///< Or none, in a leaf.
    uint32_t end;     ///< Past the last node below it.
    uint32_t patch;   ///< Of a leaf.
    bool connected;
  };

  Array<Node> nodes;
  Array<Patch> patches;
  Array<uint32_t> facets;
  Array<uint32_t> particles;
  Array<Edge> edges;
  Array<uint32_t> neighbours;

  /// `live` lists the facets that count.
  void build(std::span<const Triangle> all, int corners, Array<uint32_t> live, std::span<const Edge> all_edges,
             std::span<const Vec> rest);

  /// Fills in a box for each node, from `box_of(patch)`.
  template <class BoxOf>
  void refit(Aabb* boxes, const BoxOf& box_of) const {
    for (size_t index = nodes.size(); index-- > 0;) {
      const Node& node = nodes[index];
      boxes[index] = node.second == none ? box_of(patches[node.patch]) : merged(boxes[index + 1], boxes[node.second]);
    }
  }

  /// Calls `visit(node)` for each leaf that is reached through nodes for which `enters(node)`.
  template <class Enters, class Visit>
  void walk(const Enters& enters, const Visit& visit) const {
    for (uint32_t index = 0; index < nodes.size();) {
      const bool entered = enters(index);
      if (entered && nodes[index].second == none) visit(index);
      index = entered ? index + 1 : nodes[index].end;
    }
  }

  [[nodiscard]] Aabb box_of(const Patch& patch, std::span<const Vec> places) const {
    Aabb box;
    for (const uint32_t particle : patch.particles.of(particles)) box = merged(box, places[particle]);
    return box;
  }
  [[nodiscard]] const Patch& patch_at(uint32_t leaf) const { return patches[nodes[leaf].patch]; }

 private:
  void split(Range items, uint32_t leaf_size, std::span<const Vec> centers);
  void list_particles(std::span<const Triangle> all, int corners, size_t particle_count);
  void list_edges(std::span<const Edge> all_edges, size_t facet_count);
  void list_neighbours();
  void find_connected(std::span<const Triangle> all);
};

}  // namespace tumble::core::TUMBLE_DIM
