#include "base/skyline.hpp"

#include <gtest/gtest.h>

#include <cmath>

namespace tumble::core {
namespace {

TEST(Skyline, SolvesWhatItWasMultipliedFrom) {
  constexpr uint32_t size = 40;
  const auto first = [](uint32_t row) { return row - row * 7 % 5 * row / 8; };
  const auto answer = [](uint32_t row) { return std::cos(row); };
  SkylineSystem system;
  for (uint32_t row = 0; row < size; ++row) system.add_row(first(row));
  std::vector<double> x(size);
  for (uint32_t row = 0; row < size; ++row) {
    x[row] += (*system.at(row, row) = size) * answer(row);
    for (uint32_t column = first(row); column < row; ++column) {
      const double entry = *system.at(row, column) = std::sin(row * 3 + column);
      x[row] += entry * answer(column);
      x[column] += entry * answer(row);
    }
  }
  system.factor();
  system.solve(x);
  for (uint32_t row = 0; row < size; ++row) EXPECT_NEAR(x[row], answer(row), 1e-12);
}

}  // namespace
}  // namespace tumble::core
