// The wide parts of the collision layer.
#pragma once

#include "collision/records/rows.hpp"
#include "tumble/machine.hpp"

namespace tumble::core::TUMBLE_DIM {

/// The tables that the kernels read.
struct SpaceRows {
  const Motion* motions;
  const Extent* extents;
  FatBounds* fat_bounds;
  float time_step;
};

struct ColliderOnBody {
  uint32_t collider;
  uint32_t body;
};

/// A pair that needs attention.
struct PairAlert {
  uint32_t index;
  uint32_t parted;  ///< Their boxes no longer overlap. Else the pair needs a new look.
};

struct RayKernels;

struct CollisionKernels {
  /// Renews the fat bounds that no longer fit their colliders' next step, lists those colliders, and returns how many.
  uint32_t (*update_fat_bounds)(const SpaceRows& rows, const ColliderOnBody* colliders, uint32_t count,
                                uint32_t* renewed);
  /// Lists the pairs that have parted or moved past their allowance, and returns how many.
  uint32_t (*screen_pairs)(const SpaceRows& rows, const PairEntry* pairs, uint32_t count, PairAlert* alerts);
  const RayKernels* rays;
};

const CollisionKernels& collision_kernels_for(Simd simd);

}  // namespace tumble::core::TUMBLE_DIM
