// A batch of joints as the solver holds it during a step.
//
// Whatever is done only because some lane needs it leaves the other lanes exactly as they were.
#pragma once

#include "dynamics/solver/joints/wide/laws.hpp"
#include "dynamics/solver/joints/wide/nodes.hpp"

namespace tumble::core::TUMBLE_DIM::TUMBLE_SET {

struct PivotPart {
  Wide rough_angle;
};

/// Its rows are the locks, then the drives that some lane has, then those that steady a span.
struct RowsPart {
  JointKind kind;
  bool bounded;  ///< Some lane has a maximum force or torque.
  int lock_count;
  int drive_count;
  uint8_t source[max_joint_rows];  ///< Each row's place among all that the kind has.
  TrackOf<Wide> track;
  // Sums of impulses until the step ends.
  WideVec force;
  WideAngular torque;
  Wide running;
  Wide inverse_span;
  RowState states[max_joint_rows];
  DriveState drives[max_drives];
  WideVec start_from_pulley[2];
  JointSetupOf<Wide> setup;
  uint32_t id[lanes];  ///< Only of path joints.
};

struct TreePart {
  /// By side: from the joint's impulse to the damping of that body's spin that it calls for, over its inertia.
  Wide sway[2];
  Wide tolerated_sway[2];
  Wide steadying[2];
  bool steadied;       ///< Whether any of that is above zero.
  Nodes* first_nodes;  ///< Of the bundle, in its first block.
  Parents parents;
  Nodes children;  ///< Anchored ones are not in the bundle's list, and have only a velocity and a mobility.
};

struct LoopPart {
  Velocity added[2];  ///< What it has added in this substep, and the next kick will add again.
  Wide start_load;
};

/// Sides are the child and the parent, except where a and b are named.
template <RowForm Form>
struct JointBlock : JointRows<Form>, std::conditional_t<Form == RowForm::Pivot, PivotPart, RowsPart> {
  uint32_t slot[2][lanes];  ///< Side 0 holds bodies, not slots, in an anchored block.
  bool anchored;
  Mask flipped;
  WideVec inverse_mass[2];
  InertiaRootOf<Wide> root[2];
  WideVec anchor[2];     ///< A pivot's; those of other joints are a's and b's.
  WideVec start_offset;  ///< Likewise.
  Wide allowed;          ///< How far it may give, if it closes a loop.

  /// From a point row's impulse to that on b, and back.
  [[nodiscard]] TUMBLE_INLINE Wide on_b(Wide impulse) const { return select(flipped, -impulse, impulse); }

  [[nodiscard]] TUMBLE_INLINE const Wide* bound(int row) const {
    if (!this->bounded) return nullptr;
    return this->states[row].turning ? &this->setup.max_torque : &this->setup.max_force;
  }

  /// The size of the impulse that its rows give along the world's axes.
  [[nodiscard]] TUMBLE_INLINE Wide tension() const {
    WideVec sum;
    if constexpr (Form == RowForm::General) {
      for (int i = 0; i < this->lock_count + this->drive_count; ++i)
        sum += this->rows[i].linear[parent] * this->rows[i].impulse;
    } else {
      TUMBLE_UNROLL
      for (int axis = 0; axis < dim; ++axis) sum[axis] = this->rows[axis].impulse;
    }
    return length(sum);
  }
};

template <RowForm Form>
struct TreeBlock : TreePart, JointBlock<Form> {
  Nodes roots;
};
template <RowForm Form>
struct LoopBlock : LoopPart, JointBlock<Form> {};

}  // namespace tumble::core::TUMBLE_DIM::TUMBLE_SET
