// The passes over contacts in a substep: bounce, then solve softly, then, once the bodies have moved, relax rigidly so
// that being pushed apart leaves no velocity behind (Catto, "Solver2D", 2024).
#include "dynamics/contacts/finish.hpp"
#include "dynamics/contacts/prepare.hpp"

namespace tumble::core::TUMBLE_DIM::TUMBLE_SET {
namespace {

/// Changes the accumulated impulse so as to stop the motion, within `limit`, for which `rival` competes too. Replaces
/// each speed by the change.
TUMBLE_INLINE void resist(Wide* impulse, Wide* speed, Wide mass, Wide limit, Wide rival = 0.0f) {
  constexpr int last = tangent_count - 1;
  Wide wanted[tangent_count];
  TUMBLE_UNROLL
  for (int k = 0; k < tangent_count; ++k) wanted[k] = impulse[k] - mass * speed[k];
  if constexpr (tangent_count == 1) {
    wanted[0] = clamp(wanted[0], -limit, limit);
  } else {
    const Wide size = sqrt(square(wanted[0]) + square(wanted[last]) + square(rival));
    const Wide scale = select(size > limit, limit / size, select(limit > 0.0f, Wide(1.0f), Wide(0.0f)));
    wanted[0] = wanted[0] * scale;
    wanted[last] = wanted[last] * scale;
  }
  TUMBLE_UNROLL
  for (int k = 0; k < tangent_count; ++k) {
    speed[k] = wanted[k] - impulse[k];
    impulse[k] = wanted[k];
  }
}

template <class Pair>
TUMBLE_INLINE void solve_sliding(ContactBlock& block, Pair& bodies, Wide* impulse, Wide load, Wide rival = 0.0f) {
  WideVec tangents[tangent_count], push;
  Wide change[tangent_count];
  find_tangents(block.normal, tangents);
  TUMBLE_UNROLL
  for (int k = 0; k < tangent_count; ++k) {
    change[k] = bodies.speed_along(tangents[k]) + bodies.speed(block.sliding.levers[k]);
    if (block.has_extras) change[k] = change[k] - block.surface_speed[k];
  }
  resist(impulse, change, block.sliding.mass, block.friction * load, rival);
  TUMBLE_UNROLL
  for (int k = 0; k < tangent_count; ++k) {
    bodies.turn(block.sliding.levers[k], change[k]);
    push = k == 0 ? tangents[k] * change[k] : push + tangents[k] * change[k];
  }
  bodies.push(block, push);
}

TUMBLE_INLINE void add_to_totals(ContactBlock& block, const Wide* sliding) {
  TUMBLE_UNROLL
  for (int k = 0; k < tangent_count; ++k) block.total_sliding[k] = block.total_sliding[k] + sliding[k];
}

/// Sliding and twisting share a patch's friction: F² + (T / r)² <= (μ N)², where r is the mean arm of its load (Howe
/// and Cutkosky, 1996). So what slides turns easily, and the reverse.
template <class Pair>
TUMBLE_INLINE void solve_friction(ContactBlock& block, Pair& bodies, Wide load) {
  if (!block.twists()) return solve_sliding(block, bodies, block.sliding.impulse, load);
  Wide moment = 0.0f;
  for (int i = 0; i < block.point_count; ++i) moment = moment + block.points[i].impulse * block.twist_arm[i];
  // Rolling resistance holds some twist of its own.
  const Wide own = block.has_extras ? block.rolling_resistance * load : Wide(0.0f);
  const Wide per_both = reciprocal_or_zero(moment * load), arm = square(moment) * per_both;
  const Wide shared = (block.twist_impulse - clamp(block.twist_impulse, -own, own)) * (square(load) * per_both);
  const Wide rival = shared - block.sliding.mass * arm * bodies.speed(block.twist_levers);
  solve_sliding(block, bodies, block.sliding.impulse, load, rival);

  Wide left = square(block.friction * load);
  for (const Wide impulse : block.sliding.impulse) left = left - square(impulse);
  const Wide limit = sqrt(max(left, Wide(0.0f))) * arm + own;
  const Wide total = clamp(block.twist_impulse - block.twist_mass * bodies.speed(block.twist_levers), -limit, limit);
  bodies.turn(block.twist_levers, total - block.twist_impulse);
  block.twist_impulse = total;
}

template <class Pair>
TUMBLE_INLINE void solve_rolling(ContactBlock& block, Pair& bodies, Wide load) {
  Wide change[tangent_count];
  for (int k = 0; k < tangent_count; ++k) change[k] = bodies.speed(block.rolling.levers[k]);
  resist(block.rolling.impulse, change, block.rolling.mass, block.rolling_resistance * load);
  for (int k = 0; k < tangent_count; ++k) bodies.turn(block.rolling.levers[k], change[k]);
}

/// Pushes the bodies apart along the normal, and returns the load. The total impulse never pulls.
template <bool Relax, bool Anchored>
TUMBLE_INLINE Wide solve_normals(const SolverSettings& settings, ContactBlock& block, BodyPair<Anchored>& bodies) {
  const Softness soft = widened(Anchored ? settings.anchored_softness : settings.contact_softness);
  const Wide per_second = 1 / settings.substep;
  Wide linear_speed = bodies.speed_along(block.normal), added = 0.0f, load = 0.0f;
  for (int i = 0; i < block.point_count; ++i) {
    // Always taking the same point first would lean a stack that way.
    ContactPoint& point = block.points[Relax ? block.point_count - 1 - i : i];
    const Wide speed = linear_speed + bodies.speed(point.levers);
    // A gap may close in this substep, but no further.
    const Mask open = point.separation > 0.0f, unloaded = point.impulse <= 0.0f;
    Wide bias = select(open, point.separation * per_second, Wide(0.0f)), mass = point.mass, kept = point.impulse;
    if constexpr (!Relax) {
      // It yields to a load quickly and comes back slowly, so an overlap stores little energy however stiff it is.
      // A loaded point that has just opened stays as soft, or it would chatter about zero.
      mass = select(open & unloaded, mass, mass * soft.mass_scale);
      const Wide push = clamp(-point.separation * soft.bias_rate, Wide(0.0f), Wide(settings.max_push_speed));
      const Wide surplus = mass * push - kept * soft.impulse_scale;
      kept = kept + min(surplus, surplus * soft.recovery);
    }
    if (block.has_extras) {
      const Mask springy = block.spring_compliance > 0.0f;
      const Wide share = Wide(1.0f) / (Wide(1.0f) + block.spring_compliance * point.mass);
      mass = select(springy, Relax ? Wide(0.0f) : point.mass * share, mass);
      Wide pushed = point.impulse * share;
      if constexpr (!Relax) {
        const Wide surplus = pushed - mass * point.separation * block.spring_rate - point.impulse;
        pushed = select(open, pushed, point.impulse + min(surplus, surplus * block.spring_recovery));
      }
      kept = select(springy, Relax ? point.impulse : pushed, kept);
    }
    Wide total = max(kept - mass * (speed + bias), Wide(0.0f));
    // A gap that bears nothing is the next substep's concern, and the last relax must not reach into the next step.
    if constexpr (Relax) total = select(open & unloaded, Wide(0.0f), total);
    if (block.bouncy) {
      // An impact is left to the next bounce pass unless it has gone too deep, and a rebound needs no push.
      const Mask impact = (speed < -settings.bounce_threshold) & (point.separation > -2 * settings.slop);
      const Mask rebound = speed > max(settings.bounce_threshold, 4 * settings.slop);
      total = select(unloaded & (block.restitution > 0.0f) & (impact | rebound), Wide(0.0f), total);
    }
    const Wide change = total - point.impulse;
    point.impulse = total;
    bodies.turn(point.levers, change);
    linear_speed = linear_speed + block.linear_response * change;
    added = added + change;
    load = load + total;
  }
  bodies.push(block, block.normal * added);
  return load;
}

template <bool Anchored>
TUMBLE_INLINE void solve_block(const ContactContext& context, ContactBlock& block) {
  auto bodies = BodyPair<Anchored>::template load<&SolverBody::velocity>(context, block);
  const Wide load = solve_normals<false>(context.settings, block, bodies);
  if (context.settings.early_friction) solve_friction(block, bodies, load);
  bodies.template store<&SolverBody::velocity>(context, block);
}

template <bool Anchored>
TUMBLE_INLINE void relax_block(const ContactContext& context, ContactBlock& block) {
  const auto moved = BodyPair<Anchored>::template load<&SolverBody::drift>(context, block);
  const Wide linear_speed = moved.speed_along(block.normal);
  for (int i = 0; i < block.point_count; ++i) {
    ContactPoint& point = block.points[i];
    point.separation = point.separation + (linear_speed + moved.speed(point.levers)) * context.settings.substep;
  }

  auto bodies = BodyPair<Anchored>::template load<&SolverBody::velocity>(context, block);
  const Wide load = solve_normals<true>(context.settings, block, bodies);
  block.total_normal = block.total_normal + load;
  if (block.has_extras) solve_rolling(block, bodies, load);
  solve_friction(block, bodies, load);
  add_to_totals(block, block.sliding.impulse);
  bodies.template store<&SolverBody::velocity>(context, block);
}

/// Reflects the approach of the points that would close in this substep. They bounce as one point at their middle, so
/// a flat landing starts no spin. With restitution 1 this keeps the energy, whatever the order of contacts.
template <bool Anchored>
TUMBLE_INLINE bool bounce_block(const ContactContext& context, ContactBlock& block) {
  const SolverSettings& settings = context.settings;
  auto bodies = BodyPair<Anchored>::template load<&SolverBody::velocity>(context, block);
  const Wide linear_speed = bodies.speed_along(block.normal);
  Levers levers{};
  Wide count = 0.0f, deepest = 1.0f;
  for (int i = 0; i < block.point_count; ++i) {
    const ContactPoint& point = block.points[i];
    const Wide speed = linear_speed + bodies.speed(point.levers), gap = point.separation + speed * settings.substep;
    const Mask joins = (speed < -settings.bounce_threshold) & (gap < 0.2f * settings.slop);
    const Wide weight = select(joins, Wide(1.0f), Wide(0.0f));
    levers = {levers.a + point.levers.a * weight, levers.b + point.levers.b * weight};
    count = count + weight;
    deepest = select(joins, min(deepest, gap), deepest);
  }
  const Mask hits = (deepest < 0.0f) & (block.restitution > 0.0f);
  if (!any(hits)) return false;

  const Wide share = reciprocal_or_zero(count);
  levers = {levers.a * share, levers.b * share};
  const Wide mass = reciprocal_or_zero(block.linear_response + bodies.coupling(levers, levers));
  const Wide reflection = -(Wide(1.0f) + block.restitution) * mass * (linear_speed + bodies.speed(levers));
  const Wide impulse = select(hits, reflection, Wide(0.0f));
  bodies.turn(levers, impulse);
  bodies.push(block, block.normal * impulse);
  block.total_normal = block.total_normal + impulse;
  Wide sliding[tangent_count]{};
  solve_sliding(block, bodies, sliding, impulse);
  add_to_totals(block, sliding);
  bodies.template store<&SolverBody::velocity>(context, block);
  return true;
}

bool bounce(const ContactPass& pass) {
  bool bounced = false;
  for (uint32_t index = pass.begin; index < pass.end; ++index) {
    ContactBlock& block = contact_block(pass.context, index);
    if (!block.bouncy) continue;
    bounced |= block.anchored ? bounce_block<true>(pass.context, block) : bounce_block<false>(pass.context, block);
  }
  return bounced;
}

void solve(const ContactPass& pass) {
  const ContactContext context = pass.context;
  for (uint32_t index = pass.begin, end = pass.end; index < end; ++index) {
    ContactBlock& block = contact_block(context, index);
    block.anchored ? solve_block<true>(context, block) : solve_block<false>(context, block);
  }
}

void relax(const ContactPass& pass) {
  const ContactContext context = pass.context;
  for (uint32_t index = pass.begin, end = pass.end; index < end; ++index) {
    ContactBlock& block = contact_block(context, index);
    block.anchored ? relax_block<true>(context, block) : relax_block<false>(context, block);
  }
}

}  // namespace

extern const ContactKernels contact_kernels{lanes, sizeof(ContactBlock), prepare_contacts, bounce, solve,
                                            relax, measure_contacts,     finish_contacts};

}  // namespace tumble::core::TUMBLE_DIM::TUMBLE_SET
