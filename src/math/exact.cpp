// Elementary functions from additions, multiplications, divisions and square roots alone, which IEEE 754 defines
// to the last bit. Each reduces its argument until a Taylor series converges to double precision.
#include <cmath>
#include <limits>

#include "tumble/math.hpp"

namespace tumble::exact {
namespace {

constexpr double half_pi = 1.57079632679489661923;
constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

/// sin(x) / x for `first` 2, and cos(x) for `first` 1.
double alternating_series(double x, int first) {
  double sum = 1;
  for (int n = first + 16; n >= first; n -= 2) sum = 1 - sum * (x * x) / (n * (n + 1));
  return sum;
}

/// The sine of `angle` plus so many quarter turns.
double shifted_sine(double angle, int quarter_turns) {
  if (!std::isfinite(angle)) return not_a_number;
  while (std::abs(angle) > 1e9) angle -= std::floor(angle / (4 * half_pi)) * (4 * half_pi);
  const double quarters = std::floor(angle / half_pi + 0.5);
  // A quarter turn in two parts, the first short enough that its multiples are exact.
  const double rest = (angle - quarters * 1.57079632673412561417) - quarters * 6.07710050650619224932e-11;
  const int quadrant = int(static_cast<long long>(quarters) + quarter_turns) & 3;
  const double value = quadrant % 2 == 0 ? rest * alternating_series(rest, 2) : alternating_series(rest, 1);
  return quadrant < 2 ? value : -value;
}

/// For a tangent from 0 to 1.
double arc_tangent(double tangent) {
  for (int halving = 0; halving < 2; ++halving) tangent /= 1 + std::sqrt(1 + tangent * tangent);
  double sum = 0;
  static constexpr double terms[] = {1.0 / 23, 1.0 / 21, 1.0 / 19, 1.0 / 17, 1.0 / 15, 1.0 / 13,
                                     1.0 / 11, 1.0 / 9,  1.0 / 7,  1.0 / 5,  1.0 / 3,  1.0};
  for (const double term : terms) sum = term - sum * (tangent * tangent);
  return 4 * tangent * sum;
}

}  // namespace

double sin(double angle) { return shifted_sine(angle, 0); }

double cos(double angle) { return shifted_sine(angle, 1); }

double atan2(double y, double x) {
  if (std::isnan(x) || std::isnan(y)) return not_a_number;
  const double across = std::abs(x), up = std::abs(y);
  double angle = 0;
  if (up == across)
    angle = up == 0 ? 0 : half_pi / 2;
  else
    angle = up < across ? arc_tangent(up / across) : half_pi - arc_tangent(across / up);
  if (x < 0) angle = 2 * half_pi - angle;
  return y < 0 ? -angle : angle;
}

double exp(double x) {
  if (std::isnan(x)) return not_a_number;
  if (x > 710) return std::numeric_limits<double>::infinity();
  if (x < -708) return 0;
  const double doublings = std::floor(x * 1.44269504088896338700 + 0.5);
  const double rest = (x - doublings * 6.93147180369123816490e-01) - doublings * 1.90821492927058770002e-10;
  double sum = 1;
  for (int n = 14; n >= 1; --n) sum = 1 + sum * rest / n;
  return std::ldexp(sum, int(doublings));
}

}  // namespace tumble::exact
