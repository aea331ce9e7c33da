// The passes over joints in a substep. As for contacts, a soft solve comes before the drift and a rigid one after it.
#include "dynamics/solver/wide_bodies.hpp"

namespace tumble::core::TUMBLE_DIM::TUMBLE_SET {
namespace {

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

struct JointSide {
  /// Bodies, not slots, if it is anchored.
  uint32_t slot[lanes];
  bool anchored;
  WideVec inverse_mass;
  InertiaRootOf<Wide> root;
  WideVec anchor;
  WideVec arm;
  /// The kick repeats the last substep's impulse at the arm that it had then. This moves it to the present arm.
  WideAngular correction;
};

struct JointBlock {
  JointSide side[2];
  WideVec start_offset;
  WideVec error;
  WideVec impulse;
  SmallSystem<dim> system;
};

TUMBLE_INLINE JointBlock& joint_block(const SolverContext& context, uint32_t index) {
  return static_cast<JointBlock*>(context.joint_blocks)[index];
}

TUMBLE_INLINE ProgressOf<Wide> progress_of(const SolverContext& context, const JointSide& side, float seconds) {
  if (!side.anchored) return gather(context.progress, side.slot);
  const MotionOf<Wide> motion = gather(context.motions, side.slot);
  return {motion.velocity * seconds, small_turn(motion.spin * seconds) * motion.at.rotation};
}

/// Brings arms, error and mass up to where the bodies are, `seconds` into the step.
TUMBLE_INLINE void update(const SolverContext& context, JointBlock& block, float seconds) {
  WideVec tip[2];
  WideAngular levers[2][dim];
  TUMBLE_UNROLL
  for (int s = 0; s < 2; ++s) {
    JointSide& side = block.side[s];
    const ProgressOf<Wide> progress = progress_of(context, side, seconds);
    const WideVec arm = progress.rotation * side.anchor;
    side.correction = side.root.scaled_axis(cross(arm - side.arm, block.impulse));
    side.arm = arm;
    tip[s] = progress.shift + arm;
    TUMBLE_UNROLL
    for (int axis = 0; axis < dim; ++axis) {
      WideVec unit;
      unit[axis] = 1.0f;
      levers[s][axis] = side.anchored ? WideAngular{} : side.root.scaled_axis(cross(arm, unit));
    }
  }
  block.error = block.start_offset + (tip[1] - tip[0]);
  block.system.factor([&](int row, int column) {
    const Wide turning = dot(levers[0][row], levers[0][column]) + dot(levers[1][row], levers[1][column]);
    return row == column ? turning + (block.side[0].inverse_mass[row] + block.side[1].inverse_mass[row]) : turning;
  });
}

TUMBLE_INLINE Velocity response(const JointSide& side, const WideVec& impulse) {
  return {side.inverse_mass * impulse, side.root.scaled_axis(cross(side.arm, impulse))};
}

template <bool Relax>
TUMBLE_INLINE void solve_point(const SolverContext& context, JointBlock& block) {
  Velocity velocity[2];
  WideVec tip[2];
  TUMBLE_UNROLL
  for (int s = 0; s < 2; ++s) {
    const JointSide& side = block.side[s];
    Velocity& own = velocity[s];
    own = side.anchored ? read_anchored(context, side.slot) : read<&SolverBody::velocity>(context, side.slot);
    if (!Relax && !side.anchored) own.spin = s == 0 ? own.spin - side.correction : own.spin + side.correction;
    tip[s] = own.linear + cross(side.root.spin(own.spin), side.arm);
  }
  WideVec change;
  if constexpr (Relax) {
    change = block.system.solve(tip[0] - tip[1]);
  } else {
    const Softness soft = widened(context.settings.joint_softness);
    change = block.system.solve(tip[0] - tip[1] - block.error * soft.bias_rate) * soft.mass_scale -
             block.impulse * soft.impulse_scale;
  }
  block.impulse += change;
  const auto& [a, b] = block.side;
  if (!a.anchored) write<&SolverBody::velocity>(context, a.slot, velocity[0] - response(a, change));
  if (!b.anchored) write<&SolverBody::velocity>(context, b.slot, velocity[1] + response(b, change));
}

void prepare(const Pass& pass) {
  const SolverContext& context = pass.context;
  for (uint32_t index = pass.begin; index < pass.end; ++index) {
    JointBlock& block = joint_block(context, index);
    const Batch batch = context.joint_batches[index];
    const JointEntry* entries = context.joint_entries + batch.first;
    uint32_t id[lanes];
    for (int lane = 0; lane < lanes; ++lane) id[lane] = entries[lane_item(lane, batch.count)].id;
    const JointAnchorsOf<Wide> anchors = gather(context.joint_anchors, id);
    block.impulse = gather(context.joint_impulses, id).point * context.settings.warm_scale;

    PlacementOf<Wide> at[2];
    for (int s = 0; s < 2; ++s) {
      JointSide& side = block.side[s];
      side.anchored = entries[0].anchored[s] != 0;
      for (int lane = 0; lane < lanes; ++lane) {
        const uint32_t body = entries[lane_item(lane, batch.count)].body[s];
        side.slot[lane] = side.anchored ? body : context.slot_of_body[body];
      }
      const FrameOf<Wide> frame =
          side.anchored ? anchored_frame(context, side.slot) : gather(context.frames, side.slot);
      at[s] = frame.at;
      side.inverse_mass = frame.inverse_mass;
      side.root = frame.root;
      side.anchor = anchors.anchor[s];
      side.arm = frame.at.rotation * side.anchor;
      if (side.anchored) continue;
      const Velocity warm = response(side, s == 0 ? -block.impulse : block.impulse);
      write<&SolverBody::drift>(context, side.slot, read<&SolverBody::drift>(context, side.slot) + warm);
    }
    block.start_offset = offset_between(at[0], at[1]);
    update(context, block, 0);
  }
}

void solve(const Pass& pass) {
  const SolverContext context = pass.context;
  for (uint32_t index = pass.begin, end = pass.end; index < end; ++index)
    solve_point<false>(context, joint_block(context, index));
}

void relax(const Pass& pass) {
  const SolverContext context = pass.context;
  const float seconds = context.settings.substep * float(pass.substep + 1);
  for (uint32_t index = pass.begin, end = pass.end; index < end; ++index) {
    JointBlock& block = joint_block(context, index);
    update(context, block, seconds);
    solve_point<true>(context, block);
  }
}

void finish(const Pass& pass) {
  const SolverContext& context = pass.context;
  for (uint32_t index = pass.begin; index < pass.end; ++index) {
    const Batch batch = context.joint_batches[index];
    const JointEntry* entries = context.joint_entries + batch.first;
    scatter([&](int lane) { return context.joint_impulses + entries[lane_item(lane, batch.count)].id; },
            cleaned(JointImpulsesOf<Wide>{joint_block(context, index).impulse}));
  }
}

}  // namespace

extern const JointKernels joint_kernels{sizeof(JointBlock), prepare, solve, relax, finish};

}  // namespace tumble::core::TUMBLE_DIM::TUMBLE_SET
