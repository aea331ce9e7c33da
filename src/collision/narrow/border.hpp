// What a facet's neighbours say about contacts at its borders.
#pragma once

#include <span>

#include "geometry/distance/support.hpp"

namespace tumble::core::TUMBLE_DIM {

/// Border i runs from corner i to this one: in 2D it is the corner itself.
constexpr int end_of(int border) { return dim == 2 ? border : border == 2 ? 0 : border + 1; }

struct Borders {
  const Facet& facet;
  /// The other facets near the contact. A corner in 3D has more neighbours than the ghost vertices show.
  std::span<const Facet> nearby;
  /// The facet's unit normal on the side that the other part is on.
  Vec side;
  bool one_sided = false;
  /// What lies deeper than this behind the facet has not sunk in, but hangs past the surface.
  float floor = -infinity;

  /// Whether the surface really has this normal here: no neighbour rises above the facet along it.
  [[nodiscard]] bool admit(const Vec& normal) const;
  /// The unit normal of the neighbour at a border, on the side of `toward`; zero if there is none.
  [[nodiscard]] Vec neighbour_normal(int border, const Vec& toward) const;
};

}  // namespace tumble::core::TUMBLE_DIM
