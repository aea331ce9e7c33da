// The kernel of joints that share a point and do nothing else. Chains, nets and ropes are made of them.
#pragma once

#include "dynamics/joints/angles.hpp"
#include "dynamics/solver/joint_sides.hpp"

namespace tumble::core::TUMBLE_DIM::TUMBLE_SET {

/// Solves a small symmetric system by L D Lᵀ. A direction in which nothing can move gets no impulse.
template <int N>
struct SmallSystem {
  Wide lower[N * (N - 1) / 2];
  Wide inverse_diagonal[N];

  TUMBLE_INLINE static int at(int row, int column) { return row * (row - 1) / 2 + column; }

  template <class Entry>
  TUMBLE_INLINE void factor(const Entry& entry) {
    TUMBLE_UNROLL
    for (int row = 0; row < N; ++row) {
      Wide scaled[N];
      const Wide whole = entry(row, row);
      Wide diagonal = whole;
      TUMBLE_UNROLL
      for (int column = 0; column < row; ++column) {
        scaled[column] = entry(row, column);
        for (int k = 0; k < column; ++k) scaled[column] = scaled[column] - scaled[k] * lower[at(column, k)];
        lower[at(row, column)] = scaled[column] * inverse_diagonal[column];
        diagonal = diagonal - scaled[column] * lower[at(row, column)];
      }
      inverse_diagonal[row] = select(diagonal > whole * 1e-6f, reciprocal_or_zero(diagonal), Wide(0.0f));
    }
  }

  template <class Vector>
  [[nodiscard]] TUMBLE_INLINE Vector solve(Vector x) const {
    TUMBLE_UNROLL
    for (int row = 1; row < N; ++row) {
      TUMBLE_UNROLL
      for (int column = 0; column < row; ++column) x[row] = x[row] - lower[at(row, column)] * x[column];
    }
    TUMBLE_UNROLL
    for (int column = N - 1; column >= 0; --column) {
      x[column] = x[column] * inverse_diagonal[column];
      TUMBLE_UNROLL
      for (int row = column + 1; row < N; ++row) x[column] = x[column] - lower[at(row, column)] * x[row];
    }
    return x;
  }
};

struct PivotSide : JointSide {
  WideVec anchor;
  WideVec arm;
  /// The kick repeats the last substep's impulse at the arm that it had then. This moves it to the present arm.
  WideAngular correction;

