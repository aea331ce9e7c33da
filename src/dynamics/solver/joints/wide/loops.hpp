// The passes over joints that close loops. Each block is solved whole, against its two bodies' own masses, and yields
// to its load as a soft contact does.
#pragma once

#include "dynamics/solver/joints/wide/choice.hpp"
#include "dynamics/solver/joints/wide/records.hpp"

namespace tumble::core::TUMBLE_DIM::TUMBLE_SET {

template <RowForm Form>
TUMBLE_INLINE Velocity change_from(const LoopBlock<Form>& block, int side, const Velocity& impulse) {
  return {impulse.linear * block.inverse_mass[side], impulse.spin};
}

/// The speed that the hardest-pressed of its soft rows gives its bodies in a substep.
template <RowForm Form>
TUMBLE_INLINE Wide load_on(const SolverSettings& settings, const JointBlock<Form>& block) {
  Wide worst = 0.0f;
  for (int i = 0; i < block.count(); ++i) {
    const auto& row = block.rows[i];
    Wide speed = abs(row.impulse);
    if constexpr (Form == RowForm::Pivot) {
      speed = speed * row.compliance * (1 / tuning::rigid_compliance);
    } else {
      const RowState& state = block.states[i];
      const float lever_arm = state.turning ? tuning::joint_lever_arm * settings.meter : 1;
      speed = speed * state.response * select(state.holds, Wide(1.0f), state.softened) * lever_arm;
    }
    worst = max(worst, speed);
  }
  return worst;
}

/// How far it gives, in tolerances.
template <RowForm Form>
TUMBLE_INLINE Wide measure_loop(const JointContext& context, const LoopBlock<Form>& block) {
  const Wide load = load_on(context.settings, block);
  const Wide lasting = max(min(load, block.start_load), load * (1 / tuning::impact_tolerance));
  return lasting * context.settings.loop_softness.give / block.allowed;
}

template <RowForm Form>
TUMBLE_INLINE void prepare_loop(const JointContext& context, const Batch& batch, LoopBlock<Form>& block) {
  open_block<Form>(context, {context, batch}, block, false, context.settings.loop_softness.bias_rate);
  block.start_load = load_on(context.settings, block);
  Velocity sums[2];
  TUMBLE_UNROLL
  for (int i = 0; i < block.point_rows; ++i) block.template push<true>(i, block.rows[i].impulse, sums);
  for (int i = block.point_rows; i < block.count(); ++i) block.template push<false>(i, block.rows[i].impulse, sums);
  TUMBLE_UNROLL
  for (int side = 0; side < 2; ++side) {
    block.added[side] = change_from(block, side, sums[side]);
    write<&SolverBody::drift>(context, block.slot[side],
                              read<&SolverBody::drift>(context, block.slot[side]) + block.added[side]);
  }
}

template <RowForm Form>
TUMBLE_INLINE void solve_loop(const JointContext& context, LoopBlock<Form>& block, int substep) {
  const Softness soft = widened(context.settings.loop_softness);
  if (substep > 0) pose<Form>(context, block, substep, soft.bias_rate);
  Wide slack[LoopBlock<Form>::capacity];
  if constexpr (Form == RowForm::Pivot) {
    TUMBLE_UNROLL
    for (int i = 0; i < dim; ++i)
      block.rows[i].target = soft_target(
          block.rows[i].target, block.template speed_of<true>(i, block.added) * soft.impulse_scale, soft.recovery);
  } else {
    for (int i = 0; i < block.row_count; ++i)
      slack[i] = block.template speed_of<false>(i, block.added) * soft.impulse_scale;
    LawChooser<Form>(context.settings, block).guess(soft.bias_rate, slack);
  }
  const OwnMobility own[2] = {{block.inverse_mass[child]}, {block.inverse_mass[parent]}};
  const Velocity free[2] = {read<&SolverBody::velocity>(context, block.slot[child]) - block.added[child],
                            read<&SolverBody::velocity>(context, block.slot[parent]) - block.added[parent]};
  Velocity sums[2];
  for (int round = 1;; ++round) {
    block.factor(own[child], own[parent]);
    block.template forward<false>(free);
    block.template backward<false, true>({}, sums);
    if constexpr (Form != RowForm::Pivot) {
      if (round < tuning::max_rounds && LawChooser<Form>(context.settings, block).choose(latitude_after(round))) {
        sums[child] = sums[parent] = {};
        continue;
      }
    }
    break;
  }
  TUMBLE_UNROLL
  for (int side = 0; side < 2; ++side) {
    block.added[side] = change_from(block, side, sums[side]);
    write<&SolverBody::velocity>(context, block.slot[side], free[side] + block.added[side]);
  }
}

template <RowForm Form>
TUMBLE_INLINE void relax_loop(const JointContext& context, LoopBlock<Form>& block) {
  const Velocity velocity[2] = {read<&SolverBody::velocity>(context, block.slot[child]),
                                read<&SolverBody::velocity>(context, block.slot[parent])};
  Velocity sums[2];
  aim_to_relax<Form>(block);
  block.template forward<true>(velocity);
  block.template backward<true, true>({}, sums);
  TUMBLE_UNROLL
  for (int side = 0; side < 2; ++side) {
    const Velocity change = change_from(block, side, sums[side]);
    block.added[side] = block.added[side] + change;
    write<&SolverBody::velocity>(context, block.slot[side], velocity[side] + change);
  }
  keep_count<Form>(block, velocity, context.settings.substep);
}

}  // namespace tumble::core::TUMBLE_DIM::TUMBLE_SET
