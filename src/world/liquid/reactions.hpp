// What liquids learn of the other forces on the bodies that they touch.
#pragma once

#include "liquid/solver/pool_state.hpp"

namespace tumble::core::TUMBLE_DIM {

/// A reaction may be so many times the load that it bears. More was a blow, which is not repeated.
inline constexpr float most_reaction = 1.5f;
/// A burden keeps this share through a step.
inline constexpr float burden_kept = 0.95f;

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

}  // namespace tumble::core::TUMBLE_DIM
