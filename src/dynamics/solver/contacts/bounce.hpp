// A round of impacts. Of the contacts that would close in this substep, those that come first for both their bodies are
// solved together, so that each point leaves at its approach speed times the restitution (Moreau, 1988). So a flat
// landing starts no spin, on however many colliders, and with restitution 1 the energy is kept.
#pragma once

#include "dynamics/solver/contacts/friction.hpp"

#include "base/tuning.hpp"

namespace tumble::core::TUMBLE_DIM::TUMBLE_SET {

using AnyPair = BodyPair<Anchoring::Either>;

// Until the bodies move, their `drift` is free to hold the time of each one's first impact.
TUMBLE_INLINE Wide first_impacts(const ContactContext& context, const uint32_t* slot) {
  float times[lanes];
  for (int lane = 0; lane < lanes; ++lane) times[lane] = context.solver_bodies[slot[lane]].drift.linear.x;
  return Wide::load(times);
}

TUMBLE_INLINE void set_first_impacts(const ContactContext& context, const uint32_t* slot, Wide values) {
  float times[lanes];
  values.store(times);
  for (int lane = 0; lane < lanes; ++lane) context.solver_bodies[slot[lane]].drift.linear.x = times[lane];
}

template <class Visit>
TUMBLE_INLINE void for_sides(const ContactBlock& block, const Visit& visit) {
  for (int side = block.anchored ? 1 : 0; side < 2; ++side) visit(block.slot[side]);
}

/// Chooses the points and their speeds, before any has changed a velocity. Returns whether there are any.
struct AimRebounds {
  TUMBLE_INLINE static bool run(const ContactContext& context, ContactBlock& block) {
    const SolverSettings& settings = context.settings;
    const auto bodies = AnyPair::load<&SolverBody::velocity>(context, block);
    const Wide linear_speed = bodies.speed_along(block.normal);
    Wide deepest = 1.0f, first = infinity, fastest = 0.0f;
    for (int i = 0; i < block.point_count; ++i) {
      const ContactPoint& point = block.points[i];
      const Wide speed = linear_speed + bodies.speed(point.jacobian), gap = point.separation + speed * settings.substep;
      const Mask joins = (speed < -settings.bounce_threshold) & (gap < tuning::impact_slack * settings.slop);
      block.rebound_speed[i] = select(joins, -speed * block.restitution, Wide(0.0f));
      deepest = select(joins, min(deepest, gap), deepest);
      first = select(joins, min(first, max(point.separation, Wide(0.0f)) / -speed), first);
      fastest = select(joins, max(fastest, -speed), fastest);
    }
    const Mask hits = (deepest < 0.0f) & (block.restitution > 0.0f);
    block.bouncing = any(hits);
    if (!block.bouncing) return false;
    for (int i = 0; i < block.point_count; ++i) {
      block.rebound_speed[i] = select(hits, block.rebound_speed[i], Wide(0.0f));
      block.rebound_impulse[i] = 0.0f;
    }
    block.impact_time = select(hits, first, Wide(infinity));
    block.impact_slack = Wide(tuning::impact_slack * settings.slop) * reciprocal_or_zero(fastest);
    block.ranked = false;
    for_sides(block, [&](const uint32_t* slot) { set_first_impacts(context, slot, infinity); });
    return true;
  }
};

struct TimeRebounds {
  TUMBLE_INLINE static bool run(const ContactContext& context, ContactBlock& block) {
    if (!block.bouncing) return false;
    for_sides(block, [&](const uint32_t* slot) {
      set_first_impacts(context, slot, min(first_impacts(context, slot), block.impact_time));
    });
    return false;
  }
};

/// One pass of Gauss-Seidel. Returns whether it changed anything, and after one that did not, more would not either.
struct SolveRebounds {
  TUMBLE_INLINE static bool run(const ContactContext& context, ContactBlock& block) {
    if (!block.bouncing) return false;
    auto bodies = AnyPair::load<&SolverBody::velocity>(context, block);
    if (!block.ranked) leave_out_late(context, block);
    // First as one point at their middle, which is all that an even landing needs.
    AngularJacobian jacobian{};
    Wide count = 0.0f, wanted = 0.0f, least = infinity;
    for (int i = 0; i < block.point_count; ++i) {
      const Mask joins = block.rebound_speed[i] > 0.0f;
      const Wide weight = select(joins, Wide(1.0f), Wide(0.0f));
      jacobian = {jacobian.a + block.points[i].jacobian.a * weight, jacobian.b + block.points[i].jacobian.b * weight};
      count = count + weight;
      wanted = wanted + block.rebound_speed[i];
      least = select(joins, min(least, block.rebound_impulse[i]), least);
    }
    const Wide share = reciprocal_or_zero(count);
    jacobian = {jacobian.a * share, jacobian.b * share};
    const Wide common = push(block, bodies, jacobian, wanted * share, select(count > 0.0f, least * count, Wide(0.0f)));
    Wide changes = abs(common);
    for (int i = 0; i < block.point_count; ++i) {
      Wide& impulse = block.rebound_impulse[i];
      impulse = select(block.rebound_speed[i] > 0.0f, max(impulse + common * share, Wide(0.0f)), Wide(0.0f));
      if (!any(count > 1.0f)) continue;
      const Wide speed = select(count > 1.0f, block.rebound_speed[i], Wide(0.0f));
      const Wide change = push(block, bodies, block.points[i].jacobian, speed, impulse);
      impulse = impulse + change;
      changes = changes + abs(change);
    }
    if (!any(changes > 0.0f)) return false;
    bodies.template store<&SolverBody::velocity>(context, block);
    return true;
  }

