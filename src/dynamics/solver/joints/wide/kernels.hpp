// The wide passes over joints, as their sets see them.
#pragma once

#include "dynamics/joints/path_curve.hpp"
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

/// A row of a linkage as its direct solve sees it.
template <class T>
struct TUMBLE_ROW(T) LinkRowOf {
  T jacobian[2][freedoms];
  T weight;
  T target;
  T impulse;       ///< Its base, until the solve.
  T held;          ///< When relaxing: its impulse so far, if it holds or gives way.
  T steadying[2];  ///< The joint's, which only its first row need have.
};
using LinkRow = LinkRowOf<float>;

/// False for a body whose motion in this step is about to overflow.
template <class T>
TUMBLE_INLINE auto stays_finite(const VelocityOf<T>& velocity, const InertiaRootOf<T>& root,
                                const ProgressOf<T>& progress) {
  const T size = length_squared(progress.rotation);
  const T travel = length_squared(progress.shift) + size + T(1.0f) / size;
  return length_squared(velocity.linear) + length_squared(root.spin(velocity.spin)) + travel < T(1e30f);
}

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
  const std::shared_ptr<const PathCurve>* paths;
  const TreeEntry* entries;
  uint32_t entry_end;  ///< Of the group.
  const JointBatch* batches;
  char* blocks;
  float* errors;  ///< Of loops: by entry, in tolerances.
  // For trees.
  const Bundle* bundles;
  NodePlace* places;  ///< By slot.
  // For linkages, by entry.
  LinkRow* link_rows;
  uint8_t* link_row_counts;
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
  Passes links;  ///< Over the batches of a linkage. Its `solve` comes before the direct solve, and `relax` after.
  void (*start_trees)(const JointPass&);
  /// Returns whether any error is above the alarm.
  bool (*measure_loops)(const JointPass&);
  void (*give_links)(const JointPass&, bool relaxing);
  /// Returns whether they must be solved again.
  bool (*revise_links)(const JointPass&, int round);
  void (*measure_links)(const JointPass&);
};

const JointKernels& joint_kernels_for(Simd simd);

}  // namespace tumble::core::TUMBLE_DIM
