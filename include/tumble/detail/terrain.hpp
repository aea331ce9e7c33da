// Terrain as it is stored. It serves `tumble::io` and the portable form, and is not part of the API.
#pragma once

#include "tumble/shape.hpp"

namespace tumble::detail {

/// Chunks come along X first, then Y, then Z, and so do the cells within each.
template <int D>
struct TerrainContents {
  bool is_grid = false;
  std::array<int32_t, D> first{};   ///< Outlines: the first chunk lies so many from the origin.
  std::array<int32_t, D> counts{};  ///< Of a grid's cells, or else of chunks.
  nd::Vec<D> size{};                ///< Of one of those.
  /// Pairs of a value and how often it comes. For a grid those of its cells, chunk by chunk, with zeros past its rim.
  /// For outlines, how many of `parts` each chunk has, plus one; or 0 for one that is full.
  std::vector<uint32_t> runs;
  std::vector<std::vector<nd::Vec<D>>> parts;  ///< Convex, and measured from their chunk's corner.
};

template <int D>
TerrainContents<D> contents_of(const nd::Shape<D>& terrain);
template <int D>
Result<nd::Shape<D>> terrain_of(const TerrainContents<D>& contents);

}  // namespace tumble::detail
