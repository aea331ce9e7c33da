// Axis-aligned boxes in single precision.
#pragma once

#include "math/dimension.hpp"

namespace tumble::core::TUMBLE_DIM {

/// Stands for "unbounded" in a box. Its square still fits a float.
inline constexpr float far_away = 1e18f;

/// Empty by default: it overlaps nothing, and merging with it changes nothing.
struct Aabb {
  Vec min = Vec::all(infinity);
  Vec max = Vec::all(-infinity);

  [[nodiscard]] Vec center() const { return (min + max) * 0.5f; }
  [[nodiscard]] Vec half() const { return (max - min) * 0.5f; }
  bool operator==(const Aabb&) const = default;
};

TUMBLE_INLINE Aabb merged(const Aabb& a, const Aabb& b) { return {min(a.min, b.min), max(a.max, b.max)}; }
TUMBLE_INLINE Aabb merged(const Aabb& box, const Vec& point) { return {min(box.min, point), max(box.max, point)}; }
TUMBLE_INLINE Aabb grown(const Aabb& box, float margin) {
  return {box.min - Vec::all(margin), box.max + Vec::all(margin)};
}
/// The box that holds `box` all along a move by `motion`.
TUMBLE_INLINE Aabb swept(const Aabb& box, const Vec& motion) {
  return {box.min + min(motion, Vec{}), box.max + max(motion, Vec{})};
}
TUMBLE_INLINE bool overlap(const Aabb& a, const Aabb& b) {
  return max_coordinate(max(a.min - b.max, b.min - a.max)) <= 0;
}
TUMBLE_INLINE bool contains(const Aabb& outer, const Aabb& inner) {
  return max_coordinate(max(outer.min - inner.min, inner.max - outer.max)) <= 0;
}

/// Rounded down.
inline float least_gap(const Aabb& a, const Aabb& b) {
  return length(max(max(b.min - a.max, a.min - b.max), Vec{})) * 0.999999f;
}

/// How far along `direction` a box of half extents `half` meets another, rounded down; or -1.
class BoxEntry {
 public:
  BoxEntry(const Vec& origin, const Vec& direction, const Vec& half)
      : origin_(origin), padding_(half + abs(origin) * 0x1p-22f + Vec::all(1e-9f)) {
    for (int axis = 0; axis < dim; ++axis) slope_[axis] = abs(direction[axis]) > 1e-19f ? 1 / direction[axis] : 1e19f;
  }

  float operator()(const Aabb& box) const {
    const Vec a = (box.min - origin_ - padding_) * slope_, b = (box.max - origin_ + padding_) * slope_;
    const float in = max(max_coordinate(min(a, b)), 0.0f) * 0.999999f;
    return in <= min_coordinate(max(a, b)) ? in : -1.0f;
  }

 private:
  Vec origin_, padding_, slope_;
};

/// `box`, given relative to `origin`, relative to the world's origin and rounded outward.
TUMBLE_INLINE Aabb placed(const Aabb& box, const Position& origin) {
  const Vec low = cast<float>(origin + box.min), high = cast<float>(origin + box.max);
  constexpr float two_last_places = 0x1p-22f;
  return {low - abs(low) * two_last_places, high + abs(high) * two_last_places};
}

/// A box around `box` after it is turned about the origin.
TUMBLE_INLINE Aabb turned(const Aabb& box, const Rotation& rotation) {
  const Matrix<dim> axes = to_matrix(rotation);
  const Vec center = axes * box.center(), half = turned_extents(axes, box.half());
  return {center - half, center + half};
}

}  // namespace tumble::core::TUMBLE_DIM
