// Sorts a pool's rows along thin strips, cuts those into clumps, and lists what may be near each.
#pragma once

#include "liquid/solver/pool_state.hpp"

namespace tumble::core::TUMBLE_DIM {

class NeighbourSearch {
 public:
  explicit NeighbourSearch(PoolState& state) : state_(state) {}

  /// Makes room for the channels that the pool has.
  void lay_out();
  /// Renews the order of the rows, and the clumps of the chunks.
  void sort_rows();
  /// Within so many spacings.
  void list_candidates(ClumpChunk& chunk, float reach) const;
  /// Those that may lie in a box, until they move.
  void find_rows(const Aabb& box, Array<RowRange>& ranges) const;

 private:
  void find_keys();
  void sort_keys();
  void cut_clumps();
  /// How many steps and how many strips a reach spans.
  [[nodiscard]] std::pair<int64_t, int> span_of(float reach) const;

  PoolState& state_;
  Array<float> room_;
  Array<float*> spares_;  ///< For sorting, beside the channels that need not last.
  /// A key counts fine steps along X, then strips along the other axes.
  Array<int64_t> keys_[2];
  Array<uint32_t> order_[2];
  Array<uint32_t> counts_;
  Array<Aabb> boxes_;
  Aabb box_;
  Vec scale_;
  int64_t strides_[dim + 1] = {};
};

}  // namespace tumble::core::TUMBLE_DIM
