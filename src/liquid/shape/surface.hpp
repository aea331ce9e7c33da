#pragma once

#include <span>

#include "math/dimension.hpp"
#include "tumble/liquid.hpp"

namespace tumble::core::TUMBLE_DIM {

/// Around particles, with `shift` added to its vertices.
nd::LiquidSurface<dim> find_surface(std::span<const Vec> positions, float spacing, const Vec& shift);

}  // namespace tumble::core::TUMBLE_DIM
