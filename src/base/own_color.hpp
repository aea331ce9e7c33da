// All that drawing asks of a shape beyond the public API, where `liquid_of` would link the liquids.
#pragma once

#include <optional>

#include "tumble/debug_draw.hpp"

namespace tumble::core {

/// That of a liquid.
template <int D>
std::optional<Color> own_color(const nd::Shape<D>& shape);

}  // namespace tumble::core
