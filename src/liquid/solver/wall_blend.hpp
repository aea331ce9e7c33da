// Walls that lean the same way share their images.
//
// A particle's nearness is the shortest vector that has at least each wall's own along that wall's normal. So flush
// walls count once, and square ones in full. It is continuous from facet to facet, or a bowl would stir its liquid.
#pragma once

#include "liquid/solver/pool_state.hpp"

namespace tumble::core::TUMBLE_DIM {

/// Turns each contact's own nearness into its part of that vector, and scales its wetness likewise. Returns
/// whether more than one has a part.
bool blend_nearnesses(std::span<WallContact> contacts);
/// Turns each contact's `push` from the work of its part into that of its own nearness.
void blend_pushes(std::span<WallContact> contacts);
/// Two walls that are nearly flush may push and pull far harder than they move the particle, which would tear apart
/// those that yield. This takes out what the two have in common.
void cancel_pulls(std::span<WallContact> contacts);

}  // namespace tumble::core::TUMBLE_DIM
