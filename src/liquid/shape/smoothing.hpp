// The smoothing kernel, and what follows from it. Lengths here are in spacings.
//
// W = u⁴ + u⁸ with u = 1 - r² / 4. It needs no root, and its sums over the square, hexagonal and cubic lattices agree
// within 0.3%, so a liquid keeps its volume as it leaves the lattice that it was filled in. -∇W = 2 (u³ + 2 u⁷) r.
#pragma once

#include "math/dimension.hpp"

namespace tumble::core::TUMBLE_DIM::smoothing {

inline constexpr float support = 2;

template <class T>
TUMBLE_INLINE constexpr T weight(T u) {
  const T fourth = (u * u) * (u * u);
  return fourth + fourth * fourth;
}

/// Half the gradient, over the distance.
template <class T>
TUMBLE_INLINE constexpr T slope(T u) {
  const T third = (u * u) * u;
  return third + (third + third) * (third * u);
}

/// Of `term(u, r²)` over a cubic lattice, or only over its layer at a distance of 1.
template <class Term>
constexpr float lattice_sum(bool one_layer, Term term) {
  float sum = 0;
  for (int node = 0; node < (dim == 2 ? 9 : 27); ++node) {
    const int x = node % 3 - 1, y = node / 3 % 3 - 1, z = dim == 2 ? 0 : node / 9 - 1;
    const auto squared = float(x * x + y * y + z * z);
    if (!one_layer || x == 1) sum += term(1 - squared / 4, squared);
  }
  return sum;
}

/// The sum of the weights at rest.
inline constexpr float full = lattice_sum(false, [](float u, float /*squared*/) { return weight(u); });
/// Turns a viscosity into the damping between two particles.
inline constexpr float viscous_factor =
    2 * dim * (dim + 2) / lattice_sum(false, [](float u, float squared) { return slope(u) * squared * squared; });

/// A wall stands for the mirror image of the particles before it. Its share of a particle's density is a cubic in the
/// gap that has the value and the slope of that image at a gap of a half, and ends at `wall_reach`.
inline constexpr float layer = lattice_sum(true, [](float u, float /*squared*/) { return weight(u); }) / full;
inline constexpr float wall_depth =
    3 * layer * full / (4 * lattice_sum(true, [](float u, float /*squared*/) { return slope(u); }));
inline constexpr float wall_reach = 0.5f + wall_depth;

}  // namespace tumble::core::TUMBLE_DIM::smoothing
