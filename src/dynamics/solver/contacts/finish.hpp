// From blocks back to the world at the end of a step: the contacts' errors and impulses.
#pragma once

#include "dynamics/solver/contacts/block.hpp"

namespace tumble::core::TUMBLE_DIM::TUMBLE_SET {

inline bool measure_contacts(const ContactPass& pass) {
  const ContactContext& context = pass.context;
  const SolverSettings& settings = context.settings;
  Wide worst = 0.0f;
  for (uint32_t index = pass.begin; index < pass.end; ++index) {
    const ContactBlock& block = contact_block(context, index);
    const BurdenOf<Wide> end = block.burden();
    const Wide a = max_coordinate(block.inverse_mass[0]), b = max_coordinate(block.inverse_mass[1]);
    const Wide mass_ratio = max(max(a, b) * reciprocal_or_zero(min(a, b)), Wide(1.0f));
    Wide allowed = block.allowed;
    // A spring's own give hides a lesser one.
    if (block.has_extras) allowed = select(block.spring_compliance > 0.0f, allowed + end.depth * 0.5f, allowed);
    const float give = block.anchored ? settings.anchored_softness.give : settings.contact_softness.give;
    const Wide error = contact_error(settings, give, block.start, end, allowed, mass_ratio);
    const Batch batch = context.contact_batches[index];
    store_lanes(error, context.errors + batch.first, batch.count);
    worst = select(error > worst, error, worst);
  }
  return any(worst > context.alarm);
}

TUMBLE_INLINE ContactImpulsesOf<Wide> impulses_of(const ContactBlock& block, Wide scale) {
  ContactImpulsesOf<Wide> impulses{.total_normal = block.total_normal};
  TUMBLE_UNROLL
  for (int i = 0; i < contact_points; ++i)
    impulses.normal[i] = i < block.point_count ? block.points[i].impulse * scale : Wide(0.0f);
  WideVec tangents[tangent_count];
  find_tangents(block.normal, tangents);
  if (block.twists()) impulses.torque = twist_axis(block.normal) * (block.twist_impulse * scale);
  TUMBLE_UNROLL
  for (int k = 0; k < tangent_count; ++k) {
    impulses.friction += tangents[k] * (block.sliding.impulse[k] * scale);
    impulses.total_friction += tangents[k] * block.total_sliding[k];
    if (block.has_extras)
      impulses.torque = impulses.torque + rolling_axis(tangents[k]) * (block.rolling.impulse[k] * scale);
  }
  // That of a body which has overflowed is no number, and its sign would differ between machines.
  TUMBLE_UNROLL
  for (int axis = 0; axis < dim; ++axis) {
    Wide& part = impulses.total_friction[axis];
    part = select(abs(part) < Wide(infinity), part, Wide(0.0f));
  }
  return impulses;
}

inline void finish_contacts(const ContactPass& pass) {
  const ContactContext& context = pass.context;
  const float carry = context.settings.carry;
  for (uint32_t index = pass.begin; index < pass.end; ++index) {
    const ContactBlock& block = contact_block(context, index);
    const Batch batch = context.contact_batches[index];
    ContactImpulses spare{}, *rows[lanes];
    for (int lane = 0; lane < lanes; ++lane) {
      const uint32_t id = context.contact_entries[batch.first + lane_item(lane, batch.count)].id;
      rows[lane] = context.deferred[block.slot[1][lane]] ? &spare : context.contact_impulses + id;
    }
    const auto row = [&](int lane) { return rows[lane]; };
    ContactImpulsesOf<Wide> impulses = impulses_of(block, context.settings.store_scale);
    if (carry > 0) {
      const auto old = gather<ContactImpulsesOf<Wide>>(row);
      for (int i = 0; i < contact_points; ++i) impulses.normal[i] = impulses.normal[i] + old.normal[i] * carry;
      impulses.friction += old.friction * carry;
      impulses.torque = impulses.torque + old.torque * carry;
    }
    scatter(row, cleaned(impulses));
  }
}

}  // namespace tumble::core::TUMBLE_DIM::TUMBLE_SET
