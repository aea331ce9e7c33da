// The target's baseline wide float against the portable one. The wider sets are compared through whole simulations.
#include <gtest/gtest.h>

#include <array>
#include <bit>

#include "simd/baseline.hpp"
#include "simd/scalar.hpp"

namespace tumble::core {
namespace {

template <class Wide>
std::vector<uint32_t> results(const float* first, const float* second) {
  const Wide a = Wide::load(first), b = Wide::load(second);
  std::vector<uint32_t> all{bits(a < b), bits(a <= b), bits(~(a > b) & (a >= b)), bits((a < b) | (b < a))};
  for (const Wide value :
       {a + b, a - b, a * b, a / b, -a, abs(a), sqrt(abs(a)), min(a, b), max(a, b), select(a < b, b, a)}) {
    std::array<float, 4> lanes{};
    value.store(lanes.data());
    for (const float lane : lanes) all.push_back(std::isnan(lane) ? 1 : std::bit_cast<uint32_t>(lane));
  }
  return all;
}

TEST(Wide, MatchesThePortableOneOnAwkwardNumbers) {
  const float values[] = {0.0f, -0.0f, 1, -2.5f, 1e-40f, infinity, std::nanf(""), 0.1f, -0.0f, 0.0f, 3e38f, -infinity};
  for (int i = 0; i <= 8; ++i) {
    for (int j = 0; j <= 8; ++j)
      EXPECT_EQ(results<Float4>(values + i, values + j), results<portable::Float<4>>(values + i, values + j));
  }
}

TEST(Wide, GatherTransposesAndScatterUndoesIt) {
  float rows[4][4], back[4][4] = {}, field[4];
  for (int i = 0; i < 16; ++i) rows[i / 4][i % 4] = float(i);
  Float4 fields[4];
  Float4::gather4([&](int lane) { return rows[3 - lane]; }, fields);
  fields[1].store(field);
  for (int lane = 0; lane < 4; ++lane) EXPECT_EQ(field[lane], rows[3 - lane][1]);
  Float4::scatter4([&](int lane) { return back[3 - lane]; }, fields);
  for (int i = 0; i < 16; ++i) EXPECT_EQ(back[i / 4][i % 4], float(i));
}

}  // namespace
}  // namespace tumble::core
