#include <gtest/gtest.h>

#include "math/inertia.hpp"

namespace tumble::core {
namespace {

TEST(Exact, FunctionsAgreeWithTheStandardLibrary) {
  for (int i = -2000; i <= 2000; ++i) {
    const double x = i * 0.0371, y = std::sin(i * 1.7) * 3;
    EXPECT_NEAR(exact::sin(x), std::sin(x), 1e-15);
    EXPECT_NEAR(exact::cos(x), std::cos(x), 1e-15);
    EXPECT_NEAR(exact::atan2(y, x), std::atan2(y, x), 2e-15);
    EXPECT_NEAR(exact::exp(x) / std::exp(x), 1, 1e-15);
  }
  EXPECT_EQ(exact::atan2(0, 0), 0);
  EXPECT_TRUE(std::isnan(exact::sin(infinity)));
  EXPECT_EQ(exact::exp(-1e9), 0);
}

TEST(Inertia, PrincipalAxesRecoverATurnedDiagonal) {
  for (int i = 0; i < 50; ++i) {
    const auto turn = nd::Rotation<3>::from_angle({float(i) * 0.3f, 1 - float(i) * 0.7f, float(i % 5)});
    const nd::Tensor<> given = rotate_inertia(turn, nd::Tensor<>{1, i % 2 == 0 ? 1.0f : 2.0f, 2.5f});
    const auto [moments, axes] = principal(given);
    const nd::Tensor<> again = rotate_inertia(axes, nd::Tensor<>{moments.x, moments.y, moments.z});
    EXPECT_LT(length(again * nd::Vec<3>{1, 2, 3} - given * nd::Vec<3>{1, 2, 3}), 1e-5f);
  }
}

TEST(Rotation, BetweenTakesOneDirectionToAnother) {
  const nd::Vec<3> from{1, 2, -2};
  for (const nd::Vec<3>& to : {nd::Vec<3>{0, 3, 0}, from, -from})
    EXPECT_LT(length(rotation_between(from, to) * from - to), 1e-5f);
}

}  // namespace
}  // namespace tumble::core
