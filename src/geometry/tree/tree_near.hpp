// The test of a tree's nodes for a search by distance.
#pragma once

#include "geometry/tree/tree.hpp"

namespace tumble::core::TUMBLE_DIM {

/// For `Tree::nearest_first`: how far each box of a node is from `box`, rounded down, and a bit for those within reach.
inline auto meets_near(const Aabb& box) {
  return [box](const TreeNode& node, float within, float* distances) {
    uint32_t met = 0;
    for (int slot = 0; slot < node.count; ++slot) {
      const Aabb child = node.box(slot);
      distances[slot] = 0.99999f * length(max(max(child.min - box.max, box.min - child.max), Vec{}));
      met |= uint32_t(distances[slot] <= within) << slot;
    }
    return met;
  };
}

}  // namespace tumble::core::TUMBLE_DIM
