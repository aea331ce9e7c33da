// In the plane, no body's inertia changes as it turns.
#pragma once

#include "dynamics/contacts/rows.hpp"
#include "simd/wide.hpp"

namespace tumble::core::in2d::TUMBLE_SET {

struct Gyroscope {
  TUMBLE_INLINE static void prepare(const SpinResponseOf<Wide>& /*response*/) {}
  TUMBLE_INLINE static Mask acts() { return Wide(1.0f) < Wide(0.0f); }
  TUMBLE_INLINE static Wide turn(WideRotation& /*rotation*/, InertiaRootOf<Wide>& /*root*/, Wide /*scaled*/,
                                 Wide /*h*/) {
    return 0.0f;
  }
};

}  // namespace tumble::core::in2d::TUMBLE_SET
