// A batch of contacts as the solver holds it during a step.
//
// A block does for all its lanes whatever any of them needs. For the others that must change nothing but the sign of
// a zero, or the result would depend on which contacts share a block.
#pragma once

#include "dynamics/solver/contacts/error.hpp"
#include "dynamics/solver/contacts/kernels.hpp"
#include "dynamics/solver/wide_bodies.hpp"

namespace tumble::core::TUMBLE_DIM::TUMBLE_SET {

inline constexpr int tangent_count = dim - 1;

struct ContactPoint {
  AngularJacobian jacobian;
  Wide mass;
  Wide separation;
  Wide impulse;
};

/// Resistance to sliding or to rolling: one impulse across the normal, limited in size whatever its direction.
struct Resistance {
  AngularJacobian jacobian[tangent_count];
  Wide impulse[tangent_count];
  /// The same in every direction, so that a slide is opposed exactly along its own direction.
  Wide mass;
};

struct ContactBlock {
  /// Side 0 holds bodies, not slots, in an anchored block.
  uint32_t slot[2][lanes];
  int point_count;
  bool anchored;
  bool beside_last;  ///< It shares no body with the other blocks of its colour, of which the last is one.
  bool carried;      ///< It is anchored to something that moves.
  bool bouncy;
  bool has_extras;
  bool bouncing;  ///< Some lane is in the present round of impacts.
  bool ranked;    ///< Those that come too late for it have been left out.

  WideVec normal;
  WideVec inverse_mass[2];
  Wide linear_response;  ///< The change of separating speed from a unit impulse, with no turning.
  Wide friction;
  /// How fast the speed of a's surface under b grows as a turns, along the normal and the tangents.
  Wide normal_ramp;
  Wide sliding_ramp[tangent_count];
  Wide total_normal;
  Wide total_sliding[tangent_count];
  Resistance sliding;
  ContactPoint points[contact_points];

  // 3D only, with more than one point or with extras.
  AngularJacobian twist_jacobian;
  Wide twist_mass;
  Wide twist_impulse;
  Wide twist_arm[contact_points];

  // For its error.
  BurdenOf<Wide> start;
  Wide allowed;

  // Extras only.
  Wide surface_speed[tangent_count];
  Wide rolling_resistance;
  Resistance rolling;
  Wide spring_rate;  ///< Of the separation, into a speed.
  Wide spring_recovery;
  Wide spring_compliance;  ///< Of the impulse, into a speed. 0 in a rigid lane.
  Wide grip_compliance;    ///< The same across the normal.
  /// 1, or a tiny power of two for a body that is not pushed. Its rows are scaled by that and its spin by the inverse,
  /// so they measure its speed exactly and turn it by nothing.
  Wide yield[2];

  // Bouncy only.
  Wide restitution;
  Wide impact_time;
  Wide impact_slack;                   ///< Impacts so much apart come together.
  Wide rebound_speed[contact_points];  ///< 0 for a point that is not in the present round.
  Wide rebound_impulse[contact_points];

  [[nodiscard]] TUMBLE_INLINE bool twists() const { return has_twist && (point_count > 1 || has_extras); }

  [[nodiscard]] TUMBLE_INLINE BurdenOf<Wide> burden() const {
    BurdenOf<Wide> worst;
    for (int i = 0; i < point_count; ++i) {
      worst.load = max(worst.load, points[i].impulse * reciprocal_or_zero(points[i].mass));
      worst.depth = max(worst.depth, -points[i].separation);
    }
    return worst;
  }
};

TUMBLE_INLINE ContactBlock& contact_block(const ContactContext& context, uint32_t index) {
  return static_cast<ContactBlock*>(context.contact_blocks)[index];
}

/// Whether code is for anchored blocks. One copy for either kind is smaller, and a little slower.
enum class Anchoring : uint8_t { Free, Anchored, Either };
#ifdef TUMBLE_KERNELS_WASM
inline constexpr Anchoring free_kind = Anchoring::Either, anchored_kind = Anchoring::Either;
#else
inline constexpr Anchoring free_kind = Anchoring::Free, anchored_kind = Anchoring::Anchored;
#endif

/// The velocities of a block's bodies, while a pass works on them.
template <Anchoring Kind>
struct BodyPair {
  Velocity a;
  Velocity b;
  bool anchored;

  TUMBLE_INLINE static bool is_anchored(bool flag) {
    return Kind == Anchoring::Either ? flag : Kind == Anchoring::Anchored;
  }

  template <BodyField Field>
  TUMBLE_INLINE static BodyPair load(const ContactContext& context, const ContactBlock& block) {
    BodyPair pair{!is_anchored(block.anchored) ? read<Field>(context, block.slot[0])
                  : block.carried              ? read_anchored(context, block.slot[0])
                                               : Velocity{},
                  read<Field>(context, block.slot[1]), block.anchored};
    if (!is_anchored(block.anchored) && block.has_extras) pair.scale_spins(block);
    return pair;
  }
  TUMBLE_INLINE void scale_spins(const ContactBlock& block) {
    a.spin = a.spin / block.yield[0];
    b.spin = b.spin / block.yield[1];
  }

  template <BodyField Field>
  TUMBLE_INLINE void store(const ContactContext& context, const ContactBlock& block) {
    if (!is_anchored(anchored) && block.has_extras) {
      a.spin = a.spin * block.yield[0];
      b.spin = b.spin * block.yield[1];
    }
    if (!is_anchored(anchored)) write<Field>(context, block.slot[0], a);
    write<Field>(context, block.slot[1], b);
  }

  [[nodiscard]] TUMBLE_INLINE Wide speed_along(const WideVec& direction) const {
    return dot(b.linear - a.linear, direction);
  }
  [[nodiscard]] TUMBLE_INLINE Wide speed(const AngularJacobian& jacobian) const {
    return turning_speed(jacobian, a, b);
  }

  TUMBLE_INLINE void turn(const AngularJacobian& jacobian, Wide impulse) {
    if (!is_anchored(anchored)) a.spin = a.spin - jacobian.a * impulse;
    b.spin = b.spin + jacobian.b * impulse;
  }

  TUMBLE_INLINE void push(const ContactBlock& block, const WideVec& impulse) {
    if (!is_anchored(anchored)) a.linear -= block.inverse_mass[0] * impulse;
    b.linear += block.inverse_mass[1] * impulse;
  }

  /// The speed that a unit impulse along one row gives along another, by turning alone.
  [[nodiscard]] TUMBLE_INLINE Wide coupling(const AngularJacobian& first, const AngularJacobian& second) const {
    if (is_anchored(anchored)) return dot(first.b, second.b);
    return dot(first.a, second.a) + dot(first.b, second.b);
  }
};

}  // namespace tumble::core::TUMBLE_DIM::TUMBLE_SET
