// Surface nets (Gibson 1998) over a sum of blobs, on a grid that has blocks only where there are particles.
#include "liquid/shape/surface.hpp"

#include "base/array.hpp"
#include "base/memory.hpp"
#include "base/sort.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

/// In spacings. At this level a lone particle and a flat layer both reach about a half.
constexpr float pitch = 0.7f, blob_radius = 1.25f, level = 0.75f;
constexpr int block_bits = 3, block_side = 1 << block_bits, block_nodes = 1 << (block_bits * dim);

using Node = std::array<int, 3>;

Node beside(Node node, int axis, int steps) {
  node[size_t(axis)] += steps;
  return node;
}

class Net {
 public:
  Net(float spacing, const Vec& shift) : pitch_(pitch * spacing), shift_(shift) {}

  void add_blob(const Vec& position) {
    constexpr float reach = blob_radius / pitch;
    const Vec at = position / pitch_;
    Node low{}, high{}, node{};
    for (int axis = 0; axis < dim; ++axis) {
      low[size_t(axis)] = int(std::ceil(at[axis] - reach));
      high[size_t(axis)] = int(std::floor(at[axis] + reach));
    }
    for (node[2] = low[2]; node[2] <= high[2]; ++node[2]) {
      for (node[1] = low[1]; node[1] <= high[1]; ++node[1]) {
        for (node[0] = low[0]; node[0] <= high[0]; ++node[0]) {
          const float inward = 1 - length_squared(place_of(node) - at) * (1 / square(reach));
          if (inward > 0) block_of(node).values[place_in_block(node)] += square(inward);
        }
      }
    }
  }

  nd::LiquidSurface<dim> finish() {
    for (size_t block = 0, count = blocks_.size(); block < count; ++block) {
      for (int place = 0; place < block_nodes; ++place) {
        if (blocks_[block]->values[place] < level) continue;
        Node node = blocks_[block]->first;
        for (int axis = 0; axis < dim; ++axis) node[size_t(axis)] += place >> (block_bits * axis) & (block_side - 1);
        dim == 2 ? add_square(node) : add_faces(node);
      }
    }
    chain_outlines();
    return std::move(surface_);
  }

 private:
  struct Block : OnHeap {
    Node first{};
    float values[block_nodes] = {};
    uint32_t vertices[block_nodes] = {};  ///< One more than that of the cell which begins at a node.
  };

  static Vec place_of(const Node& node) {
    Vec place;
    for (int axis = 0; axis < dim; ++axis) place[axis] = float(node[size_t(axis)]);
    return place;
  }
  static int place_in_block(const Node& node) {
    constexpr int mask = block_side - 1;
    return (node[0] & mask) | (node[1] & mask) << block_bits | (node[2] & mask) << (2 * block_bits);
  }

  TUMBLE_INLINE Block& block_of(const Node& node) {
    const Node first{node[0] & -block_side, node[1] & -block_side, node[2] & -block_side};
    // Neighbours never share a place here.
    Block*& recent = recent_[(first[0] >> block_bits & 7) | (first[1] & 56) | (first[2] & 56) << 3];
    if (recent == nullptr || recent->first != first) recent = find_block(first);
    return *recent;
  }
  Block* find_block(const Node& first) {
    Block*& found = by_node_[first];
    if (found == nullptr) (found = blocks_.emplace_back(std::make_unique<Block>()).get())->first = first;
    return found;
  }
  float value_at(const Node& node) { return block_of(node).values[place_in_block(node)]; }

  /// At the mean of where the surface crosses the cell's edges.
  uint32_t vertex_of(const Node& cell) {
    uint32_t& known = block_of(cell).vertices[place_in_block(cell)];
    if (known != 0) return known - 1;
    const auto corner_at = [](int corner) { return Node{corner & 1, corner >> 1 & 1, corner >> 2}; };
    float values[1 << dim], crossings = 0;
    for (int corner = 0; corner < 1 << dim; ++corner) {
      const Node step = corner_at(corner);
      values[corner] = value_at({cell[0] + step[0], cell[1] + step[1], cell[2] + step[2]});
    }
    Vec sum, outward;
    for (int edge = 0; edge < dim << dim; ++edge) {
      const int axis = edge % dim, from = edge / dim, to = from | 1 << axis;
      outward[axis] += values[from] - values[to];
      if ((values[from] < level) == (values[to] < level)) continue;
      sum += place_of(corner_at(from));
      sum[axis] += (level - values[from]) / (values[to] - values[from]);
      crossings += 1;
    }
    surface_.vertices.push_back((place_of(cell) + (crossings > 0 ? sum / crossings : Vec::all(0.5f))) * pitch_ +
                                shift_);
    surface_.normals.push_back(crossings > 0 ? normalized(outward) : Vec{});
    return (known = uint32_t(surface_.vertices.size())) - 1;
  }

  /// The vertices of the four cells round a node that lie in the plane of two axes, counter-clockwise.
  std::array<uint32_t, 4> ring_round(const Node& node, int first, int second) {
    return {vertex_of(beside(beside(node, first, -1), second, -1)), vertex_of(beside(node, second, -1)),
            vertex_of(node), vertex_of(beside(node, first, -1))};
  }
  void add_quad(const std::array<uint32_t, 4>& ring) {
    surface_.triangles.push_back({ring[0], ring[1], ring[2]});
    surface_.triangles.push_back({ring[0], ring[2], ring[3]});
  }

  void add_square(const Node& node) {
    const std::array<uint32_t, 4> ring = ring_round(node, 0, 1);
    add_quad(ring);
    for (size_t side = 0; side < 4; ++side) {
      if (value_at(beside(node, side % 2 == 0 ? 1 : 0, side == 1 || side == 2 ? 1 : -1)) < level)
        edges_.emplace_back(ring[side], ring[(side + 1) % 4]);
    }
  }

  void add_faces(const Node& node) {
    for (int side = 0; side < 2 * dim; ++side) {
      const int axis = side / 2, sign = side % 2 == 0 ? 1 : -1;
      if (value_at(beside(node, axis, sign)) >= level) continue;
      std::array<uint32_t, 4> ring = ring_round(beside(node, axis, min(sign, 0)), (axis + 1) % 3, (axis + 2) % 3);
      if (sign < 0) std::swap(ring[1], ring[3]);
      add_quad(ring);
    }
  }

  // As many edges leave each vertex as reach it.
  void chain_outlines() {
    sort_items(edges_);
    for (std::pair<uint32_t, uint32_t>& first : edges_) {
      if (first.second == none) continue;
      std::vector<uint32_t>& ring = surface_.outlines.emplace_back(1, first.first);
      for (uint32_t next = std::exchange(first.second, none); next != ring[0];) {
        ring.push_back(next);
        auto* edge = std::ranges::lower_bound(edges_, next, {}, &std::pair<uint32_t, uint32_t>::first);
        while (edge->second == none) ++edge;
        next = std::exchange(edge->second, none);
      }
    }
  }

  float pitch_;
  Vec shift_;
  Array<std::unique_ptr<Block>> blocks_;
  Map<Node, Block*> by_node_;
  Block* recent_[512] = {};
  Array<std::pair<uint32_t, uint32_t>> edges_;
  nd::LiquidSurface<dim> surface_;
};

}  // namespace

nd::LiquidSurface<dim> find_surface(std::span<const Vec> positions, float spacing, const Vec& shift) {
  Net net(spacing, shift);
  for (const Vec& position : positions) net.add_blob(position);
  return net.finish();
}

}  // namespace tumble::core::TUMBLE_DIM
