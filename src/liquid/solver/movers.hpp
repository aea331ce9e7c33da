// How the movers of a pool give way to its particles.
#pragma once

#include "liquid/solver/pool_state.hpp"

namespace tumble::core::TUMBLE_DIM {

// After a search.

/// Sets the damping of each mover, by the particles that it has or will meet within `horizon` seconds.
void weigh_movers(PoolState& state, float horizon);

// In a substep, in this order.

/// Sets the burden of each facet of a soft body. `earliness` falls from 1 to -1 through the step.
void burden_facets(PoolState& state, float earliness);
/// By all but the liquids, so many seconds into the step.
void accelerate_movers(PoolState& state, float elapsed);
/// Of a particle with a mass, whose velocity a contact has changed.
void add_load(MoverLoad& load, const Mover& mover, const WallContact& contact, const Vec& arm, const Vec& normal,
              const Vec& change, float mass);
/// Has the movers give way to those loads.
void kick_movers(PoolState& state, Array<MoverLoad>& sums, float earliness);
/// Has the particles follow them.
void follow_movers(const PoolState& state, ClumpChunk& chunk);
void move_movers(PoolState& state, float seconds);

}  // namespace tumble::core::TUMBLE_DIM
