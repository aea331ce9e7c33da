// The smoothing kernel, and what follows from it. Lengths here are in spacings.
//
// W = u³ / 2 + u⁶ with u = 1 - r² / 4. It needs no root, and its sum hardly depends on how the particles are packed.
// So a liquid keeps its volume as it leaves the lattice that it was filled in, and yields to a shear of 0.4% of its
// pressure. No other polynomial of this reach did much better.
#pragma once

#include "math/dimension.hpp"

namespace tumble::core::TUMBLE_DIM::smoothing {

inline constexpr float support = 2;

template <class T>
TUMBLE_INLINE constexpr T weight(T u) {
  const T third = (u * u) * u;
  return third * (third + 0.5f);
}

/// At an offset in spacings.
inline float weight_at(const Vec& offset) { return weight(max(1 - length_squared(offset) / 4, 0.0f)); }

/// -∇W is `steepness` times this, times the offset.
template <class T>
TUMBLE_INLINE constexpr T slope(T u) {
  return (u * u) * ((u * u) * u + 0.25f);
}
inline constexpr float steepness = 3;

/// Of `term(u, r²)` over a cubic lattice, or only over its layer at a distance.
template <class Term>
constexpr float lattice_sum(Term term, int layer = -1) {
  float sum = 0;
  for (int node = 0; node < (dim == 2 ? 9 : 27); ++node) {
    const int x = node % 3 - 1, y = node / 3 % 3 - 1, z = dim == 2 ? 0 : node / 9 - 1;
    const auto squared = float(x * x + y * y + z * z);
    if (layer < 0 || x == layer) sum += term(1 - squared / 4, squared);
  }
  return sum;
}

constexpr float weight_sum(int layer = -1) {
  return lattice_sum([](float u, float /*squared*/) { return weight(u); }, layer);
}

/// The sum of the weights at rest.
inline constexpr float full = weight_sum();
/// Turns a viscosity into the damping between two particles.
inline constexpr float viscous_factor =
    2 * dim * (dim + 2) / lattice_sum([](float u, float squared) { return slope(u) * squared * squared; });

// A wall stands for the mirror images of the particles before it. The image of a neighbour weighs about as much as
// that neighbour times the product of their two nearnesses to the wall. A mere function of the gap would lock the
// first layer, which then damps waves.

/// The share of the density that a particle gives, in 3D with its row along an edge.
inline constexpr float own_line = (weight(1.0f) + (dim == 3 ? 2 * weight(0.75f) : 0)) / full;
/// Nearness is a cubic in the gap. It has the value and the slope of the true images at a gap of a half.
inline constexpr float half_nearness = [] {
  float root = 0.5f;
  for (int round = 0; round < 5; ++round) root = (root + weight_sum(1) / weight_sum(0) / root) / 2;
  return root;
}();
inline constexpr float wall_depth =
    3 * weight_sum(1) / (steepness * lattice_sum([](float u, float /*squared*/) { return slope(u); }, 1));
inline constexpr float wall_reach = 0.5f + wall_depth;

// Surface tension is a pull of u² r between particles, with u = 1 - r² / reach². Over a shorter reach it would
// freeze the liquid.

inline constexpr float cohesion_reach = 3.5f;
/// The tension that a unit of that pull gives (Kirkwood and Buff 1949), and the pressure of a unit of tension.
inline constexpr float cohesion_tension = [] {
  float moment = 1.0f / (dim + 3) - 2.0f / (dim + 5) + 1.0f / (dim + 7);
  for (int power = 0; power < dim + 3; ++power) moment *= cohesion_reach;
  return moment * (dim == 2 ? 1.0f / 3 : pi / 8);
}();
inline constexpr float cohesion_pressure = 2.3f;

}  // namespace tumble::core::TUMBLE_DIM::smoothing
