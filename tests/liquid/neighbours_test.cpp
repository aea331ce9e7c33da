// The search for neighbours, against brute force.
#include "liquid/solver/neighbours.hpp"

#include <gtest/gtest.h>

#include "support/random.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

/// Clouds of each spacing around the origin.
struct Clouds {
  std::vector<LiquidShape> shapes;
  PoolState state;
  NeighbourSearch search{state};

  Clouds(const std::vector<float>& spacings, uint64_t seed) : shapes(spacings.size()) {
    for (size_t kind = 0; kind < spacings.size(); ++kind) {
      shapes[kind].spacing = spacings[kind];
      state.members.push_back({.shape = &shapes[kind]});
    }
    state.kernels = &liquid_kernels_for(Simd::Scalar);
    state.rows = 300 * uint32_t(spacings.size());
    state.mixed = state.pass.uneven = state.cohesive = true;
    state.least_spacing = std::ranges::min(spacings);
    state.most_spacing = std::ranges::max(spacings);
    search.lay_out();
    Random random(seed);
    for (uint32_t row = 0; row < state.rows; ++row) {
      const float spacing = spacings[random.below(uint32_t(spacings.size()))];
      state.set(channel::Place, row, random.vec(spacing * (dim == 2 ? 9 : 4)));
      state.at(channel::Spacing, row) = spacing;
    }
    search.sort_rows();
  }

  [[nodiscard]] bool are_near(uint32_t a, uint32_t b, bool cohesion) const {
    const float own = state.at(channel::Spacing, a), other = state.at(channel::Spacing, b);
    const float distance = length(state.vec(channel::Place, a) - state.vec(channel::Place, b));
    return cohesion ? own == other && distance < smoothing::cohesion_reach * own : distance < own + other;
  }

  void expect_each_once(const Clump& clump, std::span<const uint32_t> candidates, bool cohesion) const {
    std::vector<int> counts(state.rows + 1);
    for (const uint32_t row : candidates) ASSERT_EQ(++counts[row], 1);
    for (uint32_t row = clump.first; row < clump.first + clump.count; ++row) {
      for (uint32_t other = 0; other < state.rows; ++other)
        ASSERT_TRUE(counts[other] == 1 || !are_near(row, other, cohesion)) << row << ' ' << other;
    }
  }
};

TEST(NeighbourSearch, ListsEachNeighbourOnceWhateverTheSpacings) {
  const std::vector<float> mixes[] = {{1, 1},   {1, 2},           {2.1f, 1},         {1, 5},
                                      {300, 1}, {1e-3f, 1e3f, 1}, {1, 1.7f, 3, 5, 9}};
  Array<RowRange> ranges;
  for (uint64_t seed = 0; seed < 4 * std::size(mixes); ++seed) {
    SCOPED_TRACE(seed);
    Clouds clouds(mixes[seed / 4], seed);
    const bool cohesion = seed % 4 == 0;
    for (ClumpChunk& chunk : clouds.state.chunks()) {
      clouds.search.list_candidates(chunk, cohesion, ranges);
      const uint32_t* begin = chunk.candidates.data();
      for (const Clump& clump : chunk.clumps) {
        const uint32_t* end = chunk.candidates.data() + clump.candidates_end;
        clouds.expect_each_once(clump, {std::exchange(begin, end), end}, cohesion);
      }
    }
  }
}

}  // namespace
}  // namespace tumble::core::TUMBLE_DIM
