// The wide passes over joints, as their sets see them.
#pragma once

#include "dynamics/joints/tables.hpp"
#include "dynamics/solver/kernels.hpp"

namespace tumble::core::TUMBLE_DIM {

/// A joint's place in its tree. The child is eliminated into the parent, and may be a body that cannot be moved.
inline constexpr int child = 0, parent = 1;

struct TreeEntry {
  uint32_t id;
  uint32_t body[2];  ///< The child and the parent.
  float share[2];    ///< One over how many joints of the tree each has.
  JointKind kind;
  uint8_t color;
  bool flipped;   ///< The child is the joint's b.
  bool anchored;  ///< The child is not dynamic.
};

/// The shape of a joint's rows, each of which has a kernel.
enum class RowForm : uint8_t {
  Pivot,   ///< A shared point.
  Pinned,  ///< A shared point, and rows that only turn.
  General,
};

constexpr RowForm form_of(JointKind kind, bool closes_loop) {
  const bool pinned = kind == JointKind::Fixed || kind == JointKind::Hinge || kind == JointKind::Ball;
  return kind == JointKind::Pivot ? RowForm::Pivot : pinned && !closes_loop ? RowForm::Pinned : RowForm::General;
}

/// Where the kernels keep a body of a tree.
struct NodePlace {
  void* nodes;
  uint32_t lane;
};

struct JointBatch : Batch {
  size_t offset;  ///< Of its block, in bytes.
  RowForm form;
};

/// Whole trees that one thread solves together. Its batches are in the order of elimination.
struct Bundle {
  uint32_t first_batch, end_batch;
};

struct JointContext : SolverContext {
  const JointAnchors* anchors;
  PivotMemory* pivot_memories;
  const JointSetup* setups;
  const Drive* drives;
  JointMemory* memories;
  const TreeEntry* entries;
  uint32_t entry_end;  ///< Of the group.
  const JointBatch* batches;
  char* blocks;
  float* errors;  ///< For loops: by entry, in tolerances.
  // For trees.
  const Bundle* bundles;
  NodePlace* places;  ///< By slot.
};
using JointPass = PassOver<JointContext>;

struct JointKernels {
  struct Passes {
    size_t block_size[3];  ///< By form.
    void (*prepare)(const JointPass&);
    void (*solve)(const JointPass&);
    void (*relax)(const JointPass&);
    void (*finish)(const JointPass&);
  };

  int lanes;
  Passes loops;  ///< Over batches.
  Passes trees;  ///< Over bundles; but `finish` over batches.
  void (*start_trees)(const JointPass&);
  /// Returns whether any error is above the alarm.
  bool (*measure_loops)(const JointPass&);
};

const JointKernels& joint_kernels_for(Simd simd);

}  // namespace tumble::core::TUMBLE_DIM
