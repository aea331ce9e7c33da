// How far a contact gives in the wide kernels, in tolerances. The direct solve asks too, to know when it can stop.
#pragma once

#include "base/tuning.hpp"
#include "dynamics/solver/kernels.hpp"

namespace tumble::core::TUMBLE_DIM {

/// At a contact's worst point.
template <class T>
struct BurdenOf {
  T load{};   ///< The speed that its impulse adds in a substep.
  T depth{};  ///< Of the overlap.
};

/// An impact that has gone deeper than this no longer waits for the next round of bounces.
template <class T>
TUMBLE_INLINE T bounce_depth(const SolverSettings& settings, T allowed) {
  return min(T(2 * settings.slop), allowed * T(tuning::impact_tolerance));
}

/// `give` is the softness's, `allowed` a length, and `mass_ratio` that of the heavier body to the lighter.
template <class T>
TUMBLE_INLINE T contact_error(const SolverSettings& settings, float give, const BurdenOf<T>& start,
                              const BurdenOf<T>& end, T allowed, T mass_ratio) {
  // A contact that is still sinking has yet to stop the heavier body, which takes this much more to do within a step.
  const T sinking = max(end.depth - start.depth, T(0.0f));
  const T pending = sinking * (mass_ratio - T(1.0f)) * T(give / (settings.time_step * float(settings.substeps)));
  // What lasts through a step must be within the tolerance. What passes gets more room, the faster it goes.
  const T lasting = min(min(start.load, end.load) * T(give), end.depth * T(3.0f));
  const T passing = max(max(min(end.load * T(give), end.depth * T(3.0f)), sinking) * T(1 / tuning::impact_tolerance),
                        pending / min(T(1.0f) + sinking / allowed, T(tuning::impact_tolerance)));
  return max(lasting, passing) / allowed;
}

}  // namespace tumble::core::TUMBLE_DIM
