// How the solver's kernels read and write bodies.
#pragma once

#include "dynamics/solver/kernels.hpp"
#include "simd/wide.hpp"

namespace tumble::core::TUMBLE_DIM::TUMBLE_SET {

using Velocity = VelocityOf<Wide>;
using Softness = SoftnessOf<Wide>;

TUMBLE_INLINE Velocity operator+(const Velocity& a, const Velocity& b) {
  return {a.linear + b.linear, a.spin + b.spin};
}
TUMBLE_INLINE Velocity operator-(const Velocity& a, const Velocity& b) {
  return {a.linear - b.linear, a.spin - b.spin};
}
TUMBLE_INLINE Velocity operator*(const Velocity& v, Wide scale) { return {v.linear * scale, v.spin * scale}; }

TUMBLE_INLINE Softness widened(const SoftnessOf<float>& soft) {
  return {soft.bias_rate, soft.mass_scale, soft.impulse_scale, soft.recovery, soft.give};
}

/// A field of SolverBody.
using BodyField = VelocityOf<float> SolverBody::*;

template <BodyField Field>
TUMBLE_INLINE Velocity read(const SolverContext& context, const uint32_t* slot) {
  const SolverBody* bodies = context.solver_bodies;
  return gather<Velocity>([&](int lane) { return &(bodies[slot[lane]].*Field); });
}

template <BodyField Field>
TUMBLE_INLINE void write(const SolverContext& context, const uint32_t* slot, const Velocity& value) {
  SolverBody* bodies = context.solver_bodies;
  scatter([&](int lane) { return &(bodies[slot[lane]].*Field); }, value);
}

/// The velocity of static or kinematic bodies, which have no slot. Their spin is not scaled.
TUMBLE_INLINE Velocity read_anchored(const SolverContext& context, const uint32_t* body) {
  return gather<Velocity>([&](int lane) { return context.motions + body[lane]; });
}

TUMBLE_INLINE FrameOf<Wide> anchored_frame(const SolverContext& context, const uint32_t* body) {
  return {gather(context.motions, body).at, {}, InertiaRootOf<Wide>::identity(), infinity};
}

/// Stores a value for each of a batch's entries.
TUMBLE_INLINE void store_lanes(Wide values, float* to, uint32_t count) {
  if (count == lanes) return values.store(to);
  float all[lanes];
  values.store(all);
  for (uint32_t lane = 0; lane < count; ++lane) to[lane] = all[lane];
}

/// The part of a constraint's Jacobian that turns the bodies, scaled by their inertia roots.
struct AngularJacobian {
  WideAngular a;
  WideAngular b;
};

TUMBLE_INLINE Wide turning_speed(const AngularJacobian& jacobian, const Velocity& a, const Velocity& b) {
  return dot(jacobian.b, b.spin) - dot(jacobian.a, a.spin);
}

}  // namespace tumble::core::TUMBLE_DIM::TUMBLE_SET
