// A tree of boxes with eight children to a node, tested at once. It serves the broad phase and the parts of a shape.
// No result may depend on its arrangement: callers sort what they find, or break ties by item.
#pragma once

#include <bit>
#include <span>

#include "base/table.hpp"
#include "geometry/tree/aabb.hpp"
#include "simd/baseline.hpp"

namespace tumble::core {
class Workers;
}

namespace tumble::core::TUMBLE_DIM {

inline constexpr int tree_arity = 8;

/// All its children are items (a leaf) or all are nodes. Slots past `count` hold empty boxes.
struct alignas(16) TreeNode {
  float low[dim][tree_arity];
  float high[dim][tree_arity];
  uint32_t child[tree_arity];
  uint32_t parent = none;
  uint8_t slot_in_parent = 0;
  uint8_t count = 0;
  uint8_t is_leaf = 0;
  uint8_t height = 0;  ///< Above the deepest leaf below; never too low.
  uint32_t stale = 0;  ///< Its box in its parent awaits a refit.
  uint32_t worn = 0;   ///< Something below has changed since the last build.

  [[nodiscard]] Aabb box(int slot) const {
    Aabb result;
    for (int axis = 0; axis < dim; ++axis) {
      result.min[axis] = low[axis][slot];
      result.max[axis] = high[axis][slot];
    }
    return result;
  }

  void set_box(int slot, const Aabb& value) {
    for (int axis = 0; axis < dim; ++axis) {
      low[axis][slot] = value.min[axis];
      high[axis][slot] = value.max[axis];
    }
  }

  /// A bit for each child whose box overlaps `query`.
  [[nodiscard]] TUMBLE_INLINE uint32_t overlapping(const Aabb& query) const {
    const auto four = [&](int first) {
      const auto along = [&](int axis) {
        return (Float4::load(&low[axis][first]) <= query.max[axis]) &
               (Float4::load(&high[axis][first]) >= query.min[axis]);
      };
      return bits(dim == 2 ? along(0) & along(1) : along(0) & along(1) & along(dim - 1));
    };
    return (four(0) | four(4) << 4) & ((1U << count) - 1);
  }
};

/// A box that moves along `direction`; a ray has no half extents.
class TreeRay {
 public:
  TreeRay(const Vec& origin, const Vec& direction, const Vec& half = {}) {
    for (int axis = 0; axis < dim; ++axis) {
      // A huge finite slope keeps 0 * infinity out of the slab test.
      const float slope = abs(direction[axis]) > 1e-19f ? 1 / direction[axis] : 1e19f;
      const float padding = half[axis] + abs(origin[axis]) * 0x1p-22f + 1e-9f;
      backwards_[axis] = slope < 0;
      slope_[axis] = slope;
      near_origin_[axis] = origin[axis] + (slope < 0 ? -padding : padding);
      far_origin_[axis] = origin[axis] - (slope < 0 ? -padding : padding);
    }
  }

  /// A bit for each child met within `limit`, and in `entry` how far along each is met.
  TUMBLE_INLINE uint32_t meets(const TreeNode& node, float limit, float* entry) const {
    uint32_t met = 0;
    for (int first = 0; first < tree_arity; first += 4) {
      Float4 in = 0.0f, out = limit;
      for (int axis = 0; axis < dim; ++axis) {
        const float* near = backwards_[axis] ? node.high[axis] : node.low[axis];
        const float* far = backwards_[axis] ? node.low[axis] : node.high[axis];
        in = max(in, (Float4::load(near + first) - near_origin_[axis]) * slope_[axis]);
        out = min(out, (Float4::load(far + first) - far_origin_[axis]) * slope_[axis]);
      }
      in = in * 0.999999f;
      in.store(entry + first);
      met |= bits(in <= out) << first;
    }
    return met & ((1U << node.count) - 1);
  }

 private:
  Float4 slope_[dim], near_origin_[dim], far_origin_[dim];
  bool backwards_[dim];
};

class Tree {
 public:
  /// No tree is higher, so traversal needs no allocation.
  static constexpr int max_height = 40;

  /// Replaces the contents with items 0 to n - 1.
  void build(std::span<const Aabb> boxes);

  /// Items are small numbers that the caller chooses.
  void insert(uint32_t item, const Aabb& box);
  void remove(uint32_t item);
  /// Changes an item's box. Threads may move different items at once. The tree is valid again after `refit`.
  void move(uint32_t item, const Aabb& box);
  void refit();
  void refit(Workers& workers);
  /// Rebuilds the parts that have changed, once they have changed enough to repay it. `moves` are those since the last
  /// call.
  void rebalance(uint32_t moves, Workers& workers);

