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

/// The change of a body's velocity from an impulse: the diagonal of a symmetric matrix, then what lies below.
template <class T>
struct TUMBLE_ROW(T) MobilityOf {
  T entries[freedoms * (freedoms + 1) / 2];
};

/// A body of a tree.
struct JointNode {
  VelocityOf<float> own;       ///< The diagonal of its mobility with no joints.
  VelocityOf<float> added;     ///< What the joints have added in this substep, and the next kick will add again.
  VelocityOf<float> filtered;  ///< Its velocity with the joints that have been eliminated into it.
  VelocityOf<float> impulse;
  MobilityOf<float> mobility;  ///< With those joints.
};

struct JointBatch : Batch {
  size_t offset;  ///< Of its block, in bytes.
  RowForm form;
};

/// Whole trees that one thread solves together. Its batches are in the order of elimination.
struct Bundle {
  uint32_t first_batch, end_batch;
  uint32_t first_node, end_node;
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
  const uint32_t* node_slots;
  JointNode* nodes;  ///< By slot.
  float* steadying;  ///< By slot: the damping of its spin in this substep, over its inertia.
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
