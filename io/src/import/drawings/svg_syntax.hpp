// The small languages within SVG's attributes. Each function throws a `Failure` with the cause.
#pragma once

#include <string_view>
#include <vector>

#include "import/affine.hpp"

namespace tumble::io::svg {

struct Subpath {
  std::vector<Point<2>> points;
  bool closed = false;
};

std::vector<double> numbers_in(std::string_view text);
/// In pixels. A percentage is of `whole`.
double length_in(std::string_view text, double whole);
Affine<2> transform_in(std::string_view text);
/// Curves become lines that are off by no more than `tolerance`. `budget` is how many more points there may be.
std::vector<Subpath> subpaths_in(std::string_view data, double tolerance, int64_t& budget);

}  // namespace tumble::io::svg