  TUMBLE_INLINE static void leave_out_late(const ContactContext& context, ContactBlock& block) {
    Wide first = infinity;
    for_sides(block, [&](const uint32_t* slot) { first = min(first, first_impacts(context, slot)); });
    const Mask late = block.impact_time > first + block.impact_slack;
    for (int i = 0; i < block.point_count; ++i)
      block.rebound_speed[i] = select(late, Wide(0.0f), block.rebound_speed[i]);
    block.ranked = true;
  }

  /// Brings a point to `wanted`, if that is not 0, taking back no more than `given`. Returns the impulse.
  TUMBLE_INLINE static Wide push(const ContactBlock& block, AnyPair& bodies, const AngularJacobian& jacobian,
                                 Wide wanted, Wide given) {
    const Wide lack = wanted - (bodies.speed_along(block.normal) + bodies.speed(jacobian));
    const Wide mass = reciprocal_or_zero(block.linear_response + bodies.coupling(jacobian, jacobian));
    const Mask matters = (wanted > 0.0f) & (abs(lack) * block.restitution > wanted * tuning::rebound_tolerance);
    const Wide impulse = select(matters, max(mass * lack, -given), Wide(0.0f));
    bodies.turn(jacobian, impulse);
    bodies.push(block, block.normal * impulse);
    return impulse;
  }
};

/// Adds the impacts' friction.
struct EndRebounds {
  TUMBLE_INLINE static bool run(const ContactContext& context, ContactBlock& block) {
    if (!block.bouncing) return false;
    auto bodies = AnyPair::load<&SolverBody::velocity>(context, block);
    Wide load = 0.0f, sliding[tangent_count]{};
    for (int i = 0; i < block.point_count; ++i) load = load + block.rebound_impulse[i];
    block.total_normal = block.total_normal + load;
    solve_sliding(block, bodies, sliding, load);
    add_to_totals(block, sliding);
    bodies.template store<&SolverBody::velocity>(context, block);
    return false;
  }
};

template <class Stage>
bool bounce(const ContactPass& pass) {
  bool result = false;
  for (uint32_t index = pass.begin; index < pass.end; ++index) {
    ContactBlock& block = contact_block(pass.context, index);
    if (block.bouncy) result |= Stage::run(pass.context, block);
  }
  return result;
}

}  // namespace tumble::core::TUMBLE_DIM::TUMBLE_SET
