// Finding what an edit has cut off from the rest of terrain.
#pragma once

#include "geometry/terrain/chunk_tree.hpp"

namespace tumble::core::TUMBLE_DIM {

/// Terrain of its own.
struct Islet {
  Shape shape;
  VecOf<double> origin;  ///< In the frame of what it came from.
};

/// Takes out of `tree` all that reaches into `box` and no longer shares a face with the rest. The largest stays, and so
/// does whatever a search of `max_search` parts has not surrounded.
Array<Islet> take_loose(ChunkTree& tree, const Aabb& box, size_t max_search);

}  // namespace tumble::core::TUMBLE_DIM
