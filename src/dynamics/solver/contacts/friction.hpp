// Resistance to sliding, twisting and rolling.
#pragma once

#include "dynamics/solver/contacts/block.hpp"

namespace tumble::core::TUMBLE_DIM::TUMBLE_SET {

/// Coulomb's law: λ' = λ - m v, scaled down until |λ'|² + rival² <= limit². Replaces each speed by λ' - λ.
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

/// `time` is counted from the middle of the step.
template <class Pair>
TUMBLE_INLINE void solve_sliding(ContactBlock& block, Pair& bodies, Wide* impulse, Wide load, Wide time = 0.0f,
                                 Wide rival = 0.0f) {
  WideVec tangents[tangent_count], push;
  Wide change[tangent_count];
  find_tangents(block.normal, tangents);
  TUMBLE_UNROLL
  for (int k = 0; k < tangent_count; ++k) {
    change[k] =
        bodies.speed_along(tangents[k]) - block.sliding_ramp[k] * time + bodies.speed(block.sliding.jacobian[k]);
    if (block.has_extras) change[k] = change[k] - block.surface_speed[k] + impulse[k] * block.grip_compliance;
  }
  resist(impulse, change, block.sliding.mass, block.friction * load, rival);
  TUMBLE_UNROLL
  for (int k = 0; k < tangent_count; ++k) {
    bodies.turn(block.sliding.jacobian[k], change[k]);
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
TUMBLE_INLINE void solve_friction(ContactBlock& block, Pair& bodies, Wide load, Wide time) {
  if (!block.twists()) return solve_sliding(block, bodies, block.sliding.impulse, load, time);
  Wide moment = 0.0f;
  for (int i = 0; i < block.point_count; ++i) moment = moment + block.points[i].impulse * block.twist_arm[i];
  // Rolling resistance holds some twist of its own.
  const Wide own = block.has_extras ? block.rolling_resistance * load : Wide(0.0f);
  const Wide per_both = reciprocal_or_zero(moment * load), arm = square(moment) * per_both;
  const Wide shared = (block.twist_impulse - clamp(block.twist_impulse, -own, own)) * (square(load) * per_both);
  const Wide rival = shared - block.sliding.mass * arm * bodies.speed(block.twist_jacobian);
  solve_sliding(block, bodies, block.sliding.impulse, load, time, rival);

  Wide left = square(block.friction * load);
  for (const Wide impulse : block.sliding.impulse) left = left - square(impulse);
  const Wide limit = sqrt(max(left, Wide(0.0f))) * arm + own;
  const Wide total = clamp(block.twist_impulse - block.twist_mass * bodies.speed(block.twist_jacobian), -limit, limit);
  bodies.turn(block.twist_jacobian, total - block.twist_impulse);
  block.twist_impulse = total;
}

/// The same law on the relative spin, with |T| <= rolling_resistance N.
template <class Pair>
TUMBLE_INLINE void solve_rolling(ContactBlock& block, Pair& bodies, Wide load) {
  Wide change[tangent_count];
  for (int k = 0; k < tangent_count; ++k) change[k] = bodies.speed(block.rolling.jacobian[k]);
  resist(block.rolling.impulse, change, block.rolling.mass, block.rolling_resistance * load);
  for (int k = 0; k < tangent_count; ++k) bodies.turn(block.rolling.jacobian[k], change[k]);
}

}  // namespace tumble::core::TUMBLE_DIM::TUMBLE_SET
