// What liquids give to the bodies that they touch, and learn of the other forces on them.
#pragma once

#include "liquid/solver/pool_state.hpp"

namespace tumble::core::TUMBLE_DIM {

/// A reaction may be so many times the load that it bears. More was a blow, which is not repeated.
inline constexpr float most_reaction = 1.5f;
/// A burden keeps this share through a step. It has no weight, so one that is many times what is borne keeps the
/// second share, or a body would fall slowly.
inline constexpr float burden_kept = 0.95f, idle_burden_kept = 0.3f, most_burden = 4;

/// What a reaction is multiplied by as a mass changes. The force of a load that has gone would throw what is left.
inline float rescaled(float before, float now) { return min(before / now, 1 / burden_kept); }

inline bool comes_first(const Reaction& a, const Reaction& b) {
  return std::pair(a.body, a.facet) < std::pair(b.body, b.facet);
}

inline const Reaction* find_reaction(const PoolState& state, const Reaction& wanted) {
  for (const PoolMember& member : state.members) {
    const Array<Reaction>& all = member.shape->reactions;
    const Reaction* found = std::lower_bound(all.begin(), all.end(), wanted, comes_first);
    if (found != all.end() && !comes_first(wanted, *found)) return found;
  }
  return nullptr;
}

template <class T>
T at_most(const T& value, float size) {
  const float own = length(value);
  return own <= size ? value : own < infinity ? value * (size / own) : T{};
}

inline Vec impulse_on(const Mover& mover) {
  return at_most(mover.gain * reciprocal_or_zero(mover.inverse_mass.x), 1e15f);
}

// A body that the liquid stops early in the step must not go on with the mass that it takes on: it would strike as a
// heavy one, and be thrown back by the rest of the force. So it has this part of its gain at once.
template <class T>
T first_part(const T& gain, const T& early, const T& velocity) {
  return gain * clamp(min(dot(early, gain), -dot(velocity, gain)) * reciprocal_or_zero(dot(gain, gain)), 0, 1);
}

}  // namespace tumble::core::TUMBLE_DIM
