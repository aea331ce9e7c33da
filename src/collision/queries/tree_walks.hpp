// Many rays walking trees, nearer nodes first, a step of each in turn.
//
// A lone ray spends its time on mispredicted branches and on waiting for its next node. Here each stage of a round is
// a loop over independent rays with no branch on their data, so the processor overlaps them.
#pragma once

#include <memory>
#include <utility>

#include "collision/queries/ray_kernels.hpp"
#include "geometry/tree/tree.hpp"

namespace tumble::core::TUMBLE_DIM {

class TreeWalks {
 public:
  static constexpr uint32_t capacity = 128;

  struct Visit {
    uint32_t walk;
    uint32_t item;
  };

  /// A short list that is filled without branches.
  template <class T>
  struct Queue {
    T items[capacity + 1];
    uint32_t size = 0;

    void push(const T& item) { items[size++] = item; }
    /// Empties it. What it held stays valid until it is written over.
    std::span<const T> take() { return {items, std::exchange(size, 0U)}; }
  };

  /// Walks are numbered from 0 to `count` - 1.
  TreeWalks(const RayKernels& kernels, uint32_t count);

  /// Sets the ray of a walk, in the frame of the trees that it enters next.
  void aim(uint32_t walk, const Vec& origin, const Vec& direction);
  /// Starts on a tree, which must not be empty.
  void enter(uint32_t walk, const Tree& tree, float limit) {
    Walk& state = walks_[walk];
    state.nodes = &tree.node(0);
    state.top = stacks_.get() + size_t(walk) * stack_size + 1;
    *state.top = {tree.root(), 0};
    resume(walk, limit);
  }
  /// Goes on after a visit.
  void resume(uint32_t walk, float limit) {
    paths_[walk].limit = limit;
    // After a hit most of the stack is too far, and each entry would take a step.
    for (Pending*& top = walks_[walk].top; top->distance > limit;) --top;
    walking_.push(walk);
  }

  /// Takes a step of each walk. Those that reach an item or their end stop, and join `visits` or `ended`.
  void step();
  [[nodiscard]] bool idle() const { return walking_.size == 0; }

  Queue<Visit> visits;
  Queue<uint32_t> ended;

 private:
  struct Pending {
    uint32_t index;
    float distance;
  };
  struct Walk {
    const TreeNode* nodes;
    Pending* top;
  };

  static constexpr uint32_t item_flag = 1U << 31;
  /// Lies at the bottom of each stack.
  static constexpr uint32_t end_mark = none;
  /// Odd in cache lines, so that the stacks' tops spread over the cache.
  static constexpr size_t stack_size = Tree::max_height * tree_arity + 8;

  void push_children(const NodeProbe* probes, const uint32_t* walks, uint32_t count);

  const RayKernels& kernels_;
  RayPath paths_[capacity];
  Walk walks_[capacity];
  Queue<uint32_t> walking_;
  std::unique_ptr<Pending[]> stacks_;
};

}  // namespace tumble::core::TUMBLE_DIM
