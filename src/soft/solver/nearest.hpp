// The nearest points of a point, a segment and a triangle, as weights of their corners (Ericson 2005).
#pragma once

#include "math/dimension.hpp"

namespace tumble::core::TUMBLE_DIM {

template <class T>
TUMBLE_INLINE T share_of(T part, T whole) {
  return min(max(part * reciprocal_or_zero(whole), T(0.0f)), T(1.0f));
}

template <class T>
TUMBLE_INLINE void nearest_on_segment(const VecOf<T>* corners, const VecOf<T>& point, T* weights) {
  const VecOf<T> edge = corners[1] - corners[0];
  weights[1] = share_of(dot(point - corners[0], edge), length_squared(edge));
  weights[0] = T(1.0f) - weights[1];
}

template <class T>
TUMBLE_INLINE void nearest_on_triangle(const VecOf<T>* corners, const VecOf<T>& point, T* weights) {
  const VecOf<T> u = corners[1] - corners[0], v = corners[2] - corners[0], offset = point - corners[0];
  const T uu = dot(u, u), uv = dot(u, v), vv = dot(v, v), along_u = dot(u, offset), along_v = dot(v, offset);
  const T size = uu * vv - uv * uv, second = vv * along_u - uv * along_v, third = uu * along_v - uv * along_u;
  const auto inside = min(min(second, third), min(size - second - third, size - uu * vv * 1e-5f)) > T(0.0f);
  // Each edge, by the square of its distance less that of the first corner.
  const T far = uu + vv - uv * 2.0f, along_far = along_v - along_u + uu - uv;
  const T on_u = share_of(along_u, uu), on_v = share_of(along_v, vv), on_far = share_of(along_far, far);
  const T to_u = on_u * (on_u * uu - along_u * 2.0f), to_v = on_v * (on_v * vv - along_v * 2.0f);
  const T to_far = uu - along_u * 2.0f + on_far * (on_far * far - along_far * 2.0f), over = reciprocal_or_zero(size);
  const auto is_far = to_far < min(to_u, to_v), is_u = to_u <= to_v;
  weights[1] = select(inside, second * over, select(is_far, T(1.0f) - on_far, select(is_u, on_u, T(0.0f))));
  weights[2] = select(inside, third * over, select(is_far, on_far, select(is_u, T(0.0f), on_v)));
  weights[0] = T(1.0f) - weights[1] - weights[2];
}

/// Of the segments between the first two corners and the last two. Where they lie side by side it takes the middle.
template <class T>
TUMBLE_INLINE void nearest_between_segments(const VecOf<T>* corners, T* weights) {
  const VecOf<T> u = corners[1] - corners[0], v = corners[3] - corners[2], offset = corners[2] - corners[0];
  const T uu = dot(u, u), uv = dot(u, v), vv = dot(v, v), size = uu * vv - uv * uv;
  const T along = select(size > uu * vv * 1e-5f, share_of(dot(offset, u) * vv - dot(offset, v) * uv, size), T(0.5f));
  nearest_on_segment(corners + 2, corners[0] + u * along, weights + 2);
  nearest_on_segment(corners, corners[2] + v * weights[3], weights);
}

/// Between the first `Own` places and the rest, whose weights are negative. Gives the way from those to these.
template <int Own, int Others, class T>
TUMBLE_INLINE VecOf<T> nearest_between(const VecOf<T>* places, T* weights) {
  weights[Own] = 1.0f;
  if constexpr (Others == 2) nearest_between_segments(places, weights);
  if constexpr (Own == 2 && Others == 1) nearest_on_segment(places, places[2], weights);
  if constexpr (Own == 3) nearest_on_triangle(places, places[3], weights);
  VecOf<T> between;
  TUMBLE_UNROLL
  for (int i = 1; i < Own + Others; ++i) {
    if (i >= Own) weights[i] = -weights[i];
    between += (places[i] - places[0]) * weights[i];
  }
  return between;
}

}  // namespace tumble::core::TUMBLE_DIM
