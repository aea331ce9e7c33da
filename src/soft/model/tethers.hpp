// Long-range attachments (Kim, Chentanez and Müller 2012): no particle of a cloth that does not stretch gets farther
// from its nearest pin than it lies along the cloth.
#pragma once

#include "soft/model/model.hpp"

namespace tumble::core::TUMBLE_DIM {

struct Tethers {
  /// From the particles that are held fast, in rising order.
  Tethers(const SoftModel& model, std::span<const uint32_t> held);

  Array<uint32_t> anchors;
  Array<TetherBlock> blocks;  ///< Each element is the place of its anchor.
};

}  // namespace tumble::core::TUMBLE_DIM
