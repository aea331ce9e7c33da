// Tells a graze from a hit where two parts meet at their corners.
#pragma once

#include "collision/narrow/border.hpp"
#include "geometry/distance/gap.hpp"

namespace tumble::core::TUMBLE_DIM {

struct Graze {
  enum class Verdict : uint8_t {
    Hit,     ///< No other axis is better than the gap's.
    Slide,   ///< `axis` is.
    Ignore,  ///< The parts brush corners, and either axis could be a ghost.
  };

  Verdict verdict = Verdict::Hit;
  Vec axis;
  float separation = 0;  ///< Along `axis`, now.
};

/// For a gap that `motion` would close: looks for a flat side of either part along which they pass, or overlap by less
/// than `slop`. If `only` is not zero, no other axis is tried. `borders` is a's if it is a facet, or null.
Graze find_graze(const Part& a, const Part& b, const Gap& gap, const Vec& motion, float slop, const Vec& only,
                 const Borders* borders);

/// Whether the parts are corner to corner: they could pass along a flat side that is far from the gap's normal, with an
/// overlap of less than `tolerance`.
bool is_at_corners(const Part& a, const Part& b, const Gap& gap, float tolerance);

}  // namespace tumble::core::TUMBLE_DIM
