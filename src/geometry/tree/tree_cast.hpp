// One ray through a tree, with as few branches on the data as can be.
//
// Nothing is sorted. Each node on the way down keeps how far along its children are met, and gives up the nearest that
// is left whenever the search comes back to it.
#pragma once

#include <cmath>
#include <limits>

#include "base/read_ahead.hpp"
#include "geometry/tree/tree.hpp"

namespace tumble::core::TUMBLE_DIM {

/// As `TreeRay`, with no extents and no choice left to make at a node.
class ThinRay {
 public:
  TUMBLE_INLINE ThinRay(const Vec& origin, const Vec& direction) {
    TUMBLE_UNROLL
    for (int axis = 0; axis < dim; ++axis) {
      const float slope = abs(direction[axis]) > 1e-19f ? 1 / direction[axis] : 1e19f;
      const float range = std::copysign(abs(origin[axis]) * 0x1p-22f + 1e-9f, slope);
      slope_[axis] = slope;
      near_origin_[axis] = origin[axis] + range;
      far_origin_[axis] = origin[axis] - range;
      near_side_[axis] = size_t(slope < 0) * to_high;
    }
  }

  /// How far along it meets each of four children, or infinity.
  [[nodiscard]] TUMBLE_INLINE Float4 entries(const TreeNode& node, int first) const {
    Float4 in = 0.0f, out = infinity;
    TUMBLE_UNROLL
    for (int axis = 0; axis < dim; ++axis) {
      const float* row = reinterpret_cast<const float*>(&node) + axis * tree_arity + first;
      in = max(in, (Float4::load(row + near_side_[axis]) - near_origin_[axis]) * slope_[axis]);
      out = min(out, (Float4::load(row + (to_high - near_side_[axis])) - far_origin_[axis]) * slope_[axis]);
    }
    in = in * 0.999999f;
    return select(in <= out, in, Float4(infinity));
  }

 private:
  static_assert(offsetof(TreeNode, low) == 0);
  static constexpr size_t to_high = offsetof(TreeNode, high) / sizeof(float);

  Float4 slope_[dim], near_origin_[dim], far_origin_[dim];
  size_t near_side_[dim];
};

/// As `Tree::cast`. `expect(item)` is told of some items before they are visited, to read ahead.
template <class Expect, class Visit>
TUMBLE_INLINE float cast_through(const Tree& tree, const ThinRay& ray, float limit, const Expect& expect,
                                 const Visit& visit) {
  struct Level {
    Float4 first, second;
    const TreeNode* node;
    uint32_t left;  ///< A bit for each child that is still to be seen.
  };
  alignas(16) static constexpr float slots[tree_arity] = {0, 1, 2, 3, 4, 5, 6, 7};
  if (tree.empty()) return limit;
  const TreeNode* nodes = &tree.node(0);
  const auto within = [](const Level& level, Float4 range) {
    return bits(level.first <= range) | bits(level.second <= range) << 4;
  };
  const auto open = [&](uint32_t index) {
    const TreeNode& node = nodes[index];
    return Level{ray.entries(node, 0), ray.entries(node, 4), &node, (1U << node.count) - 1};
  };

  Level above[Tree::max_height + 1];
  int depth = 0;
  Float4 range = min(limit, std::numeric_limits<float>::max());
  Level at = open(tree.root());
  for (;;) {
    const uint32_t met = within(at, range) & at.left;
    if (met == 0) {
      if (depth == 0) return limit;
      at = above[--depth];
      continue;
    }
    float least[4];
    min(at.first, at.second).store(least);
    const uint32_t nearest = within(at, min(min(least[0], least[1]), min(least[2], least[3]))) & met;
    const int slot = std::countr_zero(nearest != 0 ? nearest : met);
    const uint32_t child = at.node->child[slot];
    const Float4 taken = slots[slot], low = Float4::load(slots), high = Float4::load(slots + 4);
    at.first = select((low <= taken) & (low >= taken), Float4(infinity), at.first);
    at.second = select((high <= taken) & (high >= taken), Float4(infinity), at.second);
    at.left = met & ~(1U << slot);
    const uint32_t later = at.node->child[std::countr_zero(at.left | uint32_t(at.left == 0) << slot)];
    if (at.node->is_leaf) {
      expect(child);
      expect(later);
      limit = visit(child);
      if (limit < 0) return limit;
      range = min(limit, std::numeric_limits<float>::max());
    } else {
      read_ahead(nodes[later]);
      above[depth] = at;
      depth += at.left != 0;
      at = open(child);
    }
  }
}

}  // namespace tumble::core::TUMBLE_DIM
