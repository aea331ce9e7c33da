// The colliders for what merging has left on the lattice.
#pragma once

#include "import/outlines/figure.hpp"
#include "import/outlines/outlines.hpp"

namespace tumble::io {

/// A polyline whose frame leads to the lattice.
Figure line_figure(const Path& line);

/// As a rule one box or polygon. `from_dots` leads from the lattice to a body, and only scales.
/// `simplify` is how far an outline may move, in the body.
Result<std::vector<DraftCollider<2>>> colliders_of(const Region& region, const Affine<2>& from_dots,
                                                   float simplify = 0);

}  // namespace tumble::io
