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
  /// For pressure, or for the `cohesion` within each liquid, which reaches farther. `ranges` is scratch.
  void list_candidates(ClumpChunk& chunk, bool cohesion, Array<RowRange>& ranges) const;
  /// Adds those of about a spacing that may lie in a box, until they move.
  void find_rows(float spacing, const Aabb& box, Array<RowRange>& ranges) const;

 private:
  /// For the liquids whose spacings lie within a factor of two. In one grid for all, each fine particle would look as
  /// far as the coarsest must.
  struct Grid {
    float least_spacing;
    float most_spacing;
    Aabb box{};
    Vec scale{};
    int64_t first_key = 0;
    int64_t strides[dim + 1] = {};

    /// How many steps and how many strips a reach spans.
    [[nodiscard]] std::pair<int64_t, int> span_of(float reach) const;
    void fit(const Aabb& places, float reach);
  };

  void choose_grids();
  [[nodiscard]] uint32_t grid_of(float spacing) const;
  [[nodiscard]] uint32_t grid_at(uint32_t row) const;
  template <class Work>
  void for_runs(const Work& work);
  void find_keys();
  void sort_keys();
  void cut_clumps();
  void find_other_rows(const Grid& own, const Clump& clump, Array<RowRange>& ranges) const;

  PoolState& state_;
  Array<float> room_;
  Array<float*> spares_;  ///< For sorting, beside the channels that need not last.
  /// A key counts fine steps along X, then strips along the other axes, then grids.
  Array<int64_t> keys_[2];
  Array<uint32_t> order_[2];
  Array<uint32_t> counts_;
  Array<Aabb> boxes_;
  Array<Grid> grids_;  ///< From fine to coarse.
  int64_t key_count_ = 0;
};

}  // namespace tumble::core::TUMBLE_DIM
