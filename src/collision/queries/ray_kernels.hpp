// The wide parts of a batch of rays. They only rule out what a ray cannot hit, so no hit depends on them.
#pragma once

#include "collision/broad/kernels.hpp"

namespace tumble::core::TUMBLE_DIM {

/// A ray as the boxes of a tree see it.
struct alignas(64) RayPath {
  float near_origin[dim];
  float far_origin[dim];
  float slope[dim];
  float limit;
  /// Where the sides that it meets first and last lie among a node's floats.
  uint16_t near_row[dim];
  uint16_t far_row[dim];
};

/// A ray at a node, whose boxes are rows of eight floats.
struct NodeProbe {
  const float* boxes;
  const RayPath* path;
};

/// A ray as a collider's extent sees it. The origin is the sum of two floats.
template <class T>
struct TUMBLE_ROW(T) RayLineOf {
  VecOf<T> high;
  VecOf<T> low;
  VecOf<T> direction;
  T limit{};
};

struct ColliderProbe {
  const RayLineOf<float>* line;
  const Motion* motion;
  const Extent* extent;
};

struct RayKernels {
  /// For each probe, a bit for each box that it meets, and in eight `entries` how far along it meets them.
  void (*meet_nodes)(const NodeProbe* probes, uint32_t count, uint8_t* met, float* entries);
  /// Lists the probes that come through both the turned box and the ball around their collider, and returns how many.
  uint32_t (*screen_colliders)(const ColliderProbe* probes, uint32_t count, uint32_t* passed);
};

}  // namespace tumble::core::TUMBLE_DIM
