// Tumble in 2D: `using namespace tumble::d2;`. Both dimensions can live in one program.
#pragma once

#include "tumble/tumble.hpp"

namespace tumble::d2 {

/// How many dimensions the names of this namespace have.
inline constexpr int dimensions = 2;

#include "tumble/names.inc"

}  // namespace tumble::d2
