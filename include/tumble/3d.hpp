// Tumble in 3D: `using namespace tumble::d3;`. Both dimensions can live in one program.
#pragma once

#include "tumble/tumble.hpp"

namespace tumble::d3 {

/// How many dimensions the names of this namespace have.
inline constexpr int dimensions = 3;

#include "tumble/names.inc"

}  // namespace tumble::d3
