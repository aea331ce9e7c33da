// The passes over contacts in a substep: solve softly, then, once the bodies have moved, relax rigidly so
// that being pushed apart leaves no velocity behind (Catto, "Solver2D", 2024).
#include "dynamics/solver/contacts/bounce.hpp"
#include "dynamics/solver/contacts/finish.hpp"
#include "dynamics/solver/contacts/prepare.hpp"

namespace tumble::core::TUMBLE_DIM::TUMBLE_SET {
namespace {

/// One copy for either kind of block means that size matters most.
constexpr int max_blocks_in_turn = anchored_kind == free_kind ? 1 : 4;

/// A block between the phases of a pass.
template <Anchoring Kind>
struct Work {
  BodyPair<Kind> bodies;
  Wide linear_speed;
  Wide added;
  Wide load;
};

/// Pushes the bodies apart along the normal. With λ the impulse so far, v the normal speed, s the separation, h the
/// substep and m the effective mass, a soft constraint (Catto, "Soft Constraints", 2011) is
///   λ' = max(λ + e - k m (v + max(s, 0) / h), 0),   e = k m min(-β s, max_push_speed) - i λ,
/// where k, i and β are the softness's mass scale, impulse scale and bias rate, and an e above zero counts only by its
/// `recovery`. Relaxing has k = 1 and e = 0. The total impulse never pulls.
template <bool Relax, Anchoring Kind>
TUMBLE_INLINE void solve_point(const SolverSettings& settings, ContactBlock& block, ContactPoint& point,
                               Work<Kind>& work) {
  BodyPair<Kind>& bodies = work.bodies;
  const Softness soft =
      widened(bodies.is_anchored(block.anchored) ? settings.anchored_softness : settings.contact_softness);
  const Wide per_second = settings.substep_rate;
  const Wide speed = work.linear_speed + bodies.speed(point.jacobian);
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
    // Into the level it may not sink that far at all. Nothing moves between a relax and the next bounce pass.
    const Wide gap =
        !Relax && bodies.is_anchored(block.anchored) ? point.separation + speed * settings.substep : point.separation;
    const Mask impact = (speed < -settings.bounce_threshold) & (gap > -bounce_depth(settings, block.allowed));
    const Mask rebound = speed > max(settings.bounce_threshold, 4 * settings.slop);
    total = select(unloaded & (block.restitution > 0.0f) & (impact | rebound), Wide(0.0f), total);
  }
  const Wide change = total - point.impulse;
  point.impulse = total;
  bodies.turn(point.jacobian, change);
  work.linear_speed = work.linear_speed + block.linear_response * change;
  work.added = work.added + change;
  work.load = work.load + total;
}

/// s' = s + h J v, with the velocities that the bodies have just moved at.
template <Anchoring Kind>
TUMBLE_INLINE void follow_drift(const ContactContext& context, ContactBlock& block, Wide time) {
  const auto moved = BodyPair<Kind>::template load<&SolverBody::drift>(context, block);
  const Wide linear_speed = moved.speed_along(block.normal) - block.normal_ramp * time;
  for (int i = 0; i < block.point_count; ++i) {
    ContactPoint& point = block.points[i];
    point.separation = point.separation + (linear_speed + moved.speed(point.jacobian)) * context.settings.substep;
  }
}

// A block's rows wait for each other, and are too long for the processor to look past. So a few blocks of one colour
// take turns, a row at a time.
template <bool Relax, Anchoring Kind>
TUMBLE_INLINE void solve_blocks(const ContactContext& context, ContactBlock* blocks, int count, Wide time) {
  Uncleared<Work<Kind>[max_blocks_in_turn]> room;
  const auto each = [&](const auto& visit) TUMBLE_INLINE_LAMBDA {
    for (int k = 0; k < count; ++k) visit(blocks[k], room.value[k]);
  };
  int point_count = 0;
  each([&](ContactBlock& block, Work<Kind>& work) TUMBLE_INLINE_LAMBDA {
    if constexpr (Relax) follow_drift<Kind>(context, block, time);
    const auto bodies = BodyPair<Kind>::template load<&SolverBody::velocity>(context, block);
    work.bodies.a = bodies.a;
    work.bodies.b = bodies.b;
    work.bodies.anchored = bodies.anchored;
    work.linear_speed = bodies.speed_along(block.normal) - block.normal_ramp * time;
    work.added = work.load = 0.0f;
    point_count = max(point_count, block.point_count);
  });
  for (int i = 0; i < point_count; ++i) {
    each([&](ContactBlock& block, Work<Kind>& work) TUMBLE_INLINE_LAMBDA {
      // Always taking the same point first would lean a stack that way.
      if (i < block.point_count)
        solve_point<Relax>(context.settings, block, block.points[Relax ? block.point_count - 1 - i : i], work);
    });
  }
  each([&](ContactBlock& block, Work<Kind>& work) TUMBLE_INLINE_LAMBDA {
    BodyPair<Kind> bodies{work.bodies.a, work.bodies.b, work.bodies.anchored};
    bodies.push(block, block.normal * work.added);
    if constexpr (Relax) {
      block.total_normal = block.total_normal + work.load;
      if (block.has_extras) solve_rolling(block, bodies, work.load);
    }
    if (Relax || context.settings.early_friction) solve_friction(block, bodies, work.load, time);
    if constexpr (Relax) add_to_totals(block, block.sliding.impulse);
    bodies.template store<&SolverBody::velocity>(context, block);
  });
}

template <bool Relax>
void solve(const ContactPass& pass) {
  const ContactContext context = pass.context;
  const Wide time = (float(pass.substep) + 0.5f) * context.settings.substep - context.settings.time_step / 2;
  for (uint32_t index = pass.begin, end = pass.end; index < end;) {
    ContactBlock* blocks = &contact_block(context, index);
    int count = 1;
    while (count < max_blocks_in_turn && index + count < end && blocks[count].beside_last) ++count;
    if (anchored_kind != free_kind && blocks->anchored)
      solve_blocks<Relax, anchored_kind>(context, blocks, count, time);
    else
      solve_blocks<Relax, free_kind>(context, blocks, count, time);
    index += count;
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
                                            solve<false>,
                                            solve<true>,
                                            measure_contacts,
                                            finish_contacts};

}  // namespace tumble::core::TUMBLE_DIM::TUMBLE_SET
