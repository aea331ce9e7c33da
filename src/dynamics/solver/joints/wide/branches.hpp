// What one block of a tree does in each sweep.
//
// The impulses solve (J M⁻¹ Jᵀ + C) λ = -(J v + bias), with C the rows' compliance. On a tree that factors with no fill
// (Baraff, "Linear-Time Dynamics using Lagrange Multipliers", 1996): the sweep from the leaves folds each child and its
// joint into the parent's mass and momentum, and the sweep back finds each λ from the parent's final velocity.
#pragma once

#include "dynamics/solver/joints/wide/choice.hpp"
#include "dynamics/solver/joints/wide/records.hpp"

namespace tumble::core::TUMBLE_DIM::TUMBLE_SET {

template <RowForm Form>
TUMBLE_COMPACT void prepare_branch(const JointContext& context, const Batch& batch, TreeBlock<Form>& block) {
  const JointLanes joints(context, batch);
  open_block<Form>(context, joints, block, true, context.settings.joint_rate);
  block.steadied = false;
  block.children.count = block.anchored ? 0 : batch.count;
  if (block.anchored) {
    block.children.filtered = read_anchored(context, block.slot[child]);
    set_diagonal(block.children.mobility, {}, 0.0f);
  }
  TUMBLE_UNROLL
  for (int side = 0; side < 2; ++side) {
    const WideVec anchor =
        Form == RowForm::Pivot ? block.anchor[side] : select(block.flipped, block.anchor[1 - side], block.anchor[side]);
    Wide turning = 0.0f;
    if constexpr (Form == RowForm::General) {
      const WideVec arm = progress_of<Form>(context, block, side, 0).rotation * anchor;
      for (int axis = 0; axis < dim; ++axis)
        turning = turning + length_squared(block.root[side].scaled_axis(angular_along(arm, axis)));
    }
    TUMBLE_UNROLL
    for (int axis = 0; axis < block.point_rows; ++axis)
      turning = turning + length_squared(block.rows[axis].angular[side]);
    const float scale = side == child && block.anchored ? 0 : tuning::steadying * context.settings.substep;
    block.sway[side] = turning * reciprocal_or_zero(length(anchor)) * scale;
    // The body's own inertia steadies it up to a point, which its joints share.
    block.tolerated_sway[side] = joints.numbers([&](const TreeEntry& entry) { return entry.share[side]; });
  }
}

template <RowForm Form>
TUMBLE_INLINE void place_children(const JointContext& context, const Batch& batch, TreeBlock<Form>& block) {
  for (uint32_t lane = 0; lane < batch.count; ++lane) context.places[block.slot[parent][lane]] = {};
  for (uint32_t lane = 0; lane < block.children.count; ++lane)
    context.places[block.slot[child][lane]] = {&block.children, lane};
  for (int lane = 0; lane < lanes; ++lane) block.children.slot[lane] = block.slot[child][lane];
}

// A link under tension swings back into line like a stiff spring, which the rows' straight Jacobians know nothing of.
// Where that spring is too stiff for the substep, it is damped (Andrews, Teichmann and Kry, 2017). Returns whether the
// last solve had much too little of that.
template <bool Afresh, RowForm Form>
TUMBLE_INLINE bool steady(const SolverSettings& settings, TreeBlock<Form>& block) {
  const Wide tension = block.tension();
  bool raised = false;
  // `unit` is as much damping as the body's own inertia gives.
  const auto raise = [&](Wide& damping, Wide needed, Wide unit) {
    if constexpr (Afresh) {
      damping = max(needed, Wide(0.0f));
    } else {
      const Mask lacking = needed > damping * 1.5f + unit * 0.5f;
      damping = select(lacking, needed, damping);
      raised |= any(lacking);
    }
  };
  TUMBLE_UNROLL
  for (int side = 0; side < 2; ++side)
    raise(block.steadying[side], tension * block.sway[side] - block.tolerated_sway[side], 1.0f);
  block.steadied = any(block.steadying[child] + block.steadying[parent] > 0.0f);
  if constexpr (Form == RowForm::General) {
    for (int i = block.lock_count + block.drive_count; i < block.row_count; ++i) {
      auto& row = block.rows[i];
      const Wide mass = reciprocal_or_zero(block.states[i].response);
      raise(row.firmness, tension * block.inverse_span * (tuning::steadying * settings.substep) - mass * 0.5f, mass);
      row.compliance = 1.0f;
      row.target = row.base = row.rest = 0.0f;
    }
  }
  return raised;
}

template <RowForm Form>
void guess_branch(const JointContext& context, TreeBlock<Form>& block, int substep) {
  const Wide rate = context.settings.joint_rate;
  if (substep > 0) pose<Form>(context, block, substep, rate);
  if constexpr (Form != RowForm::Pivot) LawChooser<Form>(context.settings, block).guess(rate, nullptr);
  steady<true>(context.settings, block);
}

/// Returns whether it must be solved again.
template <RowForm Form>
bool revise_branch(const JointContext& context, TreeBlock<Form>& block, int round) {
  bool changed = steady<false>(context.settings, block);
  if constexpr (Form != RowForm::Pivot)
    changed |= LawChooser<Form>(context.settings, block).choose(latitude_after(round));
  return changed;
}

template <RowForm Form>
TUMBLE_INLINE void factor_branch(TreeBlock<Form>& block) {
  Uncleared<Mobility> room;
  Mobility& above = block.parents.get(&Nodes::mobility, room);
  if constexpr (Form == RowForm::Pivot)
    block.factor(block.children.mobility, above);
  else
    factor_rows(block, block.children.mobility, above);
  block.eliminate(above);
  block.parents.put(&Nodes::mobility, above);
}

template <bool Relax, RowForm Form>
TUMBLE_INLINE void forward_branch(const JointContext& context, TreeBlock<Form>& block) {
  Uncleared<Velocity> room;
  Velocity& above = block.parents.get(&Nodes::filtered, room);
  const Velocity velocity[2] = {block.children.filtered, above};
  if constexpr (Relax) aim_to_relax<Form>(block);
  above = block.template forward<Relax>(velocity);
  block.parents.put(&Nodes::filtered, above);
  if constexpr (Relax && Form == RowForm::Pivot) keep_count<Form>(block, velocity, context.settings.substep);
}

template <bool Relax, RowForm Form>
TUMBLE_INLINE void backward_branch(const JointContext& context, TreeBlock<Form>& block) {
  Uncleared<Velocity> room;
  Velocity& above = block.parents.get(&Nodes::impulse, room);
  const Velocity later = above;
  Velocity sums[2] = {{}, later};
  block.template backward<Relax, false>(later, sums);
  block.children.impulse = sums[child];
  above = sums[parent];
  block.parents.put(&Nodes::impulse, above);
  if constexpr (Relax && Form != RowForm::Pivot) keep_count<Form>(block, nullptr, context.settings.substep);
}

}  // namespace tumble::core::TUMBLE_DIM::TUMBLE_SET
