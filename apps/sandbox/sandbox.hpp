// The sandbox's two ways to run. Both throw what they cannot get past, such as a missing graphics driver.
#pragma once

#include "flags.hpp"
#include "simulation.hpp"

namespace tumble::sandbox {

void record(AnySimulation& simulation, const Flags& flags);

/// Returns when the window is closed.
void run_window(AnySimulation simulation, const Flags& flags);

}  // namespace tumble::sandbox
