// The passes over contacts in a substep: solve softly, then, once the bodies have moved, relax rigidly so
// that being pushed apart leaves no velocity behind (Catto, "Solver2D", 2024).
#include "dynamics/contacts/bounce.hpp"
#include "dynamics/contacts/finish.hpp"
#include "dynamics/contacts/prepare.hpp"

namespace tumble::core::TUMBLE_DIM::TUMBLE_SET {
namespace {

/// Pushes the bodies apart along the normal, and returns the load. The total impulse never pulls.
template <bool Relax, Anchoring Kind>
TUMBLE_INLINE Wide solve_normals(const SolverSettings& settings, ContactBlock& block, BodyPair<Kind>& bodies) {
  const Softness soft =
      widened(bodies.is_anchored(block.anchored) ? settings.anchored_softness : settings.contact_softness);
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

template <Anchoring Kind>
TUMBLE_INLINE void solve_block(const ContactContext& context, ContactBlock& block) {
  auto bodies = BodyPair<Kind>::template load<&SolverBody::velocity>(context, block);
  const Wide load = solve_normals<false>(context.settings, block, bodies);
  if (context.settings.early_friction) solve_friction(block, bodies, load);
  bodies.template store<&SolverBody::velocity>(context, block);
}

template <Anchoring Kind>
TUMBLE_INLINE void relax_block(const ContactContext& context, ContactBlock& block) {
  const auto moved = BodyPair<Kind>::template load<&SolverBody::drift>(context, block);
  const Wide linear_speed = moved.speed_along(block.normal);
  for (int i = 0; i < block.point_count; ++i) {
    ContactPoint& point = block.points[i];
    point.separation = point.separation + (linear_speed + moved.speed(point.levers)) * context.settings.substep;
  }

  auto bodies = BodyPair<Kind>::template load<&SolverBody::velocity>(context, block);
  const Wide load = solve_normals<true>(context.settings, block, bodies);
  block.total_normal = block.total_normal + load;
  if (block.has_extras) solve_rolling(block, bodies, load);
  solve_friction(block, bodies, load);
  add_to_totals(block, block.sliding.impulse);
  bodies.template store<&SolverBody::velocity>(context, block);
}

void solve(const ContactPass& pass) {
  const ContactContext context = pass.context;
  for (uint32_t index = pass.begin, end = pass.end; index < end; ++index) {
    ContactBlock& block = contact_block(context, index);
    anchored_kind != free_kind&& block.anchored ? solve_block<anchored_kind>(context, block)
                                                : solve_block<free_kind>(context, block);
  }
}

void relax(const ContactPass& pass) {
  const ContactContext context = pass.context;
  for (uint32_t index = pass.begin, end = pass.end; index < end; ++index) {
    ContactBlock& block = contact_block(context, index);
    anchored_kind != free_kind&& block.anchored ? relax_block<anchored_kind>(context, block)
                                                : relax_block<free_kind>(context, block);
  }
}

}  // namespace

extern const ContactKernels contact_kernels{lanes,
                                            sizeof(ContactBlock),
                                            prepare_contacts,
                                            bounce<AimRebounds>,
                                            bounce<TimeRebounds>,
                                            bounce<SolveRebounds>,
                                            bounce<EndRebounds>,
                                            solve,
                                            relax,
                                            measure_contacts,
                                            finish_contacts};

}  // namespace tumble::core::TUMBLE_DIM::TUMBLE_SET
