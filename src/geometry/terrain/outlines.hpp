// Terrain in the plane whose chunks hold convex polygons.
#pragma once

#include "geometry/terrain/chunk_tree.hpp"

namespace tumble::core::TUMBLE_DIM {

using Contour = Array<VecOf<double>>;

/// What an edit has made of terrain.
struct Edited {
  ChunkTree tree;
  float added = 0;
};

/// A part of a chunk, unless the points enclose nothing.
std::optional<Chunk::Part> polygon_part(std::span<const Vec> points);
SharedChunk full_leaf(const Lattice& lattice);

/// With room to build on, around a box.
Result<Lattice> outline_lattice(const Aabb& box, double chunk_size);

/// Adds or takes what lies within the rings: within an odd number of them if `odd`, or else within any.
Result<Edited> edit_outlines(const ChunkTree& tree, std::span<const Contour> rings, bool odd, bool adds);

}  // namespace tumble::core::TUMBLE_DIM
