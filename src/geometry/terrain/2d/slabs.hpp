// Boolean operations on outlines, by vertical slabs. Within a slab no edges cross, so counting them from below tells
// what is inside. Slabs are then joined for as long as they stay convex.
#pragma once

#include <optional>
#include <span>

#include "base/array.hpp"
#include "math/dimension.hpp"

namespace tumble::core::in2d {

using Point64 = VecOf<double>;

struct SlabEdge {
  Point64 left, right;
  int winding;  ///< 1 if the inside of a counter-clockwise outline lies above it.
  int operand;

  static SlabEdge between(const Point64& from, const Point64& to, int operand) {
    return from.x < to.x ? SlabEdge{from, to, 1, operand} : SlabEdge{to, from, -1, operand};
  }
  [[nodiscard]] double height_at(double x) const {
    return left.y + (right.y - left.y) * clamp((x - left.x) / (right.x - left.x), 0, 1);
  }
};

/// A convex polygon, as two chains from left to right.
struct Slab {
  Array<Point64> lower, upper;
};

/// From the winding numbers of three operands.
using InsideTest = bool (*)(const int* windings);

/// What is inside, from x = 0 to `width`. Features under a millionth or so of that are lost. Nothing if the edges cross
/// more than 10,000 times.
std::optional<Array<Slab>> find_slabs(std::span<const SlabEdge> edges, double width, InsideTest is_inside);

}  // namespace tumble::core::in2d
