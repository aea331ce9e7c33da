// Lasting dents: where a cell is sheared past its yield strain, its shape at rest follows. Its volume stays.
#pragma once

#include "soft/shape/soft_shape.hpp"

namespace tumble::core::TUMBLE_DIM {

void deepen_dents(const SoftModel& model, float yield_strain, SoftMotion& motion);

}  // namespace tumble::core::TUMBLE_DIM