  /// Whether it holds `item_count` items, its links agree both ways, and each box holds those below it.
  [[nodiscard]] bool is_sound(uint32_t item_count) const;

  [[nodiscard]] bool empty() const { return root_ == none; }
  [[nodiscard]] uint32_t root() const { return root_; }
  [[nodiscard]] const TreeNode& node(uint32_t index) const { return nodes_[index]; }
  [[nodiscard]] uint32_t leaf_of(uint32_t item) const { return places_[item] / tree_arity; }
  [[nodiscard]] uint32_t slot_of(uint32_t item) const { return places_[item] % tree_arity; }
  [[nodiscard]] uint32_t node_end() const { return pool_.end(); }

  /// Calls `visit(leaf)` for each leaf whose box overlaps `box`, until it returns false.
  template <class Visit>
  bool for_leaves(const Aabb& box, const Visit& visit) const {
    uint32_t stack[max_height * tree_arity];
    int size = 0;
    if (root_ != none) stack[size++] = root_;
    while (size > 0) {
      const TreeNode& current = nodes_[stack[--size]];
      if (current.is_leaf) {
        if (!visit(current)) return false;
        continue;
      }
      for (uint32_t hits = current.overlapping(box); hits != 0; hits &= hits - 1) {
        stack[size++] = current.child[std::countr_zero(hits)];
      }
    }
    return true;
  }

  /// Calls `visit(item)` for each item whose box overlaps `box`, until it returns false.
  template <class Visit>
  bool query(const Aabb& box, const Visit& visit) const {
    return for_leaves(box, [&](const TreeNode& leaf) {
      for (uint32_t hits = leaf.overlapping(box); hits != 0; hits &= hits - 1) {
        if (!visit(leaf.child[std::countr_zero(hits)])) return false;
      }
      return true;
    });
  }

  /// Calls `visit(item)` for each item that `ray` meets within `limit`, nearer ones mostly first. It returns the new
  /// limit; a negative one ends the search. The last limit is returned.
  template <class Visit>
  float cast(const TreeRay& ray, float limit, const Visit& visit) const {
    return nearest_first([&](const TreeNode& at, float within, float* entry) { return ray.meets(at, within, entry); },
                         limit, visit);
  }

  /// The same for any measure of distance: `meets(node, limit, distances)` is as `TreeRay::meets`.
  template <class Meets, class Visit>
  float nearest_first(const Meets& meets, float limit, const Visit& visit) const {
    struct Pending {
      uint32_t index;
      float distance;
    };
    constexpr uint32_t item_flag = 1U << 31;
    Pending stack[max_height * tree_arity];
    int size = 0;
    if (root_ != none) stack[size++] = {root_, 0};
    while (size > 0) {
      const Pending next = stack[--size];
      if (next.distance > limit) continue;
      if ((next.index & item_flag) != 0) {
        limit = visit(next.index & ~item_flag);
        continue;
      }
      const TreeNode& current = nodes_[next.index];
      float distances[tree_arity];
      const int first = size;
      for (uint32_t hits = meets(current, limit, distances); hits != 0; hits &= hits - 1) {
        const int slot = std::countr_zero(hits);
        int at = size++;
        for (; at > first && stack[at - 1].distance < distances[slot]; --at) stack[at] = stack[at - 1];
        stack[at] = {current.child[slot] | (current.is_leaf ? item_flag : 0), distances[slot]};
      }
    }
    return limit;
  }

 private:
  friend StateAccess;

  /// An item or a whole subtree, on its way into a new arrangement.
  struct Piece {
    Aabb box;
    uint32_t index;
    uint16_t is_node;
    uint16_t starts_at_depth = 0;  ///< Of the topmost planned split that makes it the first of a group.
  };

  uint32_t new_node(bool is_leaf);
  void attach(uint32_t parent, uint32_t child, const Aabb& box);
  void detach(uint32_t parent, int slot);
  void add_child(uint32_t parent, const Piece& piece);
  void wear(uint32_t index);
  void mark_stale(uint32_t index);
  Aabb refit_below(uint32_t index, uint32_t& newly_worn);
  void rebuild(bool everything, Workers* workers = nullptr);
  void take_apart(uint32_t index, const Aabb& box, bool everything);
  class Assembly;

  Table<TreeNode> nodes_;
  Table<uint32_t> places_;  ///< Of each item: its leaf times the arity, plus its slot.
  IndexPool pool_;
  uint32_t root_ = none;
  uint32_t worn_nodes_ = 0;
  uint32_t changes_ = 0;
  Table<Piece> pieces_;  ///< Empty between calls.
};

}  // namespace tumble::core::TUMBLE_DIM
