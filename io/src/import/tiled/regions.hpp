// The colliders for what merging has left on the lattice.
#pragma once

#include "import/tiled/figure.hpp"
#include "import/tiled/outlines.hpp"

namespace tumble::io::tiled {

/// A polyline whose frame leads to the lattice.
Figure line_figure(const Path& line);

/// As a rule one box or polygon. `from_dots` leads from the lattice to a body, and only scales.
Result<std::vector<DraftCollider<2>>> colliders_of(const Region& region, const Affine<2>& from_dots);

}  // namespace tumble::io::tiled
