// The loads of contacts that have just been made between bodies that were already at rest on each other.
#pragma once

#include "dynamics/graph/dynamics.hpp"

namespace tumble::core::TUMBLE_DIM {

/// Gives each such contact the impulses that its overlaps bear as springs. With none, a heavy load would fall for
/// several steps.
void guess_loads_at_rest(Dynamics& dynamics);

}  // namespace tumble::core::TUMBLE_DIM
