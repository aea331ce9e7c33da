// A batch of joints of any kind as rows, and how it is brought up to the bodies' poses.
//
// The locks are solved together. Each drive sees the bodies as the locks leave them free to move (the Schur
// complement), so a motor or a limit at the end of a long lever is as exact as one at the centre of mass.
#pragma once

#include "dynamics/joints/describe.hpp"
#include "dynamics/solver/joint_sides.hpp"

namespace tumble::core::TUMBLE_DIM::TUMBLE_SET {

struct BlockRow {
  Velocity jacobian[2];  ///< The spin is scaled by the inertia root.
  WideAngular axis;      ///< Of b, not scaled.
  Wide carried;          ///< The speed that an anchored body gives it.
  Wide position;
  /// The speed that it gains from a unit impulse on each row up to itself.
  Wide response[max_joint_rows];
  bool turning;
};

struct BlockDrive : DriveOf<Wide> {
  /// What the locks must take back of a unit impulse on it.
  Wide reaction[max_locks];
  /// How much that lessens its response to each drive up to itself.
  Wide relief[max_drives];
  // Whether any lane has one.
  bool limited, motorised, sprung;

  [[nodiscard]] TUMBLE_INLINE bool acts() const { return limited || motorised || sprung; }
};

struct RowBlock {
  JointSide side[2];
  JointKind kind;
  bool bounded;  ///< Some lane has a maximum force or torque.
  int lock_count;
  int row_count;
  /// For an anchored side, its velocity. Otherwise what moves the impulses that the kick repeats to the present rows.
  Velocity extra[2];
  WideVec start_offset;
  WideVec start_from_pulley[2];
  JointAnchorsOf<Wide> anchors;
  JointSetupOf<Wide> setup;
  JointMemoryOf<Wide> memory;  ///< Its force and torque are sums of impulses until the step ends.
  // The locks' responses as L D Lᵀ.
  Wide lower[max_locks][max_locks];
  Wide inverse_diagonal[max_locks];
  BlockRow rows[max_joint_rows];
  BlockDrive drives[max_drives];

  void lock(const RowOf<Wide>& row) {
    drive(row);
    lock_count = row_count;
  }
  void drive(const RowOf<Wide>& row);

  /// Whether any lane has a use for the row.
  [[nodiscard]] TUMBLE_INLINE bool acts(int row) const { return row < lock_count || drives[row - lock_count].acts(); }
  [[nodiscard]] TUMBLE_INLINE Wide impulse(int row) const {
    const int own = row - lock_count;
    return own < 0 ? memory.hold[row] : memory.hold[row] + (memory.motor[own] + memory.spring[own]);
  }

  void describe_rows(const ProgressOf<Wide>* progress);
  void find_responses();
  /// What the impulses, one for each row, do to a side's velocity.
  [[nodiscard]] Velocity effect(int s, const Wide* impulses) const;
  /// Turns speeds of the locks into the impulses that would cause them.
  void solve_locks(Wide* values) const;

 private:
  void factor_locks();
};

void prepare_rows(const SolverContext& context, const JointLanes& joints, RowBlock& block);
void solve_rows(const SolverContext& context, RowBlock& block);
void relax_rows(const SolverContext& context, RowBlock& block, float seconds);
void finish_rows(const SolverContext& context, const JointLanes& joints, RowBlock& block);

TUMBLE_INLINE Wide row_speed(const Velocity& jacobian, const Velocity& velocity) {
  return dot(jacobian.linear, velocity.linear) + dot(jacobian.spin, velocity.spin);
}

inline void RowBlock::drive(const RowOf<Wide>& row) {
  BlockRow& own = rows[row_count++];
  own.axis = row.angular[1];
  own.position = row.position;
  own.turning = row.turning;
  own.carried = 0.0f;
  for (int s = 0; s < 2; ++s) {
    own.jacobian[s] = {row.linear[s], side[s].root.scaled_axis(row.angular[s])};
    if (side[s].anchored) own.carried = row_speed(own.jacobian[s], extra[s]);
  }
}

inline void RowBlock::describe_rows(const ProgressOf<Wide>* progress) {
  const WideRotation rotation[2] = {progress[0].rotation, progress[1].rotation};
  const WideVec offset = start_offset + (progress[1].shift - progress[0].shift);
  StanceOf<Wide> stance = take_stance(kind, anchors, setup, rotation, offset, memory.track);
  for (int s = 0; s < 2; ++s) stance.from_pulley[s] = start_from_pulley[s] + progress[s].shift;
  lock_count = row_count = 0;
  describe(kind, stance, setup, memory.track, *this);
}

inline Velocity RowBlock::effect(int s, const Wide* impulses) const {
  Velocity sum;
  for (int row = 0; row < row_count; ++row) {
    if (acts(row)) sum = sum + rows[row].jacobian[s] * impulses[row];
  }
  return {sum.linear * side[s].inverse_mass, sum.spin};
}

// A direction in which nothing can move gets no impulse.
inline void RowBlock::factor_locks() {
  for (int row = 0; row < lock_count; ++row) {
    Wide scaled[max_locks];
    const Wide whole = rows[row].response[row];
    Wide diagonal = whole;
    for (int column = 0; column < row; ++column) {
      scaled[column] = rows[row].response[column];
      for (int k = 0; k < column; ++k) scaled[column] = scaled[column] - scaled[k] * lower[column][k];
      lower[row][column] = scaled[column] * inverse_diagonal[column];
      diagonal = diagonal - scaled[column] * lower[row][column];
    }
    inverse_diagonal[row] = select(diagonal > whole * 1e-6f, reciprocal_or_zero(diagonal), Wide(0.0f));
  }
}

inline void RowBlock::solve_locks(Wide* values) const {
  for (int row = 1; row < lock_count; ++row) {
    for (int column = 0; column < row; ++column) values[row] = values[row] - lower[row][column] * values[column];
  }
  for (int column = lock_count - 1; column >= 0; --column) {
    Wide value = values[column] * inverse_diagonal[column];
    for (int row = column + 1; row < lock_count; ++row) value = value - lower[row][column] * values[row];
    values[column] = value;
  }
}

inline void RowBlock::find_responses() {
  for (int row = 0; row < row_count; ++row) {
    if (!acts(row)) continue;
    BlockRow& own = rows[row];
    for (int column = 0; column <= row; ++column) own.response[column] = 0.0f;
    for (int s = 0; s < 2; ++s) {
      if (side[s].anchored) continue;
      const Velocity moved{own.jacobian[s].linear * side[s].inverse_mass, own.jacobian[s].spin};
      for (int column = 0; column <= row; ++column)
        own.response[column] = own.response[column] + row_speed(rows[column].jacobian[s], moved);
    }
  }
  factor_locks();
  for (int index = 0; index < row_count - lock_count; ++index) {
    BlockDrive& own = drives[index];
    if (!own.acts()) continue;
    const Wide* response = rows[lock_count + index].response;
    for (int row = 0; row < lock_count; ++row) own.reaction[row] = response[row];
    solve_locks(own.reaction);
    for (int other = 0; other <= index; ++other) {
      if (!drives[other].acts()) continue;
      Wide sum = 0.0f;
      for (int row = 0; row < lock_count; ++row) sum = sum + response[row] * drives[other].reaction[row];
      own.relief[other] = sum;
    }
  }
}

}  // namespace tumble::core::TUMBLE_DIM::TUMBLE_SET