  [[nodiscard]] TUMBLE_INLINE Velocity response(const WideVec& impulse) const {
    return {inverse_mass * impulse, root.scaled_axis(cross(arm, impulse))};
  }
};

/// Aligned as a RowBlock is, since one may follow it.
struct TUMBLE_ROW(Wide) PivotBlock {
  PivotSide side[2];
  WideVec start_offset;
  WideVec error;
  WideVec impulse;
  Wide rough_angle;
  SmallSystem<dim> system;
  uint32_t id[lanes];
};

/// The cross product of `arm` with a unit vector along each axis.
TUMBLE_INLINE void find_levers(const nd::Vec<2, Wide>& arm, Wide* levers) {
  levers[0] = -arm.y;
  levers[1] = arm.x;
}
TUMBLE_INLINE void find_levers(const nd::Vec<3, Wide>& arm, nd::Vec<3, Wide>* levers) {
  levers[0] = {0.0f, arm.z, -arm.y};
  levers[1] = {-arm.z, 0.0f, arm.x};
  levers[2] = {arm.y, -arm.x, 0.0f};
}

// In 2D a pivot counts turns without trigonometry: it adds up the spins, and once a step takes out the drift.
TUMBLE_INLINE Wide recounted(Wide rough_angle, const nd::Rotation<2, Wide>& turn) {
  return unwrapped(signed_as((Wide(1.0f) - turn.cos) * (pi / 2), turn.sin), rough_angle);
}
TUMBLE_INLINE Wide recounted(Wide rough_angle, const nd::Rotation<3, Wide>& /*turn*/) { return rough_angle; }
TUMBLE_INLINE void count_turn(Wide& rough_angle, Wide turn) { rough_angle = rough_angle + turn; }
TUMBLE_INLINE void count_turn(Wide& /*rough_angle*/, const nd::Vec<3, Wide>& /*turn*/) {}

TUMBLE_INLINE void factor_pivot(PivotBlock& block) {
  WideAngular levers[2][dim];
  TUMBLE_UNROLL
  for (int s = 0; s < 2; ++s) {
    const PivotSide& side = block.side[s];
    find_levers(side.arm, levers[s]);
    TUMBLE_UNROLL
    for (int axis = 0; axis < dim; ++axis)
      levers[s][axis] = side.anchored ? WideAngular{} : side.root.scaled_axis(levers[s][axis]);
  }
  block.system.factor([&](int row, int column) {
    const Wide turning = dot(levers[0][row], levers[0][column]) + dot(levers[1][row], levers[1][column]);
    return row == column ? turning + (block.side[0].inverse_mass[row] + block.side[1].inverse_mass[row]) : turning;
  });
}

template <bool Relax>
TUMBLE_INLINE void solve_pivot(const SolverContext& context, PivotBlock& block) {
  Velocity velocity[2];
  WideVec tip[2];
  WideAngular spin[2];
  TUMBLE_UNROLL
  for (int s = 0; s < 2; ++s) {
    const PivotSide& side = block.side[s];
    Velocity& own = velocity[s];
    own = side.anchored ? read_anchored(context, side.slot) : read<&SolverBody::velocity>(context, side.slot);
    if (!Relax && !side.anchored) own.spin = s == 0 ? own.spin - side.correction : own.spin + side.correction;
    spin[s] = side.root.spin(own.spin);
    tip[s] = own.linear + cross(spin[s], side.arm);
  }
  WideVec change;
  if constexpr (Relax) {
    change = block.system.solve(tip[0] - tip[1]);
    count_turn(block.rough_angle, (spin[1] - spin[0]) * context.settings.substep);
  } else {
    const Softness soft = widened(context.settings.joint_softness);
    change = block.system.solve(tip[0] - tip[1] - block.error * soft.bias_rate) * soft.mass_scale -
             block.impulse * soft.impulse_scale;
  }
  block.impulse += change;
  const auto& [a, b] = block.side;
  if (!a.anchored) write<&SolverBody::velocity>(context, a.slot, velocity[0] - a.response(change));
  if (!b.anchored) write<&SolverBody::velocity>(context, b.slot, velocity[1] + b.response(change));
}

TUMBLE_INLINE void relax_pivot(const SolverContext& context, PivotBlock& block, float seconds) {
  WideVec tip[2];
  TUMBLE_UNROLL
  for (int s = 0; s < 2; ++s) {
    PivotSide& side = block.side[s];
    const ProgressOf<Wide> progress = side.progress(context, seconds);
    const WideVec arm = progress.rotation * side.anchor;
    side.correction = side.root.scaled_axis(cross(arm - side.arm, block.impulse));
    // GCC would copy the whole in half registers, and reading those back stalls.
    TUMBLE_UNROLL
    for (int axis = 0; axis < dim; ++axis) side.arm[axis] = arm[axis];
    tip[s] = progress.shift + arm;
  }
  block.error = block.start_offset + (tip[1] - tip[0]);
  factor_pivot(block);
  solve_pivot<true>(context, block);
}

TUMBLE_INLINE void prepare_pivot(const SolverContext& context, const JointLanes& joints, PivotBlock& block) {
  const JointAnchorsOf<Wide> anchors = gather(context.joint_anchors, joints.id);
  const PivotMemoryOf<Wide> memory = gather(context.pivot_memories, joints.id);
  block.impulse = memory.impulse * context.settings.warm_scale;
  for (int lane = 0; lane < lanes; ++lane) block.id[lane] = joints.id[lane];

  PlacementOf<Wide> at[2];
  TUMBLE_UNROLL
  for (int s = 0; s < 2; ++s) {
    PivotSide& side = block.side[s];
    at[s] = side.open(context, joints, s);
    side.anchor = anchors.anchor[s];
    side.arm = at[s].rotation * side.anchor;
    side.correction = WideAngular{};
    if (!side.anchored) side.warm_start(context, side.response(s == 0 ? -block.impulse : block.impulse));
  }
  block.start_offset = offset_between(at[0], at[1]);
  block.rough_angle = recounted(memory.rough_angle, inverse(at[0].rotation) * at[1].rotation);
  block.error = block.start_offset + (block.side[1].arm - block.side[0].arm);
  factor_pivot(block);
}

TUMBLE_INLINE void finish_pivot(const SolverContext& context, const PivotBlock& block) {
  const PivotMemoryOf<Wide> memory{block.impulse, block.rough_angle};
  scatter(context.pivot_memories, block.id, cleaned(memory));
}

}  // namespace tumble::core::TUMBLE_DIM::TUMBLE_SET
