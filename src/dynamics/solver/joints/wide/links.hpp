// What one block of a linkage does around its direct solve.
#pragma once

#include "dynamics/solver/joints/wide/branches.hpp"

namespace tumble::core::TUMBLE_DIM::TUMBLE_SET {

template <RowForm Form, class Visit>
TUMBLE_INLINE void for_rows(const JointRows<Form>& rows, const Visit& visit) {
  TUMBLE_UNROLL
  for (int i = 0; i < rows.point_rows; ++i) visit(i, std::true_type());
  for (int i = rows.point_rows; i < rows.count(); ++i) visit(i, std::false_type());
}

TUMBLE_INLINE LinkRow* link_row(const JointContext& context, const Batch& batch, int row, int lane) {
  return context.link_rows + size_t(batch.first + lane_item(lane, batch.count)) * max_joint_rows + row;
}

/// When relaxing, the solve finds the changes of the impulses.
template <RowForm Form>
TUMBLE_INLINE void give_rows(const JointContext& context, const Batch& batch, TreeBlock<Form>& block, bool relaxing) {
  if (relaxing) aim_to_relax<Form>(block);
  for (uint32_t lane = 0; lane < batch.count; ++lane)
    context.link_row_counts[batch.first + lane] = uint8_t(block.count());
  for_rows<Form>(block, [&](int i, auto point) TUMBLE_INLINE_LAMBDA {
    const auto& row = block.rows[i];
    Velocity jacobian[2];
    block.template push<point>(i, 1.0f, jacobian);
    LinkRowOf<Wide> given{.weight = reciprocal_or_zero(row.compliance),
                          .target = relaxing ? Wide(0.0f) : row.target,
                          .impulse = relaxing ? Wide(0.0f) : row.base,
                          .held = row.impulse,
                          .steadying = {block.steadying[child], block.steadying[parent]}};
    if constexpr (Form != RowForm::Pivot) {
      given.weight = given.weight * row.firmness;
      const RowState& state = block.states[i];
      const Mask at_maximum = state.slips & (row.firmness <= 0.0f);
      if (relaxing) given.target = select(at_maximum, state.travel, row.rest);
      given.held = select(state.holds | at_maximum, given.held, Wide(0.0f));
    }
    if (block.anchored) given.target = given.target - inner(jacobian[child], block.children.filtered);
    TUMBLE_UNROLL
    for (int k = 0; k < 2 * freedoms; ++k)
      given.jacobian[k / freedoms][k % freedoms] = freedom(jacobian[k / freedoms], k % freedoms);
    scatter([&](int lane) { return link_row(context, batch, i, lane); }, given);
  });
}

template <bool Relax, RowForm Form>
TUMBLE_INLINE void take_rows(const JointContext& context, const Batch& batch, TreeBlock<Form>& block) {
  const Velocity velocity[2] = {
      block.anchored ? block.children.filtered : read<&SolverBody::velocity>(context, block.slot[child]),
      read<&SolverBody::velocity>(context, block.slot[parent])};
  for_rows<Form>(block, [&](int i, auto point) TUMBLE_INLINE_LAMBDA {
    auto& row = block.rows[i];
    float impulses[lanes];
    for (int lane = 0; lane < lanes; ++lane) impulses[lane] = link_row(context, batch, i, lane)->impulse;
    row.impulse = Relax ? row.impulse + Wide::load(impulses) : Wide::load(impulses);
    if constexpr (Form != RowForm::Pivot) {
      row.speed = block.template speed_of<point>(i, velocity);
      row.mobility = block.states[i].response;
    }
  });
  if constexpr (Relax) keep_count<Form>(block, velocity, context.settings.substep);
}

}  // namespace tumble::core::TUMBLE_DIM::TUMBLE_SET
