// All that a snapshot must hold of a space.
#pragma once

#include "collision/broad/broad_phase.hpp"
#include "collision/filters/layers.hpp"
#include "collision/records/records.hpp"
#include "collision/records/shape_store.hpp"

namespace tumble::core::TUMBLE_DIM {

struct SpaceState {
  uint64_t step_count = 0;
  float units_per_meter = 1;
  bool in_pixels = false;  ///< Y is down, and densities are still by the metre.
  /// The length of step that the fat bounds allow for.
  float time_step = 0;

  IndexPool body_pool;
  Table<BodyRecord> bodies;
  Table<Motion> motions;
  uint32_t kinematic_count = 0;

  IndexPool collider_pool;
  Table<ColliderRecord> colliders;
  Table<Extent> extents;
  Table<FatBounds> fat_bounds;

  IndexPool pair_pool;
  Table<PairRecord> pairs;
  Partition<PairEntry> pair_entries;

  /// Bodies whose velocity was edited, so that their fat bounds may be too small.
  Table<uint32_t> touched_bodies;
  /// Colliders whose pairs need one look though their bodies may not be awake.
  Table<uint32_t> dirty_colliders;

  BroadPhase broad_phase;
  ShapeStore shapes;
  Names names;
  Layers layers;
  Materials materials;
  int32_t sensor_count = 0;
  /// No look at the pairs has followed the last search, so some may exist whose fat bounds had parted.
  bool unscreened = false;
};

/// The first invariant that does not hold, or null. It trusts no index but those that the pairs' entries hold.
const char* find_fault(const SpaceState& space);

}  // namespace tumble::core::TUMBLE_DIM
